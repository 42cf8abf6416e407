// The advice above the table, which is drawn only from the table's own figures.

/** With fewer runs than this, the order of the methods is mostly luck. */
const LEAST_RUNS_TO_ADVISE = 10;
/** A method is advised only if this share of its runs is reliable, and that of those holds the truth. */
const [LEAST_RELIABLE, LEAST_COVERAGE] = [0.5, 0.75];
/** An error below this is rounding. */
const EXACT = 1e-9;

const twoDigits = formatter({ maximumSignificantDigits: 2 });
const errorOf = (score) => score.relative_rmse ?? score.ks;
const names = (entries) => new Intl.ListFormat("en").format(entries.map(({ portrait }) => portrait.method));

function timeInWords(hours) {
  if (hours < 1) return `${twoDigits(60 * hours)} min`;
  return hours < 48 ? `${twoDigits(hours)} h` : `${twoDigits(hours / 24)} days`;
}

function needInWords({ need, hoursEach }, unit = "") {
  const time = hoursEach ? ` (${timeInWords(hoursEach * need?.requests)})` : "";
  const requests = twoDigits(Math.ceil(need?.requests)) + unit + time;
  const words = {
    "at-most": `${requests} or fewer`,
    measured: `about ${requests}`,
    forecast: `about ${requests}, by forecast`,
    "more-than": `more than ${requests}`,
    biased: "not reached: biased",
  };
  return words[need?.kind] ?? "–";
}

/** The requests that reach the target, or Infinity if they are not known. */
const costOf = ({ need }) => (["at-most", "measured", "forecast"].includes(need?.kind) ? Math.ceil(need.requests) : Infinity);

/** Why a method's runs at this budget are no ground to choose it, if they are not. */
function objection({ portrait: { method }, score }, report) {
  const { runs } = report.comparison;
  const reliable = Math.round(score.reliable * runs);
  if (score.valued < report.least_valued) return `${runs - Math.round(score.valued * runs)} of ${runs} runs of ${method} gave no value`;
  if (score.reliable < LEAST_RELIABLE) return `${reliable} of ${runs} runs of ${method} gave a reliable interval`;
  if ((score.coverage ?? 1) < LEAST_COVERAGE) return `${Math.round(score.coverage * reliable)} of ${method}'s ${reliable} reliable intervals held the truth`;
}

function advice(report, entries) {
  const { runs } = report.comparison;
  if (runs < LEAST_RUNS_TO_ADVISE) {
    return [`Luck decides so few runs. To choose a method and a budget, make ${LEAST_RUNS_TO_ADVISE} or more of each.`];
  }
  const errorOrWorst = ({ score }) => (score.valued < report.least_valued ? null : errorOf(score)) ?? Infinity;
  const ranked = entries.toSorted((a, b) => costOf(a) - costOf(b) || errorOrWorst(a) - errorOrWorst(b) || 0);
  // Few networks let their ids be guessed, so uni is a yardstick and no choice.
  const fair = ranked.filter(({ portrait }) => !portrait.biased && portrait.method !== "uni");
  if (!fair.length) return ["No walk that corrects its bias is compared here."];
  const [best, ...others] = fair.filter((entry) => !objection(entry, report));
  const takes = (entry) => [`an error of ${percent(Number(byId("target").value))} takes `, element("strong", {}, needInWords(entry, " requests")), "."];
  if (!best) {
    const outlook = costOf(fair[0]) < Infinity ? [` With ${fair[0].portrait.method}, `, ...takes(fair[0])] : [];
    return [element("strong", {}, "No method can be advised at this budget: "), `${objection(fair[0], report)}. Try a larger one.`, ...outlook];
  }
  const error = errorOf(best.score);
  if (error == null) return ["An error is a share of the truth, so there is none to compare here."];

  const cheaper = ranked.filter((entry) => costOf(entry) < costOf(best));
  const why = (entry) => (entry.portrait.biased ? "it is biased" : fair.includes(entry) ? objection(entry, report) : "it works only where ids can be drawn");
  // An error measured on n runs is itself off by about 1/sqrt(2n): this is twice that, for a ratio.
  const measure = costOf(best) < Infinity ? costOf : errorOrWorst;
  const close = others.filter((entry) => measure(entry) <= measure(best) * Math.exp(2 / Math.sqrt(runs)));
  const remarks = [
    ...(close.length && error >= EXACT ? [`${runs} runs are too few to tell it from ${names(close)}.`] : []),
    ...cheaper.map((entry) => `${entry.portrait.method} takes fewer, but ${why(entry)}.`),
  ];
  return [
    element("strong", {}, `Choose ${best.portrait.method}. `),
    `With ${whole(best.requests)} requests it is ${error < EXACT ? "exact" : `typically ${percent(error)} off`}, and `,
    ...takes(best),
    element("small", {}, remarks.join(" ")),
  ];
}
