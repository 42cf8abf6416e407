//! The weights of a list's entries, and an alias table that draws by them: 8 bytes an entry.

use std::fmt;
use std::ops::Range;

use crate::memory::{for_random_reads, prefetch};
use crate::{Choose, Stream};

/// An edge weight is negative, not a number, or too large or small for its sums to be finite.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("a weight must be 0, or from 1e-290 to 1e290, but is {value:?}")]
#[non_exhaustive]
pub struct WeightError {
    /// The weight given.
    pub value: f64,
}

/// By bits, so that an error about NaN equals itself.
impl PartialEq for WeightError {
    fn eq(&self, other: &Self) -> bool {
        self.value.to_bits() == other.value.to_bits()
    }
}

impl Eq for WeightError {}

/// The exponent and the first 22 significant bits of an `f64`. An `f32` has two bits more, but
/// weights such as `exp(-d²)` soon leave its range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Weight(pub(crate) u32);

impl Weight {
    const DROPPED_BITS: u32 = 31;

    #[inline]
    pub(crate) fn new(value: f64) -> Result<Self, WeightError> {
        // The bounds are rounded too, so that a weight that was saved is allowed again.
        let bits = |value| Self::rounded(value).0;
        let allowed =
            value == 0.0 || value > 0.0 && (bits(1e-290)..=bits(1e290)).contains(&bits(value));
        (allowed.then(|| Self::rounded(value))).ok_or(WeightError { value })
    }

    /// The nearest weight to `value`, which is not negative.
    #[inline]
    pub(crate) fn rounded(value: f64) -> Self {
        let half = 1 << (Self::DROPPED_BITS - 1);
        Self(((value.abs().to_bits() + half) >> Self::DROPPED_BITS) as u32)
    }

    #[inline]
    pub(crate) fn get(self) -> f64 {
        f64::from_bits(u64::from(self.0) << Self::DROPPED_BITS)
    }
}

/// A slot of an alias table holds, from the top, a threshold and an alias in `SLOT_BITS`, and then
/// `SPARE_BITS`. The alias takes as many bits as the list's length does.
const SLOT_BITS: u32 = 28;
const SPARE_BITS: u32 = u32::BITS - SLOT_BITS;

/// A list of this length or more keeps its total in the spare bits of that many slots, so that
/// totals take no memory. A shorter one is added up when asked.
const TOTAL_SLOTS: usize = (u64::BITS / SPARE_BITS) as usize;

/// The weights of one node's list, in the list's order. See [`Graph::weights`](crate::Graph::weights).
///
/// Weights are kept to 22 significant bits, which is exact for whole numbers up to 4 million.
#[derive(Clone, Copy)]
pub struct Weights<'a> {
    table: &'a WeightTable,
    start: u32,
    len: u32,
}

impl fmt::Debug for Weights<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<'a> Weights<'a> {
    #[inline(always)]
    fn part_of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..][..self.len as usize]
    }

    /// The weight of the entry at `index`.
    ///
    /// # Panics
    /// If the list has no such entry.
    #[inline]
    pub fn get(self, index: usize) -> f64 {
        self.part_of(&self.table.values)[index].get()
    }

    /// The weight of each entry.
    pub fn iter(self) -> impl ExactSizeIterator<Item = f64> + use<'a> {
        self.part_of(&self.table.values).iter().map(|w| w.get())
    }

    /// The sum of the weights, which is the node's *strength*. It takes constant time.
    #[inline]
    pub fn total(self) -> f64 {
        let Some(slots) = self.part_of(&self.table.slots).first_chunk::<TOTAL_SLOTS>() else {
            return sum(self.part_of(&self.table.values));
        };
        let spare = |slot: u32| u64::from(slot % (1 << SPARE_BITS));
        let bits = |bits, &slot| bits << SPARE_BITS | spare(slot);
        f64::from_bits(slots.iter().fold(0, bits))
    }

    /// An index with probability in proportion to its weight, or `None` if no weight is positive.
    /// It takes constant time on average, by Walker's alias method.
    #[inline(always)]
    pub fn draw(self, choose: &mut impl Choose) -> Option<usize> {
        if self.len == 0 {
            return None;
        }
        let slot = |index| Slot::new(self.part_of(&self.table.slots)[index], self.len);
        let (index, keeps) = choose.index_and_chance(self.len as usize, |at| slot(at).threshold);
        (slot(index).entry(index, keeps)).or_else(|| self.draw_remainder(choose))
    }

    /// The table gives each entry its share rounded down to whole cells. The cells left over lead
    /// here, to a draw by the fractions that were cut off, so that the law is exact.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn draw_remainder(self, choose: &mut impl Choose) -> Option<usize> {
        let len = self.len as usize;
        let scale = cells_per_weight(len, self.total());
        let remainder = |index| (self.get(index) * scale).fract();
        // Rejection first, since a long list comes here too often for a scan.
        for _ in 0..len / 16 {
            let index = choose.index(len);
            if choose.chance(remainder(index), 1.0) {
                return Some(index);
            }
        }
        choose.weighted(&Vec::from_iter((0..len).map(remainder)))
    }

    /// Hints that the weights and the alias table will be read soon, as far as a short list goes.
    #[doc(hidden)]
    #[inline(always)]
    pub fn prefetch_all(self) {
        for index in [0, self.len.min(16), self.len.min(32)] {
            self.prefetch(index as usize);
        }
        prefetch(&self.table.values, self.start as usize);
    }

    /// Hints that a [`draw`](Self::draw) will soon begin with this index.
    #[doc(hidden)]
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        prefetch(&self.table.slots, self.start as usize + index);
    }
}

/// A slot of the alias table of a list of `len` entries, unpacked.
struct Slot {
    /// The chance, out of 2³², that it gives its own entry.
    threshold: u32,
    alias: u32,
    len: u32,
}

impl Slot {
    #[inline(always)]
    fn new(bits: u32, len: u32) -> Self {
        let threshold = bits & u32::MAX << (SPARE_BITS + 1) << (len | 1).ilog2();
        Self {
            threshold,
            alias: (bits - threshold) >> SPARE_BITS,
            len,
        }
    }

    /// The entry drawn, or `None` in a cell that is left over.
    #[inline(always)]
    fn entry(self, own: usize, keeps: bool) -> Option<usize> {
        let drawn = std::hint::select_unpredictable(keeps, own, self.alias as usize);
        (drawn < self.len as usize).then_some(drawn)
    }
}

/// A [`Weights::draw`] in two halves, between which its slot has time to arrive from memory.
#[derive(Debug, Clone, Copy)]
pub struct Dart<'a> {
    slot: &'a u32,
    len: u32,
    index: usize,
    fraction: u32,
}

impl<'a> Dart<'a> {
    /// A dart at an empty list.
    pub const NONE: Self = Self {
        slot: &0,
        len: 0,
        index: 0,
        fraction: 0,
    };

    /// The first half.
    #[inline(always)]
    pub fn throw(weights: Weights<'a>, stream: &mut Stream) -> Self {
        let len = weights.len;
        if len == 0 {
            return Self::NONE;
        }
        let (index, fraction) = stream.point(len as usize);
        weights.prefetch(index);
        Self {
            slot: &weights.table.slots[weights.start as usize + index],
            len,
            index,
            fraction,
        }
    }

    /// The second half. If it gives no entry, [`Weights::draw_remainder`] ends the draw.
    #[inline(always)]
    pub fn land(self) -> Option<usize> {
        let slot = Slot::new(*self.slot, self.len);
        let keeps = self.fraction < slot.threshold;
        slot.entry(self.index, keeps)
    }
}

#[inline]
fn sum(values: &[Weight]) -> f64 {
    values.iter().fold(0.0, |sum, weight| sum + weight.get())
}

fn alias_bits(len: usize) -> u32 {
    usize::BITS - len.leading_zeros()
}

fn cells_per_slot(len: usize) -> u32 {
    1 << (SLOT_BITS - alias_bits(len))
}

fn cells_per_weight(len: usize, total: f64) -> f64 {
    let cells = len as f64 * f64::from(cells_per_slot(len));
    if total > 0.0 { cells / total } else { 0.0 }
}

/// The weights of some lists, end to end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WeightTable {
    values: Vec<Weight>,
    slots: Vec<u32>,
}

impl WeightTable {
    /// The table for lists of these lengths, or `None` if one has 2²⁸ entries or more.
    pub(crate) fn new(values: Vec<Weight>, lens: impl Iterator<Item = usize>) -> Option<Self> {
        let mut slots = for_random_reads(values.len());
        let mut pending = Vec::new();
        for len in lens {
            if alias_bits(len) > SLOT_BITS {
                return None;
            }
            add_slots(&values[slots.len()..][..len], &mut slots, &mut pending);
        }
        Some(Self { values, slots })
    }

    /// The table of one list, or `None` if it is too long or a weight is not allowed.
    pub fn of(weights: &[f64]) -> Option<Self> {
        let values = weights.iter().map(|&weight| Weight::new(weight).ok());
        Self::new(
            values.collect::<Option<_>>()?,
            std::iter::once(weights.len()),
        )
    }

    /// The weights of the list that lies at `span`.
    #[inline(always)]
    pub fn get(&self, span: Range<usize>) -> Weights<'_> {
        Weights {
            table: self,
            start: span.start as u32,
            len: (span.end - span.start) as u32,
        }
    }
}

/// Appends the alias table of one list, by Vose's method in whole cells.
fn add_slots(values: &[Weight], slots: &mut Vec<u32>, pending: &mut Vec<u32>) {
    let (len, total) = (values.len(), sum(values));
    let (scale, full) = (cells_per_weight(len, total), cells_per_slot(len));
    // Until it is settled, a slot holds the cells that its entry is still owed.
    let start = slots.len();
    slots.extend(values.iter().map(|weight| (weight.get() * scale) as u32));
    let slots = &mut slots[start..];
    let settled = |kept: u32, alias: usize| (kept << alias_bits(len) | alias as u32) << SPARE_BITS;

    // The entries that are owed less than a slot come first, and the others from `heavy` on.
    pending.resize(len, 0);
    let (mut light, mut heavy) = (0, len);
    for (index, &owed) in (0..).zip(&*slots) {
        (pending[light], pending[heavy - 1]) = (index, index);
        light += usize::from(owed < full);
        heavy -= usize::from(owed >= full);
    }
    for place in 0..len {
        let index = pending[place] as usize;
        let owed = slots[index];
        slots[index] = match pending.get(heavy) {
            _ if owed == full => settled(0, index),
            Some(&donor) => {
                slots[donor as usize] -= full - owed;
                heavy += usize::from(slots[donor as usize] < full);
                settled(owed, donor as usize)
            }
            None => settled(owed, len),
        };
    }

    if let Some(slots) = slots.first_chunk_mut::<TOTAL_SLOTS>() {
        let mut bits = total.to_bits();
        for slot in slots.iter_mut().rev() {
            *slot |= bits as u32 % (1 << SPARE_BITS);
            bits >>= SPARE_BITS;
        }
    }
}
