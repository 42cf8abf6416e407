mod batch;

use std::hint::{cold_path, select_unpredictable};

use walkest_graph::{Choose, Graph, InMemory, NodeId};

use super::{ByWeight, Heading};
use crate::rows::Rows;
use crate::{ParameterError, Walker};

/// The second-order walk of Grover and Leskovec, "node2vec" (KDD 2016).
///
/// Having come from `t` to `v`, it moves to `x` in proportion to `α w(v, x)`. The bias `α` is `1 / p`
/// if `x` is `t`, 1 if `t` lists `x`, and `1 / q` otherwise. The weight `w` is 1 on a graph without
/// weights. The first step has no bias. A step costs at most one query.
///
/// The law is exact for any `p` and `q`, with no set-up and no table. A step makes a few trials of
/// rejection sampling, in which the return has a region of its own, as in Yang et al., "KnightKing"
/// (SOSP 2019). If they fail, it intersects the two lists and draws directly.
///
/// Choose it for embeddings. Its stationary law is not known, so it cannot feed an estimator.
///
/// ```
/// use walkest_graph::generate;
/// use walkest_walk::{Bulk, walkers::Node2Vec};
///
/// let graph = generate::barabasi_albert(1000, 3, 1)?;
/// let starts: Vec<_> = graph.nodes().collect();
/// let walks = Bulk::new(&graph, Node2Vec::new(2.0, 0.5)?).walks(&starts, 80)?;
/// assert!(walks.chunks(80).all(|walk| graph.has_edge(walk[0], walk[1])));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "(f64, f64)", into = "(f64, f64)")
)]
pub struct Node2Vec {
    p: f64,
    q: f64,
    /// `1 / p`.
    return_bias: f64,
    /// The lesser of 1 and `1 / q`, and what the greater adds to it.
    floor: f64,
    excess: f64,
    /// `q > 1`.
    favors_common: bool,
}

/// A step makes this many trials if each is likely to succeed, and as many again for every
/// `ENTRIES_PER_ROUND` entries of the shorter list, which take about as long to intersect.
const ROUND: usize = 3;
const ENTRIES_PER_ROUND: usize = 32;

/// One trial: a point under an envelope of the biased weights.
#[derive(Debug, Clone, Copy, Default)]
struct Trial {
    /// The point is in the region of the return, and the rest does not matter.
    returns: bool,
    /// The point is low enough to count if the candidate is the node behind.
    may_return: bool,
    /// The candidate is at this place in this node's list.
    list: NodeId,
    place: usize,
    /// The point is above the floor, so it counts only if the other list agrees.
    is_tested: bool,
}

impl Trial {
    /// The one of the heading's two nodes whose list was not drawn from.
    #[inline(always)]
    fn other_list(self, from: Heading) -> NodeId {
        NodeId(from.node.0 ^ from.behind.0 ^ self.list.0)
    }

    #[inline(always)]
    fn candidate(self, from: Heading, entry: Option<NodeId>) -> NodeId {
        select_unpredictable(self.returns, from.behind, entry.unwrap_or(from.behind))
    }
}

impl Node2Vec {
    /// The walk with the return parameter `p` and the in-out parameter `q`.
    ///
    /// # Errors
    /// If either is not from 10⁻¹⁰⁰ to 10¹⁰⁰.
    pub fn new(p: f64, q: f64) -> Result<Self, ParameterError> {
        ParameterError::check("node2vec's p", p, 1e-100, 1e100)?;
        ParameterError::check("node2vec's q", q, 1e-100, 1e100)?;
        Ok(Self {
            p,
            q,
            return_bias: 1.0 / p,
            floor: (1.0 / q).min(1.0),
            excess: (1.0 / q - 1.0).abs(),
            favors_common: q > 1.0,
        })
    }

    /// The next trial of a step in which `failed` have failed, or `None` if it is to make no more.
    #[inline(always)]
    fn trial<G: Graph>(
        &self,
        graph: &G,
        Heading { node, behind }: Heading,
        failed: usize,
        choose: &mut impl Choose,
    ) -> Result<Option<Trial>, G::Miss> {
        let (degree, degree_behind) = (graph.degree(node)?, graph.degree(behind)?);
        let weights = graph.weights(node)?;
        // Where the return is under the floor anyway, a region for it is not worth looking up its weight.
        let is_folded = weights.is_some() && self.return_bias <= self.floor && degree > 1;
        // The mass of the list, and the part of it that leads back.
        let (all, back) = match weights {
            Some(_) if is_folded => (1.0, 0.0),
            Some(weights) => (1.0, graph.weight(node, behind)? / weights.total()),
            None if graph.is_symmetric() => (degree as u32 as f64, 1.0),
            None => (degree as u32 as f64, graph.weight(node, behind)?),
        };
        if node == behind || degree == 0 || back.is_nan() {
            cold_path();
            return Ok(None);
        }
        let shorter = degree.min(degree_behind);
        // With `q > 1` only common neighbours rise above the floor, and the shorter list has them all.
        let swaps = self.favors_common && weights.is_none();
        let above = if swaps { shorter as u32 as f64 } else { all };
        // A list that only leads back has no other region.
        let onward = f64::from(u8::from((degree > 1) | (back == 0.0)));
        let returning = self.return_bias * back;
        let sure = returning + onward * self.floor * all;
        let whole = sure + onward * self.excess * above;

        let is_likely = !self.favors_common || 4.0 * sure >= whole;
        if failed >= (shorter / ENTRIES_PER_ROUND + usize::from(is_likely)) * ROUND {
            return Ok(None);
        }
        let lowest = if is_folded {
            self.return_bias
        } else {
            returning
        };
        let (is_lowest, is_sure) = choose.nested_chances(lowest, sure, whole);
        let is_tested = !is_sure;
        let (list, place) = match weights {
            Some(weights) => match weights.draw(choose) {
                Some(place) => (node, place),
                None => return Ok(None),
            },
            None if swaps => {
                let swapped = is_tested & (shorter < degree);
                let (list, len) = select_unpredictable(swapped, (behind, shorter), (node, degree));
                (list, choose.index(len))
            }
            None => (node, choose.index(degree)),
        };
        Ok(Some(Trial {
            returns: is_lowest & !is_folded,
            may_return: is_lowest,
            list,
            place,
            is_tested,
        }))
    }

    /// Whether a trial succeeds. `is_common` matters only if it is tested.
    #[inline(always)]
    fn accepts(&self, trial: Trial, from: Heading, candidate: NodeId, is_common: bool) -> bool {
        let passes = !trial.is_tested | (is_common == self.favors_common);
        trial.may_return | (passes & (candidate != from.behind))
    }

    /// The next node, drawn without rejection, or `None` at a dead end.
    #[inline(never)]
    fn draw_directly<G: Graph>(
        &self,
        graph: &G,
        Heading { node, behind }: Heading,
        choose: &mut impl Choose,
    ) -> Result<Option<NodeId>, G::Miss> {
        let list = graph.neighbors(node)?;
        if node == behind {
            return Ok(ByWeight::draw(graph, node, choose)?.map(|place| list[place]));
        }
        let (back, common) = (
            graph.position(node, behind)?,
            graph.common_places(node, behind)?,
        );
        let is_far = |place| Some(place) != back && common.binary_search(&place).is_err();
        let masses = match graph.weights(node)? {
            None => {
                let back = usize::from(back.is_some());
                [back, common.len(), list.len() - back - common.len()].map(|count| count as f64)
            }
            Some(weights) => {
                let (weight, total) = (|place| weights.get(place), weights.total());
                let back = back.map_or(0.0, weight);
                let near: f64 = common.iter().copied().map(weight).sum();
                let mut far = total - back - near;
                if far < 1e-4 * total {
                    // The subtraction has cancelled too many digits.
                    far = (0..list.len()).filter(|&at| is_far(at)).map(weight).sum();
                }
                [back, near, far].map(|mass| mass / total)
            }
        };
        let returning = masses[0] * self.return_bias;
        let near = returning + masses[1];
        let whole = near + masses[2] / self.q;
        if whole.is_nan() || whole == 0.0 {
            return Ok(None);
        }
        let place = match choose.nested_chances(returning, near, whole) {
            (true, _) => back,
            (_, true) => ByWeight::draw_from(graph, node, choose, &common)?,
            _ => ByWeight::draw_among(graph, node, choose, is_far)?,
        };
        Ok(place.map(|place| list[place]))
    }
}

/// The heading after a move to `node`. At a dead end, or if that is not linked, nothing changes.
#[inline(always)]
fn moved<G: Graph>(graph: &G, from: Heading, node: NodeId) -> Result<Heading, G::Miss> {
    let behind = from.node;
    let moves = node != behind && graph.linked(behind, node)?;
    Ok(if moves {
        Heading { node, behind }
    } else {
        from
    })
}

impl Walker for Node2Vec {
    type State = Heading;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &from: &Heading,
        choose: &mut impl Choose,
    ) -> Result<Heading, G::Miss> {
        let mut failed = 0;
        while let Some(trial) = self.trial(graph, from, failed, choose)? {
            let candidate = trial.candidate(from, graph.neighbor(trial.list, trial.place)?);
            let is_common = trial.is_tested && graph.lists(trial.other_list(from), candidate)?;
            if self.accepts(trial, from, candidate, is_common) {
                return moved(graph, from, candidate);
            }
            failed += 1;
        }
        let to = self.draw_directly(graph, from, choose)?;
        moved(graph, from, to.unwrap_or(from.node))
    }

    fn fill_rows<G: InMemory>(&self, graph: &G, rows: Rows<'_>) {
        batch::fill(self, graph, rows);
    }
}

#[cfg(feature = "serde")]
impl TryFrom<(f64, f64)> for Node2Vec {
    type Error = ParameterError;

    fn try_from((p, q): (f64, f64)) -> Result<Self, ParameterError> {
        Self::new(p, q)
    }
}

#[cfg(feature = "serde")]
impl From<Node2Vec> for (f64, f64) {
    fn from(walker: Node2Vec) -> Self {
        (walker.p, walker.q)
    }
}
