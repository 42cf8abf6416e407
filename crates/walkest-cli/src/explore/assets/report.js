// Showing a report: the table of estimates, the charts and the downloads.

/** A statistic such as `share:town=Oslo`, in words. */
function inWords(stat) {
  const [, form, column] = stat.match(/^([^:]*):?(.*)$/s);
  if (form === "share") return `share of nodes with ${column.replace(/=(?!.*=)/, " = ")}`;
  if (form === "distribution") return `distribution of ${column}`;
  if (form === "nodes" || form === "edges") return `number of ${form}`;
  if (form === "distance") return "mean distance";
  return `${form} ${column}`.trim();
}

function showChart(id, chart) {
  const frame = byId(id);
  const [image, absent] = [frame.querySelector("img"), frame.querySelector(".absent")];
  [image.hidden, absent.hidden] = [!chart, Boolean(chart)];
  if (chart) image.src = `data:image/svg+xml,${encodeURIComponent(chart.svg)}`;
  fillLegend(frame.querySelector(".legend"), chart?.legend ?? []);
}

/** One entry for each method, with all that the report says of it on one statistic. */
function entriesOf(report, stat) {
  const target = byId("target").selectedIndex;
  return report.comparison.methods.map((contender, index) => ({
    portrait: report.portraits[index],
    requests: contender.mean_requests,
    hoursEach: contender.mean_hours / contender.mean_requests,
    truth: contender.truth?.[stat],
    finding: contender.estimates[stat],
    score: contender.scores[stat],
    need: report.stats[stat].plan.needs[index][target],
  }));
}

/** Makes the cells that draw an interval against the truth, on a scale that all the rows share. */
function gauges(truth, entries) {
  const ends = entries.filter(({ portrait }) => !portrait.biased).flatMap(({ finding }) => [finding.low, finding.value, finding.high]);
  const distances = ends.filter((end) => end != null).map((end) => Math.abs(end - truth));
  const reach = 1.15 * Math.min(Math.max(0, ...distances), Math.abs(truth) || Infinity) || Math.abs(truth) || 1;
  const place = (value) => 50 + 50 * Math.max(-1, Math.min(1, (value - truth) / reach));
  return ({ finding: { value, low, high }, portrait: { color }, truth: own }) => {
    const gauge = element("div", { className: "gauge" });
    if (own) return element("small", {}, `its own is ${figure(own.value)}`);
    if (value == null || truth == null) return gauge;
    const [range, point] = [element("i", {}), element("b", {})];
    const [left, right] = [place(low ?? value), place(high ?? value)];
    Object.assign(range.style, { left: `${left}%`, width: `${right - left}%`, background: color });
    Object.assign(point.style, { left: `${place(value)}%`, color });
    point.textContent = value > truth + reach ? "▶" : value < truth - reach ? "◀" : "●";
    gauge.append(range, point);
    return gauge;
  };
}

function download({ method, sample }) {
  const href = URL.createObjectURL(new Blob([sample], { type: "text/csv" }));
  element("a", { href, download: `${method}-sample.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function estimateRow(entry, gauge, runs) {
  const { portrait, finding, score } = entry;
  const shown = (value) => figure(value, digitsFor(finding));
  const cell = (className, ...children) => element("td", { className }, ...children);
  const hasInterval = finding.low != null || finding.high != null;
  const error = errorOf(score);
  const reliable = Math.round(score.reliable * runs);
  const lost = runs - Math.round(score.valued * runs);
  return element(
    "tr",
    { id: `row-${portrait.method}` },
    element("th", { scope: "row" }, swatch(portrait.color), portrait.method, element("small", {}, portrait.about ?? "")),
    cell("number value", shown(finding.value)),
    cell("interval", hasInterval ? `${shown(finding.low)} to ${shown(finding.high)}` : ""),
    cell("", gauge(entry)),
    finding.reliable ? cell("verdict", "yes") : cell("verdict doubt", `no: ${finding.doubt}`),
    cell("number error apart", error != null && error < EXACT ? "none" : percent(error), element("small", {}, lost ? `${lost} of ${runs} gave no value` : "")),
    cell("number held", reliable && score.coverage == null ? "–" : `${Math.round(score.coverage * reliable)} of ${reliable}`),
    cell("need", needInWords(entry)),
    cell("apart", element("button", { type: "button", ariaLabel: `CSV of ${portrait.method}`, onclick: () => download(portrait) }, "CSV")),
  );
}

/** A distribution's true and estimated shares, bin by bin. */
function showBins(truth, entries) {
  byId("bins").hidden = !truth.bins;
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, { className: "number" }, cell)));
  const shares = entries.map(({ finding }) => new Map(finding.bins?.map((bin) => [bin.label, bin])));
  const share = (bin) => (bin ? `${percent(bin.value)} (${percent(bin.low)} to ${percent(bin.high)})` : "–");
  byId("bins").querySelector("table").replaceChildren(
    row("th", ["value", "truth", ...entries.map(({ portrait }) => portrait.method)]),
    ...(truth.bins ?? []).map(({ label, value }) => row("td", [label, percent(value), ...shares.map((bins) => share(bins.get(label)))])),
  );
}

/** What a true value is taken over, and the values to choose from if no node has the one asked for. */
function subjectInWords({ valued, values }, stat, truth) {
  const absent = stat.startsWith("share:") && !truth.value && values.length;
  return [
    valued == null ? "" : `It is of the ${whole(valued)} nodes with a value.`,
    absent ? `No node has that value. The column's values include: ${values.join(", ")}.` : "",
  ].join(" ").trim();
}

function showStatistic(report) {
  const stat = byId("statistic").value;
  const { runs } = report.comparison;
  const [truth, entries] = [report.comparison.truth[stat], entriesOf(report, stat)];
  const digits = Math.max(...entries.map(({ finding }) => digitsFor(finding)));
  byId("truth-name").textContent = `The true ${inWords(stat)}`;
  byId("truth").textContent = truth.bins ? "is under the table" : `is ${truth.value == null ? `undefined: ${truth.doubt}` : figure(truth.value, digits)}`;
  byId("subject").textContent = subjectInWords(report.stats[stat].subject, stat, truth);
  byId("advice").replaceChildren(...advice(report, entries));
  byId("runs-head").textContent = runs === 1 ? "That run" : `All ${runs} runs`;
  const gauge = gauges(truth.value, entries);
  byId("estimates").replaceChildren(...entries.map((entry) => estimateRow(entry, gauge, runs)));
  // A distribution has no one value, interval or place on the gauge.
  byId("table").classList.toggle("of-bins", Boolean(truth.bins));
  byId("first-head").colSpan = truth.bins ? 1 : 4;
  showBins(truth, entries);
  showChart("cost", report.stats[stat].plan.chart);
}

function showMethod(report, portrait) {
  for (const tab of byId("tabs").children) tab.ariaPressed = String(tab.value === portrait.method);
  for (const name of document.querySelectorAll(".method-name")) name.textContent = portrait.method;
  const { convergence } = portrait;
  byId("followed").textContent = inWords(convergence.stat);
  byId("block").textContent = convergence.block === 1 ? "one draw" : `the mean of ${whole(convergence.block)} draws`;
  byId("partial").hidden = !convergence.partial;
  byId("cure").textContent = CURES[portrait.method] ?? "";
  showChart("degrees", portrait.degrees);
  for (const plot of ["trace", "geweke", "rhat"]) showChart(plot, convergence[plot]);
  return showReplay(report, portrait);
}

/** What each method does about the bias. */
const CURES = {
  auto: "auto weights each node by how likely it was to be reached, and spends its requests where they teach the most.",
  nbrw: "nbrw undoes this by giving each visit a weight of 1/degree. It avoids stepping straight back, so it meets new nodes sooner.",
  rwrw: "rwrw undoes this by giving each visit a weight of 1/degree.",
  mhrw: "mhrw often refuses a step to a node of higher degree, so that it visits all nodes equally. It pays for the nodes that it refuses.",
  uni: "uni does not walk. It draws ids at random, which works only where ids can be guessed.",
  "walk-estimate": "walk-estimate ends a short walk at a candidate, walks back to learn how likely that was, and gives a likely candidate less weight.",
  "walk-reject": "walk-reject ends a short walk at a candidate, walks back to learn how likely that was, and refuses likely candidates more often. Its draws need no weights.",
  rw: "rw takes a plain mean of its visits, so it keeps this bias however long it runs.",
  bfs: "bfs reaches well-linked nodes first too, and is biased until it has fetched nearly everything.",
};

function showReport(report) {
  const { comparison, portraits } = report;
  byId("report").hidden = false;
  const part = comparison.population ? [`The figures describe ${comparison.population}.`] : [];
  const size = `${comparison.graph}: ${whole(report.nodes)} nodes, ${whole(report.edges)} edges.`;
  byId("about").textContent = [size, ...part, ...report.notes.map((note) => `${note}.`)].join(" ");
  byId("walked").textContent = figure(report.walked_degree);
  byId("mean").textContent = figure(report.mean_degree);

  const stats = Object.keys(comparison.truth);
  byId("statistic").replaceChildren(...stats.map((stat) => option(stat, inWords(stat))));
  byId("statistic").parentElement.hidden = stats.length === 1;
  const target = byId("target").value || "0.05";
  byId("target").replaceChildren(...report.targets.map((error) => option(error, percent(error))));
  byId("target").value = target;
  byId("statistic").onchange = byId("target").onchange = () => showStatistic(report);
  showStatistic(report);

  byId("speed").replaceChildren(...SPEEDS.map((speed) => option(speed, `${speed} events/s`)));
  byId("tabs").replaceChildren(
    ...portraits.map((portrait) =>
      element("button", { type: "button", value: portrait.method, onclick: () => showMethod(report, portrait) }, swatch(portrait.color), portrait.method),
    ),
  );
  // The re-weighted walk shows both the bias and its cure.
  const kept = portraits.find(({ method }) => method === (player?.portrait.method ?? "rwrw"));
  return showMethod(report, kept ?? portraits[0]);
}
