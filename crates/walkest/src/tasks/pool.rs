//! Drawing a sub-sample from a weighted sample.

use walkest_estimate::Sample;
use walkest_graph::{Map, NodeId};

/// A node of a [`Pool`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    pub(crate) node: NodeId,
    /// Its chance over its weight in the sample.
    pub(crate) tilt: f64,
    /// The chances of the members up to this one.
    pub(crate) total: f64,
}

/// The distinct nodes of a sample, in the order met.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pool(pub(crate) Vec<Member>);

impl Pool {
    /// Each node's chance is its weight times `tilt`.
    pub(crate) fn new(sample: &Sample, tilt: impl Fn(NodeId) -> f64) -> Self {
        let (mut places, mut nodes) = (Map::default(), Vec::new());
        for draw in sample.draws() {
            let place = *places.entry(draw.node).or_insert(nodes.len());
            nodes.resize(nodes.len().max(place + 1), (draw.node, 0.0));
            nodes[place].1 += draw.weight;
        }
        nodes.retain(|&(_, weight)| weight > 0.0);
        let mut total = 0.0;
        let member = |(node, weight): (NodeId, f64)| {
            let tilt = tilt(node);
            total += weight * tilt;
            Member { node, tilt, total }
        };
        Self(nodes.into_iter().map(member).collect())
    }

    /// The member that lies this `share` of the way through the chances, and its place.
    pub(crate) fn at(&self, share: f64) -> Option<(Member, usize)> {
        let target = share * self.0.last()?.total;
        let place = self.0.partition_point(|member| member.total <= target);
        let place = place.min(self.0.len() - 1);
        Some((self.0[place], place))
    }
}
