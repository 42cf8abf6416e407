//! The random choices that methods make, and the generator behind them.

use std::convert::Infallible;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng, TryRng};

/// The only randomness that a step may use.
///
/// Each choice has finitely many outcomes, so `walkest-verify` can run a step once for every
/// outcome and get the exact transition kernel of the code that ships.
pub trait Choose {
    /// One of `0..n`, each as likely. `n` must be positive.
    fn index(&mut self, n: usize) -> usize;

    /// True with probability `min(1, part / whole)`. `whole` must be positive.
    fn chance(&mut self, part: f64, whole: f64) -> bool;

    /// [`chance`](Self::chance) for whole numbers, which a [`Stream`] decides faster.
    #[inline]
    fn ratio(&mut self, part: usize, whole: usize) -> bool {
        self.chance(part as f64, whole as f64)
    }

    /// Whether one uniform point in `[0, whole)` is below `inner`, and whether it is below `outer`.
    /// They must be in rising order, and `whole` positive.
    #[inline]
    fn nested_chances(&mut self, inner: f64, outer: f64, whole: f64) -> (bool, bool) {
        let in_outer = self.chance(outer, whole);
        (in_outer && self.chance(inner, outer), in_outer)
    }

    /// An [`index`](Self::index), and then true with probability `part(index) / 2³²`. A [`Stream`]
    /// decides both by one number.
    #[inline]
    fn index_and_chance(&mut self, n: usize, part: impl FnOnce(usize) -> u32) -> (usize, bool) {
        let index = self.index(n);
        (index, self.chance(part(index).into(), 2f64.powi(32)))
    }

    /// An index with probability in proportion to its weight, or `None` if no weight is positive.
    fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let (mut chosen, mut total) = (None, 0.0);
        for (i, &weight) in weights.iter().enumerate().filter(|&(_, &w)| w > 0.0) {
            total += weight;
            if self.chance(weight, total) {
                chosen = Some(i);
            }
        }
        chosen
    }

    /// One of `items`, each as likely, or `None` if there are none.
    #[inline]
    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.index(items.len())])
    }
}

impl<C: Choose> Choose for &mut C {
    #[inline]
    fn index(&mut self, n: usize) -> usize {
        C::index(self, n)
    }

    #[inline]
    fn chance(&mut self, part: f64, whole: f64) -> bool {
        C::chance(self, part, whole)
    }

    #[inline]
    fn ratio(&mut self, part: usize, whole: usize) -> bool {
        C::ratio(self, part, whole)
    }

    #[inline]
    fn nested_chances(&mut self, inner: f64, outer: f64, whole: f64) -> (bool, bool) {
        C::nested_chances(self, inner, outer, whole)
    }

    #[inline]
    fn index_and_chance(&mut self, n: usize, part: impl FnOnce(usize) -> u32) -> (usize, bool) {
        C::index_and_chance(self, n, part)
    }

    fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        C::weighted(self, weights)
    }
}

/// A seeded stream of random numbers (xoshiro256++), the same on every platform.
///
/// It is also a [`rand::Rng`].
///
/// ```
/// use walkest_graph::{Choose, Stream};
///
/// let (mut a, mut b) = (Stream::new(7, 0), Stream::new(7, 0));
/// assert_eq!(a.index(1000), b.index(1000));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// Stream number `index` of `seed`. Give each chain an index of its own.
    #[inline]
    pub fn new(seed: u64, index: u64) -> Self {
        // Scrambling the seed first keeps (seed, 1) apart from (seed + 1, 0).
        let base = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(base ^ index))
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A uniform point in `[0, n)`: its whole part, and the first 32 bits of its fraction.
    #[inline]
    pub(crate) fn point(&mut self, n: usize) -> (usize, u32) {
        // Off uniform by at most n / 2^64, so no draw is ever refused and a step has no loop.
        let point = u128::from(self.0.next_u64()) * n as u128;
        ((point >> 64) as usize, (point as u64 >> 32) as u32)
    }

    /// Runs `attempt`, and keeps the numbers that it drew only if it succeeds.
    ///
    /// A step that misses is tried again after the fetch. Were it to draw afresh, it would favour
    /// the nodes that are already fetched.
    ///
    /// # Errors
    /// The error of `attempt`.
    #[inline]
    pub fn attempt<T, E>(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut trial = self.clone();
        let value = attempt(&mut trial)?;
        *self = trial;
        Ok(value)
    }
}

impl Choose for Stream {
    #[inline]
    fn index(&mut self, n: usize) -> usize {
        self.point(n).0
    }

    #[inline]
    fn chance(&mut self, part: f64, whole: f64) -> bool {
        self.unit() * whole < part
    }

    #[inline]
    fn ratio(&mut self, part: usize, whole: usize) -> bool {
        self.index(whole) < part
    }

    #[inline]
    fn nested_chances(&mut self, inner: f64, outer: f64, whole: f64) -> (bool, bool) {
        let point = self.unit() * whole;
        (point < inner, point < outer)
    }

    #[inline]
    fn index_and_chance(&mut self, n: usize, part: impl FnOnce(usize) -> u32) -> (usize, bool) {
        let (index, fraction) = self.point(n);
        (index, fraction < part(index))
    }
}

impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Stream {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = Xoshiro256PlusPlus::deserialize(deserializer)?;
        let mut next = state.clone();
        next.next_u64();
        // The all-zero state is the only one that a draw leaves unchanged.
        if next == state {
            return Err(serde::de::Error::custom("a random stream is all zeros"));
        }
        Ok(Self(state))
    }
}
