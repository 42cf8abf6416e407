//! Systematic sampling with unequal chances (Madow 1949).

/// Takes an item whenever the running sum of the chances, from a uniform offset, passes a whole number.
///
/// Each item is taken with its own chance, and any run of items gives its expected number to
/// within one. So a list whose neighbours are alike is stratified for free.
#[derive(Debug, Clone, Copy)]
pub(super) struct Systematic(f64);

impl Systematic {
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
