//! Candidates, in epochs.
//!
//! A weight is right only if the origin, the guide and the length were fixed before its candidate
//! set out. So all three are learnt from earlier epochs, and stay as they are within one.

use std::collections::VecDeque;

use walkest_diagnostics::Moments;
use walkest_estimate::backward::{Backward, ExactLaw, Guide, History, OrderedSet};
use walkest_graph::{Graph, Miss};

use super::candidate::{Context, Outcome, Pending};
use super::mixing::Mixing;
use super::settings::MAX_LENGTH;
use super::{Candidate, Correction, Event, Length, Origin, Plan, Report, STEPS_A_TURN, Weighting};
use crate::Rejection;

#[derive(Debug, Clone)]
pub(super) struct Epochs {
    backward: Backward,
    /// The backward walks for each candidate.
    walks: u32,
    /// The candidates under way, oldest first.
    pending: VecDeque<Pending>,
    judged: u64,
    /// The number of the next epoch's first candidate.
    epoch_end: u64,
    history: History,
    /// The relative variances of all the estimates, and their mean when the epoch began.
    variances: (Moments, f64),
    rejection: Option<Rejection>,
    mixing: Mixing,
    /// The share of each candidate's backward walks that missed, weighted by their number.
    missed: Moments,
    /// Whether all of them missed, weighted as the draws are.
    uncorrected: Moments,
}

impl Epochs {
    /// Begins from the law that a crawl reached, or else from all that is `visited`.
    pub(super) fn new<G: Graph>(
        graph: &G,
        plan: &Plan,
        crawled: Option<&ExactLaw>,
        visited: &mut OrderedSet,
    ) -> Result<Self, G::Miss> {
        let law = crawled.cloned();
        let law = law.unwrap_or_else(|| ExactLaw::at(plan.settings.kernel, visited.nodes()[0]));
        visited.extend(law.reached().nodes().iter().copied());
        let rejection = match plan.settings.correction {
            Correction::Thesis { clip, .. } => Some(Rejection::clipping(clip)),
            Correction::Unweighted => Some(Rejection::adaptive()),
            Correction::OwnPath | Correction::Exact => None,
        };
        let mut epochs = Self {
            backward: Backward::new(law, plan.first_length()),
            walks: plan.walks(),
            pending: VecDeque::new(),
            judged: 0,
            epoch_end: 0,
            history: History::default(),
            variances: (Moments::new(), 0.0),
            rejection,
            mixing: Mixing::default(),
            missed: Moments::new(),
            uncorrected: Moments::new(),
        };
        epochs.prepare(graph, plan, visited)?;
        Ok(epochs)
    }

    /// Begins an epoch if the last has ended.
    pub(super) fn prepare<G: Graph>(
        &mut self,
        graph: &G,
        plan: &Plan,
        visited: &OrderedSet,
    ) -> Result<(), G::Miss> {
        if self.judged < self.epoch_end {
            return Ok(());
        }
        let settings = &plan.settings;
        let stationary = match settings.origin {
            Origin::Visited => ExactLaw::stationary_on(graph, settings.kernel, visited)?,
            Origin::Start | Origin::Hops(_) => None,
        };
        let volume = match &stationary {
            Some(law) => {
                let node = visited.nodes()[0];
                Some(settings.kernel.mass(graph.degree(node)?) / law.probability(node))
            }
            None => None,
        };
        let law = stationary.unwrap_or_else(|| self.backward.law().clone());
        let guide = match settings.weighting {
            Weighting::None => None,
            Weighting::Smoothed => Some(Guide::smoothed(graph, &law, visited)?),
            Weighting::History { floor } => Guide::history(self.history.clone(), floor),
        };
        let mut length = self.backward.length().max(plan.first_length());
        if settings.length == Length::Auto && self.mixing.is_too_short(length) {
            length = (length + length.div_ceil(2)).min(MAX_LENGTH);
        }
        let mut backward = Backward::new(law, length).guided(guide.unwrap_or_default());
        if plan.sums() {
            backward = backward.summed(graph)?;
        }
        if settings.stratified {
            backward = backward.stratified();
        }
        (self.backward, self.walks) = (backward, plan.walks());
        self.mixing.begin_epoch(length, volume);
        self.variances.1 = self.variances.0.mean().unwrap_or(1.0);
        // Epochs grow by a fixed share, so that setting them all up takes linear time.
        self.epoch_end = self.judged + (self.judged / 4).max(plan.width as u64).max(2);
        Ok(())
    }

    /// Works on the oldest candidate until it is done. If that misses, works on the others too.
    pub(super) fn work<G: Graph>(
        &mut self,
        graph: &G,
        plan: &Plan,
        width: usize,
        steps: &mut u64,
        listen: &mut impl FnMut(Event),
    ) -> Result<Option<Outcome>, G::Miss> {
        let context = Context {
            plan,
            backward: &self.backward,
            walks: self.walks,
            relative_variance: self.variances.1,
        };
        let mut missing: Option<G::Miss> = None;
        for (index, number) in (self.judged..self.epoch_end).take(width).enumerate() {
            if index == self.pending.len() {
                let pending = Pending::new(number, plan.seed, &self.backward);
                self.pending.push_back(pending);
            }
            for _ in 0..STEPS_A_TURN {
                match self.pending[index].step(&context, graph, listen) {
                    Ok(None) => *steps = steps.saturating_add(1),
                    Ok(outcome) if index == 0 => return Ok(outcome),
                    Ok(Some(_)) => break,
                    Err(miss) => {
                        missing = missing.into_iter().chain([miss]).reduce(Miss::and);
                        break;
                    }
                }
            }
            if missing.is_none() {
                break;
            }
        }
        missing.map_or(Ok(None), Err)
    }

    /// Weighs or rejects the oldest candidate, and learns from it. Also returns how many times it
    /// is to be repeated.
    pub(super) fn judge(
        &mut self,
        plan: &Plan,
        outcome: &Outcome,
        wanted: f64,
        visited: &mut OrderedSet,
    ) -> Option<(Candidate, u32)> {
        let mut pending = self.pending.pop_front()?;
        self.judged += 1;
        visited.extend(pending.path.iter().chain(&pending.met).copied());
        if let Weighting::History { .. } = plan.settings.weighting {
            self.history
                .record(self.backward.law().steps(), &pending.path);
        }
        self.variances.0.extend(outcome.relative_variance);
        let (walks, missed) = (outcome.walks.walks as f64, outcome.walks.missed as f64);
        if walks > 0.0 {
            self.mixing.push(outcome.densities);
            self.missed.push_weighted(missed / walks, walks);
        }
        let ratio = Some(wanted / outcome.probability).filter(|r| r.is_finite() && *r > 0.0);
        let copies = self.rejection.as_mut().map(|rejection| {
            rejection
                .offer(ratio.unwrap_or(0.0), &mut pending.stream)
                .unwrap_or(0)
        });
        if let Some(ratio) = ratio {
            self.uncorrected
                .push_weighted(u8::from(missed == walks), ratio);
        }
        let candidate = Candidate {
            number: pending.number,
            node: outcome.node,
            probability: outcome.probability,
            weight: copies.map_or(ratio, |copies| (copies > 0).then_some(1.0)),
        };
        Some((candidate, copies.unwrap_or(0).saturating_sub(1)))
    }

    pub(super) fn report(&self, plan: &Plan) -> Report {
        let acceptance = self.rejection.as_ref().map(Rejection::acceptance);
        Report {
            candidates: self.judged,
            length: self.backward.length(),
            origin: self.backward.law().reached().nodes().len(),
            missed: self.missed.mean().ok(),
            uncorrected: self.uncorrected.mean().ok(),
            mixing_error: self.mixing.error(),
            too_short: self.mixing.casts_doubt(),
            approximate: plan.settings.is_approximate()
                || acceptance.is_some_and(|a| a.clipped > 0),
            acceptance,
        }
    }
}
