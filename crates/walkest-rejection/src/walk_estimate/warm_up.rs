//! What is fetched before the first candidate.

use walkest_estimate::backward::{ExactLaw, InitialCrawl, OrderedSet};
use walkest_graph::{Graph, Miss, Stream};
use walkest_walk::walkers::NonBacktracking;
use walkest_walk::{Chain, Walk, Walker};

use super::{Origin, Plan};

/// A warm-up walk gives up after this many steps for each list that it may fetch.
const STEPS_A_LIST: u64 = 16;

#[derive(Debug, Clone)]
pub(super) enum WarmUp {
    Crawl(InitialCrawl),
    /// Walks that step in turn, so that the order of the nodes does not depend on the answers'.
    Walks {
        chains: Vec<Chain<Walk<NonBacktracking>>>,
        steps: u64,
        lists: usize,
    },
}

impl WarmUp {
    pub(super) fn new(law: ExactLaw, plan: &Plan) -> Self {
        let lists = plan.crawl_lists();
        let hops = match plan.settings.origin {
            Origin::Start => 0,
            Origin::Hops(hops) => hops.min(plan.first_length()),
            Origin::Visited => {
                let starts = law.reached().nodes();
                // Candidates number their streams up from 0.
                let streams = (0..u64::MAX - 1).rev().map(|i| Stream::new(plan.seed, i));
                let chains = starts.iter().cycle().zip(streams);
                return Self::Walks {
                    chains: chains
                        .take(plan.width.max(starts.len()))
                        .map(|(&start, stream)| NonBacktracking.walk(start, stream))
                        .collect(),
                    steps: 0,
                    lists,
                };
            }
        };
        Self::Crawl(InitialCrawl::new(law, hops, lists))
    }

    /// Takes one step, adding to `visited`, and returns whether the warm-up is over.
    pub(super) fn step<G: Graph>(
        &mut self,
        graph: &G,
        visited: &mut OrderedSet,
    ) -> Result<bool, G::Miss> {
        let (chains, steps, lists) = match self {
            Self::Crawl(crawl) => return crawl.run(graph).map(|()| true),
            Self::Walks {
                chains,
                steps,
                lists,
            } => (chains, steps, *lists),
        };
        let room = lists.saturating_sub(visited.nodes().len());
        if room == 0 || *steps / STEPS_A_LIST >= lists as u64 {
            return Ok(true);
        }
        let turn = (*steps % chains.len() as u64) as usize;
        match chains[turn].draw(graph) {
            Ok(node) => visited.extend(node),
            Err(miss) => {
                let others = chains[turn + 1..].iter().chain(&chains[..turn]);
                let ahead = others.take(room - 1);
                let misses = ahead.filter_map(|chain| chain.clone().draw(graph).err());
                return Err(misses.fold(miss, Miss::and));
            }
        }
        *steps += 1;
        Ok(false)
    }

    /// The law that a crawl has reached.
    pub(super) fn law(&self) -> Option<&ExactLaw> {
        match self {
            Self::Crawl(crawl) => Some(crawl.law()),
            Self::Walks { .. } => None,
        }
    }
}
