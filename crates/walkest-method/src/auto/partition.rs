//! The partition of the nodes into the core, the frontier and the outside.

use walkest_estimate::Draw;
use walkest_graph::{Cache, Graph, List, Map, NodeId, Set};

use super::access::{Access, Entry, Slots};
use super::stated;

/// Where a node stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Place {
    /// No entry of the core names it.
    #[default]
    Outside,
    /// Entries of the core name it, and it is not counted.
    Frontier,
    /// The same, but the exact part of the total counts it as it is stated.
    Credited,
    /// It is counted, and its entries are on the frontier.
    Core,
    /// The same, but some of its slots have not been taken in.
    Partial,
    /// It shows no list.
    Closed,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) place: Place,
    is_listed: bool,
    /// The entries of the core that name it.
    pub(super) links: u16,
}

/// A core node with slots that have not been taken in.
#[derive(Debug, Clone)]
pub(super) struct Partial {
    pub(super) node: NodeId,
    pub(super) slots: Slots,
    /// For each list, how many slots from the first have been taken in, and which later pages.
    pub(super) head: [usize; 2],
    pub(super) pages: Set<(List, u32)>,
    /// Whether the exact part of the total counts it as it is stated.
    pub(super) is_stated: bool,
}

/// The *core* is fetched, and known to be in the population. The *frontier* is whatever else the
/// entries of the core name. The rest is *outside*. A round draws from a copy that does not change.
#[derive(Debug, Clone, Default)]
pub(super) struct Partition {
    cells: Vec<Cell>,
    /// The frontier in the order of discovery, each node with the first that listed it.
    pub(super) frontier: Vec<(NodeId, NodeId)>,
    pub(super) partials: Vec<Partial>,
    partial_places: Map<NodeId, usize>,
    /// The entries of partial nodes that have been taken in.
    taken: Set<(NodeId, Entry)>,
    /// The number of nodes in the core.
    pub(super) core: usize,
    /// Those that were turned away: with no list, and with one that returns none of the core's entries.
    closed: usize,
    strays: usize,
}

/// What a partition has counted, in order.
#[derive(Debug, Clone, Default)]
pub(super) struct Changes {
    /// Changes to the exact part of the total that no round has taken yet.
    pub(super) exact: Vec<Draw>,
    /// Every node that has been judged, and whether it joined the core.
    pub(super) judged: Vec<(NodeId, bool)>,
}

impl Partition {
    #[inline]
    pub(super) fn cell(&self, node: NodeId) -> Cell {
        self.cells.get(node.index()).copied().unwrap_or_default()
    }

    #[inline]
    fn cell_mut(&mut self, node: NodeId) -> &mut Cell {
        if self.cells.len() <= node.index() {
            self.cells.resize(node.index() + 1, Cell::default());
        }
        &mut self.cells[node.index()]
    }

    /// The number of nodes in the core and on the frontier.
    pub(super) fn seen(&self) -> usize {
        self.core + self.frontier.len()
    }

    pub(super) fn partial(&self, node: NodeId) -> Option<&Partial> {
        self.partials.get(*self.partial_places.get(&node)?)
    }

    /// Whether `entry` of the partial node `node` has been taken in.
    #[inline]
    pub(super) fn is_taken(&self, node: NodeId, entry: Entry) -> bool {
        self.taken.contains(&(node, entry))
    }

    /// The shares of the judged nodes that returned none of the core's entries, and that would
    /// turn back any step.
    pub(super) fn refusals(&self) -> (f64, f64) {
        let judged = (self.core + self.closed + self.strays).max(1) as f64;
        (
            self.strays as f64 / judged,
            (self.strays + self.closed) as f64 / judged,
        )
    }

    /// Whether `node` returns one of the entries of the core that name it.
    pub(super) fn anchors(
        &self,
        cache: &Cache,
        access: &Access,
        node: NodeId,
        slots: Slots,
    ) -> bool {
        let returns = |&list: &List| {
            let mut entries = access.head(cache, node, list).iter();
            !slots.is_known(list) && (slots.counts[list as usize] > 0 || slots.is_hub())
                || entries.any(|&other| {
                    let back = access.reverse(node, Entry { list, node: other });
                    match self.cell(other).place {
                        Place::Core => access.has(cache, other, back),
                        Place::Partial => self.is_taken(other, back),
                        _ => false,
                    }
                })
        };
        self.cell(node).links > 0 && access.lists().iter().any(returns)
    }

    /// Takes in all that has been read of `node`. It joins the core if it is linked to it, or is a
    /// known `member` of the population.
    pub(super) fn admit(
        &mut self,
        (cache, access): (&Cache, &Access),
        node: NodeId,
        member: bool,
        changes: &mut Changes,
    ) {
        let place = self.cell(node).place;
        let (Place::Outside | Place::Frontier | Place::Credited | Place::Partial, Ok(slots)) =
            (place, access.slots(cache, node))
        else {
            return;
        };
        if place == Place::Partial {
            return self.extend(cache, access, node, changes);
        }
        if place == Place::Credited {
            changes.exact.push(stated(node, -1.0));
        }
        let joins = slots.filter(|&slots| member || self.anchors(cache, access, node, slots));
        changes.judged.push((node, joins.is_some()));
        let Some(slots) = joins else {
            let cell = self.cell_mut(node);
            (cell.place, cell.links) = (slots.map_or(Place::Closed, |_| Place::Outside), 0);
            *(if slots.is_some() {
                &mut self.strays
            } else {
                &mut self.closed
            }) += 1;
            return;
        };
        self.core += 1;
        if cache.has(node) && !slots.is_hub() {
            self.cell_mut(node).place = Place::Core;
            changes.exact.push(Draw::new(node, 1.0));
            for &list in access.lists() {
                for &other in access.head(cache, node, list) {
                    self.link(node, other);
                }
            }
            return;
        }
        self.cell_mut(node).place = Place::Partial;
        self.partial_places.insert(node, self.partials.len());
        self.partials.push(Partial {
            node,
            slots,
            head: [0; 2],
            pages: Set::default(),
            is_stated: false,
        });
        self.extend(cache, access, node, changes);
    }

    /// Takes in the entries of a partial node that have been read since it last did.
    fn extend(&mut self, cache: &Cache, access: &Access, node: NodeId, changes: &mut Changes) {
        let Some(&place) = self.partial_places.get(&node) else {
            return;
        };
        let (mut partial, mut new) = (self.partials[place].clone(), Vec::new());
        for &list in access.lists() {
            let (head, pages) = (access.head(cache, node, list), cache.pages(node, list));
            let taken = std::mem::replace(&mut partial.head[list as usize], head.len());
            let sought = pages
                .sought()
                .filter(|&(n, _)| partial.pages.insert((list, n)));
            let unseen = head
                .iter()
                .skip(taken)
                .chain(sought.flat_map(|(_, page)| page));
            new.extend(unseen.map(|&node| Entry { list, node }));
            let slots = &mut partial.slots.counts[list as usize];
            let (least, most) = pages.length(access.page.unwrap_or(0) as u32);
            *slots = (*slots).clamp(least, most);
        }
        for entry in new {
            if self.taken.insert((node, entry)) {
                self.link(node, entry.node);
            }
        }
        let is_stated = !cache.has(node) && cache.stated_degree(node).is_some();
        if is_stated != std::mem::replace(&mut partial.is_stated, is_stated) {
            changes
                .exact
                .push(stated(node, if is_stated { 1.0 } else { -1.0 }));
        }
        self.partials[place] = partial;
        if let Ok(degree) = cache.degree(node) {
            self.cell_mut(node).place = if degree > 0 {
                Place::Core
            } else {
                Place::Closed
            };
            changes
                .exact
                .extend((degree > 0).then(|| Draw::new(node, 1.0)));
        }
    }

    /// Counts one more entry of the core that names `node`.
    #[inline]
    pub(super) fn link(&mut self, lister: NodeId, node: NodeId) {
        let cell = self.cell_mut(node);
        cell.links = cell.links.saturating_add(1);
        if cell.place == Place::Outside {
            cell.place = Place::Frontier;
            if !std::mem::replace(&mut cell.is_listed, true) {
                self.frontier.push((node, lister));
            }
        }
    }

    /// Readies it for a round: drops the nodes that have left their part, credits each frontier
    /// node that has a stated degree, and gives each partial node its conductance.
    pub(super) fn refresh(&mut self, cache: &Cache, access: &Access, changes: &mut Changes) {
        let cells = &mut self.cells;
        self.frontier.retain(|&(node, _)| {
            let cell = &mut cells[node.index()];
            cell.is_listed = matches!(cell.place, Place::Frontier | Place::Credited);
            let credited = cell.is_listed && access.stated_degree(cache, node).is_some();
            if cell.is_listed && credited != (cell.place == Place::Credited) {
                cell.place = if credited {
                    Place::Credited
                } else {
                    Place::Frontier
                };
                changes
                    .exact
                    .push(stated(node, if credited { 1.0 } else { -1.0 }));
            }
            cell.is_listed
        });
        (self.partials).retain(|partial| cells[partial.node.index()].place == Place::Partial);
        self.partial_places.clear();
        for (place, partial) in self.partials.iter_mut().enumerate() {
            self.partial_places.insert(partial.node, place);
            if let (true, Ok(Some(slots))) =
                (partial.slots.is_hub(), access.slots(cache, partial.node))
            {
                partial.slots = slots;
            }
            // What has been read costs nothing more.
            let (slots, head) = (&mut partial.slots, partial.head[0] + partial.head[1]);
            if !slots.is_hub() {
                let unread = access.conductance(slots.total().saturating_sub(head));
                slots.conductance = slots.conductance.max(unread);
            }
        }
    }
}
