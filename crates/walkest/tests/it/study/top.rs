//! The nodes of largest degree.

use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, NodeId};
use walkest::{Method, Survey};

use super::large;

#[test]
fn the_top_list_has_nodes_that_were_only_stated_and_knows_when_it_is_short() {
    let graph = large();
    let mut truth = Vec::from_iter(0..20_000);
    truth.sort_by_key(|&id| std::cmp::Reverse(graph.list(NodeId(id)).len()));
    let top = |api: SimulatedApi<'_, Csr>, budget| {
        let mut survey = Survey::new(19_999)
            .method(Method::NonBacktracking)
            .budget(budget);
        survey.run(|request| api.fetch(request)).unwrap();
        let top = survey.top(10).unwrap();
        let ids = Vec::from_iter(top.nodes.iter().map(|node| *node.0.id()));
        (ids == truth[..10], top.chance_complete)
    };
    let (is_right, chance) = top(SimulatedApi::new(&graph).profiles(), 300);
    assert!(is_right && chance > 0.8, "{chance}");
    let (is_right, chance) = top(SimulatedApi::new(&graph), 30);
    assert!(!is_right && chance < 0.1, "{chance}");
}

#[test]
fn the_search_for_hubs_finds_more_of_them_and_goes_on_after_a_restore() {
    let graph = large();
    let degree = |id: u32| graph.list(NodeId(id)).len();
    let mut degrees = Vec::from_iter((0..20_000).map(degree));
    degrees.sort_by(|a, b| b.cmp(a));
    let pages = || SimulatedApi::new(&graph).counts().page_size(10);
    for api in [pages(), pages().lookups(5)] {
        let survey = || {
            Survey::new(19_999)
                .method(Method::MetropolisHastings)
                .offers(api.offers())
                .budget(400)
        };
        let found = |mut survey: Survey<u32>| {
            survey.run(|request| api.fetch(request)).unwrap();
            let top = survey
                .top(20)
                .unwrap()
                .nodes
                .into_iter()
                .map(|node| *node.0.id());
            Vec::from_iter(top.filter(|&id| degree(id) >= degrees[19]))
        };
        let (plain, planned) = (found(survey()), found(survey().plan_for_top()));
        assert!(planned.len() > plain.len(), "{plain:?} {planned:?}");

        let (mut broken, mut left) = (survey().plan_for_top(), 0..300);
        let cut = broken.run(|request| {
            left.next()
                .and_then(|_| api.fetch(request).ok())
                .ok_or("cut")
        });
        assert!(cut.is_err());
        assert_eq!(
            found(Survey::restore(&broken.checkpoint().unwrap()).unwrap()),
            planned
        );
    }
}
