// Talking to the server, which works on one job at a time.

const POLL_MILLISECONDS = 300;
const BUSY = 429;

/** Aborts the job under way. */
let current;

/** Cancels the job under way and starts `work`, which is given a signal that aborts it. */
async function startJob(label, work) {
  current?.abort();
  const own = (current = new AbortController());
  byId("form").ariaBusy = "true";
  byId("problem").textContent = "";
  byId("doing").textContent = label;
  byId("progress").removeAttribute("value");
  try {
    await work(own.signal);
  } catch (error) {
    if (!own.signal.aborted) byId("problem").textContent = error.message;
  }
  if (current === own) byId("form").ariaBusy = "false";
}

/** Posts `body`, and waits its turn if the server is at work for another tab. */
async function ask(path, body, signal) {
  for (;;) {
    const reply = await fetch(path, { method: "POST", body, signal }).catch(() => {
      throw new Error("There is no answer. Is walkest explore still running, and are the files as they were when you chose them?");
    });
    if (reply.ok) return reply.json();
    const cause = (await reply.text()) || "walkest explore failed. Its terminal says why.";
    if (reply.status !== BUSY) throw Object.assign(new Error(cause), { status: reply.status });
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
}

/** Asks for a report. It shows the progress, and stops the server's work if `signal` aborts. */
async function askReport(order, signal) {
  const [job] = crypto.getRandomValues(new Uint32Array(1));
  const cancel = () => navigator.sendBeacon("cancel", job);
  const watch = setInterval(async () => {
    const done = await ask("progress", job, signal).catch(() => null);
    if (done) byId("progress").value = Math.min(done, 0.99);
  }, POLL_MILLISECONDS);
  signal.addEventListener("abort", cancel);
  try {
    return await ask("estimate", JSON.stringify({ job, ...order }), signal);
  } finally {
    clearInterval(watch);
    signal.removeEventListener("abort", cancel);
  }
}

byId("cancel").onclick = () => {
  current.abort();
  byId("estimate").focus();
};
addEventListener("pagehide", () => current?.abort());
