//! Several chains of one walker.

use std::sync::Arc;

use walkest_estimate::{Design, Doubt, Draw, Drawn, Path, Rule, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, Miss, Missing, NodeId, Stream};
use walkest_walk::walkers::NonBacktracking;
use walkest_walk::{Chain, Event, Sampler, Stationary, Visit, Visits};

use crate::{Plan, STEPS_A_TURN, Sampling, SetupError, Turn};

/// More chains than this share the steps of a turn, so that no turn can fill the memory.
const CHAINS_A_TURN: usize = 64;

/// Unless a burn-in is set, one draw in this many is dropped from the head of each chain.
const DRAWS_PER_BURNT: usize = 50;

#[derive(Clone)]
pub(crate) struct Walks<S> {
    name: String,
    from_start: Arc<dyn Fn(NodeId) -> S + Send + Sync>,
    /// How it steps, if the list entries that it tries have a known law.
    rule: Option<Rule>,
    corrected: bool,
    chains: Vec<Walked<S>>,
    /// In draws that are kept, which is after thinning.
    burn_in: Option<u64>,
    thin: u64,
    steps: u64,
}

/// A chain, and all that it has drawn.
#[derive(Clone)]
struct Walked<S> {
    chain: Chain<S>,
    nodes: Vec<NodeId>,
    weights: Vec<f64>,
    /// Whether its sampler had no step to give when it was last asked.
    ended: bool,
}

impl<W> Walks<Visits<W>>
where
    W: Stationary + Clone + Send + Sync + 'static,
{
    pub(crate) fn of(name: &str, walker: W, rule: Option<Rule>) -> Self {
        let walks = Self::new(name, move |start| Visits::new(walker.clone(), start));
        Self { rule, ..walks }
    }
}

impl Walks<Visits<NonBacktracking>> {
    pub(crate) fn non_backtracking() -> Self {
        Self::of("nbrw", NonBacktracking, Some(Rule::NonBacktracking))
    }
}

impl<S: Sampler<Output = Visit>> Walks<S> {
    pub(crate) fn new(
        name: &str,
        from_start: impl Fn(NodeId) -> S + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            from_start: Arc::new(from_start),
            rule: None,
            corrected: true,
            chains: Vec::new(),
            burn_in: None,
            thin: 1,
            steps: 0,
        }
    }

    pub(crate) fn uncorrected(self) -> Self {
        Self {
            corrected: false,
            ..self
        }
    }

    /// Sets out a chain from each start in turn. They have the seed's streams from 0 up.
    pub(crate) fn set_out(&mut self, plan: &Plan) {
        let chain = |(index, &start)| Walked {
            chain: Chain::new((self.from_start)(start), Stream::new(plan.seed, index))
                .thin(plan.thin),
            nodes: Vec::new(),
            weights: Vec::new(),
            ended: false,
        };
        let starts = plan.starts.iter().cycle().take(plan.chain_count());
        self.chains = (0..).zip(starts).map(chain).collect();
        self.thin = plan.thin.max(1);
        self.burn_in = plan.burn_in.map(|steps| steps.div_ceil(self.thin));
    }

    /// Every node that each chain has drawn, its burn-in included.
    pub(crate) fn trails(&self) -> impl ExactSizeIterator<Item = &[NodeId]> {
        self.chains.iter().map(|walked| &walked.nodes[..])
    }

    /// The same, after the burn-in.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &[NodeId]> {
        self.trails().map(|nodes| &nodes[self.burnt(nodes.len())..])
    }

    /// The samplers that had no step to give, each with the number of its chain.
    pub(crate) fn ended(&mut self) -> impl Iterator<Item = (usize, &mut S)> {
        let chains = self.chains.iter_mut().enumerate();
        let ended = chains.filter(|(_, walked)| walked.ended);
        ended.map(|(index, walked)| (index, walked.chain.sampler_mut()))
    }

    /// How many of a chain's first `draws` are dropped.
    fn burnt(&self, draws: usize) -> usize {
        let set = |burn_in: u64| burn_in.min(draws as u64) as usize;
        self.burn_in.map_or(draws / DRAWS_PER_BURNT, set)
    }

    /// Takes a turn on `graph`, which is the turn's cache or a view of it.
    pub(crate) fn advance_on(
        &mut self,
        graph: &impl Graph<Miss = Missing>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Missing> {
        let (count, draws) = (self.chains.len(), turn.terms.draws);
        let advance = |index: usize| {
            // The draws asked for are dealt out among the chains.
            let quota =
                |draws: u64| draws.saturating_add((count - 1 - index) as u64) / count as u64;
            self.advance_chain(graph, index, draws.map(quota), turn)
                .err()
        };
        let missing = (0..count).filter_map(advance).reduce(Miss::and);
        missing.map_or(Ok(()), Err)
    }

    /// Moves one chain on. `Ok` means that it has `quota` draws, or has ended.
    fn advance_chain(
        &mut self,
        graph: &impl Graph<Miss = Missing>,
        index: usize,
        quota: Option<u64>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Missing> {
        let steps = (STEPS_A_TURN * CHAINS_A_TURN).div_ceil(self.chains.len().max(CHAINS_A_TURN));
        let mut allowed = (steps as u64).div_ceil(self.thin);
        loop {
            let draws = self.chains[index].nodes.len();
            if quota.is_some_and(|quota| (draws - self.burnt(draws)) as u64 >= quota) {
                return Ok(());
            }
            allowed = allowed.checked_sub(1).ok_or_else(Missing::default)?;
            let walked = &mut self.chains[index];
            walked.ended = false;
            let Some(Visit { node, weight }) = walked.chain.draw(graph)? else {
                walked.ended = true;
                return Ok(());
            };
            self.steps += self.thin;
            // A walk that jumps may set out from outside its population.
            if draws > 0 || turn.cache.degree(node) != Ok(0) {
                walked.nodes.push(node);
                walked.weights.push(weight);
                turn.emit(Event::Visited { chain: index, node });
            }
        }
    }

    /// The draws after the burn-in.
    pub(crate) fn sample(&self) -> Sample {
        let weight = |weight: f64| if self.corrected { weight } else { 1.0 };
        let chain = |walked: &Walked<S>| {
            let draws = walked
                .nodes
                .iter()
                .zip(walked.weights.iter().copied().map(weight));
            let kept = draws.skip(self.burnt(walked.nodes.len()));
            Series::of(Design::Chain, kept.map(|(&v, w)| Draw::new(v, w)))
        };
        let scale = match self.corrected {
            true => Scale::Relative,
            false => Scale::Uncorrected,
        };
        Sample::new(scale, self.chains.iter().map(chain))
    }
}

impl<S: Sampler<Output = Visit> + Clone + Send + Sync> Sampling for Walks<S> {
    fn name(&self) -> &str {
        &self.name
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        self.set_out(plan);
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        self.advance_on(turn.cache, turn)
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn drawn(&self, cache: &Cache) -> Drawn {
        // A walk ends only at a node to which its law gives no mass, so that law is not its own.
        let has_ended = self.chains.iter().any(|walked| walked.ended);
        let doubt = has_ended.then_some(Doubt::Uncorrected);
        let mut drawn = Drawn::new(self.sample().doubted(doubt));
        if let Some(rule) = self.rule.filter(|_| self.samples_links()) {
            let paths: Vec<_> = self.kept().map(|nodes| Path { rule, nodes }).collect();
            drawn.entries = Sample::of_paths(&paths, cache).ok();
        }
        drawn
    }

    fn samples_links(&self) -> bool {
        self.rule.is_some() && self.corrected && self.thin == 1
    }
}
