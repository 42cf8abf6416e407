//! Whether the forward walks have mixed.
//!
//! A backward walk is the forward walk carried on, so each candidate gives for free an estimate of
//! the chances `a_t` and `a_2t` of being in the origin after `t` and `2t` steps. They are equal
//! once the walk has mixed.

use walkest_diagnostics::Moments;

/// Walks with more [mixing error](super::Report::mixing_error) than this are too short.
const MOST_ERROR: f64 = 0.1;
/// The standard error of fewer candidates than this is itself too uncertain.
const FEWEST: usize = 20;

/// What the walks of each epoch showed.
#[derive(Debug, Clone, Default)]
pub(super) struct Mixing(Vec<Epoch>);

#[derive(Debug, Clone, Copy)]
struct Epoch {
    length: u32,
    /// The stationary mass of an origin that is spread as the stationary law is. Times this, a
    /// density is the chance of being in that origin.
    volume: Option<f64>,
    /// `a_t - a_2t`, and `a_2t`.
    gaps: Moments,
    far: Moments,
}

impl Mixing {
    pub(super) fn begin_epoch(&mut self, length: u32, volume: Option<f64>) {
        let (gaps, far) = (Moments::new(), Moments::new());
        self.0.push(Epoch {
            length,
            volume,
            gaps,
            far,
        });
    }

    pub(super) fn push(&mut self, (near, far): (f64, f64)) {
        if let Some(epoch) = self.0.last_mut() {
            let scale = epoch.volume.unwrap_or(1.0);
            epoch.gaps.push(scale * (near - far));
            epoch.far.push(scale * far);
        }
    }

    /// Whether the walks of this length are likely to be too short.
    pub(super) fn is_too_short(&self, length: u32) -> bool {
        let epochs = self.latest().take_while(|epoch| epoch.length == length);
        at_least(epochs, 1.5).is_some_and(|error| error > MOST_ERROR)
    }

    /// The mixing error of the walks that most of the sample comes from.
    pub(super) fn error(&self) -> Option<f64> {
        at_least(self.latest(), 0.0).map(|error| error.max(0.0))
    }

    /// Whether those walks look too short. This asks for less evidence than making them longer does,
    /// since it costs no query.
    pub(super) fn casts_doubt(&self) -> bool {
        at_least(self.latest(), 1.0).is_some_and(|error| error > MOST_ERROR)
    }

    /// The epochs that hold the latest three quarters of the candidates, newest first.
    fn latest(&self) -> impl Iterator<Item = &Epoch> {
        let all: usize = self.0.iter().map(|epoch| epoch.gaps.count()).sum();
        let (wanted, mut taken) = ((all - all / 4).max(FEWEST), 0);
        self.0.iter().rev().take_while(move |epoch| {
            let lacks = taken < wanted;
            taken += epoch.gaps.count();
            lacks
        })
    }
}

/// The mixing error over `epochs`, less this many standard errors.
fn at_least<'a>(epochs: impl Iterator<Item = &'a Epoch>, errors: f64) -> Option<f64> {
    let (mut gaps, mut far, mut is_chance) = (Moments::new(), Moments::new(), false);
    for epoch in epochs {
        gaps.merge(&epoch.gaps);
        far.merge(&epoch.far);
        is_chance = epoch.volume.is_some();
    }
    if gaps.count() < FEWEST {
        return None;
    }
    let standard_error =
        |moments: &Moments| Some((moments.variance().ok()? / moments.count() as f64).sqrt());
    let (gap, inside) = (
        gaps.mean().ok()? - errors * standard_error(&gaps)?,
        far.mean().ok()?,
    );
    // A walk that seldom leaves its origin is judged by how seldom it does. Once the origin
    // is the whole graph, what seems to be outside it is noise or rounding.
    let outside = 1.0 - inside;
    let leaves = is_chance && outside > 2.0 * standard_error(&far)? + 1e-6;
    let scale = if leaves { inside.min(outside) } else { inside };
    Some(gap / scale).filter(|error| error.is_finite())
}
