//! A made-up network of follows, with celebrities whose lists no crawl can afford.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::{Draft, GenerateError, require, stream};
use crate::{Choose, Digraph, Stream};

/// The most follows that an account chooses. It may return more.
const MOST_FOLLOWS: f64 = 5000.0;
/// A little above the mean number of arcs for each account.
const MEAN_ARCS: f64 = 14.0;
/// The share of follows that go to a celebrity.
const CELEBRITY: f64 = 0.25;
/// The share that go to a friend, who is drawn uniformly. The rest go by popularity.
const FRIEND: f64 = 0.3;
/// The chance that a friend follows back, unless the follower is a bot.
const RETURNED: f64 = 0.6;
/// The share of each community that anyone follows. The rest only read.
const FOLLOWED: f64 = 0.75;
/// The chance that a follow of anyone but a celebrity is drawn from a random account's community.
const MIXING: f64 = 0.2;

/// A generated network of follows. See [`follows()`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Follows {
    /// Who follows whom. Its [union](Digraph::union) is connected.
    pub graph: Digraph,
    /// The columns of each node, by its number.
    pub accounts: Vec<Account>,
}

/// The columns of one node of a [`Follows`] network.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Account {
    /// The group that holds most of those it follows. Lower numbers are larger groups.
    pub community: u32,
    /// True of about a tenth, and of more in some communities. Bots follow many, and few follow them.
    pub bot: bool,
}

/// Accounts in a row: the communities one after another, each with its most popular account first.
struct Communities {
    /// Where each begins, and where the last ends.
    bounds: Vec<usize>,
}

impl Communities {
    /// Community `c` of `k` begins at `n sqrt(c / k)`.
    fn new(nodes: usize) -> Self {
        let count = nodes.isqrt().div_ceil(4);
        let start = |c| (nodes as f64 * (c as f64 / count as f64).sqrt()) as usize;
        let bounds = (0..=count).map(start).collect();
        Self { bounds }
    }

    fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    fn places(&self, community: usize) -> Range<usize> {
        self.bounds[community]..self.bounds[community + 1]
    }

    /// The place of an account to follow, and whether it is a friend.
    fn choose(&self, home: usize, stream: &mut Stream) -> (usize, bool) {
        let (kind, count) = (stream.unit(), self.count() as f64);
        if kind < CELEBRITY {
            // The head of community c, with a chance of about 1 / (c + 1): Zipf's law.
            let rank = (count + 1.0).powf(stream.unit()) as usize;
            return (self.bounds[rank.min(self.count()) - 1], false);
        }
        let places = self.places(match stream.chance(MIXING, 1.0) {
            true => (stream.unit().powi(2) * count) as usize,
            false => home,
        });
        let is_friend = kind < CELEBRITY + FRIEND;
        // The cube gives the followers a tail index of 1.5.
        let rank = stream.unit().powi(if is_friend { 1 } else { 3 });
        let place = places.start + (FOLLOWED * rank * places.len() as f64) as usize;
        (place, is_friend)
    }
}

/// A directed network with heavy tails, celebrities, communities and bots.
///
/// An account follows about 11 others. A quarter of the follows go to a few celebrities, of whom
/// the first is followed by about a fifth of all accounts, and some accounts have no other link.
/// The numbering is shuffled, so that it tells nothing of a node.
///
/// ```
/// use walkest_graph::{NodeId, generate};
///
/// let network = generate::follows(10_000, 1)?;
/// let followers = (0..10_000).map(|id| network.graph.followers(NodeId(id)).len());
/// assert!(followers.max() > Some(1000));
/// # Ok::<(), generate::GenerateError>(())
/// ```
///
/// # Errors
/// If there are fewer than 2 nodes, or too many.
pub fn follows(nodes: usize, seed: u64) -> Result<Follows, GenerateError> {
    require(nodes >= 2, "a network of follows needs at least 2 nodes")?;
    let mut draft = Draft::new(nodes as f64, nodes as f64 * MEAN_ARCS)?;
    let (mut stream, communities) = (stream(seed), Communities::new(nodes));
    let mut row = Vec::with_capacity(nodes);
    for community in 0..communities.count() {
        let size = communities.places(community).len();
        let most_bots = if community % 4 == 1 { 0.5 } else { 0.1 };
        row.extend((0..size).map(|rank| Account {
            community: community as u32,
            bot: stream.chance(most_bots * rank as f64, size as f64),
        }));
    }
    for (place, account) in row.iter().enumerate() {
        // A Lomax law with tail index 1.8, rounded up.
        let scale = if account.bot { 14.0 } else { 7.0 };
        let count = 1.0 + scale * ((1.0 - stream.unit()).powf(-1.0 / 1.8) - 1.0);
        let mut made = 0;
        while made < count.min(MOST_FOLLOWS) as usize {
            let (other, is_friend) = communities.choose(account.community as usize, &mut stream);
            // The first follow goes to an earlier place, which keeps the graph connected.
            if made == 0 && place > 0 && other >= place {
                continue;
            }
            made += 1;
            draft.edges.push((place as u32, other as u32));
            if is_friend && !account.bot && stream.chance(RETURNED, 1.0) {
                draft.edges.push((other as u32, place as u32));
            }
        }
    }

    let mut numbers: Vec<u32> = (0..draft.nodes).collect();
    numbers.shuffle(&mut stream);
    for (from, to) in &mut draft.edges {
        (*from, *to) = (numbers[*from as usize], numbers[*to as usize]);
    }
    let mut accounts = vec![Account::default(); nodes];
    for (number, account) in numbers.into_iter().zip(row) {
        accounts[number as usize] = account;
    }
    let graph = Digraph::from_arcs(nodes, &draft.edges).map_err(|_| GenerateError::TooLarge)?;
    Ok(Follows { graph, accounts })
}
