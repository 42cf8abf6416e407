//! Each method in words, with the papers to cite for it.

use crate::Method;

const GJOKA: &str = "Gjoka, Kurant, Butts and Markopoulou, \"Walking in Facebook: A Case Study of \
                     Unbiased Sampling of OSNs\" (INFOCOM 2010)";
const KURANT: &str = "Kurant, Gjoka, Butts and Markopoulou, \"Walking on a Graph with a Magnifying \
                      Glass\" (SIGMETRICS 2011)";
const LEE: &str =
    "Lee, Xu and Eun, \"Beyond Random Walk and Metropolis-Hastings Samplers\" (SIGMETRICS 2012)";
const RAJ: &str = "Des Raj, \"Some Estimators in Sampling with Varying Probabilities without \
                   Replacement\" (JASA 1956)";
const NAZI: &str = "Nazi et al., \"Walk, Not Wait\" (PVLDB 8(6))";
const AVRACHENKOV: &str = "Avrachenkov, Ribeiro and Towsley, \"Improving Random Walk Estimation \
                           Accuracy with Uniform Restarts\" (2010)";

impl Method {
    /// What it does, as a phrase for a paper, and the papers that it follows.
    pub fn citation(&self) -> (String, &'static [&'static str]) {
        let (phrase, papers): (_, &[_]) = match self {
            Self::Auto => (
                "the default method, which counts what it has fetched exactly and samples the rest \
                 with known weights",
                &[LEE, RAJ],
            ),
            Self::NonBacktracking => ("a re-weighted non-backtracking random walk", &[LEE]),
            Self::Reweighted => ("a re-weighted simple random walk", &[GJOKA]),
            Self::MetropolisHastings => ("a Metropolis-Hastings random walk", &[GJOKA]),
            Self::UncorrectedWalk => ("a simple random walk, with its bias left in", &[]),
            Self::BreadthFirst => ("breadth-first search", &[]),
            Self::Uniform(_) => ("drawing ids uniformly", &[GJOKA]),
            Self::WalkEstimate(_) => ("Walk-Estimate, which draws from short walks", &[NAZI]),
            Self::Jump(_) => (
                "a re-weighted random walk with uniform jumps",
                &[AVRACHENKOV],
            ),
            Self::Stratified => ("a stratified weighted random walk", &[KURANT]),
            Self::Custom(custom) => return (format!("the method {:?}", custom.name), &[]),
        };
        (phrase.to_owned(), papers)
    }
}
