//! What to fetch next. Every driver is a thin loop around this.

use super::{DriveError, Job, Outcome, SourceError};
use crate::{Answer, Missing, Request, Set, Want};

type Ending<J, E> = Result<Outcome<<J as Job>::Output>, DriveError<E>>;

/// What is sent as one: the wants of each request, and the price of the dearest.
#[derive(Default)]
pub(super) struct Batch {
    requests: Vec<Vec<Want>>,
    price: u64,
}

pub(super) enum Next<J: Job, E> {
    /// Send these requests as one, and give the result to [`Schedule::complete`].
    Send(Batch, Vec<Request<J::Key>>),
    /// Nothing can be done until a request in flight completes.
    Wait,
    /// The job has more to do, and other tasks may run first.
    Yield,
    End(Ending<J, E>),
}

/// A job advances, and names what it wants; each want gets one request; the job advances again. In
/// lockstep it advances only once all those answers are in, so nothing depends on timing.
pub(super) struct Schedule<'a, J: Job, E> {
    job: &'a mut J,
    batch: usize,
    slots: usize,
    lockstep: bool,
    in_flight: usize,
    /// The price of the requests in flight.
    committed: u64,
    /// Whether the job may get further than it did when it last advanced.
    stale: bool,
    /// Set once nothing more is to be sent.
    ending: Option<Ending<J, E>>,
}

impl<'a, J: Job, E> Schedule<'a, J, E> {
    pub(super) fn new(job: &'a mut J, batch: usize, slots: usize, lockstep: bool) -> Self {
        // Requests that failed, or were in flight when the last run was cut off, go first.
        let crawl = job.crawl();
        while let Some(want) = crawl.sent.pop() {
            crawl.queued.push_front(want);
        }
        let (batch, slots) = (batch.max(1), slots.max(1));
        Self {
            job,
            batch,
            slots,
            lockstep,
            in_flight: 0,
            committed: 0,
            stale: true,
            ending: None,
        }
    }

    pub(super) fn next(&mut self) -> Next<J, E> {
        loop {
            if self.in_flight == 0
                && let Some(ending) = self.ending.take()
            {
                return Next::End(ending);
            }
            if self.ending.is_some() || self.in_flight == self.slots {
                return Next::Wait;
            }
            if let Some(batch) = self.take_batch() {
                let crawl = self.job.crawl();
                let requests = batch.requests.iter().map(|wants| crawl.request(wants));
                let requests = requests.collect();
                self.in_flight += 1;
                self.committed += batch.price;
                return Next::Send(batch, requests);
            }
            if self.in_flight > 0 && (self.lockstep || !self.stale) {
                return Next::Wait;
            }
            if !self.stale {
                self.job.crawl().queued.clear();
                return Next::End(Ok(Outcome::OutOfBudget));
            }
            match self.job.advance() {
                Ok(output) => self.ending = Some(Ok(Outcome::Done(output))),
                Err(missing) if self.enqueue(&missing) => self.stale = false,
                Err(_) => {
                    self.observe();
                    return Next::Yield;
                }
            }
        }
    }

    /// Takes the next requests from the queue, if the budget allows them.
    fn take_batch(&mut self) -> Option<Batch> {
        let crawl = self.job.crawl();
        let left = crawl.remaining().unwrap_or(u64::MAX);
        let lookup = crawl.cache.offers().lookup.unwrap_or(1) as usize;
        let mut batch = Batch::default();
        while batch.requests.len() < self.batch
            && let Some(&want) = crawl.queued.front()
            && crawl.cache.price(want) + self.committed <= left
        {
            let first = crawl.queued.iter().take(lookup);
            let summaries = first.take_while(|want| want.is_summary());
            let wants: Vec<_> = crawl.queued.drain(..summaries.count().max(1)).collect();
            crawl.sent.extend(&wants);
            batch.price = batch.price.max(crawl.cache.price(want));
            batch.requests.push(wants);
        }
        (!batch.requests.is_empty()).then_some(batch)
    }

    /// Queues the next request toward each want. Returns whether the job is waiting for anything.
    fn enqueue(&mut self, missing: &Missing) -> bool {
        let crawl = self.job.crawl();
        crawl.queued.clear();
        let mut asked: Set<_> = crawl.sent.iter().copied().collect();
        let (mut waiting, mut pages) = (false, Vec::new());
        for want in missing.wants().filter_map(|w| crawl.cache.next_toward(w)) {
            waiting = true;
            match want {
                _ if !asked.insert(want) => {}
                // Side by side in the queue, summaries share a request.
                Want::Summary(_) => crawl.queued.push_back(want),
                _ => pages.push(want),
            }
        }
        // The answer to a list's next page changes the cursor and the price of its later ones. They
        // wait for it, so that no request depends on which answers came before it was sent.
        let is_ready = |want: &Want| match *want {
            Want::Page(node, list, number) => {
                let next = crawl.cache.pages(node, list).head_pages();
                number == next || !asked.contains(&Want::Page(node, list, next))
            }
            _ => true,
        };
        crawl.queued.extend(pages.into_iter().filter(is_ready));
        waiting
    }

    pub(super) fn complete(
        &mut self,
        batch: Batch,
        result: Result<impl IntoIterator<Item = Answer<J::Key, J::Profile>>, E>,
    ) {
        self.in_flight -= 1;
        self.committed -= batch.price;
        let recorded = result.map_err(DriveError::Fetch).and_then(|answers| {
            self.record(&batch, answers.into_iter().collect())
                .map_err(DriveError::Source)
        });
        match recorded {
            Ok(()) => {
                self.stale = true;
                self.observe();
            }
            // The first failure is the one to report; a job that has finished no longer cares.
            Err(_) if matches!(self.ending, Some(Err(_) | Ok(Outcome::Done(_)))) => {}
            Err(error) => self.ending = Some(Err(error)),
        }
    }

    fn record(
        &mut self,
        batch: &Batch,
        answers: Vec<Answer<J::Key, J::Profile>>,
    ) -> Result<(), SourceError> {
        if answers.len() != batch.requests.len() {
            return Err(SourceError::BatchLength {
                asked: batch.requests.len(),
                answered: answers.len(),
            });
        }
        let crawl = self.job.crawl();
        let (mut recorded, mut result) = (Set::<Want>::default(), Ok(()));
        for (wants, answer) in batch.requests.iter().zip(answers) {
            match crawl.record(wants, answer) {
                Ok(()) => recorded.extend(wants),
                Err(error) => result = Err(error),
            }
        }
        if !recorded.is_empty() {
            crawl.sent.retain(|want| !recorded.contains(want));
            crawl.charge(batch.price);
        }
        result
    }

    fn observe(&mut self) {
        if self.job.observe().is_break() {
            self.ending.get_or_insert(Ok(Outcome::Interrupted));
        }
    }
}
