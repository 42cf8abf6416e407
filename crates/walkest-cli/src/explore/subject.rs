//! Which nodes a statistic is about, and the values that they have.

use serde::Serialize;

use crate::dataset::{Dataset, Source};
use crate::lab::Lab;
use crate::read::Column;

/// How many of a column's values the page lists.
const MOST_VALUES: usize = 20;

/// What a reader must know to make sense of a true value.
#[derive(Serialize)]
pub(super) struct Subject {
    /// How many nodes have a value in each of the statistic's columns, unless all do.
    valued: Option<usize>,
    /// The first values of its first column.
    values: Vec<String>,
}

impl Subject {
    pub(super) fn new(lab: &Lab<'_>, stat: &str) -> Self {
        let (dataset, (_, rest)) = (lab.dataset(), stat.split_once(':').unwrap_or_default());
        let [test, pair] = ['=', ','].map(|mark| dataset.split_after_column(rest, mark));
        let names = match (dataset.column(rest), test, pair) {
            (Err(_), Some((name, _)), _) if dataset.column(name).is_ok() => vec![name],
            (Err(_), _, Some(pair)) => <[_; 2]>::from(pair).into(),
            _ => vec![rest],
        };
        let columns = Vec::from_iter(names.iter().filter_map(|name| table(dataset, name)));
        let has_value = |&node: &u32| columns.iter().all(|column| !column.cell(node).is_empty());
        let valued = lab.population().filter(has_value).count();
        Self {
            valued: (valued < lab.population().count()).then_some(valued),
            values: first_values(dataset, names[0]),
        }
    }
}

fn table<'a>(dataset: &'a Dataset, name: &str) -> Option<&'a Column> {
    match dataset.column(name) {
        Ok(Source::Table(column)) => Some(column),
        _ => None,
    }
}

/// The first distinct values in a column of the table.
pub(super) fn first_values(dataset: &Dataset, column: &str) -> Vec<String> {
    let mut values = table(dataset, column).map_or(Vec::new(), |column| column.categories().0);
    values.truncate(MOST_VALUES);
    values
}
