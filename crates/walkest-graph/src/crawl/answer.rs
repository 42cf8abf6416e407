//! What a crawl takes back from the network.

/// How long the network says that a node's lists are. A hint: it may be wrong, or even negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// Its friends, or how many it follows.
    pub following: Option<i64>,
    /// How many follow it.
    pub followers: Option<i64>,
}

impl Counts {
    /// The count of a node that has one list.
    pub fn degree(degree: i64) -> Self {
        Self {
            following: Some(degree),
            followers: None,
        }
    }

    /// The counts of a node that has two lists.
    pub fn directed(following: i64, followers: i64) -> Self {
        Self {
            following: Some(following),
            followers: Some(followers),
        }
    }
}

/// What a list or a lookup shows of a node, without its lists.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Summary<K, P = ()> {
    /// The node's id.
    pub id: K,
    /// How long its lists are said to be.
    #[cfg_attr(feature = "serde", serde(default))]
    pub counts: Counts,
    /// Whatever your statistics need to know of it.
    pub profile: P,
}

/// An entry of a friend list that shows more than an id: a [`Summary`] with one count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Neighbor<K, P = ()> {
    /// The neighbour's id.
    pub id: K,
    /// The degree that the network states for it. A hint: it may be wrong, or even negative.
    pub degree: Option<i64>,
    /// Whatever your statistics need to know of it.
    pub profile: P,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Body<K, P> {
    Ids(Vec<K>),
    // Users keep answers in caches of their own, so those of format 1 must still be read.
    #[cfg_attr(feature = "serde", serde(alias = "Profiles"))]
    Summaries(Vec<Summary<K, P>>),
    Lookup {
        found: Vec<Summary<K, P>>,
        unused: Vec<K>,
    },
    Private,
    Gone,
    Skipped,
}

/// The network's answer to a [`Request`](crate::Request): a page of a list, that there is none to
/// be had, or what a lookup found.
///
/// `K` is your id and `P` your profile of a node. A failure that may pass, such as a rate limit,
/// is not an answer: return it as your own error, and run again.
///
/// ```
/// use walkest_graph::{Answer, Counts, Neighbor, Summary};
///
/// struct Account { bot: bool }
///
/// let plain = Answer::list([7, 9]);
/// let own_profile = Answer::new(Account { bot: false }, [7, 9]).counts(Counts::degree(2));
/// let first_page = Answer::neighbors([Neighbor { id: 7, degree: Some(120), profile: Account { bot: true } }])
///     .next_page(Some("max_id=7".to_owned()));
/// let seven = Summary { id: 7, counts: Counts::directed(120, 4), profile: Account { bot: true } };
/// let only_seven_exists = Answer::lookup([seven], [8]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Answer<K, P = ()> {
    pub(crate) body: Body<K, P>,
    pub(crate) profile: Option<P>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) counts: Counts,
    pub(crate) next: Option<String>,
    /// The bits of each `f64`, so that answers can be compared.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) weights: Option<Vec<u64>>,
}

impl<K> Answer<K> {
    /// A list of ids, from a network whose nodes carry no profile.
    pub fn list(neighbors: impl IntoIterator<Item = K>) -> Self {
        Self::of(Body::Ids(neighbors.into_iter().collect()))
    }
}

impl<K, P> Answer<K, P> {
    fn of(body: Body<K, P>) -> Self {
        Self {
            body,
            profile: None,
            counts: Counts::default(),
            next: None,
            weights: None,
        }
    }

    /// The node's own profile, and a list of ids.
    pub fn new(profile: P, neighbors: impl IntoIterator<Item = K>) -> Self {
        Self::of(Body::Ids(neighbors.into_iter().collect())).profile(profile)
    }

    /// A list that shows each neighbour's profile. With stated degrees, the default method
    /// needs far fewer requests.
    pub fn neighbors(neighbors: impl IntoIterator<Item = Neighbor<K, P>>) -> Self {
        Self::summaries(neighbors.into_iter().map(|neighbor| Summary {
            id: neighbor.id,
            counts: neighbor.degree.map(Counts::degree).unwrap_or_default(),
            profile: neighbor.profile,
        }))
    }

    /// As [`neighbors`](Self::neighbors), for a list that states both counts of each entry.
    pub fn summaries(entries: impl IntoIterator<Item = Summary<K, P>>) -> Self {
        Self::of(Body::Summaries(entries.into_iter().collect()))
    }

    /// The answer to a [lookup](crate::Request::lookup): the nodes that it `found`, and the ids that
    /// are `unused`. An id that is in neither is asked about with a page, if it is needed.
    pub fn lookup(
        found: impl IntoIterator<Item = Summary<K, P>>,
        unused: impl IntoIterator<Item = K>,
    ) -> Self {
        Self::of(Body::Lookup {
            found: found.into_iter().collect(),
            unused: unused.into_iter().collect(),
        })
    }

    /// The node exists, but hides its list.
    pub fn private() -> Self {
        Self::of(Body::Private)
    }

    /// There is no such node.
    pub fn gone() -> Self {
        Self::of(Body::Gone)
    }

    /// You give up on a node that keeps failing. It is left out of the population, which says so.
    /// For a lookup, you give up on that request alone.
    pub fn skip() -> Self {
        Self::of(Body::Skipped)
    }

    /// Adds the node's own profile, which replaces any that a neighbour's list showed.
    #[must_use]
    pub fn profile(mut self, profile: P) -> Self {
        self.profile = Some(profile);
        self
    }

    /// Adds how long the node's own lists are said to be. The default method then reads a long
    /// list only as far as it needs to.
    #[must_use]
    pub fn counts(mut self, counts: Counts) -> Self {
        self.counts = counts;
        self
    }

    /// Gives a weight to each entry of this page, in order, for walks that go by
    /// [weights](crate::Graph::weights). An entry of a page without them has weight 1. In a
    /// [view](crate::View) of two lists, a neighbour that is in both has the sum.
    ///
    /// The run ends with an error if they are not one for each entry, or one is negative, infinite
    /// or NaN.
    #[must_use]
    pub fn weights(mut self, weights: impl IntoIterator<Item = f64>) -> Self {
        self.weights = Some(weights.into_iter().map(f64::to_bits).collect());
        self
    }

    /// Sets the cursor of the next page. `None`, the default, ends the list. Where pages have
    /// numbers and no cursor, any text that differs from page to page will do.
    #[must_use]
    pub fn next_page(mut self, cursor: Option<String>) -> Self {
        self.next = cursor;
        self
    }

    /// The same answer under other kinds of id and profile.
    pub fn map<J, Q>(
        self,
        id: impl FnMut(K) -> J,
        mut profile: impl FnMut(P) -> Q,
    ) -> Answer<J, Q> {
        let own = self.profile.map(&mut profile);
        Answer {
            body: self.body.map(id, |_, listed| profile(listed)),
            profile: own,
            counts: self.counts,
            next: self.next,
            weights: self.weights,
        }
    }

    /// The same answer about `node`, with each profile looked up by id: the node's own, and those
    /// that a list or a lookup shows. It gives profiles to a
    /// [simulated API](crate::simulate::SimulatedApi), which has none.
    pub fn with_profiles<Q>(self, node: &K, mut profile: impl FnMut(&K) -> Q) -> Answer<K, Q> {
        let exists = !matches!(self.body, Body::Gone | Body::Lookup { .. });
        Answer {
            profile: exists.then(|| profile(node)),
            body: self.body.map(|id| id, |id, _| profile(id)),
            counts: self.counts,
            next: self.next,
            weights: self.weights,
        }
    }
}

impl<K, P> Body<K, P> {
    fn map<J, Q>(
        self,
        mut id: impl FnMut(K) -> J,
        mut profile: impl FnMut(&K, P) -> Q,
    ) -> Body<J, Q> {
        let mut summaries = |all: Vec<Summary<K, P>>| {
            let summary = |one: Summary<K, P>| Summary {
                profile: profile(&one.id, one.profile),
                counts: one.counts,
                id: id(one.id),
            };
            all.into_iter().map(summary).collect()
        };
        match self {
            Self::Summaries(entries) => Body::Summaries(summaries(entries)),
            Self::Lookup { found, unused } => Body::Lookup {
                found: summaries(found),
                unused: unused.into_iter().map(id).collect(),
            },
            Self::Ids(ids) => Body::Ids(ids.into_iter().map(id).collect()),
            Self::Private => Body::Private,
            Self::Gone => Body::Gone,
            Self::Skipped => Body::Skipped,
        }
    }
}
