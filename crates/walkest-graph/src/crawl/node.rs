//! One node of a crawl, as a statistic sees it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Crawl;
use crate::{Graph, List, NodeId, Status};

/// Records that a function asked a [`Node`] for something that has not been fetched.
#[derive(Debug, Default)]
pub struct Unknowns(AtomicBool);

impl Unknowns {
    /// Whether that has happened since this was last called.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

/// What a crawl knows of one node.
pub struct Node<'a, K, P = ()> {
    crawl: &'a Crawl<K, P>,
    number: NodeId,
    as_stated: bool,
    unknowns: Option<&'a Unknowns>,
    imputed: Option<[u32; 2]>,
}

/// An entry of a [`Node`]'s list. Most have not been fetched, so little may be known of it.
///
/// A statistic that asks for what is not known gets `None`, and its estimate is refused. To read
/// both ends of links, use a statistic of links.
pub struct Adjacent<'a, K, P = ()>(Node<'a, K, P>);

impl<K, P> Crawl<K, P> {
    /// What is known of `number`, which must be a node of this crawl.
    pub fn node(&self, number: NodeId) -> Node<'_, K, P> {
        Node {
            crawl: self,
            number,
            as_stated: false,
            unknowns: None,
            imputed: None,
        }
    }

    /// The nodes whose fetch has ended, in the order that it did.
    pub fn fetched(&self) -> impl ExactSizeIterator<Item = Node<'_, K, P>> + DoubleEndedIterator {
        self.cache.fetched.iter().map(|&node| self.node(node))
    }
}

impl<'a, K, P> Node<'a, K, P> {
    fn known<T>(&self, value: Option<T>) -> Option<T> {
        if let (None, Some(unknowns)) = (&value, self.unknowns) {
            unknowns.0.store(true, Ordering::Relaxed);
        }
        value
    }

    fn list(&self) -> Option<&'a [NodeId]> {
        let list = self.crawl.cache.neighbors(self.number).ok();
        list.filter(|_| !self.as_stated)
    }

    /// Your id for it.
    pub fn id(&self) -> &'a K {
        &self.crawl.ids.keys()[self.number.index()]
    }

    /// Its profile, if its own answer, a lookup or a neighbour's list gave one.
    pub fn profile(&self) -> Option<&'a P> {
        let own = || self.crawl.own_profiles.get(&self.number);
        let listed = || self.crawl.profiles.get(self.number.index())?.as_ref();
        match self.list() {
            Some(_) => own().or_else(listed),
            None => self.known(listed().or_else(own)),
        }
    }

    /// Whether its lists were fetched, and what came back.
    pub fn status(&self) -> Status {
        match self.as_stated {
            true => Status::Unfetched,
            false => self.crawl.cache.status(self.number),
        }
    }

    fn known_degree(&self) -> Option<usize> {
        let own = self.list().filter(|_| self.status() == Status::Listed);
        let stated = || self.crawl.stated_degree(self.number);
        let imputed = self
            .imputed
            .map(|[following, followers]| match self.crawl.cache.view {
                crate::View::Union => following as usize + followers as usize,
                crate::View::Mutual => following.min(followers) as usize,
                _ => following as usize,
            });
        self.known(own.map(<[_]>::len).or_else(stated).or(imputed))
    }

    /// The length of its list, private neighbours included. For a node that is taken as the
    /// network states it, the stated degree.
    pub fn degree(&self) -> usize {
        let read = || self.crawl.cache.pages(self.number, List::Following);
        (self.known_degree()).unwrap_or_else(|| read().head().len())
    }

    fn length(&self, list: List) -> Option<usize> {
        let cache = &self.crawl.cache;
        let stated = cache.count(self.number, list);
        if self.status() != Status::Listed {
            let imputed = self.imputed.map(|lengths| lengths[list as usize] as usize);
            return self.known(stated.or(imputed));
        }
        match (&cache.entry(self.number)?.both, list, cache.view) {
            (Some(both), ..) => Some(both.lengths[list as usize] as usize),
            (None, List::Following, crate::View::Out) => self.list().map(<[_]>::len),
            (None, ..) => stated,
        }
    }

    /// How many it follows: the length of that list in a directed [view](crate::View), or else
    /// what is stated.
    pub fn out_degree(&self) -> Option<usize> {
        self.length(List::Following)
    }

    /// How many follow it: the length of that list in a [view](crate::View) that has it, or else
    /// what is stated.
    pub fn in_degree(&self) -> Option<usize> {
        self.length(List::Followers)
    }

    /// Its neighbours: none until its list is whole.
    pub fn neighbors(&self) -> impl ExactSizeIterator<Item = Adjacent<'a, K, P>> + use<'a, K, P> {
        let (node, list) = (*self, self.known(self.list()).unwrap_or_default());
        list.iter().map(move |&number| {
            Adjacent(Node {
                number,
                imputed: None,
                ..node
            })
        })
    }

    /// The node as the network states it, with no list. It is for measuring what that gets wrong.
    #[must_use]
    pub fn as_stated(self) -> Self {
        Self {
            as_stated: true,
            ..self
        }
    }

    /// The same node, whose two lists have these lengths unless they are whole or their lengths are stated.
    #[must_use]
    pub fn with_lengths(self, [following, followers]: [u32; 2]) -> Self {
        Self {
            imputed: Some([following, followers]),
            ..self
        }
    }

    /// The same node, which tells `unknowns` when it or a neighbour is asked for what is not known.
    #[must_use]
    pub fn watched(self, unknowns: &'a Unknowns) -> Self {
        Self {
            unknowns: Some(unknowns),
            ..self
        }
    }
}

impl<'a, K, P> Adjacent<'a, K, P> {
    /// Your id for it.
    pub fn id(&self) -> &'a K {
        self.0.id()
    }

    /// Its profile, if it has been fetched or a list showed it.
    pub fn profile(&self) -> Option<&'a P> {
        self.0.profile()
    }

    /// Its degree, if it has been fetched or stated.
    pub fn degree(&self) -> Option<usize> {
        match self.0.status() {
            Status::Unfetched | Status::Listed => self.0.known_degree(),
            _ => self.0.crawl.stated_degree(self.0.number),
        }
    }

    /// All that is known of it, if it has been fetched.
    pub fn fetched(&self) -> Option<Node<'a, K, P>> {
        self.0.known(self.0.list().map(|_| self.0))
    }
}

impl<K, P> Clone for Node<'_, K, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, P> Copy for Node<'_, K, P> {}

impl<K: fmt::Debug, P: fmt::Debug> fmt::Debug for Node<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("id", self.id())
            .field("status", &self.status())
            .field("degree", &self.known_degree())
            .field("profile", &self.profile())
            .finish()
    }
}

impl<K: fmt::Debug, P> fmt::Debug for Adjacent<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Adjacent").field(self.id()).finish()
    }
}
