// Keeping the form's settings in the address, so that a reload, Back or a link brings them again.

/** The settings that the address holds. */
const addressed = () => new URLSearchParams(location.hash.slice(1));

/** Each estimate is an entry of the history. Changes since the last one share an entry after it. */
function remember({ isDraft }) {
  const entries = [...new FormData(byId("form"))].filter(([, value]) => typeof value === "string" && value);
  const hash = `#${new URLSearchParams(entries)}`;
  const isNew = !history.state?.isDraft && hash !== location.hash;
  history[isNew ? "pushState" : "replaceState"]({ isDraft: isDraft && (isNew || history.state?.isDraft) }, "", hash);
}

/** Gives these fields the address's values, or else their defaults. */
function recall(fields) {
  const settings = addressed();
  for (const field of fields) {
    const value = settings.get(field.name);
    if (field.type === "checkbox") field.checked = !settings.has(field.name) || settings.getAll(field.name).includes(field.value);
    else if (field.options) field.selectedIndex = Math.max(0, [...field.options].findIndex((choice) => choice.value === value));
    else if (field.name && field.type !== "file" && (value || field.value !== field.defaultValue)) field.value = value ?? field.defaultValue;
  }
}
