//! Systematic sampling with unequal chances (Madow 1949).

/// A comb of teeth one apart, laid at random along the running sum of the chances.
///
/// Each item is taken with its own chance, and any run of items gives its expected number to
/// within one. So a list whose neighbours are alike is stratified for free.
#[derive(Debug, Clone, Copy)]
pub(super) struct Comb(f64);

impl Comb {
    /// The fractional part of `offset` must be uniform.
    pub(super) fn new(offset: f64) -> Self {
        Self(offset.fract())
    }

    /// Whether the next item, whose chance is at most 1, is taken.
    #[inline]
    pub(super) fn takes(&mut self, chance: f64) -> bool {
        self.0 += chance;
        let taken = self.0 >= 1.0;
        if taken {
            self.0 -= 1.0;
        }
        taken
    }
}
