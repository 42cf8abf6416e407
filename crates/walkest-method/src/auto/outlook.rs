//! What earlier rounds have shown of the graph. The rates of the next round are fitted to it.

/// The weight of older rounds falls by this factor with each new one.
const FADE: f64 = 0.7;

/// Sums over visits to outside nodes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Outskirts {
    visits: f64,
    /// Of `1 / degree^2`.
    squares: f64,
    /// Of the share of the node's entries that lead back to the frontier.
    exits: f64,
}

impl Outskirts {
    pub(super) fn visit(&mut self, degree: f64, exits: f64) {
        self.visits += 1.0;
        self.squares += 1.0 / (degree * degree);
        self.exits += exits / degree;
    }

    /// These, times `factor`, and `other`.
    pub(super) fn and(self, factor: f64, other: Self) -> Self {
        Self {
            visits: factor * self.visits + other.visits,
            squares: factor * self.squares + other.squares,
            exits: factor * self.exits + other.exits,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Outlook {
    /// The share of all nodes that the core and frontier held when the last round began, by the
    /// estimate of the rounds before it.
    pub(super) coverage: f64,
    /// Frontier draws, and the lists that they cost.
    draws: f64,
    lists: f64,
    outskirts: Outskirts,
}

impl Default for Outlook {
    /// A weak first guess: a draw costs three lists, and an outside node has two neighbours.
    fn default() -> Self {
        Self {
            coverage: 0.0,
            draws: 2.0,
            lists: 6.0,
            outskirts: Outskirts {
                visits: 4.0,
                squares: 1.0,
                exits: 2.0,
            },
        }
    }
}

impl Outlook {
    pub(super) fn learn(&mut self, draws: f64, lists: f64, outskirts: Outskirts) {
        self.draws = FADE * self.draws + draws;
        self.lists = FADE * self.lists + lists.max(1.0);
        self.outskirts = self.outskirts.and(FADE, outskirts);
    }

    /// How many frontier draws this many lists should pay for.
    pub(super) fn draws_for(self, lists: f64) -> f64 {
        (lists * self.draws / self.lists).max(1.0)
    }

    /// About how many nodes a link to the outside stands for: the root mean square of `1 / degree`
    /// at its end, times the mean length of an excursion.
    pub(super) fn behind_a_link(self) -> f64 {
        let Outskirts {
            visits,
            squares,
            exits,
        } = self.outskirts;
        if exits > 0.0 {
            (squares * visits).sqrt() / exits
        } else {
            1.0
        }
    }
}
