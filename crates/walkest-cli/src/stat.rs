//! Statistics as the user names them.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use walkest::estimate::Needs;
use walkest::{Estimate, Evidence, Node, Stat, Survey};

use crate::bins::Bins;
use crate::dataset::{Dataset, Source};
use crate::finding::{Bin, Finding, Forecast, is_bias};
use crate::labels::Labels;
use crate::read::{loose, plain_number, quoted};
use crate::{Error, output};

/// Every form of `--stat`.
pub const FORMS: &[&str] = &[
    "mean:COL",
    "total:COL",
    "median:COL",
    "share:COL=VALUE",
    "distribution:COL",
    "difference:COL,GROUP",
    "slope:Y,X",
    "correlation:A,B",
    "homophily:COL",
    "nodes",
    "edges",
    "clustering",
    "transitivity",
    "assortativity",
    "distance",
    "triangles",
    "reciprocity",
    "private",
    "top:K",
];

/// With no `--precision`, a forecast is for the first of these that has not been reached.
const PRECISIONS: &[f64] = &[0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001];

/// A statistic of one dataset.
pub(crate) struct Question {
    name: String,
    kind: Kind,
    /// The columns that it reads.
    columns: Vec<String>,
}

enum Kind {
    Figure(Stat<'static, u32>),
    /// The index of each node's label.
    Distribution {
        labels: Vec<String>,
        index: Values,
    },
    /// This many nodes of largest degree.
    Top(usize),
}

impl fmt::Debug for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Question").field(&self.name).finish()
    }
}

/// A function of a node, which a method may call only on the nodes that it has paid to see.
pub(crate) type Values = Box<dyn Fn(Node<'_, u32>) -> Option<f64> + Send + Sync>;

/// A node's row of the table is known only once the API has shown its profile.
fn looked_up(values: Vec<f64>) -> Values {
    Box::new(move |node| {
        node.profile()?;
        Some(values[*node.id() as usize]).filter(|value| !value.is_nan())
    })
}

pub(crate) fn numbers(dataset: &Dataset, column: &str) -> Result<Values, Error> {
    Ok(match dataset.column(column)? {
        Source::Degree => Box::new(|node| Some(node.degree() as f64)),
        Source::InDegree(_) => Box::new(|node| Some(node.in_degree()? as f64)),
        Source::OutDegree(_) => Box::new(|node| Some(node.out_degree()? as f64)),
        Source::Table(_) => looked_up(dataset.numbers(column)?),
    })
}

/// Whether a node's cell is `wanted`: as a number if both are, or else as text in any case.
fn matches(
    dataset: &Dataset,
    column: &str,
    wanted: &str,
) -> Result<impl Fn(Node<'_, u32>) -> Option<bool> + use<>, Error> {
    let (values, wanted) = match (
        dataset.column(column)?,
        numbers(dataset, column),
        plain_number(wanted),
    ) {
        (_, Ok(values), Some(number)) => (values, number),
        (Source::Table(table), ..) => {
            let (labels, indices) = table.categories();
            let index = labels
                .iter()
                .position(|label| loose(label) == loose(wanted));
            if index.is_none() {
                let some = labels
                    .iter()
                    .take(20)
                    .map(|label| quoted(label))
                    .collect::<Vec<_>>()
                    .join(", ");
                let more = if labels.len() > 20 { " and more" } else { "" };
                output::note(format!(
                    "no node's {column} is {}; its values are {some}{more}",
                    quoted(wanted)
                ));
            }
            (
                looked_up(indices),
                index.map_or(f64::NAN, |index| index as f64),
            )
        }
        _ => {
            return Err(Error::Refused(format!(
                "{column} is a number, and {} is not",
                quoted(wanted)
            )));
        }
    };
    Ok(move |node: Node<'_, u32>| values(node).map(|value| value == wanted))
}

/// A number that is the same for two nodes just when their cells are.
fn categories(dataset: &Dataset, column: &str) -> Result<Values, Error> {
    match (dataset.column(column)?, numbers(dataset, column)) {
        (Source::Table(table), Err(_)) => Ok(looked_up(table.categories().1)),
        (_, numbers) => numbers,
    }
}

/// Whether a node's cell is 1 or 0. Any other leaves the node out.
fn group(
    dataset: &Dataset,
    column: &str,
) -> Result<impl Fn(Node<'_, u32>) -> Option<bool> + use<>, Error> {
    let values = numbers(dataset, column)?;
    Ok(move |node: Node<'_, u32>| match values(node)? {
        0.0 => Some(false),
        1.0 => Some(true),
        _ => None,
    })
}

fn distribution(dataset: &Dataset, column: &str) -> Result<Kind, Error> {
    let (labels, index): (_, Values) = match (dataset.column(column)?, dataset.numbers(column)) {
        (Source::Table(table), Err(_)) => {
            let (labels, indices) = table.categories();
            (labels, looked_up(indices))
        }
        (_, all) => {
            let (Bins { starts, labels }, value) = (Bins::of(all?), numbers(dataset, column)?);
            let bin = move |value: f64| {
                starts
                    .partition_point(|&start| start <= value)
                    .checked_sub(1)
            };
            (
                labels,
                Box::new(move |node| Some(bin(value(node)?)? as f64)),
            )
        }
    };
    Ok(Kind::Distribution { labels, index })
}

/// What a `mean` or a `share` takes the mean of. Other statistics have no such function.
pub(crate) fn averaged(dataset: &Dataset, name: &str) -> Option<Values> {
    let (form, column) = name.split_once(':')?;
    match (
        &*form.to_lowercase(),
        dataset.split_after_column(column, '='),
    ) {
        ("mean", _) => numbers(dataset, column).ok(),
        ("share", Some((column, wanted))) => {
            let test = matches(dataset, column, wanted.trim()).ok()?;
            Some(Box::new(move |node| test(node).map(f64::from)))
        }
        _ => None,
    }
}

impl Question {
    /// Parses one of the [`FORMS`].
    ///
    /// # Errors
    /// If it is none of them, or its column is unknown or does not hold numbers.
    pub(crate) fn new(dataset: &Dataset, name: &str) -> Result<Self, Error> {
        let (form, column) = name
            .split_once(':')
            .map_or((name, None), |(form, column)| (form, Some(column)));
        let unknown = || {
            Error::Refused(format!(
                "{} is not a statistic; they are {}",
                quoted(name),
                FORMS.join(", ")
            ))
        };
        let (figure, form) = (Kind::Figure, form.to_lowercase());
        let split = |text, at| dataset.split_after_column(text, at).ok_or_else(unknown);
        let mut columns = Vec::from_iter(column);
        let kind = match (&*form, column) {
            ("mean", Some(column)) => figure(Stat::mean(numbers(dataset, column)?)),
            ("total", Some(column)) => figure(Stat::total(numbers(dataset, column)?)),
            ("median", Some(column)) => figure(Stat::median(numbers(dataset, column)?)),
            ("share", Some(test)) => {
                let (column, wanted) = split(test, '=')?;
                columns = vec![column];
                figure(Stat::mean(matches(dataset, column, wanted.trim())?))
            }
            ("distribution", Some(column)) => distribution(dataset, column)?,
            ("difference" | "slope" | "correlation", Some(pair)) => {
                let (first, second) = split(pair, ',')?;
                columns = vec![first, second];
                let first = numbers(dataset, first)?;
                figure(match &*form {
                    "difference" => Stat::difference(first, group(dataset, second)?),
                    "slope" => Stat::slope(first, numbers(dataset, second)?),
                    _ => Stat::correlation(first, numbers(dataset, second)?),
                })
            }
            ("homophily", Some(column)) => figure(Stat::homophily(categories(dataset, column)?)),
            ("triangles", None) => figure(Stat::triangles()),
            // With both lists of each node it needs no links, so none are paid for.
            ("reciprocity", None) if dataset.view.lists().len() == 2 => {
                figure(Stat::new(Needs::Nodes, |evidence| evidence.reciprocity()))
            }
            ("reciprocity", None) => figure(Stat::reciprocity()),
            ("private", None) => figure(Stat::private()),
            ("top", Some(count)) => {
                columns.clear();
                let count = count.trim().parse().ok().filter(|&count| count > 0);
                let bad = || Error::Refused(format!("{}: K must be 1 or more", quoted(name)));
                Kind::Top(count.ok_or_else(bad)?)
            }
            ("nodes", None) => figure(Stat::nodes()),
            ("edges", None) => figure(Stat::edges()),
            ("clustering", None) => figure(Stat::clustering()),
            ("transitivity", None) => figure(Stat::transitivity()),
            ("assortativity", None) => figure(Stat::assortativity()),
            ("distance", None) => figure(Stat::distance()),
            _ => return Err(unknown()),
        };
        Ok(Self {
            name: name.into(),
            kind,
            columns: columns.into_iter().map(str::to_owned).collect(),
        })
    }

    /// Parses each name once, or else `defaults`.
    pub(crate) fn all(
        dataset: &Dataset,
        names: &[String],
        defaults: &[&str],
    ) -> Result<Vec<Self>, Error> {
        let mut names: IndexSet<&str> = names.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.extend(defaults);
        }
        names.iter().map(|name| Self::new(dataset, name)).collect()
    }

    /// The name, as the user wrote it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Sets aside the requests that it needs.
    pub(crate) fn plan(&self, survey: Survey<u32>) -> Survey<u32> {
        match &self.kind {
            Kind::Figure(stat) => survey.plan_for(stat),
            Kind::Distribution { .. } => survey,
            Kind::Top(_) => survey.plan_for_top(),
        }
    }

    /// Whether it reads its columns at both ends of links.
    pub(crate) fn reads_links(&self) -> bool {
        self.stat()
            .is_some_and(|stat| stat.needs() == Needs::Entries)
    }

    /// The library's statistic, if this is one number.
    pub(crate) fn stat(&self) -> Option<&Stat<'static, u32>> {
        match &self.kind {
            Kind::Figure(stat) => Some(stat),
            Kind::Distribution { .. } | Kind::Top(_) => None,
        }
    }

    /// What a survey says. On [`Lab::census`](crate::lab::Lab::census) that is the truth.
    pub(crate) fn answer(
        &self,
        dataset: &Dataset,
        survey: &Survey<u32>,
        labels: Option<&Labels>,
    ) -> Finding {
        let mut finding = match (labels.filter(|labels| labels.are_read_by(self)), &self.kind) {
            (Some(labels), _) => labels
                .buy(survey)
                .map_or_else(Finding::from, |(evidence, count)| {
                    self.answer_from(dataset, &evidence).with_labels(count)
                }),
            (None, Kind::Figure(stat)) => survey.verdict(stat).into(),
            (None, _) => self.answer_from(dataset, &survey.evidence()),
        };
        if survey.census().is_some() {
            finding.mark_exact();
        }
        finding
    }

    fn answer_from(&self, dataset: &Dataset, evidence: &Evidence<'_, u32>) -> Finding {
        let finding = match &self.kind {
            Kind::Figure(stat) => evidence.estimate(stat).map(Finding::from),
            Kind::Distribution { labels, index } => {
                let bin = |(index, share): (usize, Estimate)| Bin {
                    index,
                    label: labels[index].clone(),
                    share: share.into(),
                };
                let shares = evidence.distribution(|node| Some(index(node)? as usize));
                shares.map(|shares| Finding::of_bins(shares.into_iter().map(bin).collect()))
            }
            Kind::Top(count) => {
                (evidence.top(*count)).map(|top| Finding::of_top(&top, &dataset.names))
            }
        };
        finding.unwrap_or_else(Finding::from)
    }

    /// The cost of `wanted`, or else of the next round precision, unless that has been reached.
    pub(crate) fn forecast(&self, survey: &Survey<u32>, wanted: Option<f64>) -> Option<Forecast> {
        let stat = self.stat()?;
        let estimate = survey.estimate(stat).ok()?;
        // No number of requests mends a bias.
        let reached = estimate.precision().filter(|_| !is_bias(estimate.doubt))?;
        let next = PRECISIONS.iter().copied().find(|&next| next < reached);
        let precision = wanted.or(next).filter(|&precision| precision < reached)?;
        Some(Forecast {
            precision,
            requests: survey.forecast(stat, precision)?,
        })
    }

    pub(crate) fn answers(
        questions: &[Self],
        dataset: &Dataset,
        survey: &Survey<u32>,
        labels: Option<&Labels>,
    ) -> IndexMap<String, Finding> {
        questions
            .iter()
            .map(|question| {
                (
                    question.name.clone(),
                    question.answer(dataset, survey, labels),
                )
            })
            .collect()
    }
}
