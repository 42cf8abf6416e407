//! What a source offers, one-way links, and sources that fail or break their word.

use std::convert::Infallible;

use walkest::estimate::Drawn;
use walkest::graph::drive::SourceError;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Cache, Csr, Digraph, List, Missing, OffersError, Want};
use walkest::method::{Plan, Sampling, Turn};
use walkest::{Answer, Counts, Method, Offers, Prices, Request, RunError, SetupError};
use walkest::{Stat, Stop, Summary, Survey, View};

use crate::support::{letters, methods, network};

#[test]
fn the_budget_counts_prices_and_a_price_of_0_is_refused() {
    let priced = |page| {
        let prices = Prices {
            page,
            ..Prices::default()
        };
        Offers::default().prices(prices)
    };
    for method in methods() {
        let mut survey = Survey::new(0).method(method).offers(priced(0)).budget(302);
        let error = SetupError::Offers(OffersError::Zero("a price"));
        assert_eq!(survey.run_on(&network()), Err(RunError::Setup(error)));

        let mut survey = survey.offers(priced(3));
        assert_eq!(survey.run_on(&network()), Ok(Stop::Budget));
        assert_eq!((survey.requests(), survey.spent()), (100, 300));
    }
}

#[test]
fn with_ids_on_offer_any_start_or_none_gives_every_component() {
    // Two cycles, of 10 and 30 nodes, and node 40 alone.
    let edges = (0..40).map(|v| {
        (
            v,
            if v < 10 {
                (v + 1) % 10
            } else {
                10 + (v - 9) % 30
            },
        )
    });
    let graph = Csr::from_edges(41, &Vec::from_iter(edges)).unwrap();
    for starts in [&[][..], &[0], &[40], &[45]] {
        let survey = Survey::from_starts(starts.iter().copied()).budget(1000);
        let mut survey = survey.offers(Offers::default().ids(0..=49));
        survey.run_on(&graph).unwrap();
        assert!(!survey.population().connected);
        let nodes = survey.estimate(&Stat::nodes()).unwrap();
        assert!((nodes.value - 40.0).abs() < 1e-9, "{starts:?}: {nodes}");
    }
}

#[test]
fn ids_offered_later_change_the_population_and_so_the_sample() {
    let mut survey = Survey::new(0).budget(100);
    survey.run_on(&network()).unwrap();
    let mut survey = survey.offers(Offers::default().ids(0..=2999));
    assert!(survey.population().connected);
    let error = survey.run(|_| Ok::<_, Infallible>(Answer::gone()));
    assert_eq!(error, Err(RunError::Setup(SetupError::NoIds)));
    survey.run_on(&network()).unwrap();
    assert!(!survey.population().connected);
    assert!(survey.sample().draws().count() < 50);
}

/// Asks once for what it was made with, about the first start.
#[derive(Clone)]
struct Asks(fn(&Plan) -> Vec<Want>, Vec<Want>);

fn asks(wants: fn(&Plan) -> Vec<Want>) -> Method {
    Method::custom(Asks(wants, Vec::new()))
}

impl Sampling for Asks {
    fn name(&self) -> &str {
        "asks"
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        self.1 = self.0(plan);
        Ok(())
    }

    fn advance(&mut self, _: &mut Turn<'_>) -> Result<(), Missing> {
        match std::mem::take(&mut self.1) {
            wants if wants.is_empty() => Ok(()),
            wants => Err(wants.into_iter().collect()),
        }
    }

    fn steps(&self) -> u64 {
        0
    }

    fn drawn(&self, _: &Cache) -> Drawn {
        Drawn::default()
    }
}

/// Node 0 lists a million others, 100 to a page, and states that if `counts`. It also lies on a
/// cycle of 50.
fn hub(counts: bool) -> impl Fn(Request<u32>) -> Result<Answer<u32>, Infallible> {
    move |request| {
        let by_cursor = request.cursor.map(|cursor| cursor.parse().unwrap());
        let page = request.page.or(by_cursor).unwrap_or(0);
        let answer = match request.id {
            0 => Answer::list((100 * page..1_000_000.min(100 * page + 100)).map(|v| v + 1))
                .next_page(Some((page + 1).to_string())),
            id => Answer::list([0, id % 50 + 1]),
        };
        Ok(match counts && request.id == 0 {
            true => answer.counts(Counts::degree(1_000_000)),
            false => answer,
        })
    }
}

#[test]
fn a_start_is_read_only_to_its_first_page() {
    let mut survey = Survey::new(0).method(asks(|_| Vec::new())).budget(1000);
    survey.run(hub(true)).unwrap();
    assert_eq!(survey.requests(), 1);
    assert!(survey.population().to_string().contains("read in part: 1"));
}

#[test]
fn a_page_past_the_end_is_counted_and_ends_the_list() {
    let method = asks(|plan| vec![Want::Page(plan.starts[0], List::Following, 20_000)]);
    let offers = Offers::default().seeking(100, u32::MAX);
    let mut survey = Survey::new(0).method(method).offers(offers).budget(10);
    survey.run(hub(false)).unwrap();
    let start = survey.crawl().number(&0).unwrap();
    let pages = survey.crawl().cache().pages(start, List::Following);
    assert_eq!(
        (survey.requests(), pages.length(100)),
        (2, (100, 2_000_000))
    );
}

#[test]
fn a_page_longer_than_was_offered_is_an_error() {
    let offers = Offers::default().seeking(99, 5);
    let end = Survey::new(0).offers(offers).budget(10).run(hub(false));
    let (length, page_size) = (100, 99);
    let error = SourceError::PageTooLong { length, page_size };
    assert_eq!(end, Err(RunError::Source(error)));
}

#[test]
fn a_lookup_that_omits_ids_or_states_absurd_counts_is_counted_and_survived() {
    // The crawl numbers the start's first entries from 1.
    let method = asks(|_| {
        (1..=4)
            .map(|v| Want::Summary(walkest::graph::NodeId(v)))
            .collect()
    });
    let offers = Offers::default().lookups(10);
    let mut survey = Survey::new(0).method(method).offers(offers).budget(10);
    let summary = |(id, count)| Summary {
        id,
        counts: Counts::degree(count),
        profile: (),
    };
    let fetch = |request: Request<u32>| match request.lookup.is_empty() {
        true => hub(true)(request),
        false => Ok(Answer::lookup(
            [(1, -5), (2, i64::MAX), (77, 3)].map(summary),
            [3],
        )),
    };
    survey.run(fetch).unwrap();

    let survey = Survey::<u32>::restore(&survey.checkpoint().unwrap()).unwrap();
    let (crawl, population) = (survey.crawl(), survey.population());
    assert_eq!((survey.requests(), population.met.gone), (2, 1));
    assert!(population.to_string().contains("omitted by a lookup: 1"));
    let stated = |id| crawl.cache().listed_degree(crawl.number(&id).unwrap());
    assert_eq!([1, 2, 77].map(stated), [None; 3]);
}

#[test]
fn a_hub_that_is_read_in_part_is_no_cheap_last_node() {
    /// Takes steps for ever, and asks for nothing.
    #[derive(Clone)]
    struct Spins(u64);
    impl Sampling for Spins {
        fn name(&self) -> &str {
            "spins"
        }
        fn begin(&mut self, _: &Plan) -> Result<(), SetupError> {
            Ok(())
        }
        fn advance(&mut self, _: &mut Turn<'_>) -> Result<(), Missing> {
            self.0 += 1000;
            Err(Missing::default())
        }
        fn steps(&self) -> u64 {
            self.0
        }
        fn drawn(&self, _: &Cache) -> Drawn {
            Drawn::default()
        }
    }
    let mut survey = Survey::new(0).method(Method::custom(Spins(0))).budget(5000);
    assert_eq!(
        (survey.run(hub(true)), survey.requests()),
        (Ok(Stop::StepCap), 1)
    );
}

#[test]
fn a_node_that_keeps_failing_can_be_skipped_and_the_population_says_so() {
    let looping = || Answer::list(['b']).next_page(Some("again".to_owned()));
    for (method, how) in methods().into_iter().zip((0..3).cycle()) {
        let mut lists = letters("a:bc b:acz c:ab");
        let mut fetch = |request: Request<char>| match (request.id, how) {
            ('z', 0) => Err("always down"),
            ('z', 1) => Ok(looping()),
            ('z', _) => Ok(Answer::skip()),
            _ => Ok(lists(request).unwrap()),
        };
        let mut survey = Survey::new('a').method(method).budget(100);
        if how < 2 {
            assert!(survey.run(&mut fetch).is_err() && survey.run(&mut fetch).is_err());
            survey = Survey::restore(&survey.checkpoint().unwrap()).unwrap();
            assert!(survey.run(&mut fetch).is_err());
            assert_eq!(survey.skip_failed(), ['z']);
        }
        assert_eq!(survey.run(&mut fetch), Ok(Stop::Exhausted));
        assert_eq!(survey.estimate(&Stat::nodes()).unwrap().value, 3.0);
        let population = survey.population().to_string();
        assert!(
            population.contains("leaving out 1 that kept failing"),
            "{population}"
        );
    }
    let end = Survey::new('z')
        .budget(5)
        .run(|_| Ok::<Answer<char>, Infallible>(Answer::skip()));
    assert_eq!(end, Err(RunError::Setup(SetupError::StartSkipped(0))));
}

/// Node `v` cites `2v + 1` and `2v + 2`, so the upper half of the nodes cite none.
fn citations() -> Digraph {
    let arcs: Vec<_> = (1..1023).map(|v| ((v - 1) / 2, v)).collect();
    Digraph::from_arcs(1023, &arcs).unwrap()
}

#[test]
fn on_out_links_the_reachable_nodes_are_counted_or_in_doubt() {
    let graph = citations();
    for (start, reached) in [(0, 1023.0), (1, 511.0), (1000, 1.0)] {
        let mut survey = Survey::new(start).view(View::Out).budget(2000);
        assert_eq!(survey.run_on(&graph), Ok(Stop::Exhausted));
        let nodes = survey.estimate(&Stat::nodes()).unwrap();
        assert_eq!((nodes.value, nodes.is_reliable()), (reached, true));
        let cited = survey.mean(|node| node.degree()).unwrap().value;
        assert!((cited - (reached - 1.0) / reached).abs() < 1e-12);
    }
    let mut cut_short = Survey::new(0).view(View::Out).budget(700);
    cut_short.run_on(&graph).unwrap();
    assert!(
        !cut_short
            .verdict(&Stat::mean(|node| node.degree()))
            .is_reliable()
    );
}

#[test]
fn on_out_links_drawn_ids_cover_the_nodes_that_list_none() {
    let survey = Survey::from_starts([]).view(View::Out).budget(5000);
    let mut survey = survey.offers(Offers::default().ids(0..=1099));
    survey.run_on(&citations()).unwrap();
    assert_eq!(survey.estimate(&Stat::nodes()).unwrap().value, 1023.0);
    assert!(
        survey
            .population()
            .to_string()
            .starts_with("all public nodes")
    );
}

#[test]
fn on_out_links_a_walk_or_a_distance_is_refused_before_any_request() {
    let walks = methods()
        .into_iter()
        .skip(1)
        .map(|method| Survey::new(0).method(method));
    for survey in walks.chain([Survey::new(0).plan_for(&Stat::distance())]) {
        let mut survey = survey.view(View::Out).budget(10);
        let error = RunError::Setup(SetupError::OneWay);
        assert_eq!(
            (survey.run_on(&citations()), survey.requests()),
            (Err(error), 0)
        );
    }
}

#[test]
fn a_search_keeps_its_requests_in_flight() {
    let graph = citations();
    let api = SimulatedApi::new(&graph);
    let mut survey = Survey::new(0).view(View::Out).in_flight(16).budget(2000);
    let fetch = |batch: Vec<_>| batch.into_iter().map(|one| api.fetch(one)).collect();
    survey.runner().run_batched::<_, Vec<_>>(16, fetch).unwrap();
    assert_eq!((api.calls(), survey.census().unwrap().len()), (1023, 1023));
    assert!(survey.requests() < 2 * 1023 / 16, "{}", survey.requests());
}
