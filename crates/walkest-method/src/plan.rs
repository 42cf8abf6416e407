//! What a method is told when it begins.

use walkest_graph::NodeId;

use crate::SetupError;

/// What a method is told when it begins.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The user's starts. If the method's [reach](crate::Reach) is what they connect to, there is
    /// at least one, and each has given its first page. Otherwise none need have been fetched, or exist.
    pub starts: Vec<NodeId>,
    /// The seed of all its random choices.
    pub seed: u64,
    /// The number of chains, only if the user set it. See [`chain_count`](Self::chain_count).
    pub chains: Option<usize>,
    /// How many requests may be in flight at first.
    pub in_flight: usize,
    /// The steps to drop from the head of each walk, only if the user set it.
    pub burn_in: Option<u64>,
    /// One step of each walk in this many is kept.
    pub thin: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            starts: Vec::new(),
            seed: 0,
            chains: None,
            in_flight: 1,
            burn_in: None,
            thin: 1,
        }
    }
}

impl Plan {
    /// The most chains, and the most requests in flight.
    pub const MAX_CHAINS: usize = 100_000;

    /// The chains that were set, or else one for each start or each request in flight.
    pub fn chain_count(&self) -> usize {
        (self.chains).unwrap_or(self.starts.len().max(self.in_flight))
    }

    /// Checks that every setting is in range.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(&self) -> Result<(), SetupError> {
        let (chains, starts) = (self.chain_count(), self.starts.len());
        let fits = |count| (1..=Self::MAX_CHAINS).contains(&count);
        let ranges = [
            (fits(chains), "chains", "from 1 to 100,000"),
            (fits(self.in_flight), "in_flight", "from 1 to 100,000"),
            (chains >= starts, "chains", "at least the number of starts"),
            (
                (1..=100_000).contains(&self.thin),
                "thin",
                "from 1 to 100,000",
            ),
        ];
        match ranges.into_iter().find(|(holds, ..)| !holds) {
            Some((_, setting, allowed)) => Err(SetupError::OutOfRange { setting, allowed }),
            None => Ok(()),
        }
    }
}
