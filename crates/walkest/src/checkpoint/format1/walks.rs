//! The walks of format 1.

use serde::Deserialize;
use serde::de::IgnoredAny;
use walkest_estimate::{Design, Draw, Drawn, Path, Rule, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, NodeId};

/// What a method came to.
pub(super) struct Run {
    pub(super) drawn: Drawn,
    pub(super) steps: u64,
    /// Its chains, or the lists that it wanted at once.
    pub(super) width: usize,
}

#[derive(Deserialize)]
pub(super) struct Walks {
    corrected: bool,
    /// Each chain, and every node that it drew.
    chains: Vec<(IgnoredAny, Vec<NodeId>)>,
    burn_in: Option<usize>,
    thin: u64,
}

impl Walks {
    pub(super) fn draws(&self) -> usize {
        self.chains.iter().map(|(_, path)| path.len()).sum()
    }

    pub(super) fn kept(&self) -> impl Iterator<Item = &[NodeId]> {
        let burnt = |draws: usize| self.burn_in.unwrap_or(draws / 50).min(draws);
        self.chains
            .iter()
            .map(move |(_, path)| &path[burnt(path.len())..])
    }

    pub(super) fn read(&self, rule: Rule, cache: &Cache) -> Option<Run> {
        let is_weighted = self.corrected && rule != Rule::MetropolisHastings;
        let draw = |&node: &NodeId| {
            let degree = cache.degree(node).ok().filter(|&degree| degree > 0)?;
            let mass = if is_weighted { degree as f64 } else { 1.0 };
            Some(Draw::new(node, 1.0 / mass))
        };
        let chain = |path: &[NodeId]| {
            let draws: Option<Vec<_>> = path.iter().map(draw).collect();
            Some(Series::of(Design::Chain, draws?))
        };
        let scale = match self.corrected {
            true => Scale::Relative,
            false => Scale::Uncorrected,
        };
        let chains: Option<Vec<_>> = self.kept().map(chain).collect();
        let mut drawn = Drawn::new(Sample::new(scale, chains?));
        if self.corrected && self.thin == 1 {
            let paths: Vec<_> = self.kept().map(|nodes| Path { rule, nodes }).collect();
            drawn.entries = Sample::of_paths(&paths, cache).ok();
        }
        Some(Run {
            drawn,
            steps: self.thin.saturating_mul(self.draws() as u64),
            width: self.chains.len(),
        })
    }
}
