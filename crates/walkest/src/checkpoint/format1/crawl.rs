//! The crawl of format 1, as facts.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use walkest_graph::{Fact, Key, List, NodeId, Status, Stored, StoredError, View};

#[derive(Deserialize)]
pub(super) struct Crawl<K, P> {
    view: View,
    budget: Option<u64>,
    page_limit: u64,
    requests: u64,
    paged: bool,
    ids: Vec<K>,
    entries: Vec<Entry>,
    partial: BTreeMap<NodeId, Partial>,
    /// By node. `u32::MAX` is none, and one less is no length.
    stated: Vec<u32>,
    profiles: Vec<Option<(P,)>>,
    own_profiles: BTreeMap<NodeId, P>,
}

/// A node whose fetch had ended.
#[derive(Deserialize)]
struct Entry {
    node: NodeId,
    status: Status,
    list: Vec<NodeId>,
    /// The lengths of the two lists, in a view that has both.
    directed: Option<[u32; 2]>,
}

/// A node with pages still to come.
#[derive(Deserialize)]
struct Partial {
    following: Vec<NodeId>,
    followers: Vec<NodeId>,
    /// The list being read, where its next page starts, and a cursor for each page of it so far.
    list: List,
    cursor: Option<String>,
    cursors: Vec<IgnoredAny>,
    /// Of both lists.
    pages: usize,
}

impl<K: Key, P> Crawl<K, P> {
    /// Its page limit stays if the user set it, or if it may have shaped the population.
    pub(super) fn read(
        self,
        limit_was_set: bool,
    ) -> Result<walkest_graph::Crawl<K, P>, StoredError> {
        let stated = (0..)
            .zip(self.stated)
            .filter(|&(_, count)| count != u32::MAX);
        let stated: Vec<_> = stated
            .map(|(v, count)| (NodeId(v), count, u32::MAX))
            .collect();
        let mut facts = Vec::from_iter((!stated.is_empty()).then_some(Fact::Stated(stated)));
        facts.extend(self.entries.into_iter().map(Entry::read));
        for (node, partial) in self.partial {
            partial.read(node, &mut facts);
        }
        facts.extend((self.requests > 0).then_some(Fact::Requests(self.requests, self.requests)));
        walkest_graph::Crawl::try_from(Stored {
            view: self.view,
            budget: self.budget,
            page_limit: (self.paged || limit_was_set).then_some(self.page_limit),
            lookup: None,
            seek: None,
            id_range: None,
            prices: [1; 3],
            ids: self.ids,
            profiles: self.profiles,
            own_profiles: self.own_profiles.into_iter().collect(),
            facts,
            pending: Vec::new(),
        })
    }
}

impl Entry {
    fn read(self) -> Fact<'static> {
        match (self.status, self.directed) {
            (Status::Listed, None) => Fact::List(self.node, self.list.into()),
            (Status::Listed, Some(lengths)) => {
                Fact::Neighbors(self.node, self.list.into(), lengths)
            }
            (status, _) => Fact::Closed(self.node, status),
        }
    }
}

impl Partial {
    /// Where the pages began was not kept, so the first has all the entries. Their number was, and
    /// counts toward the page limit.
    fn read(self, node: NodeId, facts: &mut Vec<Fact<'static>>) {
        let mut add = |list, mut entries, pages: usize, mut cursor: Option<String>| {
            for number in 0..pages {
                let next = match number + 1 == pages {
                    true => cursor.take(),
                    false => Some(String::new()),
                };
                let (entries, next) = (std::mem::take(&mut entries), next.map(Into::into));
                facts.push(Fact::Page(
                    node,
                    list,
                    number as u32,
                    Vec::into(entries),
                    next,
                ));
            }
        };
        let pages = self.cursors.len();
        if self.list == List::Following {
            return add(List::Following, self.following, pages, self.cursor);
        }
        let before = (self.pages.saturating_sub(pages)).clamp(1, self.following.len() + 1);
        add(List::Following, self.following, before, None);
        add(List::Followers, self.followers, pages, self.cursor);
    }
}
