//! A column that is hidden, and sold for a few nodes.

use std::num::NonZero;

use walkest::{EstimateError, Evidence, Survey};

use crate::Error;
use crate::dataset::{Dataset, Source};
use crate::read::quoted;
use crate::stat::{Question, Values, numbers};

/// The options that hide a column.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Costly {
    /// Hide COL, and buy it for --labels nodes after the crawl, outside the budget
    #[arg(long, value_name = "COL", requires = "labels")]
    costly: Option<String>,
    /// Buy the --costly column for N nodes
    #[arg(long, value_name = "N", requires = "costly")]
    labels: Option<NonZero<usize>>,
    /// Narrow the intervals with COL, a cheap guess at the --costly column
    #[arg(long, value_name = "COL", requires = "costly")]
    guess: Option<String>,
}

/// How a run buys its labels.
pub(crate) struct Labels {
    count: usize,
    guess: Option<Values>,
    /// The names of the questions that read them.
    questions: Vec<String>,
}

impl Costly {
    /// `None` if no column is hidden. `has_precision` says that the crawl stops on the questions.
    ///
    /// # Errors
    /// If a column is unknown, or the hidden one would be needed for more nodes than it is bought for.
    pub(crate) fn labels(
        &self,
        dataset: &Dataset,
        questions: &[Question],
        has_precision: bool,
    ) -> Result<Option<Labels>, Error> {
        let Some((name, count)) = self.costly.as_ref().zip(self.labels) else {
            return Ok(None);
        };
        let refuse = |cause| {
            Err(Error::Refused(format!(
                "--costly {}: {cause}",
                quoted(name)
            )))
        };
        let Source::Table(hidden) = dataset.column(name)? else {
            return refuse("every list shows its length, so name a column of the table");
        };
        let is_hidden = |name: &String| matches!(dataset.column(name), Ok(Source::Table(other)) if std::ptr::eq(other, hidden));
        let reading = || (questions.iter()).filter(|q| q.columns().iter().any(is_hidden));
        if self.guess.as_ref().is_some_and(is_hidden) {
            return refuse("a column cannot be its own --guess");
        }
        if has_precision && reading().next().is_some() {
            return refuse("it is bought after the crawl, so --precision cannot stop on it");
        }
        if reading().any(Question::reads_links) {
            return refuse("it is bought for nodes, and not for both ends of links");
        }
        let guess = self.guess.as_ref().map(|name| numbers(dataset, name));
        Ok(Some(Labels {
            count: count.get(),
            guess: guess.transpose()?,
            questions: reading()
                .map(|question| question.name().to_owned())
                .collect(),
        }))
    }
}

impl Labels {
    pub(crate) fn are_read_by(&self, question: &Question) -> bool {
        self.questions.iter().any(|name| name == question.name())
    }

    /// The evidence of the nodes that are bought, and their number. An empty cell is a label too.
    pub(crate) fn buy<'a>(
        &'a self,
        survey: &'a Survey<u32>,
    ) -> Result<(Evidence<'a, u32>, usize), EstimateError> {
        let phase = (self.guess.iter()).fold(survey.select(self.count)?, |phase, g| phase.guess(g));
        Ok((phase.evidence(|_| true)?, phase.nodes().len()))
    }
}
