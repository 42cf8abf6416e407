//! Walk-Estimate in format 1: its draws, and the doubt that its run cast on them.

use serde::Deserialize;
use serde::de::IgnoredAny;
use walkest_estimate::{Design, Doubt, Draw, Drawn, Sample, Scale, Series};
use walkest_graph::NodeId;

use super::walks::Run;

#[derive(Deserialize)]
pub(super) struct Candidates {
    sampler: Sampler,
    visits: Vec<Visit>,
}

#[derive(Deserialize)]
struct Visit {
    node: NodeId,
    weight: f64,
}

#[derive(Deserialize)]
struct Sampler {
    plan: Plan,
    phase: Phase,
    steps: u64,
}

#[derive(Deserialize)]
struct Plan {
    width: usize,
}

#[derive(Deserialize)]
enum Phase {
    New,
    Opening(IgnoredAny),
    Rounds(Rounds),
}

#[derive(Deserialize)]
struct Rounds {
    rejection: Option<IgnoredAny>,
    memory: Vec<Round>,
    missed: Moments,
    stranded: Moments,
}

#[derive(Deserialize)]
struct Round {
    volume: Option<f64>,
    gaps: Moments,
    far: Moments,
}

/// The mean is `origin + shift`, and `squares` is the sum of squares about it.
#[derive(Deserialize)]
struct Moments {
    count: f64,
    origin: f64,
    shift: f64,
    squares: f64,
}

impl Moments {
    fn mean(&self) -> f64 {
        self.origin + self.shift
    }
}

/// The mean of all the values in `parts`, and its standard error.
fn pooled<'a>(parts: impl Iterator<Item = &'a Moments> + Clone) -> (f64, f64) {
    let sum = |of: &dyn Fn(&Moments) -> f64| parts.clone().map(of).sum::<f64>();
    let count = sum(&|part| part.count);
    let mean = sum(&|part| part.count * part.mean()) / count;
    let squares = sum(&|part| part.squares + part.count * (part.mean() - mean).powi(2));
    (mean, (squares / (count - 1.0) / count).sqrt())
}

impl Rounds {
    /// Whether the latest three quarters of the walks, and at least 20, remembered their origin.
    fn were_too_short(&self) -> bool {
        let count = |rounds: &[Round]| rounds.iter().map(|round| round.gaps.count).sum::<f64>();
        let (all, mut taken) = (count(&self.memory), 0.0);
        let wanted = (all - (all / 4.0).floor()).max(20.0);
        let has_enough = |round: &Round| {
            taken += round.gaps.count;
            taken >= wanted
        };
        let Some(first) = self.memory.iter().rposition(has_enough) else {
            return false;
        };
        let latest = &self.memory[first..];
        let (gap, gap_error) = pooled(latest.iter().map(|round| &round.gaps));
        let (inside, error) = pooled(latest.iter().map(|round| &round.far));
        let leaves = latest[0].volume.is_some() && 1.0 - inside > 2.0 * error + 1e-6;
        let scale = if leaves {
            inside.min(1.0 - inside)
        } else {
            inside
        };
        (0.1..f64::INFINITY).contains(&((gap - gap_error) / scale))
    }

    fn doubt(&self) -> Option<Doubt> {
        if self.rejection.is_some() {
            Some(Doubt::Approximate)
        } else if self.were_too_short() {
            Some(Doubt::WalksTooShort)
        } else {
            let missed = self.missed.mean() > 0.5 || self.stranded.mean() > 0.1;
            missed.then_some(Doubt::BackwardWalksMissed)
        }
    }
}

impl Candidates {
    pub(super) fn read(self) -> Run {
        let doubt = match &self.sampler.phase {
            Phase::Rounds(rounds) => rounds.doubt(),
            Phase::New | Phase::Opening(IgnoredAny) => None,
        };
        let draws = self.visits.iter().map(|v| Draw::new(v.node, v.weight));
        let sample = Sample::new(Scale::Relative, [Series::of(Design::Independent, draws)]);
        Run {
            drawn: Drawn::new(sample.doubted(doubt)),
            steps: self.sampler.steps,
            width: self.sampler.plan.width,
        }
    }
}
