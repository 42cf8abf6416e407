//! Setting up a survey, and running it in each of the ways that it can be run.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use arbitrary::{Result, Unstructured};
use futures_util::FutureExt;
use walkest::{Method, Offers, Prices, Stat, View};

use crate::{Network, Survey, count, show, stats};

/// A run is stopped after this many turns, which keeps each input quick. A hang within a turn is
/// still caught, by the fuzzer's own timeout.
const TURNS: u32 = 300;

/// A survey by `method` with any other settings, valid or not.
pub fn settings(method: Method, input: &mut Unstructured<'_>) -> Result<Survey> {
    show(&method);
    let mut survey = Survey::new(0).method(method).budget(120);
    for _ in 0..input.int_in_range(0..=7)? {
        let (setting, n) = (input.choose_index(16)?, count(input)?);
        show(&("setting", setting, n));
        // Many chains or much thinning is slow by right, so those are either small or refused.
        let few = if n < 1 << 20 { n % 8 } else { n };
        // No number in flight is refused. A walk has as many chains, and keeps all the draws asked for.
        let slots = few.min(8) as usize / 2;
        let offers: Offers = survey.crawl().cache().offers().clone();
        survey = match setting {
            0 => survey.budget(n),
            1 => survey.seed(n),
            2 => survey.starts((0..n % 4).map(|i| n / 4 * i)),
            3 => survey.chains(few as usize),
            4 => survey.burn_in(n),
            5 => survey.thin(few),
            6 => survey.view([View::Mutual, View::Union, View::Out][n as usize % 3]),
            7 => survey.page_limit(n),
            8 => survey.draws(n),
            9 => survey.plan_for(&Stat::distance()),
            10 => survey.with_ego_nets(),
            11 => survey.offers(offers.lookups(n as u32)),
            // Most often the size of the network's pages.
            12 => survey
                .offers(offers.seeking([2, 10, 1000, n as u32][n as usize % 4], (n / 4) as u32)),
            13 => survey.offers(offers.ids(n % 3..=n)),
            14 => {
                let [page, seek, lookup] = [n % 4, n / 4 % 4, n / 16].map(|price| price as u32);
                survey.offers(offers.prices(Prices { page, seek, lookup }))
            }
            _ if n % 2 == 0 => survey.in_flight(slots).reproducible(),
            _ => survey.in_flight(slots),
        };
    }
    Ok(survey)
}

/// Runs `survey` in the way that the bits of `how` pick, and checks that it kept to its budget.
/// The run may fail: an error is a right answer to a bad source.
pub fn run(survey: &mut Survey, network: &mut Network<'_>, how: u8) {
    let (stats, before) = (stats(), survey.spent());
    let allowed = survey.crawl().remaining().unwrap_or(u64::MAX);
    let mut turns = 0;
    let mut runner = survey.runner().stop_when(|_| {
        turns += 1;
        turns > TURNS
    });
    if how != u8::MAX {
        runner = runner.ids(|number| number);
    }
    if how & 4 != 0 {
        runner = runner.on_event(drop);
    }
    if how & 8 != 0 {
        runner = runner.until(&stats[usize::from(how >> 4) % stats.len()], 0.3);
    }
    let end = match how % 4 {
        0 => runner.run(|request| network.fetch(request)),
        1 => runner.run_batched(3, |requests| network.fetch_all(requests)),
        2 => finish(runner.run_async(|request| late(request.id, network.fetch(request)))),
        _ => finish(runner.run_batched_async(3, |requests| {
            late(requests[0].id, network.fetch_all(requests))
        })),
    };
    show(&end);
    if end.is_err() && how & 16 != 0 {
        survey.skip_failed();
    }
    assert!(survey.spent() - before <= allowed, "over budget");
}

/// Gives `answer` after a few polls, so that answers arrive out of order.
async fn late<T>(id: u64, answer: T) -> T {
    let mut polls = id % 3;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        match polls.checked_sub(1) {
            Some(left) => polls = left,
            None => return Poll::Ready(()),
        }
        Poll::Pending
    })
    .await;
    answer
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Some(output) = future.as_mut().now_or_never() {
            return output;
        }
    }
}
