//! From rounds, and a walk made beside them, to one sample.

use walkest_graph::{Choose, Graph, NodeId, Stream};

use super::excursions::{Excursions, Phase, stated, weight};
use super::flow::Flow;
use super::round::{self, Record};
use walkest_estimate::{Design, Draw, Round, Sample, Scale, Series};

/// The most entries of one list that a step of a walk looks ahead to.
const WINDOW: usize = 32;
/// The most steps cut from the head of a walk that is blended in. Its error would be small beside
/// that of the walk alone, but not beside that of the rounds.
const HEAD: usize = 8;

/// The visits of a walk whose law is in proportion to the degree, a unit each.
///
/// With profiles, a visit also adds the mean stated `f / d` of its neighbours, and takes away its
/// own. The two have the same expectation whatever is stated, and where that is right, the noise
/// of one node gives way to the noise of a mean.
fn visits(graph: &impl Graph, flow: Option<Flow>, chain: u64, path: &[NodeId]) -> Series {
    let (mut series, mut stream) = (Series::new(Design::Chain), Stream::new(0, chain));
    let foreseen =
        |node: NodeId, weight: f64| Some(stated(node, weight / flow?.stated(graph, node)? as f64));
    for &node in path {
        let Ok(list @ [_, ..]) = graph.neighbors(node) else {
            continue;
        };
        let (before, after) = list.split_at(stream.index(list.len()));
        let width = flow.map_or(0, |_| list.len().min(WINDOW));
        let window = after.iter().chain(before).take(width);
        let ahead = window.filter_map(|&next| foreseen(next, 1.0 / width as f64));
        let own = Draw::new(node, 1.0 / list.len() as f64);
        series.push([own].into_iter().chain(foreseen(node, -1.0)).chain(ahead));
    }
    series
}

impl Excursions {
    /// A round that has been cut off late counts: leaving it out would favour the rounds whose
    /// excursions are short.
    fn unfinished(&self) -> Vec<Record> {
        match &self.phase {
            Phase::Sampling(round) if round.is_overdue() => round.records(&self.ground).collect(),
            _ => Vec::new(),
        }
    }

    /// The sample of the rounds alone, on an [absolute](Scale::Absolute) scale, once there is one.
    pub(super) fn totals(&self) -> Option<Sample> {
        let unfinished = self.unfinished();
        let records = self.records.iter().chain(&unfinished);
        round::nodes(records.clone())?;
        let rounds = Series::rounds(records.map(Record::to_round));
        Some(Sample::new(Scale::Absolute, [rounds]))
    }

    /// The sample of the rounds and of walks made beside them, which is the better one for means.
    ///
    /// `walks` are simple or non-backtracking, and `walked` is how many nodes they added to the
    /// core. They are given the weight that they are likely to be worth. While the rounds have cost
    /// far less than they have, the sample is theirs alone, on a [relative](Scale::Relative) scale.
    pub(super) fn sample(&self, graph: &impl Graph, walks: &[&[NodeId]], walked: u64) -> Sample {
        // A walk that stays has met an entry that is no link, which looking ahead would count.
        let stays = |path: &&[NodeId]| path.windows(2).any(|step| step[0] == step[1]);
        let flow =
            Some(self.flow()).filter(|flow| flow.reads_profiles() && !walks.iter().any(stays));
        let chains = |head: usize| -> Vec<_> {
            let tail = |path: &&[NodeId]| head.min(path.len() / 2);
            let chain =
                |(chain, path): (_, &&[NodeId])| visits(graph, flow, chain, &path[tail(path)..]);
            (0..).zip(walks).map(chain).collect()
        };

        let unfinished = self.unfinished();
        let records = self.records.iter().chain(&unfinished);
        let sum = |of: fn(&Record) -> f64| records.clone().map(of).sum::<f64>();
        let (shares, cost) = (sum(|record| record.share), sum(|record| record.cost));
        let is_early = 4.0 * cost < walked as f64 && !walks.is_empty();
        let Some(nodes) = round::nodes(records.clone()).filter(|_| !is_early) else {
            return Sample::new(Scale::Relative, chains(0));
        };
        let share = sum(|record| record.share * record.walk_worth) * walked as f64 / cost.max(1.0);
        let batches = batches(&chains(HEAD), share, share / (share + shares), nodes);
        let rounds = batches.into_iter().chain(records.map(Record::to_round));
        Sample::new(Scale::Absolute, [Series::rounds(rounds)])
    }
}

/// Cuts walks into rounds that have `share` among them, which is `part` of the whole, and whose
/// weights add up to `nodes` on average.
fn batches(chains: &[Series], share: f64, part: f64, nodes: f64) -> Vec<Round> {
    let units: Vec<_> = chains.iter().flat_map(Series::units).collect();
    let total: f64 = units.iter().map(|unit| weight(unit)).sum();
    if share <= 0.0 || total <= 0.0 {
        return Vec::new();
    }
    // A batch then weighs about as much as a round.
    let count = (part * 16.0).ceil().max(1.0) as usize;
    let batch = |batch: &[&[Draw]]| {
        let length = batch.len() as f64 / units.len() as f64;
        let scaled = |&draw: &Draw| Draw {
            weight: draw.weight * nodes / (total * length),
            ..draw
        };
        Round {
            share: share * length,
            settled: Vec::new(),
            drawn: batch.iter().copied().flatten().map(scaled).collect(),
        }
    };
    units
        .chunks(units.len().div_ceil(count))
        .map(batch)
        .collect()
}
