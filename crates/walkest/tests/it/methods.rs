//! Methods of a user's own, and what becomes of a method that has changed since its checkpoint.

use std::collections::HashSet;

use approx::assert_relative_eq;
use walkest::estimate::Drawn;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Cache, Choose, Csr, Graph, Missing, NodeId, generate};
use walkest::method::{Plan, Sampling, Turn};
use walkest::walk::walkers::{
    Circulated, CommonNeighborAware, DelayedAcceptance, Jump, Lazy, MaximumDegree,
    MetropolisHastings, NonBacktracking, RejectionControlled, Simple,
};
use walkest::walk::{Stationary, Walker};
use walkest::{Doubt, Method, Offers, RunError, SetupError, Stat, Stop, Survey, View};

use crate::support::{draws, network};

fn restored(survey: &Survey<u32>) -> Survey<u32> {
    Survey::restore(&survey.checkpoint().unwrap()).unwrap()
}

fn degree(survey: &Survey<u32>) -> f64 {
    survey.mean(|node| node.degree()).unwrap().value
}

/// Each is allowed 5 standard errors, so at most 1 in 50 sets of seeds would fail, even if every
/// error had only 8 degrees of freedom. With weights left out, a walk is 12 or more off.
#[test]
fn every_walker_with_a_known_law_runs_in_a_survey_and_through_a_checkpoint() {
    let graph = network();
    let truth = 2.0 * graph.edge_count() as f64 / graph.node_count() as f64;
    let methods = [
        Method::walk("simple", Simple),
        Method::walk("non-backtracking", NonBacktracking),
        Method::walk("metropolis-hastings", MetropolisHastings::uniform()),
        Method::walk("maximum degree", MaximumDegree::new(20)),
        Method::walk("common neighbours", CommonNeighborAware),
        Method::walk("lazy", Lazy(Simple)),
        Method::walk("rejection", RejectionControlled::new(0.5).unwrap()),
        Method::walk("delayed acceptance", DelayedAcceptance::uniform()),
        Method::Jump(2.0),
        Method::sampler("circulated", Circulated::new),
    ];
    for method in methods {
        let set = |survey: Survey<u32>, budget| {
            let offers = Offers::default().ids(0..=3999);
            survey.method(method.clone()).offers(offers).budget(budget)
        };
        let (mut whole, mut half) = (set(Survey::new(0), 1200), set(Survey::new(0), 600));
        assert_eq!(whole.run_on(&graph), Ok(Stop::Budget), "{method:?}");
        let mean = whole.mean(|node| node.degree()).unwrap();
        let errors = (mean.value - truth).abs() / mean.standard_error.unwrap();
        assert!(errors < 5.0, "{method:?}: {mean}");

        half.run_on(&graph).unwrap();
        let mut resumed = set(restored(&half), 1200);
        assert_eq!(degree(&resumed), degree(&half), "{method:?}");
        resumed.run_on(&graph).unwrap();
        assert_eq!(draws(&resumed), draws(&whole), "{method:?}");
    }
}

#[test]
fn a_walker_that_samples_no_links_gets_them_from_ego_nets() {
    let (method, stat) = (Method::walk("lazy", Lazy(Simple)), Stat::assortativity());
    let mut survey = Survey::new(0).method(method).plan_for(&stat).budget(800);
    survey.run_on(&network()).unwrap();
    assert!(survey.estimate(&stat).is_ok());
}

#[test]
fn a_restored_survey_answers_without_its_method_but_does_not_run() {
    let mut survey = Survey::new(0)
        .method(Method::walk("mine", Simple))
        .budget(100);
    survey.run_on(&network()).unwrap();
    let mut restored = restored(&restored(&survey)).budget(200);
    assert_eq!(degree(&restored), degree(&survey));
    let error = SetupError::MethodNotGiven("mine".to_owned());
    assert_eq!(restored.run_on(&network()), Err(RunError::Setup(error)));
}

#[test]
fn another_walker_under_the_same_name_is_pooled_with_the_old_draws() {
    let (graph, mut paid) = (network(), HashSet::new());
    let api = SimulatedApi::new(&graph);
    let mut fetch = |request: walkest::Request<u32>| {
        assert!(paid.insert(request.id), "{request:?}");
        api.fetch(request)
    };
    let mut old = Survey::new(0)
        .method(Method::walk("mine", Simple))
        .budget(600);
    old.run(&mut fetch).unwrap();

    let changed = Method::walk("mine", MetropolisHastings::uniform());
    let mut survey = restored(&old).method(changed.clone());
    survey.run(&mut fetch).unwrap();
    assert_eq!(degree(&survey), degree(&old));

    survey.set_budget(800);
    survey.run(&mut fetch).unwrap();
    let [before, new] = &draws(&survey)[..] else {
        panic!("each run has one chain");
    };
    let weight = |draws: &[(u32, f64)]| draws.iter().map(|draw| draw.1).sum::<f64>();
    // The start's list was fetched before the first method began.
    assert_relative_eq!(weight(before) / weight(new), 599.0 / 200.0, epsilon = 1e-9);
    assert_eq!(before.last().unwrap().0, draws(&old)[0].last().unwrap().0);

    // The pool goes on exactly, too.
    let mut again = restored(&survey).method(changed).budget(900);
    survey.set_budget(900);
    again.run_on(&graph).unwrap();
    survey.run_on(&graph).unwrap();
    assert_eq!(draws(&again), draws(&survey));
}

/// The simple walk, under another version. Or else a method that does nothing, turn after turn.
#[derive(Clone)]
struct Wrapped {
    walk: Option<Box<dyn Sampling>>,
    version: u32,
}

fn wrapped(version: u32) -> Method {
    let walk = Method::Reweighted.sampling(1, View::Listed, &Offers::default());
    let walk = walk.ok().filter(|_| version > 0);
    Method::custom(Wrapped { walk, version })
}

impl Sampling for Wrapped {
    fn name(&self) -> &str {
        "wrapped"
    }

    fn version(&self) -> u32 {
        self.version
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        self.walk.as_mut().map_or(Ok(()), |walk| walk.begin(plan))
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        self.walk
            .as_mut()
            .ok_or_else(Missing::default)?
            .advance(turn)
    }

    fn steps(&self) -> u64 {
        self.walk.as_ref().map_or(0, |walk| walk.steps())
    }

    fn drawn(&self, cache: &Cache) -> Drawn {
        self.walk
            .iter()
            .map(|walk| walk.drawn(cache))
            .next()
            .unwrap_or_default()
    }
}

#[test]
fn a_new_version_that_retraces_the_old_run_does_not_count_it_twice() {
    let survey = |budget| Survey::new(0).method(wrapped(1)).chains(3).budget(budget);
    let (mut whole, mut half) = (survey(800), survey(400));
    whole.run_on(&network()).unwrap();
    half.run_on(&network()).unwrap();
    let mut resumed = restored(&half).method(wrapped(2)).budget(800);
    resumed.run_on(&network()).unwrap();

    let lengths = |survey| draws(survey).iter().map(Vec::len).sum::<usize>() as f64;
    assert_eq!(draws(&resumed).len(), 3);
    assert_relative_eq!(lengths(&resumed), lengths(&whole), max_relative = 0.01);
}

#[test]
fn a_method_that_never_moves_is_stopped() {
    let mut survey = Survey::new(0).method(wrapped(0)).budget(10);
    assert_eq!(survey.run_on(&network()), Ok(Stop::StepCap));
}

#[test]
fn a_walker_that_names_nodes_by_its_own_numbers_is_an_error() {
    let jump = Jump::new(1e6, vec![NodeId(2999)]).unwrap();
    let mut survey = Survey::new(0).method(Method::walk("jump", jump)).budget(10);
    let error = RunError::Setup(SetupError::UnknownNode);
    assert_eq!(survey.run_on(&network()), Err(error));
}

#[test]
fn a_walk_that_reaches_a_node_of_no_mass_ends_in_doubt() {
    #[derive(Clone)]
    struct Wrong;
    impl Walker for Wrong {
        type State = NodeId;
        fn step<G: Graph>(
            &self,
            g: &G,
            u: &NodeId,
            c: &mut impl Choose,
        ) -> Result<NodeId, G::Miss> {
            Simple.step(g, u, c)
        }
    }
    impl Stationary for Wrong {
        fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
            Ok(graph.degree(node)? as f64 - 3.0)
        }
    }
    let mut survey = Survey::new(0)
        .method(Method::walk("wrong", Wrong))
        .budget(500);
    assert_eq!(survey.run_on(&network()), Ok(Stop::Exhausted));
    assert_eq!(survey.sample().doubt(), Some(Doubt::Uncorrected));
}

#[test]
fn a_walk_with_jumps_needs_ids_and_ends_if_none_has_a_neighbour() {
    let mut survey = Survey::from_starts([]).method(Method::Jump(1.0)).draws(5);
    let error = RunError::Setup(SetupError::IdsNotOffered);
    assert_eq!(survey.run_on(&generate::star(3).unwrap()), Err(error));

    let mut survey = survey.offers(Offers::default().ids(0..=9));
    assert_eq!(
        survey.run_on(&Csr::from_edges(4, &[]).unwrap()),
        Ok(Stop::Exhausted)
    );
    assert_eq!(survey.sample().draws().count(), 0);
}
