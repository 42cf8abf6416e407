// What a crawl knows after each of its events.

const TRAIL = 12;

class Timeline {
  constructor(replay) {
    this.replay = replay;
    this.dots = new Map(replay.nodes.map((node, dot) => [node.number, dot]));
    const pair = (u, v) => Math.min(u, v) * replay.placed + Math.max(u, v);
    const edges = new Set(replay.edges.map(([u, v]) => pair(u, v)));
    this.joined = (u, v) => edges.has(pair(u, v));
    this.rewind();
  }

  rewind() {
    const count = this.replay.nodes.length;
    Object.assign(this, {
      time: 0,
      latest: -1,
      caption: "Nothing has been fetched yet.",
      requests: 0,
      frontier: 0,
      fetched: new Uint8Array(count),
      visits: new Uint32Array(count),
      marks: new Array(count),
      heads: new Map(),
      trail: [],
      tally: { fetched: 0, visits: 0, accepted: 0, refused: 0 },
      degreeSum: { fetched: 0, visits: 0 },
    });
  }

  /** Goes to the moment after `time` events. */
  seek(time) {
    if (time < this.time) this.rewind();
    while (this.time < time) this.apply(this.replay.events[this.time++]);
  }

  apply(event) {
    const dot = this.dots.get(event.node ?? event.to);
    if (dot === undefined) return;
    this.latest = dot;
    const node = this.replay.nodes[dot];
    const count = (what) => {
      this.tally[what]++;
      this.degreeSum[what] += node.degree;
    };
    const step = (from, kind) => {
      this.trail.push({ from, to: dot, kind });
      if (this.trail.length > TRAIL) this.trail.shift();
    };
    const visit = (from) => {
      this.visits[dot]++;
      count("visits");
      step(from, "forward");
    };
    switch (event.event) {
      case "fetched":
        this.fetched[dot] = 1;
        this.requests = event.requests;
        this.frontier += node.revealed - (node.listed_by == null ? 0 : 1);
        count("fetched");
        this.caption = `Fetched ${node.name}, whose degree is ${node.degree}.`;
        break;
      case "visited": {
        // A search's next node need not be a neighbour of its last.
        const from = this.heads.get(event.chain);
        this.heads.set(event.chain, dot);
        visit(this.joined(from, dot) ? from : undefined);
        this.caption = `${from === dot ? "Stayed at" : "Visited"} ${node.name}.`;
        break;
      }
      case "crawled":
        this.marks[dot] ??= "crawled";
        this.caption = `The initial crawl holds ${node.name}.`;
        break;
      case "forward":
        visit(this.dots.get(event.from));
        this.caption = `A forward walk is at ${node.name}.`;
        break;
      case "backward":
        step(this.dots.get(event.from), "backward");
        this.caption = `A backward walk is at ${node.name}.`;
        break;
      case "candidate": {
        const verdict = event.accepted ? "accepted" : "refused";
        // A node stays in the sample, even if a later candidate there is refused.
        if (this.marks[dot] !== "accepted") this.marks[dot] = verdict;
        this.tally[verdict]++;
        this.trail = [{ to: dot, kind: verdict }];
        this.caption = `The candidate ${node.name} is ${verdict}.`;
        break;
      }
    }
  }

  /** A key of `INK`. */
  state(dot) {
    if (this.marks[dot]) return this.marks[dot];
    if (this.visits[dot]) return "visited";
    if (this.fetched[dot]) return "fetched";
    const lister = this.replay.nodes[dot].listed_by;
    return lister != null && this.fetched[lister] ? "frontier" : "unseen";
  }

  /** The mean degree of the nodes `fetched` so far, or of the `visits`. */
  meanDegree(of) {
    return this.tally[of] ? this.degreeSum[of] / this.tally[of] : null;
  }
}
