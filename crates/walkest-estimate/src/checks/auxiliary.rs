//! Auditing auxiliary data: what lists state of their entries, against the nodes' own answers.
//!
//! A method may count most nodes as they are stated, and fetch few to correct that. For a figure
//! that the statements get wrong this is unbiased, but a typical run is far off and cannot tell.

use walkest_graph::{Crawl, Graph, Node, Status};

use super::THRESHOLDS;
use crate::Value;

/// What a function of a node needs of the sample that it is summed over.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Audit {
    /// Whether no node may be taken as stated.
    pub(crate) needs_fetched: bool,
}

impl Audit {
    /// The audit of two functions that are summed together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            needs_fetched: self.needs_fetched || other.needs_fetched,
        }
    }

    pub(crate) fn of_number<K, P, V: Value>(
        crawl: &Crawl<K, P>,
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Self {
        let value = |node: Node<'_, K, P>| value(node).number();
        // Zeros say nothing of a rare flag.
        let is_wrong = |node: Node<'_, K, P>| match (value(node.as_stated()), value(node)) {
            (None, None) | (Some(0.0), Some(0.0)) => None,
            (Some(stated), Some(own)) => {
                Some((stated - own).abs() > THRESHOLDS.stated_tolerance * own.abs())
            }
            _ => Some(true),
        };
        Self::of(audited(crawl).filter_map(is_wrong))
    }

    pub(crate) fn of_category<K, P, T: PartialEq>(
        crawl: &Crawl<K, P>,
        category: impl Fn(Node<'_, K, P>) -> T,
    ) -> Self {
        Self::of(audited(crawl).map(|node| category(node.as_stated()) != category(node)))
    }

    fn of(are_wrong: impl Iterator<Item = bool>) -> Self {
        let count = |(wrong, all), is| (wrong + f64::from(is), all + 1.0);
        let (wrong, all) = are_wrong.fold((0.0, 0.0), count);
        Self {
            needs_fetched: wrong > THRESHOLDS.wrongly_stated * all,
        }
    }
}

/// The fetched nodes whose degree was stated rightly. A method allows for wrong degrees itself.
fn audited<K, P>(crawl: &Crawl<K, P>) -> impl Iterator<Item = Node<'_, K, P>> {
    crawl.fetched().filter(|node| {
        node.status() == Status::Listed
            && crawl.stated_degree(node.crawl_number()) == Some(node.degree())
    })
}
