//! What a crawl asks of the network.

/// Which of a node's lists is asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum List {
    /// Its friends, or whom it follows. The only list asked for in a [`View`] with one list.
    #[default]
    Following,
    /// Who follows it.
    Followers,
}

/// How a node's lists become its neighbours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum View {
    /// One list a node, as for friendships. An entry that is not returned counts toward the
    /// degree, but is never crossed.
    #[default]
    Listed,
    /// Both lists; the neighbours are those on both.
    Mutual,
    /// Both lists; the neighbours are those on either.
    Union,
    /// One list a node, of links that need not be returned, as for citations or web pages. No walk
    /// along them has a known law: the nodes that they reach can be counted, or ids can be drawn.
    Out,
}

impl View {
    /// The lists that a node has in this view.
    pub fn lists(self) -> &'static [List] {
        match self {
            Self::Listed | Self::Out => &[List::Following],
            Self::Mutual | Self::Union => &[List::Following, List::Followers],
        }
    }
}

/// A request for one page of one list or, only if you [offer](crate::Offers) them, for a lookup.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Request<K> {
    /// Whose list.
    pub id: K,
    /// Which list.
    pub list: List,
    /// What the page before gave to [`Answer::next_page`](crate::Answer::next_page). `None` for
    /// the first page, and for one that is asked for by number alone.
    pub cursor: Option<String>,
    /// The number of the page, from 0. It is there only if you offer [seeking](crate::Offers::seeking),
    /// and then for every page within its depth.
    pub page: Option<u32>,
    /// If there are ids here, the request is for their counts and profiles and not for a page.
    /// Give [`Answer::lookup`](crate::Answer::lookup). `id` is the first of them.
    pub lookup: Vec<K>,
}

impl<K> Request<K> {
    /// A request for the first page of the [`List::Following`] list of `id`.
    pub fn new(id: K) -> Self {
        Self {
            id,
            list: List::Following,
            cursor: None,
            page: None,
            lookup: Vec::new(),
        }
    }

    /// The same request under another kind of id.
    pub fn map<J>(self, mut id: impl FnMut(K) -> J) -> Request<J> {
        Request {
            id: id(self.id),
            list: self.list,
            cursor: self.cursor,
            page: self.page,
            lookup: self.lookup.into_iter().map(id).collect(),
        }
    }
}
