//! Every mix of offers gives one result, however the survey is driven.

use std::cell::RefCell;
use std::time::Duration;

use walkest::graph::simulate::{Clock, SimulatedApi};
use walkest::graph::{Digraph, Set, generate};
use walkest::{Estimate, Prices, Request, Stop, Survey, View};

type Api<'a> = SimulatedApi<'a, Digraph>;

const BUDGET: u64 = 900;
const PRICES: Prices = Prices {
    page: 2,
    seek: 3,
    lookup: 1,
};

/// Calls `test` with each of the 16 mixes of counts, lookups, seeking and ids.
fn each_mix(test: impl for<'a> Fn(&dyn Fn() -> Api<'a>, u32)) {
    let graph = generate::follows(5000, 1).unwrap().graph;
    for mix in 0..16 {
        let api = || {
            let offers: [fn(Api<'_>) -> Api<'_>; 4] = [
                |api| api.counts(),
                |api| api.lookups(10),
                |api| api.seeking(20),
                |api| api.id_space(15_000),
            ];
            let plain = SimulatedApi::new(&graph).page_size(10).prices(PRICES);
            let chosen = (0..4).filter(|bit| mix >> bit & 1 == 1);
            chosen.fold(plain.private(|id| id % 20 == 7), |api, bit| {
                offers[bit](api)
            })
        };
        test(&api, mix);
    }
}

fn survey(api: &Api<'_>) -> Survey<u32> {
    let survey = Survey::new(0).view(View::Union).offers(api.offers());
    survey.chains(3).reproducible().budget(BUDGET)
}

fn id(number: u64) -> u32 {
    number as u32
}

fn result(survey: &Survey<u32>) -> (u64, Estimate) {
    let followers = survey.mean(|node| node.in_degree());
    (survey.spent(), followers.unwrap())
}

fn blocking(api: &Api<'_>) -> Survey<u32> {
    let mut survey = survey(api);
    let stop = survey.runner().ids(id).run(|request| api.fetch(request));
    assert_eq!(stop, Ok(Stop::Budget));
    survey
}

#[test]
fn the_budget_counts_prices_and_nothing_is_asked_for_twice() {
    each_mix(|api, mix| {
        let (api, mut asked) = (api(), Vec::new());
        let mut survey = survey(&api);
        let fetch = |request: Request<u32>| {
            asked.push(request.clone());
            api.fetch(request)
        };
        survey.runner().ids(id).run(fetch).unwrap();
        assert_eq!(Set::from_iter(&asked).len(), asked.len());
        let price = |request: &Request<u32>| match (request.page, &request.cursor) {
            _ if !request.lookup.is_empty() => PRICES.lookup,
            (Some(1..), None) => PRICES.seek,
            _ => PRICES.page,
        };
        let spent = asked.iter().map(price).sum::<u32>().into();
        assert_eq!(survey.spent(), spent, "mix {mix}");
        assert!((BUDGET - 2..=BUDGET).contains(&spent), "mix {mix}: {spent}");
    });
}

#[test]
fn an_async_run_that_fails_and_is_restored_gives_the_blocking_result() {
    each_mix(|api, mix| {
        let clock = Clock::default();
        let delay = |id| Duration::from_millis(u64::from(1 + id % 13));
        let flaky = api().latency(&clock, delay).failures(0.02, 1);
        let (mut survey, mut restores) = (survey(&flaky), 0);
        let fetch = |request| flaky.fetch_async(request);
        while (clock.block_on(survey.runner().ids(id).run_async(fetch))).is_err() {
            survey = Survey::restore(&survey.checkpoint().unwrap()).unwrap();
            restores += 1;
            assert!(restores < 100);
        }
        assert!(restores > 0);
        assert_eq!(result(&survey), result(&blocking(&api())), "mix {mix}");
    });
}

#[test]
fn batches_give_one_result_blocking_async_and_across_checkpoints() {
    each_mix(|api, mix| {
        let (api, sizes) = (api(), RefCell::new(Vec::new()));
        let fetch = |requests: Vec<Request<u32>>| {
            sizes.borrow_mut().push(requests.len());
            let answers = requests.into_iter().map(|request| api.fetch(request));
            answers.collect::<Result<Vec<_>, _>>()
        };
        let mut whole = survey(&api);
        whole.runner().ids(id).run_batched(4, fetch).unwrap();
        assert!(sizes.borrow().iter().any(|&size| size > 1), "mix {mix}");
        assert_eq!(whole.requests(), sizes.borrow().len() as u64);

        let mut parts = survey(&api);
        loop {
            let until = parts.requests() + 50;
            let runner = parts.runner().ids(id);
            let runner = runner.stop_when(move |survey| survey.requests() >= until);
            let run = runner.run_batched_async(4, |requests| async { fetch(requests) });
            if Clock::default().block_on(run).unwrap() != Stop::Interrupted {
                break;
            }
            parts = Survey::restore(&parts.checkpoint().unwrap()).unwrap();
        }
        assert_eq!(result(&parts), result(&whole), "mix {mix}");
    });
}
