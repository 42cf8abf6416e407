//! All that the page shows of a comparison.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use super::cost::{Curve, LEAST_VALUED, Plan, TARGETS};
use super::document::Document;
use super::portrait::Portrait;
use super::subject::Subject;
use crate::Error;
use crate::comparison::Comparison;
use crate::lab::Lab;
use crate::runs::Goals;
use crate::stat::Question;

/// A comparison, with what it was made from.
pub(crate) struct Study<'a> {
    pub(crate) lab: &'a Lab<'a>,
    pub(crate) questions: &'a [Question],
    pub(crate) goals: &'a Goals,
    pub(crate) comparison: &'a Comparison,
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    /// Just what `compare --json` prints.
    comparison: &'a Comparison,
    nodes: usize,
    edges: usize,
    notes: &'a [String],
    mean_degree: f64,
    /// The mean degree at the end of a random edge, which is what a long simple walk sees.
    walked_degree: f64,
    /// The errors for which each plan gives a budget.
    targets: &'static [f64],
    /// The share of runs that must give a value, for their error to count.
    least_valued: f64,
    stats: IndexMap<&'a str, Statistic>,
    /// In the order of the comparison's methods.
    portraits: Vec<Portrait>,
}

#[derive(Serialize)]
struct Statistic {
    subject: Subject,
    plan: Plan,
}

impl Study<'_> {
    /// Makes the further runs that the page needs.
    pub(super) fn report(&self) -> Result<Report<'_>, Error> {
        let dataset = self.lab.dataset();
        let degree = |node| dataset.degree(walkest::graph::NodeId(node));
        let mut degrees: Vec<usize> = self.lab.population().map(degree).collect();
        degrees.sort_unstable();
        let moment = |power| {
            degrees
                .iter()
                .map(|&degree| (degree as f64).powi(power))
                .sum::<f64>()
        };

        let (mut portraits, mut curves) = (Vec::new(), Vec::new());
        for contender in &self.comparison.methods {
            let portrait = Portrait::new(self, contender.first.method, &degrees)?;
            curves.push(Curve::measure(self, contender, portrait.biased)?);
            portraits.push(portrait);
        }
        let mut stats = IndexMap::new();
        for name in self.questions.iter().map(Question::name) {
            let (subject, plan) = (Subject::new(self.lab, name), Plan::new(name, &curves)?);
            stats.insert(name, Statistic { subject, plan });
        }
        Ok(Report {
            comparison: self.comparison,
            nodes: dataset.graph.node_count(),
            edges: dataset.graph.edge_count(),
            notes: &dataset.notes,
            mean_degree: moment(1) / moment(0),
            walked_degree: moment(2) / moment(1),
            targets: TARGETS,
            least_valued: LEAST_VALUED,
            stats,
            portraits,
        })
    }

    /// Writes the page as one file that needs no server.
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let page = Document::saved(&self.report()?)?;
        std::fs::write(path, page.html).map_err(|cause| Error::unwritable(path, &cause))
    }
}
