//! The methods of a survey, with their own settings.

use arbitrary::{Result, Unstructured};
use walkest::Method;
use walkest::estimate::backward::StepRule;
use walkest::rejection::walk_estimate::{Correction, Length, Origin, Settings, Variant, Weighting};

use crate::asker::Asker;
use crate::{count, float};

/// Every method, and Walk-Estimate with each kind of state that it can hold.
pub fn methods() -> Vec<Method> {
    let mut exact = Settings::variant(Variant::Full);
    (exact.correction, exact.stratified) = (Correction::Exact, true);
    vec![
        Method::Auto,
        Method::NonBacktracking,
        Method::Reweighted,
        Method::MetropolisHastings,
        Method::UncorrectedWalk,
        Method::BreadthFirst,
        Method::Uniform(0..=199),
        Method::WalkEstimate(Settings::default()),
        Method::WalkEstimate(Settings::thesis(Variant::Full, 2)),
        Method::WalkEstimate(exact),
    ]
}

/// Any method with any settings, valid or not. The default method gets a quarter of the inputs.
pub fn any_method(input: &mut Unstructured<'_>) -> Result<Method> {
    let methods = methods();
    Ok(match methods.get(input.choose_index(methods.len() + 8)?) {
        Some(Method::Uniform(_)) => Method::Uniform(count(input)?..=count(input)?),
        Some(&Method::WalkEstimate(settings)) => Method::WalkEstimate(retuned(settings, input)?),
        Some(method) => method.clone(),
        None => match input.choose_index(6)? {
            0 => Method::Jump(float(input)?),
            1 | 2 => Method::custom(Asker::default()),
            _ => Method::Auto,
        },
    })
}

fn retuned(mut settings: Settings, input: &mut Unstructured<'_>) -> Result<Settings> {
    let kernels = [
        StepRule::Simple,
        StepRule::Lazy,
        StepRule::MetropolisHastings,
        StepRule::LazyMetropolisHastings,
    ];
    for _ in 0..input.int_in_range(0..=4)? {
        let (n, share) = (count(input)?, float(input)? / 20.0);
        // Long walks, and many of them, are slow by right, so those are either small or refused.
        let few = u32::try_from(n).map_or(u32::MAX, |n| if n < 1 << 20 { n % 16 } else { n });
        match input.choose_index(11)? {
            0 => settings.kernel = kernels[n as usize % kernels.len()],
            1 => settings.length = Length::Steps(few),
            2 => settings.origin = [Origin::Start, Origin::Visited][n as usize % 2],
            3 => settings.origin = Origin::Hops(few),
            4 => settings.crawl_lists = Some(n as usize),
            5 => settings.weighting = [Weighting::None, Weighting::Smoothed][n as usize % 2],
            6 => settings.weighting = Weighting::History { floor: share },
            7 => settings.stratified ^= true,
            8 => settings.walks = Some(few),
            9 => settings.correction = Correction::Unweighted,
            _ => {
                settings.correction = Correction::Thesis {
                    clip: share,
                    further: few,
                }
            }
        }
    }
    Ok(settings)
}
