//! The fitted numbers of the default method.

/// Defines [`Tuning`], its defaults, and the list of its fields for the benchmark that fits them.
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        /// The fitted numbers of the [default method](crate::Auto). They change its variance, never
        /// its expectation. All are positive.
        ///
        /// The defaults come from `cargo bench --bench fit`, which the manual describes. A *rate* is
        /// the chance of a draw, as a multiple of the round's scale. *Coverage* is the share of all
        /// nodes that have been listed; a pair of fields gives a value at coverage 0 and at 1, and
        /// between them it is interpolated geometrically.
        #[derive(Debug, Clone, Copy, PartialEq)]
        #[non_exhaustive]
        pub struct Tuning {
            $($(#[$doc])* pub $name: f64,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Tuning {
            /// Every field, with its name.
            pub fn fields(&mut self) -> Vec<(&'static str, &mut f64)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

tuning! {
    /// Rounds begin once the walk's steps would end this many excursions for each request.
    opening_rate: 0.24,
    /// They also wait for `opening_steps (1 - rate)^2` requests, so that the core is spread out.
    opening_steps: 600.0,
    /// The first of those, where lists state degrees.
    stated_opening_rate: 0.1,
    /// The second of those, where lists state degrees.
    stated_opening_steps: 90.0,
    /// The factor on either rate where lists have pages, which make the walk dearer too.
    paged_opening: 0.25,
    /// The rounds under way at once may plan to cost this share of what has been spent.
    overlap: 0.3,
    /// The cost of a round, as a share of what has been spent.
    round_growth: 0.14,
    /// A round's weight among the others grows as this power of what had been spent.
    seniority: 0.21,
    /// A request of the walk is first taken to be worth `(1 - coverage)` to this power of a round's.
    walk_worth: 1.46,
    /// The measured worth of the walk is multiplied by this.
    walk_discount: 0.5,
    /// With this many rounds, the measured worth counts as much as that first guess.
    worth_rounds: 30.0,
    /// The share of an early round that fetches the most promising frontier nodes outright.
    greed_low: 0.08,
    /// The same at full coverage.
    greed_high: 0.3,
    /// The same where lists state degrees.
    stated_greed: 0.7,
    /// A round is early until this share of the budget is spent.
    greed_until: 0.3,
    /// A frontier node with `x` links from the core is drawn at the rate `((x + 0.5) / 1.5)` to this power.
    direct_power_low: 0.71,
    /// The same at full coverage.
    direct_power_high: 0.53,
    /// The rate of a step to an outside node.
    outward_low: 0.285,
    /// The same at full coverage.
    outward_high: 0.9,
    /// The rate of a step from outside to a frontier node, times the root of its links from the core.
    homeward_low: 0.24,
    /// The same at full coverage.
    homeward_high: 0.06,
    /// The factor on that rate for a step that also starts on the frontier.
    sideways: 0.25,
    /// Steps have their full rates if a link to the outside stands for this many nodes or more.
    nodes_a_link: 0.265,
    /// The factor on the chance of a draw that needs no request.
    free_boost: 2.1,
    /// If `m` steps out of one node are expected, each chance is divided by `m` to this power.
    sibling_power: 0.19,
    /// A way out draws on its own way in, until the other ways in have this multiple of its rate.
    backtracking: 0.23,
    /// A frontier node with `k` stated links beyond the core is drawn at the rate `k` to this power.
    stated_direct_power: 0.75,
    /// That rate is multiplied by `d / (d + stated_discount x)`, for degree `d` and `x` links from the core.
    stated_discount: 8.0,
    /// The rate of a step to an outside node of stated degree `d` is this times `(1 - 1/d) d^(-1/4)`.
    stated_outward: 1.2,
    /// The least rate of any step, where a statistic of links has been planned for.
    link_rate: 0.15,
    /// The share of an early round that then goes to the most promising nodes, whose links count most.
    link_greed: 0.5,
    /// What is stated is checked at this rate times its root mean square relative error.
    audit_per_error: 0.7,
    /// Beyond this many pages, the flow through a list that must be read in order is reduced.
    cheap_pages: 2.0,
    /// It is multiplied by `(cheap_pages / pages)` to this power.
    conductance_power: 0.5,
    /// A list is read no further than this share of the budget.
    depth_share: 0.034,
    /// The same where no count tells how long a list is, so that each is read as far as it goes.
    blind_depth_share: 0.01,
    /// A list that was read in part is read to its end at this rate times the error of stated degrees.
    completion_per_error: 0.23,
    /// The steps taken from one page that is read out of turn.
    steps_a_page: 1.43,
    /// The pages read of a node that is fetched outright.
    greedy_pages: 2.0,
    /// Ids alone are drawn if one request finds this many nodes.
    uniform_hits: 0.5,
    /// The factor on that where lists have pages: about the gain of the rounds there, against whole lists.
    paged_worth: 0.25,
    /// The same where lists state degrees.
    stated_worth: 6.0,
    /// Then, this share of an early round looks for hubs among the neighbours of the nodes found.
    uniform_greed: 0.4,
}

/// The value at this `coverage`, between those at 0 and at 1.
pub(super) fn interpolate(low: f64, high: f64, coverage: f64) -> f64 {
    low * (high / low).powf(coverage)
}
