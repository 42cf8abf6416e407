//! Auditing auxiliary data: what the network states of nodes, against their own answers.
//!
//! A method may count most nodes as they are stated, and fetch few to correct that. This is unbiased
//! whatever is stated. But where errors are rare and large, a typical run corrects none of them, and
//! its variance does not show it. The nodes that were both stated and fetched tell how far off it is.

use walkest_graph::{Crawl, Graph, Node, NodeId, Status, View};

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
    /// Whether both its counts were, in a view whose degree they give only roughly.
    are_counts_right: bool,
}

fn pairs<K, P, T>(crawl: &Crawl<K, P>, value: impl Fn(Node<'_, K, P>) -> T) -> Vec<Pair<T>> {
    let cache = crawl.cache();
    let is_rough = cache.view().lists().len() == 2;
    let counts = |node: Node<'_, K, P>| (node.out_degree(), node.in_degree());
    let pair = |&number| {
        let stated = cache.stated_degree(number)?;
        let node = crawl.node(number);
        (node.status() == Status::Listed).then(|| Pair {
            stated: value(node.as_stated()),
            own: value(node),
            is_degree_right: stated == node.degree(),
            are_counts_right: is_rough && counts(node.as_stated()) == counts(node),
        })
    };
    cache.fetched().iter().filter_map(pair).collect()
}

/// The share of all fetched entries whose node is named by more lists than its stated degree allows.
pub(crate) fn contradicted<K, P>(crawl: &Crawl<K, P>) -> f64 {
    let (cache, mut named) = (crawl.cache(), vec![0_u32; crawl.seen()]);
    let lists = cache.fetched().iter().filter(|_| cache.view() != View::Out);
    for node in lists.flat_map(|&node| cache.neighbors(node).unwrap_or_default()) {
        named[node.index()] += 1;
    }
    let (mut wrong, mut all) = (0.0, 1.0);
    for (node, count) in (0..).map(NodeId).zip(named.into_iter().map(f64::from)) {
        let is_over = |stated| count > (1.0 + THRESHOLDS.stated_tolerance) * stated as f64;
        wrong += f64::from(cache.stated_degree(node).is_some_and(is_over)) * count;
        all += count;
    }
    wrong / all
}

/// Audits a function whose values are summed. `is_constant` says that all draws give one value.
pub(crate) fn of_number<K, P>(
    crawl: &Crawl<K, P>,
    value: impl Fn(Node<'_, K, P>) -> Option<f64>,
    is_constant: bool,
    contradicted: f64,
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
        pairs
            .iter()
            .filter(is_wrong)
            .filter(|pair| !pair.are_counts_right)
            .count() as f64,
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
    // A method seldom fetches a node that is stated to lead nowhere, so the audit misses those.
    let rate = (wrong / checked).max(contradicted);
    let unnoticed = f64::from(is_sparse) * THRESHOLDS.unaudited_errors * rate;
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
