//! Auditing auxiliary data: what the network states of nodes, against their own answers.
//!
//! A method may count most nodes as they are stated, and fetch few to correct that. This is unbiased
//! whatever is stated. But where errors are rare and large, a typical run corrects none of them, and
//! its variance does not show it. The nodes that were both stated and fetched tell how far off it is.

use walkest_graph::{Crawl, Graph, Node, NodeId, Set, Status};

use super::THRESHOLDS;

/// What the audited nodes say of the stated values of one function.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Statements {
    /// They may be used, and may be off by this share without the variance showing it.
    Usable(f64),
    /// They are too often wrong, or too few could be checked.
    Unusable,
}

/// A node's value as stated and by its own answer, and whether its degree was stated rightly.
struct Pair<T> {
    stated: T,
    own: T,
    is_degree_right: bool,
    node: NodeId,
}

fn pairs<K, P, T>(crawl: &Crawl<K, P>, value: impl Fn(Node<'_, K, P>) -> T) -> Vec<Pair<T>> {
    let cache = crawl.cache();
    let pair = |&number| {
        let stated = cache.stated_degree(number)?;
        let node = crawl.node(number);
        (node.status() == Status::Listed).then(|| Pair {
            stated: value(node.as_stated()),
            own: value(node),
            is_degree_right: stated == node.degree(),
            node: number,
        })
    };
    cache.fetched().iter().filter_map(pair).collect()
}

/// Audits a function whose values are summed. `is_constant` says that all draws give one value.
/// The `blind` nodes were fetched whatever was stated of them.
pub(crate) fn of_number<K, P>(
    crawl: &Crawl<K, P>,
    value: impl Fn(Node<'_, K, P>) -> Option<f64>,
    is_constant: bool,
    blind: &Set<NodeId>,
) -> Statements {
    let mut pairs = pairs(crawl, value);
    // A value that most nodes have, such as 0 for a rare flag, says nothing of the others.
    if let Some(usual) = majority(pairs.iter().map(|pair| pair.own)) {
        pairs.retain(|pair| pair.own != usual || pair.stated != usual);
    }
    if is_constant && pairs.is_empty() {
        return Statements::Usable(0.0);
    }
    let is_wrong = |pair: &&Pair<Option<f64>>| match pair.stated.zip(pair.own) {
        Some((stated, own)) => (stated - own).abs() > THRESHOLDS.stated_tolerance * own.abs(),
        None => pair.stated != pair.own,
    };
    let (checked, wrong) = (
        pairs.len() as f64,
        pairs.iter().filter(is_wrong).count() as f64,
    );
    // A method checks more nodes when it finds wrong degrees, but it cannot see other errors.
    let unnoticed = || pairs.iter().filter(|pair| pair.is_degree_right);
    let is_often_wrong = unnoticed().filter(is_wrong).count() as f64
        > THRESHOLDS.wrongly_stated * unnoticed().count() as f64;
    if pairs.len() < THRESHOLDS.least_audited || is_often_wrong {
        return Statements::Unusable;
    }
    // Statements are as likely all right as wrong at a uniform rate (Jeffreys' prior). After `n`
    // right ones, the rate exceeds `x` with the chance `(1 - x)^(n + 1) / (n + 2)`.
    let unchecked = 1.0 - (0.025 * (checked + 2.0)).powf((checked + 1.0).recip());
    let is_sparse = wrong < THRESHOLDS.dense_errors * checked;
    // A method seldom picks a node that is stated to lead nowhere, but a walk does.
    let blind = || pairs.iter().filter(|pair| blind.contains(&pair.node));
    let blind_rate = blind().filter(is_wrong).count() as f64 / blind().count().max(1) as f64;
    let unnoticed =
        f64::from(is_sparse) * THRESHOLDS.unaudited_errors * blind_rate.max(wrong / checked);
    Statements::Usable(unchecked.max(0.0) + unnoticed)
}

/// Audits a function that sorts nodes into categories.
pub(crate) fn of_category<K, P, T: Ord>(
    crawl: &Crawl<K, P>,
    category: impl Fn(Node<'_, K, P>) -> Option<T>,
) -> Statements {
    let mut pairs = pairs(crawl, category);
    let checked = pairs.len();
    pairs.retain(|pair| pair.is_degree_right);
    pairs.sort_by(|a, b| a.own.cmp(&b.own));
    let is_often_wrong = |members: &[Pair<Option<T>>]| {
        let wrong = members.iter().filter(|pair| pair.stated != pair.own);
        wrong.count() as f64 > THRESHOLDS.wrongly_stated * members.len() as f64
    };
    let mut categories = pairs.chunk_by(|a, b| a.own == b.own);
    if checked < THRESHOLDS.least_audited || categories.any(is_often_wrong) {
        Statements::Unusable
    } else {
        Statements::Usable(0.0)
    }
}

/// The value that more than half of `values` have, by Boyer and Moore's vote.
fn majority<T: PartialEq + Copy>(values: impl ExactSizeIterator<Item = T> + Clone) -> Option<T> {
    let vote = |(leader, lead): (Option<T>, usize), value| match leader == Some(value) {
        true => (leader, lead + 1),
        false if lead == 0 => (Some(value), 1),
        false => (leader, lead - 1),
    };
    let (leader, half) = (values.clone().fold((None, 0), vote).0?, values.len() / 2);
    (values.filter(|&value| value == leader).count() > half).then_some(leader)
}
