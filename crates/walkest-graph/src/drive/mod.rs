//! Drivers: they fetch what a job missed, and try the job again.
//!
//! For one function over a crawl, call [`Crawl::run`]. The functions here run any [`Job`], and
//! also serve endpoints that take many nodes in a request.

#[cfg(feature = "async")]
mod concurrent;
mod schedule;

use std::ops::ControlFlow;

#[cfg(feature = "async")]
pub use concurrent::{Pace, concurrent};
use schedule::{Next, Schedule};

use crate::{Answer, Crawl, Key, Missing, NodeId, Request};

/// Work on a crawl that can be tried again whenever more has been fetched.
pub trait Job {
    /// Your id for a node.
    type Key: Key;
    /// Your profile of a node.
    type Profile;
    /// What the job ends with.
    type Output;

    /// The crawl that answers go to.
    fn crawl(&mut self) -> &mut Crawl<Self::Key, Self::Profile>;

    /// Goes as far as the fetched lists allow. It should return within milliseconds.
    ///
    /// # Errors
    /// Every list that the job could use now, or none just to give the driver a turn.
    fn advance(&mut self) -> Result<Self::Output, Missing>;

    /// Called after each answered request and each turn that asked for nothing. On `Break` the
    /// driver sends nothing more, waits for the requests in flight, and returns.
    fn observe(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// How a driven job ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome<T> {
    /// It finished.
    Done(T),
    /// It needs a request that the budget does not allow.
    OutOfBudget,
    /// [`Job::observe`] asked to stop.
    Interrupted,
}

impl<T> Outcome<T> {
    /// The job's output, if it finished.
    pub fn done(self) -> Option<T> {
        match self {
            Self::Done(output) => Some(output),
            Self::OutOfBudget | Self::Interrupted => None,
        }
    }
}

/// An answer that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// A list gave the same cursor twice, so it would never end.
    #[error(
        "the cursor {cursor:?} repeats, so the list would never end: mend it, or skip the node"
    )]
    CursorRepeats {
        /// Whose list: [`Crawl::node`] has its id.
        node: NodeId,
        /// The cursor.
        cursor: String,
    },
    /// A page is longer than [`Offers::seeking`](crate::Offers::seeking) said, so its number means nothing.
    #[error("a page has {length} entries, but seeking was offered with pages of {page_size}")]
    PageTooLong {
        /// The entries on the page.
        length: usize,
        /// The size that was offered.
        page_size: u32,
    },
    /// A lookup was answered with a page.
    #[error(
        "a lookup was answered with a page: when `request.lookup` has ids, give `Answer::lookup`"
    )]
    NotALookup,
    /// A page was answered with a lookup.
    #[error("a request for a page was answered with `Answer::lookup`")]
    NotAPage,
    /// A batch did not get one answer for each request.
    #[error("a batch of {asked} requests got {answered} answers")]
    BatchLength {
        /// The requests in the batch.
        asked: usize,
        /// The answers to it.
        answered: usize,
    },
    /// The crawl has run out of 32-bit node numbers.
    #[error("a crawl holds fewer than 2^32 ids")]
    TooManyIds,
    /// A page has more or fewer [weights](crate::Answer::weights) than entries.
    #[error("a page has {entries} entries, but {weights} weights")]
    WeightCount {
        /// The number of weights.
        weights: usize,
        /// The number of entries.
        entries: usize,
    },
    /// A page gives a weight that is not allowed.
    #[error(transparent)]
    Weight(#[from] crate::WeightError),
}

/// Why a run could not go on. Nothing is lost: run again, and it asks for the same page.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DriveError<E> {
    /// Your own error, from your fetch function.
    // Not `transparent`, which would refuse `anyhow::Error` and `Box<dyn Error>`.
    #[error("{0:#}")]
    Fetch(E),
    /// An answer that cannot be used.
    #[error(transparent)]
    Source(SourceError),
}

/// Runs `job`, one request at a time. A request holds up to `batch` nodes, and `fetch` answers
/// them in order.
///
/// # Errors
/// The error of `fetch`, or an answer that cannot be used.
pub fn blocking<J: Job, E, A>(
    job: &mut J,
    batch: usize,
    mut fetch: impl FnMut(Vec<Request<J::Key>>) -> Result<A, E>,
) -> Result<Outcome<J::Output>, DriveError<E>>
where
    A: IntoIterator<Item = Answer<J::Key, J::Profile>>,
{
    let mut schedule = Schedule::new(job, batch, 1, true);
    loop {
        match schedule.next() {
            Next::Send(batch, requests) => schedule.complete(batch, fetch(requests)),
            Next::Wait | Next::Yield => {}
            Next::End(result) => return result,
        }
    }
}

/// Makes a batch function, for batches of one, from a function that takes one request.
pub fn singly<R, T>(mut fetch: impl FnMut(R) -> T) -> impl FnMut(Vec<R>) -> T {
    move |mut batch| fetch(batch.swap_remove(0))
}

/// A function over a crawl, as a job.
struct Work<'a, K, P, F>(&'a mut Crawl<K, P>, F);

impl<K: Key, P, T, F: FnMut(&Crawl<K, P>) -> Result<T, Missing>> Job for Work<'_, K, P, F> {
    type Key = K;
    type Profile = P;
    type Output = T;

    fn crawl(&mut self) -> &mut Crawl<K, P> {
        self.0
    }

    fn advance(&mut self) -> Result<T, Missing> {
        (self.1)(self.0)
    }
}

impl<K: Key, P> Crawl<K, P> {
    /// Calls `work` until it misses nothing, fetching what it missed in between.
    ///
    /// # Errors
    /// The error of `fetch`, or an answer that cannot be used.
    pub fn run<T, E>(
        &mut self,
        mut fetch: impl FnMut(Request<K>) -> Result<Answer<K, P>, E>,
        work: impl FnMut(&Self) -> Result<T, Missing>,
    ) -> Result<Outcome<T>, DriveError<E>> {
        blocking(
            &mut Work(self, work),
            1,
            singly(|request| fetch(request).map(Some)),
        )
    }

    /// As [`run`](Self::run), with up to `in_flight` fetches at once, on any runtime.
    ///
    /// # Errors
    /// The error of `fetch`, or an answer that cannot be used.
    #[cfg(feature = "async")]
    pub async fn run_async<T, E, F: Future<Output = Result<Answer<K, P>, E>>>(
        &mut self,
        in_flight: usize,
        mut fetch: impl FnMut(Request<K>) -> F,
        work: impl FnMut(&Self) -> Result<T, Missing>,
    ) -> Result<Outcome<T>, DriveError<E>> {
        use futures_util::TryFutureExt;
        let pace = Pace {
            batch: 1,
            in_flight,
            lockstep: false,
        };
        concurrent(
            &mut Work(self, work),
            pace,
            singly(|request| fetch(request).map_ok(Some)),
        )
        .await
    }
}
