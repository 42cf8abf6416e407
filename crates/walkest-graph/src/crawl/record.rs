//! From wants to requests, and from answers to facts.

use super::cache::{Stated, cell};
use super::{Body, Crawl, Fact};
use crate::drive::SourceError;
use crate::weights::Weight;
use crate::{Answer, Key, List, NodeId, Request, Set, Status, Summary, Want};

impl<K: Key, P> Crawl<K, P> {
    /// The request for one page, or for several summaries.
    pub(crate) fn request(&self, wants: &[Want]) -> Request<K> {
        let id = |want: &Want| self.node(want.node()).id().clone();
        let mut request = Request::new(id(&wants[0]));
        if let Want::Page(node, list, number) = wants[0] {
            let (pages, seek) = (self.cache.pages(node, list), self.cache.offers.seek);
            request.list = list;
            request.cursor = pages
                .cursor()
                .filter(|_| number == pages.head_pages())
                .cloned();
            request.page = seek.filter(|seek| number < seek.depth).map(|_| number);
        } else {
            request.lookup = wants.iter().map(id).collect();
        }
        request
    }

    pub(crate) fn charge(&mut self, price: u64) {
        self.cache.learn(Fact::Requests(1, price));
    }

    /// Takes in the answer to [`Self::request`]. An answer that is refused changes nothing.
    pub(crate) fn record(
        &mut self,
        wants: &[Want],
        answer: Answer<K, P>,
    ) -> Result<(), SourceError> {
        match (wants[0], answer.body) {
            (Want::Page(node, list, number), body) => {
                self.record_page(node, list, number, Answer { body, ..answer })
            }
            (_, Body::Lookup { found, unused }) => {
                self.record_lookup(wants, found, &unused);
                Ok(())
            }
            (_, Body::Skipped) => {
                self.record_lookup(wants, Vec::new(), &[]);
                Ok(())
            }
            _ => Err(SourceError::NotALookup),
        }
    }

    fn record_page(
        &mut self,
        node: NodeId,
        list: List,
        number: u32,
        answer: Answer<K, P>,
    ) -> Result<(), SourceError> {
        let length = match &answer.body {
            Body::Ids(ids) => ids.len(),
            Body::Summaries(entries) => entries.len(),
            Body::Lookup { .. } => return Err(SourceError::NotAPage),
            _ => 0,
        };
        let pages = self.cache.pages(node, list);
        let seek = self.cache.offers.seek.filter(|seek| number < seek.depth);
        let repeats = |next: &&String| pages.has_given(next) || pages.cursor() == Some(next);
        if let Some(cursor) = answer.next.as_ref().filter(repeats) {
            let cursor = cursor.clone();
            return Err(SourceError::CursorRepeats { node, cursor });
        }
        if let Some(seek) = seek.filter(|seek| length > seek.page_size as usize) {
            let page_size = seek.page_size;
            return Err(SourceError::PageTooLong { length, page_size });
        }
        if self.seen().saturating_add(length) >= Stated::ABSURD as usize {
            return Err(SourceError::TooManyIds);
        }
        let weights = Vec::from_iter(answer.weights.iter().flatten().map(|&w| f64::from_bits(w)));
        if answer.weights.is_some() && weights.len() != length {
            let (weights, entries) = (weights.len(), length);
            return Err(SourceError::WeightCount { weights, entries });
        }
        weights.iter().try_for_each(|&w| Weight::new(w).map(drop))?;
        let entries = match answer.body {
            Body::Ids(ids) => {
                self.ids.look_ahead(ids.iter());
                let mut entries = Vec::with_capacity(length);
                entries.extend(ids.into_iter().map(|id| self.intern(id)));
                Ok(entries)
            }
            Body::Summaries(entries) => Ok(self.meet(entries)),
            Body::Private => Err(Status::Private),
            Body::Gone => Err(Status::Gone),
            Body::Skipped | Body::Lookup { .. } => Err(Status::Skipped),
        };
        self.own_profiles.extend(answer.profile.map(|p| (node, p)));
        let counts = Stated::of(answer.counts);
        self.cache.learn(Fact::OwnCounts(node, counts.0));
        if let Some(entries) = entries.as_ref().ok().filter(|_| !weights.is_empty()) {
            let given = entries.iter().copied().zip(weights).collect();
            self.cache.learn(Fact::Weights(node, list, given));
        }
        // A source that names a next page after an empty one past the end would never be done.
        let next = answer.next.filter(|_| length > 0 || seek.is_none());
        self.cache.learn(match entries {
            Ok(entries) => Fact::Page(node, list, number, entries.into(), next.map(Into::into)),
            Err(status) => Fact::Closed(node, status),
        });
        Ok(())
    }

    /// The first list to show a node sets what is stated of it, so that no method sees it change
    /// while it still goes by it.
    fn meet(&mut self, entries: Vec<Summary<K, P>>) -> Vec<NodeId> {
        self.ids.look_ahead(entries.iter().map(|entry| &entry.id));
        let (mut nodes, mut stated) = (Vec::with_capacity(entries.len()), Vec::new());
        for entry in entries {
            let node = self.intern(entry.id);
            let profile = cell(&mut self.profiles, node, || None);
            let is_first = profile.is_none();
            profile.get_or_insert(entry.profile);
            if is_first {
                let Stated([following, followers]) = Stated::of(entry.counts);
                stated.push((node, following, followers));
            }
            nodes.push(node);
        }
        self.cache.learn(Fact::Stated(stated));
        nodes
    }

    /// What a lookup says of ids that it was not asked about is ignored.
    fn record_lookup(&mut self, wants: &[Want], found: Vec<Summary<K, P>>, unused: &[K]) {
        let mut open: Set<_> = wants.iter().map(|want| want.node()).collect();
        let mut stated = Vec::new();
        for summary in found {
            if let Some(node) = self.number(&summary.id).filter(|node| open.remove(node)) {
                let Stated([following, followers]) = Stated::of(summary.counts);
                stated.push((node, following, followers));
                self.own_profiles.insert(node, summary.profile);
            }
        }
        self.cache.learn(Fact::Stated(stated));
        for id in unused {
            if let Some(node) = self.number(id).filter(|node| open.contains(node)) {
                self.cache.learn(Fact::Closed(node, Status::Gone));
            }
        }
        let asked = wants.iter().map(|w| (w.node(), !open.contains(&w.node())));
        self.cache.learn(Fact::LookedUp(asked.collect()));
    }
}
