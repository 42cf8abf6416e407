//! Candidates, in rounds.
//!
//! A weight is right only if the origin, the guide and the length were fixed before its candidate
//! set out. So all three are learnt from earlier rounds, and stay as they are within one.

use std::collections::VecDeque;

use walkest_diagnostics::Moments;
use walkest_estimate::backward::{Backward, ExactLaw, Guide, History, Roster};
use walkest_graph::{Graph, Miss};

use super::lane::{Context, Finding, Lane};
use super::memory::Memory;
use super::settings::{MAX_LENGTH, MAX_WALKS};
use super::{Candidate, Correction, Event, Length, Origin, Plan, Report, STEPS_A_TURN, Weighting};
use crate::Rejection;

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rounds {
    backward: Backward,
    /// The backward walks for each candidate.
    walks: u32,
    /// The candidates under way, oldest first.
    lanes: VecDeque<Lane>,
    judged: u64,
    /// The number of the next round's first candidate.
    round_end: u64,
    history: History,
    /// The relative variances of all the estimates, and their mean when the round began.
    spreads: (Moments, f64),
    rejection: Option<Rejection>,
    memory: Memory,
    /// The share of each candidate's backward walks that missed, weighted by their number.
    missed: Moments,
    /// Whether all of them missed, weighted as the draws are.
    stranded: Moments,
}

impl Rounds {
    /// Begins from the law that a crawl reached, or else from all that is `visited`.
    pub(super) fn new<G: Graph>(
        graph: &G,
        plan: &Plan,
        crawled: Option<&ExactLaw>,
        visited: &mut Roster,
    ) -> Result<Self, G::Miss> {
        let law = crawled.cloned();
        let law = law.unwrap_or_else(|| ExactLaw::at(plan.settings.kernel, visited.nodes()[0]));
        visited.extend(law.reached().nodes().iter().copied());
        let rejection = match plan.settings.correction {
            Correction::Thesis { clip, .. } => Some(Rejection::clipping(clip)),
            Correction::Unweighted => Some(Rejection::adaptive()),
            Correction::OwnPath | Correction::Exact => None,
        };
        let mut rounds = Self {
            backward: Backward::new(law, plan.first_length()),
            walks: plan.walks(),
            lanes: VecDeque::new(),
            judged: 0,
            round_end: 0,
            history: History::default(),
            spreads: (Moments::new(), 0.0),
            rejection,
            memory: Memory::default(),
            missed: Moments::new(),
            stranded: Moments::new(),
        };
        rounds.prepare(graph, plan, visited)?;
        Ok(rounds)
    }

    /// Begins a round if the last has ended.
    pub(super) fn prepare<G: Graph>(
        &mut self,
        graph: &G,
        plan: &Plan,
        visited: &Roster,
    ) -> Result<(), G::Miss> {
        if self.judged < self.round_end {
            return Ok(());
        }
        let settings = &plan.settings;
        let spread = match settings.origin {
            Origin::Visited => ExactLaw::spread(graph, settings.kernel, visited)?,
            Origin::Start | Origin::Hops(_) => None,
        };
        let volume = match &spread {
            Some(law) => {
                let node = visited.nodes()[0];
                Some(settings.kernel.mass(graph.degree(node)?) / law.probability(node))
            }
            None => None,
        };
        let law = spread.unwrap_or_else(|| self.backward.law().clone());
        let guide = match settings.weighting {
            Weighting::None => None,
            Weighting::Smoothed => Some(Guide::smoothed(graph, &law, visited)?),
            Weighting::History { floor } => Guide::history(self.history.clone(), floor),
        };
        let mut length = self.backward.length().max(plan.first_length());
        if settings.length == Length::Auto && self.memory.calls_for_more_than(length) {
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
        self.memory.begin_round(length, volume);
        self.spreads.1 = self.spreads.0.mean().unwrap_or(1.0);
        // Rounds grow by a fixed share, so that setting them all up takes linear time.
        self.round_end = self.judged + (self.judged / 4).max(plan.width as u64).max(2);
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
    ) -> Result<Option<Finding>, G::Miss> {
        let context = Context {
            plan,
            backward: &self.backward,
            walks: self.walks,
            spread: self.spreads.1,
        };
        let mut missing: Option<G::Miss> = None;
        for (index, number) in (self.judged..self.round_end).take(width).enumerate() {
            if index == self.lanes.len() {
                let lane = Lane::new(number, plan.seed, &self.backward);
                self.lanes.push_back(lane);
            }
            for _ in 0..STEPS_A_TURN {
                match self.lanes[index].step(&context, graph, listen) {
                    Ok(None) => *steps = steps.saturating_add(1),
                    Ok(finding) if index == 0 => return Ok(finding),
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
        finding: &Finding,
        wanted: f64,
        visited: &mut Roster,
    ) -> Option<(Candidate, u32)> {
        let mut lane = self.lanes.pop_front()?;
        self.judged += 1;
        visited.extend(lane.path.iter().chain(&lane.met).copied());
        if let Weighting::History { .. } = plan.settings.weighting {
            self.history.record(self.backward.law().steps(), &lane.path);
        }
        self.spreads.0.extend(finding.spread);
        let (walks, missed) = (finding.walks.walks as f64, finding.walks.missed as f64);
        if walks > 0.0 {
            self.memory.push(finding.landings);
            self.missed.push_weighted(missed / walks, walks);
        }
        let ratio = Some(wanted / finding.probability).filter(|r| r.is_finite() && *r > 0.0);
        let copies = self.rejection.as_mut().map(|rejection| {
            rejection
                .offer(ratio.unwrap_or(0.0), &mut lane.stream)
                .unwrap_or(0)
        });
        if let Some(ratio) = ratio {
            self.stranded
                .push_weighted(u8::from(missed == walks), ratio);
        }
        let candidate = Candidate {
            number: lane.number,
            node: finding.node,
            probability: finding.probability,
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
            stranded: self.stranded.mean().ok(),
            memory: self.memory.value(),
            too_short: self.memory.casts_doubt(),
            approximate: plan.settings.is_approximate()
                || acceptance.is_some_and(|a| a.clipped > 0),
            acceptance,
        }
    }

    pub(super) fn is_valid(&self, plan: &Plan, seen: usize) -> bool {
        let rejects =
            plan.settings.is_approximate() || plan.settings.correction == Correction::Unweighted;
        self.backward.is_valid(seen)
            && (1..=MAX_LENGTH).contains(&self.backward.length())
            && self.memory.is_valid(self.judged)
            && (1..=MAX_WALKS).contains(&self.walks)
            && self.round_end < u64::MAX / 4
            && self.judged.saturating_add(self.lanes.len() as u64) <= self.round_end
            && self.rejection.is_some() == rejects
            && (self.lanes.iter()).all(|lane| lane.is_valid(&self.backward, seen))
    }
}
