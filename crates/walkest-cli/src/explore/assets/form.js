// The form: loading a graph into the server, and asking for a report.

const choices = pageData();
const fields = byId("form").elements;
const [GIVEN, UPLOAD] = ["(given)", "(upload)"];
const GONE = 410;

/** The server's summary of the graph that the form describes, once it is loaded. */
let loaded;
/** Whether a graph file has been chosen. A table that comes after it belongs to it. */
let hasGraphFile = false;

/** A line of JSON, and then the files. */
function upload() {
  const [[graph], [columns]] = [fields.graph.files, fields.columns.files];
  if (!graph) throw new Error("Choose a graph file.");
  const files = columns ? [graph, columns] : [graph];
  if (new Blob(files).size > choices.limits.upload) {
    throw new Error(`Uploads may take ${choices.limits.upload / 2 ** 20} MiB in all. Gzip the files, or run: walkest explore FILE`);
  }
  const text = (name) => fields[name].value || undefined;
  const answer = (name) => text(name) && text(name) === "true";
  const reading = {
    format: text("format"),
    header: answer("header"),
    ends: text("ends"),
    comments: answer("comments"),
    missing: answer("missing"),
    id: text("id-column"),
  };
  const head = { graph: graph.name, graph_bytes: graph.size, columns: columns?.name, directed: text("directed"), reading };
  return new Blob([JSON.stringify(head), "\n", ...files]);
}

/** A generator's spec. Each number has a field of its own, so its digits may be grouped. */
function generator() {
  const plain = (text) => (/^[1-9]\d{0,2}([,.\s_]\d{3})+$/.test(text) ? text.replace(/\D/g, "") : text.replaceAll(",", "."));
  const values = [...byId("parameters").querySelectorAll("input")].map(({ value }) => plain(value.trim()));
  return JSON.stringify({ generator: `${fields.source.value}:${values}` });
}

async function load(signal) {
  loaded = undefined;
  const source = fields.source.value;
  loaded = source === GIVEN ? choices.given : await ask("graph", source === UPLOAD ? upload() : generator(), signal);
  for (const field of [fields.attribute, fields.other]) {
    const chosen = field.value;
    field.replaceChildren(...loaded.columns.map(([name]) => option(name)));
    if (loaded.columns.some(([name]) => name === chosen)) field.value = chosen;
  }
  // A budget that the user has not touched follows the graph: enough to learn from, short of a census.
  fields.budget.defaultValue = Number(Math.min(1000, Math.ceil(loaded.nodes / (loaded.nodes < 1000 ? 2 : 10))).toPrecision(2));
  arrange();
  if (history.state?.isDraft) remember({ isDraft: true });
}

/** The fields that fill the capitals of the chosen aggregate, such as `share:COL=VALUE`. */
function blanks() {
  const capitals = fields.aggregate.value.match(/[A-Z]+/g) ?? [];
  return capitals.map((word, index) => (word === "VALUE" ? fields.wanted : [fields.attribute, fields.other][index]));
}

function order() {
  const values = blanks().map(({ value }) => value);
  return {
    graph: loaded.id,
    stat: fields.aggregate.value.replace(/[A-Z]+/g, () => values.shift()),
    methods: [...byId("methods").querySelectorAll(":checked")].map((box) => box.value),
    reveal: fields.reveal.value,
    api: fields.api.value || undefined,
    ...Object.fromEntries(["budget", "runs", "chains", "seed"].map((name) => [name, fields[name].valueAsNumber])),
  };
}

async function estimate(signal) {
  if (!loaded) await load(signal);
  remember({ isDraft: false });
  const address = location.hash;
  const report = await askReport(order(), signal).catch(async (error) => {
    if (error.status !== GONE) throw error;
    // Another tab has loaded a graph in the place of this one, or the server has been restarted.
    if (loaded === choices.given) throw new Error("walkest explore has been restarted, and this page's graph is gone. Reload the page.");
    await load(signal);
    return askReport(order(), signal);
  });
  markOld(address !== location.hash);
  await showReport(report);
}

function markOld(isOld) {
  byId("old").hidden = !isOld || byId("report").hidden;
  byId("report").classList.toggle("old", !byId("old").hidden);
}

/** Shows only the fields that the chosen graph and aggregate need. */
function arrange() {
  for (const field of [fields.attribute, fields.other, fields.wanted]) {
    field.closest("label").hidden = field.disabled = !blanks().includes(field);
  }
  byId("files").hidden = byId("files").disabled = fields.source.value !== UPLOAD;
  byId("remove").hidden = !fields.columns.files.length;
  const [, values = []] = loaded?.columns.find(([name]) => name === fields.attribute.value) ?? [];
  byId("values").replaceChildren(...values.map((value) => option(value)));
}

function askParameters() {
  const family = choices.families.find(({ name }) => name === fields.source.value);
  const field = ([name, example]) =>
    element("label", {}, name === "seed" ? "its seed" : name, element("input", { name: `graph-${name}`, defaultValue: example, size: 7, required: true }));
  byId("parameters").replaceChildren(...(family?.parameters ?? []).map(field));
}

function reload() {
  loaded = undefined;
  const hasGraph = fields.source.value !== UPLOAD || fields.graph.files.length;
  startJob("Loading the graph", (signal) => hasGraph && load(signal));
}

function change({ target }) {
  if (target === fields.source) askParameters();
  if (target === fields.graph) {
    if (hasGraphFile) for (const field of [fields.columns, ...byId("reading").elements]) field.value = "";
    hasGraphFile = true;
  }
  if (target === fields.source || target.closest(".group")) reload();
  arrange();
  markOld(true);
  remember({ isDraft: true });
}

function restore() {
  recall([fields.source]);
  askParameters();
  // The graph's columns are not known yet.
  for (const field of [fields.attribute, fields.other]) field.replaceChildren(option(addressed().get(field.name) ?? "degree"));
  recall(fields);
  arrange();
  markOld(true);
  reload();
}

fields.source.append(
  ...(choices.given ? [option(GIVEN, choices.given.name)] : []),
  element("optgroup", { label: "Built in" }, ...choices.families.map(({ name }) => option(name))),
  option(UPLOAD, "Upload a file…"),
);
fields.aggregate.append(...choices.aggregates.map((form) => option(form, form.split(":")[0])));
fields.api.append(...choices.presets.map((name) => option(name)));
byId("methods").append(
  ...choices.methods.map(({ name, about }) =>
    element("label", { title: about }, element("input", { type: "checkbox", name: "method", value: name }), name),
  ),
);
for (const name of ["budget", "runs", "chains"]) fields[name].max = choices.limits[name];
byId("remove").onclick = () => {
  fields.columns.value = "";
  change({ target: fields.columns });
  fields.columns.focus();
};
byId("form").onchange = change;
byId("form").onsubmit = (event) => {
  event.preventDefault();
  startJob("Running each method", estimate);
};
addEventListener("popstate", restore);
restore();
