//! The default method in format 1: its rounds and walks, blended as release 0.1.0 blended them.
//! The numbers here are that release's, and must never change.

use serde::Deserialize;
use serde::de::IgnoredAny;
use walkest_estimate::{Design, Draw, Round, Rule, Sample, Scale, Series};
use walkest_graph::{Cache, Choose, Graph, NodeId, Set, Stream};

use super::walks::{Run, Walks};

#[derive(Deserialize)]
pub(super) struct Auto {
    walks: Walks,
    excursions: Excursions,
    /// How much of each chain the core had taken in, and how many nodes that added.
    admitted: Vec<f64>,
    walked: f64,
    counts_draws: bool,
}

#[derive(Deserialize)]
struct Excursions {
    ground: Ground,
    phase: Phase,
    records: Vec<Record>,
}

#[derive(Deserialize)]
struct Ground {
    core: u64,
    audit: Audit,
}

/// Of the nodes judged, those with a stated degree, and the sum of their squared relative errors.
#[derive(Deserialize)]
struct Audit {
    judged: f64,
    stated: f64,
    errors: f64,
}

#[derive(Deserialize)]
enum Phase {
    Idle,
    Growing(IgnoredAny),
    Sampling(Unfinished),
}

#[derive(Deserialize)]
struct Unfinished {
    flow: Flow,
    waves: Vec<Wave>,
    settled: Vec<Term>,
    plan: f64,
}

#[derive(Deserialize)]
struct Flow {
    coverage: f64,
}

#[derive(Deserialize)]
struct Wave {
    scale: f64,
    drawn: Vec<Term>,
    trail: Vec<NodeId>,
}

#[derive(Deserialize)]
struct Record {
    share: f64,
    settled: Vec<Term>,
    drawn: Vec<Term>,
    cost: f64,
    walk_worth: f64,
}

#[derive(Deserialize)]
struct Term {
    node: NodeId,
    weight: f64,
    stated: bool,
}

fn draw(node: NodeId, weight: f64, stated: bool) -> Draw {
    let mut draw = Draw::new(node, weight);
    draw.stated = stated;
    draw
}

fn weight(draws: &[Draw]) -> f64 {
    draws.iter().map(|draw| draw.weight).sum()
}

impl Record {
    fn round(&self) -> Round {
        let draws = |terms: &[Term]| {
            terms
                .iter()
                .map(|t| draw(t.node, t.weight, t.stated))
                .collect()
        };
        Round {
            share: self.share,
            settled: draws(&self.settled),
            drawn: draws(&self.drawn),
        }
    }
}

impl Excursions {
    /// The finished rounds, and one that was cut off after it had cost what was planned.
    fn into_records(mut self) -> Vec<Record> {
        if let Phase::Sampling(mut round) = self.phase {
            let trails = round.waves.iter().flat_map(|wave| &wave.trail);
            let (cost, waves) = (trails.collect::<Set<_>>().len() as f64, round.waves.len());
            let unseen = 1.0 - round.flow.coverage;
            let record = |wave: Wave| Record {
                share: wave.scale * (self.ground.core.max(1) as f64).sqrt().sqrt(),
                settled: std::mem::take(&mut round.settled),
                drawn: wave.drawn,
                cost: cost / waves as f64,
                walk_worth: unseen * unseen.sqrt(),
            };
            let counted = round.waves.into_iter().filter(|_| cost >= round.plan);
            self.records.extend(counted.map(record));
        }
        self.records
    }
}

/// A unit for each visit. If stated degrees up to `credible` were used, it adds the mean stated
/// `f / d` of up to 32 neighbours, and takes away its own.
fn visits(cache: &Cache, credible: Option<u64>, chain: u64, path: &[NodeId]) -> Series {
    let (mut series, mut stream) = (Series::new(Design::Chain), Stream::new(0, chain));
    let stated = |node, weight: f64| {
        let degree = cache.stated_degree(node)? as u64;
        ((1..=credible?).contains(&degree)).then(|| draw(node, weight / degree as f64, true))
    };
    for &node in path {
        if let Ok(list @ [_, ..]) = cache.neighbors(node) {
            let (before, after) = list.split_at(stream.index(list.len()));
            let width = list.len().min(32);
            let window = after.iter().chain(before).take(width);
            let ahead = window.filter_map(|&next| stated(next, 1.0 / width as f64));
            let own = Draw::new(node, 1.0 / list.len() as f64);
            series.push([own].into_iter().chain(stated(node, -1.0)).chain(ahead));
        }
    }
    series
}

/// Cuts walks into rounds that have `share` among them, which is `part` of the whole, and whose
/// weights add up to `nodes` on average.
fn batches(chains: &[Series], share: f64, part: f64, nodes: f64) -> Vec<Round> {
    let units: Vec<_> = chains.iter().flat_map(Series::units).collect();
    let total: f64 = units.iter().map(|unit| weight(unit)).sum();
    if !(share > 0.0 && total > 0.0) {
        return Vec::new();
    }
    let batch = |batch: &[&[Draw]]| {
        let length = batch.len() as f64 / units.len() as f64;
        let scaled = |d: &Draw| draw(d.node, d.weight * nodes / (total * length), d.stated);
        Round {
            share: share * length,
            settled: Vec::new(),
            drawn: batch.iter().copied().flatten().map(scaled).collect(),
        }
    };
    let length = units.len().div_ceil((part * 16.0).ceil().max(1.0) as usize);
    units.chunks(length).map(batch).collect()
}

impl Auto {
    pub(super) fn read(self, cache: &Cache) -> Option<Run> {
        let mut run = self.walks.read(Rule::NonBacktracking, cache)?;
        if self.counts_draws {
            return Some(run);
        }
        let Ground { core, audit } = &self.excursions.ground;
        let stays = |path: &[NodeId]| path.windows(2).any(|step| step[0] == step[1]);
        let reads_profiles = 2.0 * audit.stated > audit.judged
            && (audit.errors / audit.stated).sqrt() < 0.75
            && !self.walks.kept().any(stays);
        let credible = reads_profiles.then_some(core.max(&100).saturating_mul(100));
        let chains = |head: usize| -> Vec<_> {
            let chain = |(chain, path): (_, &[NodeId])| {
                visits(cache, credible, chain, &path[head.min(path.len() / 2)..])
            };
            (0..).zip(self.walks.kept()).map(chain).collect()
        };

        let records = self.excursions.into_records();
        (records.iter().all(|record| record.share > 0.0)).then_some(())?;
        let sum = |of: fn(&Record) -> f64| records.iter().map(of).sum::<f64>();
        let (shares, cost) = (sum(|record| record.share), sum(|record| record.cost));
        let rounds = || records.iter().map(Record::round);
        let totals = Series::rounds(rounds());
        let nodes = weight(totals.draws());
        let admitted = self.admitted.iter().sum::<f64>().max(1.0);
        let walked = (self.walked * self.walks.draws() as f64 / admitted).floor();

        let walk = run.drawn.nodes;
        if nodes > 0.0 && 4.0 * cost >= walked {
            let share = sum(|record| record.share * record.walk_worth) * walked / cost.max(1.0);
            let batches = batches(&chains(8), share, share / (share + shares), nodes);
            let blend = Series::rounds(batches.into_iter().chain(rounds()));
            run.drawn.nodes = Sample::new(Scale::Absolute, [blend]);
            run.drawn.totals = Some(Sample::new(Scale::Absolute, [totals]));
        } else {
            run.drawn.nodes = Sample::new(Scale::Relative, chains(0));
            run.drawn.totals = Some(walk.clone());
        }
        run.drawn.fetched = Some(walk);
        Some(run)
    }
}
