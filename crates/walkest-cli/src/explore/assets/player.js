// The replay's controls, its running figures, and a node's details.

const STATES = {
  unseen: "not seen yet",
  frontier: "frontier: listed, not fetched",
  fetched: "fetched",
  visited: "visited",
  crawled: "initial crawl",
  accepted: "accepted",
  refused: "refused",
};
const SPEEDS = [2, 10, 50, 250, 1000];
const LONGEST_PLAY_SECONDS = 90;
/** The pixels by which each key moves a zoomed drawing. */
const PANS = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };

/** Layouts take a while, and a graph that is drawn whole has the same one for every method. */
const layouts = new WeakMap();

/** The replay on show. */
let player;

async function showReplay(report, portrait) {
  const { replay } = portrait;
  player?.pause();
  const wanted = (player = new Player(report, portrait));
  byId("stage").ariaBusy = "true";
  const key = replay.whole ? report : replay;
  if (!layouts.has(key)) layouts.set(key, layOut(replay));
  const places = await layouts.get(key);
  if (player !== wanted) return;
  player.start(places);
  byId("stage").ariaBusy = "false";
}

class Player {
  constructor(report, portrait) {
    Object.assign(this, { report, portrait, replay: portrait.replay, hovered: -1 });
    this.timeline = new Timeline(this.replay);
  }

  start(places) {
    const { events, whole: isWhole, cut } = this.replay;
    this.drawing = new Drawing(byId("canvas"), this.replay, places);
    this.kinds = new Set(events.map(({ event }) => event));
    this.walks = this.kinds.has("visited") || this.kinds.has("forward");
    const keys = [
      [isWhole, "unseen"],
      [true, "frontier"],
      [true, "fetched"],
      [this.walks, "visited"],
      [this.kinds.has("crawled"), "crawled"],
      [this.kinds.has("candidate"), "accepted"],
      [events.some(({ accepted }) => accepted === false), "refused"],
      [this.kinds.has("visited"), "forward", "the last steps", "solid"],
      [this.kinds.has("forward"), "forward", "forward walk", "solid"],
      [this.kinds.has("backward"), "backward", "backward walk", "solid"],
    ];
    fillLegend(
      byId("key"),
      keys.filter(([shown]) => shown).map(([, ink, label, stroke]) => [INK[ink], label ?? STATES[ink], stroke]),
    );
    byId("extent").textContent = [
      "A larger dot has more neighbours.",
      isWhole ? "" : "Only the explored part is drawn, with the links that the crawl took and some of its frontier.",
      cut ? "The replay covers the head of the run; the estimates use all of it." : "",
    ].join(" ");
    byId("speed").value = SPEEDS.find((speed) => events.length / speed < LONGEST_PLAY_SECONDS) ?? SPEEDS.at(-1);
    byId("time").max = events.length;

    this.timeline.seek(events.length);
    const degrees = this.bars().map(([, degree]) => degree ?? 0);
    this.longestBar = Math.max(this.report.walked_degree, ...degrees);
    this.listen();
    this.show();
  }

  listen() {
    const { drawing } = this;
    const canvas = byId("canvas");
    const zoom = (factor) => () => {
      drawing.zoomBy(factor);
      canvas.classList.toggle("zoomed", drawing.zoom > 1);
      this.show();
    };
    byId("play").onclick = () => (this.frame ? this.pause() : this.play());
    byId("time").oninput = ({ target }) => {
      this.pause();
      this.seek(target.valueAsNumber);
    };
    byId("zoom-in").onclick = zoom(1.6);
    byId("zoom-out").onclick = zoom(1 / 1.6);
    window.onresize = zoom(1);
    byId("back").onclick = () => this.step(-1);
    byId("step").onclick = () => this.step(1);
    canvas.classList.remove("zoomed");
    // A finger leaves as soon as it lifts, so what it tapped stays until the next tap.
    canvas.onpointerleave = ({ pointerType }) => pointerType === "mouse" && this.hover(-1);
    let last;
    canvas.onpointermove = canvas.onpointerdown = (event) => {
      const isDrag = event.type === "pointermove" && event.buttons && drawing.zoom > 1 && last;
      if (isDrag) drawing.panBy(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
      this.hover(drawing.nodeAt(event.offsetX, event.offsetY, this.timeline));
    };
    canvas.onkeydown = (event) => {
      if (event.key === "Escape") this.hover(-1);
      if (!PANS[event.key] || drawing.zoom === 1) return;
      event.preventDefault();
      drawing.panBy(...PANS[event.key]);
      this.show();
    };
  }

  /** Moves by some events, and shows the details of the node that the last one was about. */
  step(count) {
    const { timeline, replay } = this;
    this.pause();
    timeline.seek(Math.max(0, Math.min(replay.events.length, timeline.time + count)));
    this.hover(timeline.latest);
  }

  play() {
    this.hovered = -1;
    const end = this.replay.events.length;
    let time = this.timeline.time % end;
    let before;
    const advance = (now) => {
      time += ((now - (before ?? now)) / 1000) * Number(byId("speed").value);
      before = now;
      this.frame = requestAnimationFrame(advance);
      const due = Math.min(end, Math.floor(time));
      if (due !== this.timeline.time) this.seek(due);
      if (due === end) this.pause();
    };
    this.frame = requestAnimationFrame(advance);
    byId("play").textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = undefined;
    byId("play").textContent = "Play";
  }

  seek(time) {
    this.timeline.seek(time);
    this.show();
  }

  hover(dot) {
    this.hovered = dot;
    this.show();
  }

  /** The mean degrees that show the bias: a label, a value and a colour for each. */
  bars() {
    const { timeline, report, portrait } = this;
    return [
      ["All nodes: the truth", report.mean_degree, "#1c2330"],
      ["Nodes fetched so far", timeline.meanDegree("fetched"), INK.fetched],
      ...(this.walks ? [["Visits so far", timeline.meanDegree("visits"), INK.visited]] : []),
      [`Final estimate by ${portrait.method}`, portrait.mean_degree, portrait.color],
    ];
  }

  show() {
    const { timeline } = this;
    const { tally } = timeline;
    this.drawing.paint(timeline, this.hovered);
    byId("time").value = timeline.time;
    byId("caption").textContent = timeline.caption;
    describe(byId("counts"), [
      ["requests", whole(timeline.requests)],
      ...(this.walks ? [["visits", whole(tally.visits)]] : []),
      ["frontier", whole(timeline.frontier)],
      ...(this.kinds.has("candidate") ? [["accepted", `${whole(tally.accepted)} of ${whole(tally.accepted + tally.refused)}`]] : []),
    ]);
    byId("bars").replaceChildren(
      ...this.bars().map(([label, degree, color]) => {
        const bar = swatch(color);
        bar.style.width = `${Math.min(100, (100 * (degree ?? 0)) / this.longestBar)}%`;
        return element("li", {}, element("span", {}, label), element("b", {}, figure(degree)), bar);
      }),
    );
    this.showTip();
  }

  showTip() {
    const { timeline, drawing, hovered } = this;
    const tip = byId("tip");
    tip.hidden = hovered < 0;
    if (tip.hidden) return;
    const node = this.replay.nodes[hovered];
    describe(tip, [
      ["node", node.name],
      ["state", STATES[timeline.state(hovered)]],
      ["degree", whole(node.degree)],
      ...this.replay.columns.map((column, index) => [column, node.cells[index] || "–"]),
      ["visits so far", whole(timeline.visits[hovered])],
      ["weight", node.weight == null ? "not in the sample" : `${percent(node.weight)} of the sample`],
    ]);
    const { clientWidth, clientHeight } = drawing.canvas;
    const [x, y] = [drawing.x[hovered], drawing.y[hovered]];
    const left = x < clientWidth / 2 ? x + 18 : x - 18 - tip.offsetWidth;
    tip.style.left = `${Math.max(0, Math.min(left, clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${Math.max(0, Math.min(y, clientHeight - tip.offsetHeight))}px`;
  }
}
