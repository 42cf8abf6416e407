//! What a method is lent for one turn.

use std::fmt;

use walkest_graph::{Cache, NodeId};
use walkest_walk::Event;

/// What the user asks of a method. It may change between turns, as when the budget is raised.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terms {
    /// The most that the crawl may have [spent](Cache::spent) when the method is done.
    pub budget: Option<u64>,
    /// How many requests may be in flight, and so how many things to want at once.
    pub in_flight: usize,
    /// The number of draws at which to stop.
    pub draws: Option<u64>,
    /// Whether a statistic of links, such as clustering, has been planned for.
    pub links: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            budget: None,
            in_flight: 1,
            draws: None,
            links: false,
        }
    }
}

/// What a method is lent for one turn.
pub struct Turn<'a> {
    /// All that has been fetched, and what the source offers.
    pub cache: &'a Cache,
    /// What the user asks for.
    pub terms: Terms,
    group: &'a [bool],
    listener: Option<&'a mut dyn FnMut(Event)>,
    ids: Option<&'a mut dyn FnMut(u64) -> Option<NodeId>>,
}

impl<'a> Turn<'a> {
    /// A turn with no listener, and no ids to draw.
    pub fn new(cache: &'a Cache, terms: Terms) -> Self {
        Self {
            cache,
            terms,
            group: &[],
            listener: None,
            ids: None,
        }
    }

    /// The same turn, whose events go to `listener`.
    #[must_use]
    pub fn with_listener(mut self, listener: &'a mut dyn FnMut(Event)) -> Self {
        self.listener = Some(listener);
        self
    }

    /// The same turn, in which `ids` answers for [`node`](Self::node).
    #[must_use]
    pub fn with_ids(mut self, ids: &'a mut dyn FnMut(u64) -> Option<NodeId>) -> Self {
        self.ids = Some(ids);
        self
    }

    /// The same turn, in which `group` says, by node, who is [in the group](Self::is_in_group).
    #[must_use]
    pub fn with_group(self, group: &'a [bool]) -> Self {
        Self { group, ..self }
    }

    /// Whether `node` is in the group that the user named, by the first list that showed it. A survey
    /// always gives a group to a method that [needs](crate::Sampling::needs_group) one.
    #[inline]
    pub fn is_in_group(&self, node: NodeId) -> bool {
        self.group.get(node.index()) == Some(&true)
    }

    /// What is left of the budget, in [prices](walkest_graph::Prices), if there is one.
    pub fn remaining(&self) -> Option<u64> {
        Some(self.terms.budget?.saturating_sub(self.cache.spent()))
    }

    /// Tells whoever listens what the method has done.
    #[inline]
    pub fn emit(&mut self, event: Event) {
        if let Some(listener) = &mut self.listener {
            listener(event);
        }
    }

    /// The node that a number of the [id space](walkest_graph::Offers::ids) stands for. It fetches
    /// nothing. A survey always gives one to a method whose [reach](crate::Reach) needs ids.
    pub fn node(&mut self, number: u64) -> Option<NodeId> {
        self.ids.as_mut()?(number)
    }
}

impl fmt::Debug for Turn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Turn").field(&self.terms).finish()
    }
}
