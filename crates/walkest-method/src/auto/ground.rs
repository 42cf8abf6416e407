//! What is known of each node: whether it is in the core, on the frontier, or outside.

use walkest_graph::{Graph, NodeId};

use walkest_estimate::Draw;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Cell(u32);

/// The low bits of a cell count the core nodes that list it. The high ones are flags.
impl Cell {
    const CORE: u32 = 1 << 31;
    /// Its list is empty, so no link reaches it.
    const BARRED: u32 = 1 << 30;
    /// It has a place in [`Ground::listed`].
    const LISTED: u32 = 1 << 29;
    /// The exact part of the total holds its stated value.
    const CREDITED: u32 = 1 << 28;
    const LINKS: u32 = Self::CREDITED - 1;

    #[inline]
    fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline]
    fn links(self) -> Option<u32> {
        (!self.has(Self::CORE | Self::BARRED)).then_some(self.0 & Self::LINKS)
    }
}

/// How often what lists say of their entries has proved wrong.
#[derive(Debug, Clone, Copy, Default)]
struct Audit {
    /// Nodes fetched and judged.
    judged: f64,
    /// Of those, the ones that show a list, but name none of the core nodes that name them.
    strays: f64,
    /// Of those judged, the ones that show no list.
    barred: f64,
    /// Of those judged, the ones with a stated degree.
    stated: f64,
    /// The sum of their squared relative errors. A node outside the population is wrong by 1.
    errors: f64,
}

/// The *core* is fetched, and known to be in the population. The *frontier* is whatever else the
/// core lists. The rest is *outside*. It changes only between rounds.
#[derive(Debug, Clone, Default)]
pub(super) struct Ground {
    cells: Vec<Cell>,
    /// The frontier in the order of discovery, and nodes that have left it since it was swept.
    listed: Vec<NodeId>,
    /// Changes to the exact part of the total that no round has taken yet.
    settled: Vec<Draw>,
    core: u64,
    audit: Audit,
}

impl Ground {
    #[inline]
    fn cell(&self, node: NodeId) -> Cell {
        self.cells.get(node.index()).copied().unwrap_or_default()
    }

    #[inline]
    fn cell_mut(&mut self, node: NodeId) -> &mut Cell {
        if self.cells.len() <= node.index() {
            self.cells.resize(node.index() + 1, Cell::default());
        }
        &mut self.cells[node.index()]
    }

    /// How many core nodes list `node`: 0 outside, and `None` if nothing is left to learn of it.
    #[inline]
    pub(super) fn links(&self, node: NodeId) -> Option<u32> {
        self.cell(node).links()
    }

    /// The number of nodes in the core.
    pub(super) fn core(&self) -> u64 {
        self.core
    }

    /// The number of nodes in the core and on the frontier. It is exact just after a [sweep](Self::sweep).
    pub(super) fn seen(&self) -> u64 {
        self.core.saturating_add(self.listed.len() as u64)
    }

    /// The frontier, with each node's links from the core.
    #[inline]
    pub(super) fn frontier(&self) -> impl Iterator<Item = (NodeId, u32)> {
        let linked = |&node: &NodeId| Some((node, self.links(node).filter(|&links| links > 0)?));
        self.listed.iter().filter_map(linked)
    }

    /// The share of judged nodes that did not return the core's links.
    pub(super) fn strays(&self) -> f64 {
        self.audit.strays / self.audit.judged.max(1.0)
    }

    /// The share of judged nodes that would turn a step back.
    pub(super) fn closed(&self) -> f64 {
        (self.audit.strays + self.audit.barred) / self.audit.judged.max(1.0)
    }

    /// The root mean square relative error of stated degrees, if most nodes have one.
    pub(super) fn misstatement(&self) -> Option<f64> {
        let audit = self.audit;
        (2.0 * audit.stated > audit.judged).then(|| (audit.errors / audit.stated).sqrt())
    }

    /// Whether `node`, whose list is `list`, has a link with the core that both ends return.
    pub(super) fn anchors<G: Graph>(&self, graph: &G, node: NodeId, list: &[NodeId]) -> bool {
        list.iter().any(|&other| {
            self.cell(other).has(Cell::CORE) && matches!(graph.linked(node, other), Ok(true))
        })
    }

    /// Takes in a fetched node. It joins the core if it is linked to it, or is `vouched` for.
    pub(super) fn settle<G: Graph>(&mut self, graph: &G, node: NodeId, vouched: bool) {
        let (Some(_), Ok(list)) = (self.links(node), graph.neighbors(node)) else {
            return;
        };
        let member = vouched || self.anchors(graph, node, list);
        self.audit.judged += 1.0;
        if let Some(stated) = graph.stated_degree(node) {
            let degree = if member { list.len() } else { 0 };
            let error = stated.abs_diff(degree) as f64 / stated.max(degree).max(1) as f64;
            self.audit.stated += 1.0;
            self.audit.errors += error * error;
        }
        self.credit(node, false);
        if member {
            self.admit(node, list);
        } else if list.is_empty() {
            self.audit.barred += 1.0;
            self.cell_mut(node).0 |= Cell::BARRED;
        } else {
            self.audit.strays += 1.0;
            self.cell_mut(node).0 &= !Cell::LINKS;
        }
    }

    fn admit(&mut self, node: NodeId, list: &[NodeId]) {
        self.cell_mut(node).0 |= Cell::CORE;
        self.core = self.core.saturating_add(1);
        self.settled.push(Draw::new(node, 1.0));
        for &other in list {
            let cell = self.cell_mut(other);
            if cell.links().is_some_and(|links| links < Cell::LINKS) {
                let is_new = !cell.has(Cell::LISTED);
                cell.0 = (cell.0 + 1) | Cell::LISTED;
                if is_new {
                    self.listed.push(other);
                }
            }
        }
    }

    /// Whether the exact part of the total holds the stated value of `node`.
    #[inline]
    pub(super) fn is_credited(&self, node: NodeId) -> bool {
        self.cell(node).has(Cell::CREDITED)
    }

    fn credit(&mut self, node: NodeId, credited: bool) {
        if self.is_credited(node) != credited {
            self.cell_mut(node).0 ^= Cell::CREDITED;
            self.settled.push(super::excursions::stated(
                node,
                if credited { 1.0 } else { -1.0 },
            ));
        }
    }

    /// Readies the frontier for a round, crediting each node that `is_stated`. Returns what the
    /// exact part of the total has gained since the last sweep.
    pub(super) fn sweep(&mut self, is_stated: impl Fn(NodeId) -> bool) -> Vec<Draw> {
        let mut listed = std::mem::take(&mut self.listed);
        listed.retain(|&node| {
            let cell = self.cell(node);
            let stays = cell.links().is_some_and(|links| links > 0);
            let credited = stays && is_stated(node);
            if credited != cell.has(Cell::CREDITED) {
                self.credit(node, credited);
            }
            if !stays {
                self.cell_mut(node).0 &= !Cell::LISTED;
            }
            stays
        });
        self.listed = listed;
        std::mem::take(&mut self.settled)
    }

    /// Puts back what [`sweep`](Self::sweep) returned, for a later round to take.
    pub(super) fn unsweep(&mut self, mut settled: Vec<Draw>) {
        settled.append(&mut self.settled);
        self.settled = settled;
    }
}
