//! The figures of a whole study, and what their tests share.

mod calibration;
mod census;
mod errors;
mod export;
mod labels;
mod private;
mod top;

use approx::assert_relative_eq;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, generate};
use walkest::{Estimate, EstimateError, Method, Node, Survey};

type Id<'a> = Node<'a, u32>;

/// A triangle 0-1-2 with the tail 2-3-4. The degrees are 2, 2, 3, 2 and 1.
fn lollipop() -> Survey<u32> {
    let graph = Csr::from_edges(5, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]).unwrap();
    let mut survey = Survey::new(0).budget(100);
    survey.run_on(&graph).unwrap();
    survey
}

fn id(node: Id<'_>) -> f64 {
    f64::from(*node.id())
}

fn degree(node: Id<'_>) -> f64 {
    node.degree() as f64
}

fn is_odd(node: Id<'_>) -> Option<bool> {
    Some(node.id() % 2 == 1)
}

#[track_caller]
fn assert_exact(estimate: Result<Estimate, EstimateError>, truth: f64) {
    let estimate = estimate.unwrap();
    assert_relative_eq!(estimate.value, truth, epsilon = 1e-9);
    assert_eq!(
        (estimate.low, estimate.high),
        (Some(estimate.value), Some(estimate.value))
    );
    assert_eq!(estimate.doubt, None);
}

#[track_caller]
fn assert_undefined<T: std::fmt::Debug>(result: Result<T, EstimateError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn surveys(api: &SimulatedApi<'_, Csr>, method: &Method) -> impl Iterator<Item = Survey<u32>> {
    (0..100).map(move |seed| {
        let mut survey = Survey::new(0)
            .method(method.clone())
            .seed(seed)
            .budget(1000);
        survey.run(|request| api.fetch(request)).unwrap();
        survey
    })
}

fn census(api: &SimulatedApi<'_, Csr>) -> Survey<u32> {
    let mut survey = Survey::new(0).method(Method::BreadthFirst).budget(u64::MAX);
    survey.run(|request| api.fetch(request)).unwrap();
    survey
}

fn large() -> Csr {
    generate::barabasi_albert(20_000, 4, 1).unwrap()
}

fn one_survey(api: &SimulatedApi<'_, Csr>, method: &Method) -> Survey<u32> {
    surveys(api, method).next().unwrap()
}
