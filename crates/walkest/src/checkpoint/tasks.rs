//! The stored form of the tasks. Its names are permanent. Formats differ in `N`, an ego net.

use serde::{Deserialize, Serialize};
use walkest_graph::NodeId;

use crate::tasks::pool::{Member, Pool};
use crate::tasks::work::{Net, Task};
use crate::tasks::{Kind, Tasks};

/// The place of the ego in the pool, the ego, the neighbours kept, and the weight of each.
pub(super) type StoredNet = (usize, NodeId, Vec<NodeId>, f64);

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTasks<N> {
    tasks: Vec<StoredTask<N>>,
    quota: u64,
    holder: Option<(usize, u64)>,
    reads_steps: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredTask<N> {
    kind: StoredKind,
    requests: u64,
    tries: u64,
    pool: Vec<StoredMember>,
    #[serde(default)]
    picked: Vec<(StoredMember, usize)>,
    #[serde(default)]
    fetched_before: usize,
    nets: Vec<N>,
    distances: Vec<([usize; 2], u32)>,
}

#[derive(Serialize, Deserialize)]
enum StoredKind {
    EgoNets,
    Distances,
    Hubs,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    node: NodeId,
    tilt: f64,
    total: f64,
}

impl StoredTasks<StoredNet> {
    pub(super) fn of(tasks: &Tasks) -> Self {
        let member = |member: &Member| StoredMember {
            node: member.node,
            tilt: member.tilt,
            total: member.total,
        };
        let net = |net: &Net| (net.place, net.ego, net.members.clone(), net.weight);
        let task = |task: &Task| StoredTask {
            kind: match task.kind {
                Kind::EgoNets => StoredKind::EgoNets,
                Kind::Distances => StoredKind::Distances,
                Kind::Hubs => StoredKind::Hubs,
            },
            requests: task.spent,
            tries: task.tries,
            pool: task.pool.0.iter().map(member).collect(),
            picked: Vec::from_iter(task.picked.iter().map(|(one, place)| (member(one), *place))),
            fetched_before: task.fetched_before,
            nets: task.nets.iter().map(net).collect(),
            distances: task.distances.clone(),
        };
        Self {
            tasks: tasks.tasks.iter().map(task).collect(),
            quota: tasks.quota,
            holder: tasks.holder,
            reads_steps: tasks.links,
        }
    }
}

impl<N> StoredTasks<N> {
    /// `None` unless every node is numbered below `seen`, and every weight is one.
    pub(super) fn read(self, seen: usize, net: impl Fn(N) -> Option<StoredNet>) -> Option<Tasks> {
        let is_known = |node: &NodeId| node.index() < seen;
        let member = |StoredMember { node, tilt, total }| {
            (is_known(&node) && tilt.is_normal() && tilt > 0.0).then_some(Member {
                node,
                tilt,
                total,
            })
        };
        let net = |stored| {
            let (place, ego, members, weight) = net(stored)?;
            (members.iter().chain([&ego]).all(is_known) && weight.is_finite()).then_some(Net {
                place,
                ego,
                members,
                weight,
            })
        };
        let task = |task: StoredTask<N>| {
            let picked = task.picked.into_iter();
            let picked = picked.map(|(one, place)| Some((member(one)?, place)));
            Some(Task {
                kind: match task.kind {
                    StoredKind::EgoNets => Kind::EgoNets,
                    StoredKind::Distances => Kind::Distances,
                    StoredKind::Hubs => Kind::Hubs,
                },
                spent: task.requests,
                tries: task.tries,
                pool: Pool(task.pool.into_iter().map(member).collect::<Option<_>>()?),
                picked: picked.collect::<Option<_>>()?,
                fetched_before: task.fetched_before,
                search: None,
                nets: task.nets.into_iter().map(net).collect::<Option<_>>()?,
                distances: task.distances,
            })
        };
        Some(Tasks {
            tasks: self.tasks.into_iter().map(task).collect::<Option<_>>()?,
            quota: self.quota,
            holder: self.holder,
            links: self.reads_steps,
        })
    }
}
