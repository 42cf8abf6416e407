//! How far what the source states has proved right.

use walkest_graph::{Cache, Graph, List, NodeId, Status};

/// No list is expected to be longer than this many times its count. One that is counts as misstated.
const MOST_PADDING: f64 = 2.0;

/// Each squared error is rounded to a multiple of this. Their sum is then exact, and does not depend
/// on the order in which answers arrived.
const RESOLUTION: f64 = 1.0 / (1 << 20) as f64;

/// A mean of squared relative errors.
#[derive(Debug, Clone, Copy, Default)]
struct Errors {
    count: f64,
    squares: f64,
}

impl Errors {
    fn push(&mut self, stated: usize, actual: usize) {
        let error = stated.abs_diff(actual) as f64 / stated.max(actual).max(1) as f64;
        self.count += 1.0;
        self.squares += (error * error / RESOLUTION).round() * RESOLUTION;
    }

    fn root_mean_square(self) -> f64 {
        (self.squares / self.count.max(1.0)).sqrt()
    }
}

/// What the nodes whose fetch has ended say of the stated counts.
#[derive(Debug, Clone, Default)]
pub(super) struct Audit {
    /// How many of them it has taken in.
    taken: usize,
    /// Of the lengths of lists.
    lengths: Errors,
    /// Of degrees. In a union of two lists, the stated one counts a mutual follow twice.
    degrees: Errors,
    /// Those that showed no list, though some list or lookup had stated counts for them.
    closed: f64,
    /// The largest ratio of a list's length to its count, up to [`MOST_PADDING`].
    padding: f64,
    /// The lists that were longer still, and more than a page.
    overflows: f64,
}

impl Audit {
    pub(super) fn update(&mut self, cache: &Cache, page: usize) {
        for &node in cache.fetched().iter().skip(self.taken) {
            self.observe(cache, node, page);
        }
        self.taken = cache.fetched().len();
    }

    fn observe(&mut self, cache: &Cache, node: NodeId, page: usize) {
        let (Some(stated), Ok(degree)) = (cache.stated_degree(node), cache.degree(node)) else {
            return;
        };
        if cache.status(node) != Status::Listed || degree == 0 {
            self.closed += f64::from(stated > 0);
            return;
        }
        self.degrees.push(stated, degree);
        if cache.count(node, List::Following).is_none() || !cache.has_all_pages() {
            return self.lengths.push(stated, degree);
        }
        for &list in cache.view().lists() {
            let length = cache.pages(node, list).head().len();
            let count = cache.count(node, list).unwrap_or(length);
            self.lengths.push(count, length);
            match length as f64 / count as f64 {
                ratio @ ..=MOST_PADDING => self.padding = self.padding.max(ratio),
                _ => self.overflows += f64::from(length > page),
            }
        }
    }

    /// What a count is multiplied by, to bound the length of its list. `None` if it gives no bound.
    pub(super) fn padding(&self) -> Option<f64> {
        (self.overflows <= 0.01 * self.lengths.count).then_some(self.padding.max(1.0))
    }

    /// The root mean square relative error of the counts. A node with no list is wrong by 1.
    pub(super) fn count_error(&self) -> f64 {
        let closed = self.closed / (self.closed + self.degrees.count).max(1.0);
        (self.lengths.root_mean_square().powi(2) * (1.0 - closed) + closed).sqrt()
    }

    /// The same of the degrees, for the nodes that show their lists.
    pub(super) fn degree_error(&self) -> f64 {
        self.degrees.root_mean_square()
    }
}
