//! The crawl of Gjoka et al., "Walking in Facebook" (2010), at its own size: 28 chains of 81,000
//! steps on 200 million nodes. It shows that time and memory are linear in the lists fetched.
//!
//! `cargo bench --bench paper_crawl -- full` needs 8 GiB. A number, such as `50`, divides the
//! nodes and the steps by that much. Time and memory are read from Linux's `/proc`.

use std::convert::Infallible;
use std::error::Error;
use std::ops::Range;

use walkest::graph::{Choose, Stream};
use walkest::{Answer, Method, Survey};

const NODES: u64 = 200_000_000;
const CHAINS: u64 = 28;
const STEPS: u64 = 81_000;
const BURN_IN: u64 = 6_000;
const MAX_DEGREE: u32 = 5_000;
const MEMORY_TARGET_GIB: f64 = 8.0;

/// How common a degree is: two power laws that meet at 300, fitted to the paper's median (38),
/// mean (95) and mean as a walk sees it (338).
fn frequency(degree: u32) -> f64 {
    let degree = f64::from(degree);
    (degree.min(300.0) + 8.0).powf(-1.1507) * (degree / 300.0).max(1.0).powf(-3.6)
}

/// A permutation of the numbers below `rows` x 2^16 that needs no table: a Feistel network.
#[derive(Clone, Copy)]
struct Shuffle {
    rows: u64,
}

impl Shuffle {
    const BITS: u32 = 16;
    const COLUMNS: u64 = 1 << Self::BITS;
    const KEYS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];

    /// A number below `bound` that looks unrelated to `value`.
    fn scatter(value: u64, key: u64, bound: u64) -> u64 {
        let mixed = (value ^ key).wrapping_mul(key);
        (((mixed ^ mixed >> 32).wrapping_mul(key) >> 32) * bound) >> 32
    }

    fn add(self, row: u64, step: u64) -> u64 {
        (row + step).min((row + step).wrapping_sub(self.rows))
    }

    fn apply(self, number: u64) -> u64 {
        let (mut row, mut column) = (number >> Self::BITS, number % Self::COLUMNS);
        for key in Self::KEYS {
            row = self.add(row, Self::scatter(column, key, self.rows));
            column ^= Self::scatter(row, key, Self::COLUMNS);
        }
        row << Self::BITS | column
    }

    fn undo(self, number: u64) -> u64 {
        let (mut row, mut column) = (number >> Self::BITS, number % Self::COLUMNS);
        for key in Self::KEYS.into_iter().rev() {
            column ^= Self::scatter(row, key, Self::COLUMNS);
            row = self.add(row, self.rows - Self::scatter(column, key, self.rows));
        }
        row << Self::BITS | column
    }
}

/// A configuration model that is never built. Nodes stand in order of degree, each owns a run of
/// edge ends, and two ends are joined if a shuffle puts them side by side.
struct Network {
    /// The first node and the first end of degree `i + 1`, and then the totals.
    first_node: Vec<u64>,
    first_end: Vec<u64>,
    ends: Shuffle,
}

impl Network {
    /// Spreads the nodes over all 32-bit ids.
    const IDS: Shuffle = Shuffle { rows: 1 << 16 };

    fn new(nodes: u64) -> Self {
        let total: f64 = (1..=MAX_DEGREE).map(frequency).sum();
        let (mut first_node, mut first_end, mut share) = (vec![0], vec![0], 0.0);
        let (mut node, mut end) = (0, 0);
        for degree in 1..=MAX_DEGREE {
            share += frequency(degree) / total;
            let count = (share * nodes as f64).round() as u64 - node;
            (node, end) = (node + count, end + count * u64::from(degree));
            first_node.push(node);
            first_end.push(end);
        }
        // The last few ends, which do not fill a row, stay loose.
        let rows = end / Shuffle::COLUMNS;
        Self {
            first_node,
            first_end,
            ends: Shuffle { rows },
        }
    }

    fn nodes(&self) -> u64 {
        self.first_node[MAX_DEGREE as usize]
    }

    fn joined_ends(&self) -> u64 {
        self.ends.rows * Shuffle::COLUMNS
    }

    /// The share of the nodes whose degree is at most `degree`.
    fn share_up_to(&self, degree: usize) -> f64 {
        self.first_node[degree] as f64 / self.nodes() as f64
    }

    fn id(node: u64) -> u32 {
        Self::IDS.apply(node) as u32
    }

    fn ends_of(&self, node: u64) -> Range<u64> {
        let degree = self.first_node.partition_point(|&first| first <= node);
        let first =
            self.first_end[degree - 1] + (node - self.first_node[degree - 1]) * degree as u64;
        first..self.joined_ends().min(first + degree as u64)
    }

    fn owner(&self, end: u64) -> u64 {
        let degree = self.first_end.partition_point(|&first| first <= end);
        self.first_node[degree - 1] + (end - self.first_end[degree - 1]) / degree as u64
    }

    /// The list of `id`, which must be a node's. Short passes let the processor overlap entries.
    fn friends(&self, id: u32) -> Vec<u32> {
        let ends = self.ends_of(Self::IDS.undo(id.into()));
        let mut list: Vec<_> = ends.map(|end| self.ends.apply(end) ^ 1).collect();
        list.iter_mut().for_each(|end| *end = self.ends.undo(*end));
        list.iter_mut().for_each(|end| *end = self.owner(*end));
        list.into_iter().map(Self::id).collect()
    }
}

/// The CPU time of this thread, in seconds.
fn cpu_seconds() -> Result<f64, Box<dyn Error>> {
    let text = std::fs::read_to_string("/proc/self/stat")?;
    let (_, fields) = text.rsplit_once(')').ok_or("no CPU time")?;
    // User and system time, in hundredths of a second.
    let ticks = fields.split_whitespace().skip(11).take(2);
    Ok(ticks.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let size = std::env::args().skip(1).find(|a| !a.starts_with("--"));
    let divisor = match size.as_deref().map(|size| (size, size.parse())) {
        Some(("full", _)) => 1,
        Some((_, Ok(divisor @ 1..=1000))) => divisor,
        _ => {
            eprintln!("skipped: give `full`, or a number up to 1000 to divide the size by");
            return Ok(());
        }
    };
    let network = Network::new(NODES / divisor);
    let (steps, burn_in) = (STEPS / divisor, BURN_IN / divisor);
    println!(
        "{} nodes, {CHAINS} chains of {steps} steps",
        network.nodes()
    );

    let mut stream = Stream::new(0, u64::MAX);
    let starts = (0..CHAINS).map(|_| Network::id(stream.index(network.nodes() as usize) as u64));
    // Of the paper's methods, this one fetches the longest lists.
    let mut survey = Survey::from_starts(starts)
        .method(Method::Reweighted)
        .burn_in(burn_in);
    let mut entries = 0;
    println!("  steps     lists    entries   ids seen   CPU s  peak GiB  us/list  bytes/list");
    for eighths in [1, 2, 4, 6, 8] {
        let so_far = steps * eighths / 8;
        survey = survey.draws(CHAINS * (so_far - burn_in));
        survey.run(|request| {
            let friends = network.friends(request.id);
            entries += friends.len();
            Ok::<_, Infallible>(Answer::list(friends))
        })?;
        let (lists, seen) = (survey.requests(), survey.crawl().seen());
        let (seconds, gib) = (
            cpu_seconds()?,
            walkest_benches::memory("VmHWM")? / f64::from(1 << 30),
        );
        let (micros, bytes) = (seconds * 1e6, gib * f64::from(1 << 30));
        println!(
            "{so_far:7} {lists:9} {entries:10} {seen:10} {seconds:7.1} {gib:9.2} {:8.1} {:11.0}",
            micros / lists as f64,
            bytes / lists as f64,
        );
    }

    // The truths count a repeated edge twice. There are some 30,000 of those at any size.
    let crawled = cpu_seconds()?;
    let mean = network.joined_ends() as f64 / network.nodes() as f64;
    let estimate = survey.mean(|node| node.degree())?;
    println!("mean degree: {estimate:.2}; truth {mean:.2}");
    let estimate = survey.mean(|node| node.degree() <= 38)?;
    let truth = network.share_up_to(38);
    println!("share of degree up to 38: {estimate:.4}; truth {truth:.4}");
    let population = survey.population();
    println!("population: {population}");
    assert_eq!(population.met.one_way, 0, "the lists must be symmetric");
    let reported = cpu_seconds()?;
    println!("CPU s for those three: {:.1}", reported - crawled);

    for node in survey.crawl().fetched().step_by(16) {
        std::hint::black_box(network.friends(*node.id()));
    }
    let network_seconds = 16.0 * (cpu_seconds()? - reported);
    println!("CPU s of the crawl that went on computing lists: about {network_seconds:.1}");

    let gib = walkest_benches::memory("VmHWM")? / f64::from(1 << 30);
    println!("peak memory: {gib:.2} GiB; target {MEMORY_TARGET_GIB} GiB");
    if gib > MEMORY_TARGET_GIB {
        return Err("the crawl does not fit".into());
    }
    Ok(())
}
