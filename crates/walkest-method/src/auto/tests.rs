//! The expectations of a round, computed exactly, and the law of the walk.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use walkest_graph::simulate::SimulatedApi;
use walkest_graph::{Choose, Crawl, Digraph, Graph, Map, Missing, NodeId, Stream, View};
use walkest_walk::Chain;
use walkest_walk::traversals::BreadthFirst;

use super::Tuning;
use super::access::{Access, Source};
use super::flow::{Flow, Output, Unit};
use super::partition::{Changes, Partition};
use super::rates::{Observed, Rates};
use super::round::sources;
use super::systematic::Systematic;
use super::walk::Walk;
use crate::{Terms, Turn};

/// A small network, and what its API offers.
#[derive(Debug, Clone)]
struct Case {
    graph: Digraph,
    view: View,
    page: Option<usize>,
    private: Vec<bool>,
    /// What is added to each node's counts.
    errors: Vec<i64>,
    counts: bool,
    profiles: bool,
    lookups: bool,
    seeking: bool,
    ids: bool,
    seed: u64,
}

/// A preferential tree with more links. Some nodes may be private and, where every list is read
/// whole, some entries one-way. With ids, some of the tree's links are left out. (With ids, lists that
/// state degrees and one-way entries all at once, a node may be named in the middle of a round.)
fn case() -> impl Strategy<Value = Case> {
    let view = prop::sample::select(&[View::Listed, View::Union, View::Mutual][..]);
    let sizes = (
        6..30_u32,
        0..40_u32,
        prop::option::weighted(0.8, 1..4_usize),
    );
    (sizes, view, any::<[bool; 7]>(), any::<u64>()).prop_map(|(sizes, view, flags, seed)| {
        let ((nodes, extra, page), mut random) = (sizes, Stream::new(seed, 0));
        let [counts, profiles, lookups, seeking, ids, flawed, misstated] = flags;
        let (mut arcs, mut ends) = (vec![(0, 1), (1, 0)], vec![0, 1]);
        for link in 2..nodes + extra {
            let u = if link < nodes {
                link
            } else {
                random.index(nodes as usize) as u32
            };
            let v = ends[random.index(ends.len())];
            let is_one_way = view != View::Listed || flawed && page.is_none() && !(ids && profiles);
            if !(ids && random.index(4) == 0) {
                arcs.push((u, v));
                arcs.extend((!is_one_way || random.index(4) > 0).then_some((v, u)));
            }
            ends.extend([u, v]);
        }
        let mut each =
            |draw: fn(&mut Stream) -> i64| Vec::from_iter((0..nodes).map(|_| draw(&mut random)));
        let (hidden, errors) = (each(|r| r.index(8) as i64), each(|r| r.index(4) as i64 - 1));
        Case {
            graph: Digraph::from_arcs(nodes as usize, &arcs).unwrap(),
            private: (0..)
                .zip(hidden)
                .map(|(id, n)| flawed && id > 1 && n == 0)
                .collect(),
            errors: errors
                .iter()
                .map(|error| error * i64::from(misstated))
                .collect(),
            view,
            page,
            counts,
            profiles,
            lookups,
            seeking,
            ids,
            seed,
        }
    })
}

impl Case {
    fn api(&self) -> SimulatedApi<'_, Digraph> {
        let mut api = SimulatedApi::new(&self.graph)
            .page_size(self.page.unwrap_or(usize::MAX))
            .private(|id| self.private[id as usize])
            .misstate(|id, length| Some((length as i64 + self.errors[id as usize]).max(0)));
        api = if self.counts { api.counts() } else { api };
        api = if self.profiles { api.profiles() } else { api };
        api = if self.lookups { api.lookups(10) } else { api };
        if self.seeking { api.seeking(3) } else { api }
    }

    /// A crawl whose numbers are the ids.
    fn crawl(&self) -> Crawl<u32> {
        let mut crawl = Crawl::with_view(self.view);
        crawl.set_offers(self.api().offers()).unwrap();
        self.nodes()
            .for_each(|node| assert_eq!(crawl.intern(node.0), node));
        crawl
    }

    fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.graph.node_count() as u32).map(NodeId)
    }

    fn fetch<T>(
        &self,
        crawl: &mut Crawl<u32>,
        work: impl FnMut(&Crawl<u32>) -> Result<T, Missing>,
    ) -> T {
        let api = self.api();
        crawl
            .run(|request| api.fetch(request), work)
            .unwrap()
            .done()
            .unwrap()
    }

    /// For each node, 1 if it is in the population.
    fn population(&self, with_ids: bool) -> Vec<f64> {
        let (mut crawl, all) = (self.crawl(), Vec::from_iter(self.nodes()));
        self.fetch(&mut crawl, |crawl| crawl.require(&all));
        let mut search = Chain::new(BreadthFirst::new([NodeId(0)]), Stream::new(0, 0));
        while let Ok(Some(_)) = search.draw(&crawl) {}
        let is_member = |node| match with_ids {
            true => crawl.degree(node) != Ok(0),
            false => search.sampler().reached().contains(&node),
        };
        self.nodes()
            .map(|node| f64::from(is_member(node)))
            .collect()
    }

    /// The rules after the start has been read. No list is a hub, and counts bound the lists.
    fn access(&self, crawl: &mut Crawl<u32>) -> Access {
        let (mut source, tuning) = (Source::default(), Tuning::default());
        self.fetch(crawl, |crawl| crawl.degree(NodeId(0)));
        source.notice(crawl.cache(), NodeId(0));
        let access = source.access(crawl.cache(), 1e6, &tuning);
        access.padded(self.errors.contains(&-1))
    }
}

/// The expected weight of each node in a round, as it is and as it is stated. A round is linear in
/// its weights, so this takes every unit with its expected weight, until none is left.
fn expected_weights(case: &Case, follows_links: bool) -> Vec<[f64; 2]> {
    let (mut crawl, mut random) = (case.crawl(), Stream::new(case.seed, 1));
    let access = case.access(&mut crawl);
    let (mut partition, mut changes) = (Partition::default(), Changes::default());
    partition.admit((crawl.cache(), &access), NodeId(0), true, &mut changes);
    for _ in 0..random.index(5) {
        let (node, _) = random.pick(&partition.frontier).unwrap();
        let slots = case.fetch(&mut crawl, |crawl| access.slots(crawl.cache(), node));
        let (list, slot) = (
            access.lists()[0],
            random.index(slots.map_or(1, |s| s.total())),
        );
        case.fetch(&mut crawl, |crawl| {
            access.slot(crawl.cache(), node, list, slot)
        });
        partition.admit((crawl.cache(), &access), node, false, &mut changes);
    }
    let frontier = || partition.frontier.iter().map(|&(node, _)| node).step_by(2);
    case.fetch(&mut crawl, |crawl| {
        access.look_up(crawl.cache(), frontier())
    });
    partition.refresh(crawl.cache(), &access, &mut changes);
    let mut rates = Rates::new(
        &Tuning::default(),
        (&partition, &access),
        Observed::PRIOR,
        0.3,
    );
    (rates.follows_links, rates.uniform) = (follows_links, 0.2 * f64::from(case.ids));
    let flow = |crawl: &Crawl<u32>, work: &mut dyn FnMut(&Flow<'_>) -> Result<(), Missing>| {
        let (cache, access, partition, rates) = (crawl.cache(), &access, &partition, &rates);
        work(&Flow {
            cache,
            access,
            partition,
            rates,
            scale: 0.05,
        })
    };

    let (mut out, mut weights) = (Output::default(), vec![[0.0; 2]; case.graph.node_count()]);
    let mut first = |flow: &Flow<'_>| {
        out.candidates
            .extend(sources(flow).into_iter().map(|(source, _)| source));
        Ok(())
    };
    flow(&crawl, &mut first).unwrap();
    let ids = case.nodes().filter(|_| case.ids);
    let mut units: Map<_, _> = ids.map(|node| (Unit::Id(node), 1.0)).collect();
    out.draws = changes.exact;
    for _ in 0..100_000 {
        for candidate in out.candidates.drain(..).filter(|one| one.weight > 1e-30) {
            assert!(candidate.chance > 0.0, "{candidate:?}");
            *units.entry(candidate.unit).or_default() += candidate.weight;
        }
        for draw in std::mem::take(&mut out).draws {
            weights[draw.node.index()][usize::from(draw.stated)] += draw.weight;
        }
        if units.values().sum::<f64>() < 1e-10 {
            return weights;
        }
        for (unit, weight) in units.drain() {
            let mut draw = |flow: &Flow<'_>| flow.draw(unit, weight, &mut out);
            if flow(&crawl, &mut draw).is_err() {
                case.fetch(&mut crawl, |crawl| flow(crawl, &mut draw));
            }
        }
    }
    panic!("the weight does not drain");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn a_round_expects_each_member_once_and_no_stated_value(case in case(), ids_alone: bool) {
        let weights = expected_weights(&case, !(case.ids && ids_alone));
        for (node, ([own, stated], member)) in weights.into_iter().zip(case.population(case.ids)).enumerate() {
            prop_assert!((own - member).abs() < 1e-6 && stated.abs() < 1e-6, "node {node}: {own}, {stated} for {member}");
        }
    }

    #[test]
    fn a_systematic_sample_takes_each_item_with_its_chance(tenths in prop::collection::vec(0..=10_u32, 1..12)) {
        let mut taken = vec![0; tenths.len()];
        for offset in 0..10 {
            let mut sampler = Systematic::new((f64::from(offset) + 0.5) / 10.0);
            for (taken, &chance) in taken.iter_mut().zip(&tenths) {
                *taken += u32::from(sampler.takes(f64::from(chance) / 10.0));
            }
        }
        prop_assert_eq!(taken, tenths);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::with_cases(40)
    })]

    /// Each node's share of the weight is held to 6 standard errors, from 30 batches of 2,000
    /// steps. By Student's t the false-alarm rate is about 0.002 in all.
    #[test]
    fn the_walk_weighs_every_member_alike(case in case()) {
        let mut crawl = case.crawl();
        let (access, mut walk) = (case.access(&mut crawl), Walk::new(&[NodeId(0)], case.seed));
        let (members, numbers) = (case.population(case.ids), case.graph.node_count() as u64);
        if case.ids {
            crawl.set_offers(case.api().offers().ids(0..=numbers + 2)).unwrap();
            walk.jump = 0.5;
        }
        case.fetch(&mut crawl, |crawl| {
            let (mut missing, mut id) = (Missing::default(), |n| (n < numbers).then_some(NodeId(n as u32)));
            let mut turn = Turn::new(crawl.cache(), Terms::default()).with_ids(&mut id);
            walk.advance(&mut turn, &access, (1, 1), &mut missing);
            if walk.steps < 60_000 { Err(missing) } else { Ok(()) }
        });
        let sample = walk.nodes(&|_| 100, |_| true);
        let units = Vec::from_iter(sample.series()[0].units());
        let share = members.iter().sum::<f64>().recip();
        for (node, member) in case.nodes().zip(&members) {
            let mut errors = walkest_diagnostics::Moments::new();
            for batch in units.chunks_exact(units.len() / 30) {
                let draws = batch.iter().copied().flatten();
                errors.push(draws.map(|d| d.weight * (f64::from(d.node == node) - member * share)).sum::<f64>());
            }
            let (mean, variance) = (errors.mean().unwrap(), errors.variance().unwrap());
            prop_assert!(mean.abs() <= 6.0 * (variance / 30.0).sqrt() + 2.0, "node {node}: {mean}, {variance}");
        }
    }
}
