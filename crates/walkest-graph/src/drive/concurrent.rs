//! The async driver. One task owns everything and only fetches overlap, so it needs no lock and
//! no particular runtime.

use std::future::poll_fn;
use std::task::Poll;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};

use super::schedule::{Next, Schedule};
use super::{DriveError, Job, Outcome};
use crate::{Answer, Request};

/// How [`concurrent`] sends requests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pace {
    /// The most nodes in one request.
    pub batch: usize,
    /// The most requests in flight.
    pub in_flight: usize,
    /// Whether the job waits for all that it asked for before it goes on. The result is then
    /// that of the blocking driver, but one slow answer holds up the rest.
    pub lockstep: bool,
}

/// Answers that are ready at once never make the task wait, so it yields after this many.
const ANSWERS_A_TURN: u64 = 64;

/// Runs `job` with several requests in flight. `fetch` answers the nodes of a request in order.
///
/// Dropping the future loses only the answers in flight. To keep those too, stop through
/// [`Job::observe`].
///
/// # Errors
/// The first error of `fetch`, or an answer that cannot be used, once the other requests in
/// flight have ended and their answers are kept.
pub async fn concurrent<J: Job, E, A, F>(
    job: &mut J,
    pace: Pace,
    mut fetch: impl FnMut(Vec<Request<J::Key>>) -> F,
) -> Result<Outcome<J::Output>, DriveError<E>>
where
    A: IntoIterator<Item = Answer<J::Key, J::Profile>>,
    F: Future<Output = Result<A, E>>,
{
    let mut schedule = Schedule::new(job, pace.batch, pace.in_flight, pace.lockstep);
    let mut in_flight = FuturesUnordered::new();
    let mut answers = 0;
    // One poll function, so that no id or answer is held across an await point.
    poll_fn(|context| {
        loop {
            let busy = match schedule.next() {
                Next::Send(batch, requests) => {
                    in_flight.push(fetch(requests).map(|result| (batch, result)));
                    continue;
                }
                Next::End(result) => return Poll::Ready(result),
                Next::Yield => true,
                Next::Wait => false,
            };
            let mut progressed = false;
            while let Poll::Ready(Some((batch, result))) = in_flight.poll_next_unpin(context) {
                schedule.complete(batch, result);
                progressed = true;
                answers += 1;
            }
            if busy || answers >= ANSWERS_A_TURN {
                answers = 0;
                context.waker().wake_by_ref();
                return Poll::Pending;
            }
            if !progressed {
                return Poll::Pending;
            }
        }
    })
    .await
}
