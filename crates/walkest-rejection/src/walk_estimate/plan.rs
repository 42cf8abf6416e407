//! The settings that are left open, filled in from the budget.

use super::{Length, Origin, Settings};

/// What a run was told.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    pub(super) settings: Settings,
    pub(super) seed: u64,
    pub(super) width: usize,
    pub(super) budget: Option<u64>,
}

/// What is spent on each candidate, from some budget up.
struct Tuning {
    budget: u64,
    /// The steps of a walk that are not rests.
    moves: u32,
    walks: u32,
    /// From an even start law, summing the last step makes more walks arrive, but their values
    /// less even.
    sums: bool,
}

/// A small budget gives so few candidates that their noise outweighs their bias, so they are made
/// cheap. The larger it is, the more it matters to be rid of the bias.
#[rustfmt::skip]
const TUNINGS: [Tuning; 4] = [
    Tuning { budget: 0, moves: 4, walks: 2, sums: false },
    Tuning { budget: 2000, moves: 6, walks: 2, sums: true },
    Tuning { budget: 5000, moves: 8, walks: 4, sums: true },
    Tuning { budget: 20_000, moves: 16, walks: 4, sums: true },
];

impl Plan {
    fn tuning(&self) -> &'static Tuning {
        let budget = self.budget.unwrap_or(u64::MAX);
        &TUNINGS[TUNINGS.partition_point(|tuning| tuning.budget <= budget) - 1]
    }

    /// The most lists that the initial crawl may fetch.
    pub(super) fn crawl_lists(&self) -> usize {
        let share = self.budget.map_or(512, |budget| (budget / 5).min(4096));
        self.settings.crawl_lists.unwrap_or(share as usize)
    }

    /// The backward walks for each candidate.
    pub(super) fn walks(&self) -> u32 {
        self.settings.walks.unwrap_or(self.tuning().walks)
    }

    /// The least length of the walks, and that of the first epoch's.
    pub(super) fn first_length(&self) -> u32 {
        match self.settings.length {
            Length::Steps(steps) => steps,
            Length::Auto => self.tuning().moves << u8::from(self.settings.kernel.is_lazy()),
        }
    }

    /// Whether the last backward step is summed.
    pub(super) fn sums(&self) -> bool {
        match self.settings.origin {
            Origin::Start => false,
            Origin::Hops(_) => true,
            Origin::Visited => self.tuning().sums,
        }
    }
}
