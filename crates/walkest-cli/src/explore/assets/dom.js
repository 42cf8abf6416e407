// Building elements and printing numbers. Text only ever enters the page as a text node.

const byId = (id) => document.getElementById(id);

/** An element with these properties and children. A string child is text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const option = (value, label = value) => element("option", { value }, label);

/** Fills a `dl` from [term, description] pairs. */
function describe(list, pairs) {
  list.replaceChildren(
    ...pairs.map(([term, text]) =>
      element("div", {}, element("dt", {}, term), element("dd", {}, text)),
    ),
  );
}

/** A dot of this colour, or a stretch of line with this stroke. */
function swatch(color, stroke = "") {
  const mark = element("span", { className: `swatch ${stroke}` });
  mark.style.color = color;
  return mark;
}

/** Fills a list from [color, label, stroke] entries. */
function fillLegend(list, entries) {
  list.replaceChildren(...entries.map(([color, label, stroke]) => element("li", {}, swatch(color, stroke), label)));
}

const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? "–" : format.format(value));
};
const whole = formatter({ maximumFractionDigits: 0 });
/** A number to so many significant digits, but whole in front of the point. */
const figure = (value, digits = 4) => formatter({ maximumSignificantDigits: digits, maximumFractionDigits: 0, roundingPriority: "morePrecision" })(value);
/** An interval that is narrow for its size needs more digits to show. */
const digitsFor = ({ low, high }) => (low != null && high > low ? Math.min(12, Math.max(4, Math.ceil(2 - Math.log10((high - low) / Math.abs(high))))) : 4);
const percent = formatter({ style: "percent", maximumSignificantDigits: 2 });

/** Lets the browser draw and answer the user before long work goes on. */
const breathe = () => new Promise((resume) => setTimeout(resume));

/** What the command wrote into this document. */
const pageData = () => JSON.parse(byId("data").textContent);
