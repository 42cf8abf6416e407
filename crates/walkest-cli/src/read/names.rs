//! The names that a file gives its nodes, and their numbering from 0.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::loose;

pub(super) type Labels = IndexSet<Box<str>, RandomState>;

/// The index of `label`, which is added if it is new.
pub(super) fn intern(labels: &mut Labels, label: &str) -> u32 {
    let known = labels.get_index_of(label);
    known.unwrap_or_else(|| labels.insert_full(label.into()).0) as u32
}

/// The name of each node of a graph: all in `numbers`, in rising order, or all in `text`.
#[derive(Clone, Debug, Default)]
pub struct Names {
    numbers: Vec<u32>,
    text: Labels,
    /// `None` where two names are alike.
    by_loose: OnceLock<HashMap<String, Option<u32>>>,
}

impl Names {
    /// The names 0 to `count - 1`.
    pub fn numbered(count: usize) -> Self {
        Self {
            numbers: (0..count as u32).collect(),
            ..Self::default()
        }
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.numbers.len() + self.text.len()
    }

    /// The name of a node, which must exist.
    pub fn name(&self, node: u32) -> Cow<'_, str> {
        match self.numbers.get(node as usize) {
            Some(number) => number.to_string().into(),
            None => Cow::Borrowed(&self.text[node as usize]),
        }
    }

    /// The node with this name, or else the only one whose name differs from it just in letter
    /// case or punctuation.
    pub fn find(&self, name: &str) -> Option<u32> {
        let name = &*plain_id(name);
        let node = match name.parse() {
            Ok(number) if self.numbers.get(number as usize) == Some(&number) => {
                return Some(number);
            }
            Ok(number) if self.text.is_empty() => self.numbers.binary_search(&number).ok(),
            _ => self.text.get_index_of(name),
        };
        node.map(|node| node as u32)
            .or_else(|| self.find_loosely(name))
    }

    fn find_loosely(&self, name: &str) -> Option<u32> {
        let index = self.by_loose.get_or_init(|| {
            let mut index = HashMap::default();
            for (node, name) in (0..).zip(&self.text) {
                let entry = index.entry(loose(name).into_owned());
                entry.and_modify(|twin| *twin = None).or_insert(Some(node));
            }
            index
        });
        *index.get(&*loose(name))?
    }

    /// A name that another node has too, but for letter case or punctuation.
    pub fn twin(&self) -> Option<&str> {
        let mut names = self.text.iter().map(AsRef::as_ref);
        names.find(|&name| loose(name) != name && self.find_loosely(name).is_none())
    }

    /// A name that is not a whole number, if at least three in four are.
    pub fn stray(&self) -> Option<&str> {
        let is_word = |name: &&str| name.parse::<i128>().is_err();
        let mut strays = self.text.iter().map(AsRef::as_ref).filter(is_word);
        strays
            .next()
            .filter(|_| 4 * (1 + strays.count()) <= self.count())
    }
}

/// The value of a whole number with an exponent, such as `1e+05`, and whether no digit was lost.
fn with_exponent(name: &str) -> Option<(f64, bool)> {
    let digits = name.split_once('+')?.0.strip_suffix(['e', 'E'])?;
    let value: f64 = name.replacen(',', ".", 1).parse().ok()?;
    let shown = digits.matches(|c: char| c.is_ascii_digit()).count() as f64;
    // Spreadsheets round from 12 digits up, and a double holds 15.
    let is_whole = value.abs() < 1e11 || (value.abs() < 1e15 && shown > value.abs().log10());
    (value.fract() == 0.0).then_some((value, is_whole))
}

/// Whether a spreadsheet has cut a long id short, as in `1.23457E+17`.
pub(super) fn is_rounded(name: &str) -> bool {
    with_exponent(name).is_some_and(|(_, is_whole)| !is_whole)
}

/// Data frames write the id 12 as `12.0` once its column has a gap, R writes 100000 as `1e+05`, and
/// NumPy gives every number an exponent.
pub(super) fn plain_id(name: &str) -> Cow<'_, str> {
    if let Some((value, true)) = with_exponent(name) {
        return value.to_string().into();
    }
    let whole = name.strip_suffix(".0").filter(|x| x.parse::<i64>().is_ok());
    whole.unwrap_or(name).into()
}

/// The number that `text` starts with and its length, if it is written as a `u32` prints.
/// `007` is a name of its own.
#[inline]
pub(super) fn leading_number(text: &[u8]) -> Option<(u32, usize)> {
    let (number, length) = atoi_simd::parse_prefix_pos::<u32, false>(text).ok()?;
    (length == 1 || text[0] != b'0').then_some((number, length))
}

fn number(name: &str) -> Option<u32> {
    let whole = leading_number(name.as_bytes()).filter(|&(_, length)| length == name.len());
    whole.map(|(number, _)| number)
}

/// Collects pairs of names. While every name is a number, none is hashed.
#[derive(Default)]
pub(super) struct Pairs {
    /// The numbers themselves, or indices into `text` once that has a name.
    pub(super) pairs: Vec<(u32, u32)>,
    pub(super) text: Labels,
}

impl Pairs {
    pub(super) fn is_numeric(&self) -> bool {
        self.text.is_empty()
    }

    /// Adds a pair. A loop makes its node exist and is no edge.
    pub(super) fn add(&mut self, from: &str, to: &str) {
        let (from, to) = (&*plain_id(from), &*plain_id(to));
        if let (true, Some(from), Some(to)) = (self.is_numeric(), number(from), number(to)) {
            return self.pairs.push((from, to));
        }
        self.turn_to_text();
        let pair = (intern(&mut self.text, from), intern(&mut self.text, to));
        self.pairs.push(pair);
    }

    fn turn_to_text(&mut self) {
        if self.is_numeric() {
            let mut nodes = HashMap::default();
            for end in self.pairs.iter_mut().flat_map(|(from, to)| [from, to]) {
                let node = nodes.entry(*end);
                *end = *node.or_insert_with(|| intern(&mut self.text, &end.to_string()));
            }
        }
    }

    /// Numbers the nodes from 0: numeric names by size, others by first mention.
    pub(super) fn finish(mut self) -> (Names, Vec<(u32, u32)>) {
        let largest = self.pairs.iter().map(|&(from, to)| from.max(to)).max();
        let (words, mut names) = (largest.unwrap_or(0) as usize / 64 + 1, Names::default());
        match self.is_numeric() && words <= self.pairs.len().max(1 << 16) {
            true => names.numbers = rank(&mut self.pairs, words),
            false => self.turn_to_text(),
        }
        names.text = self.text;
        (names, self.pairs)
    }
}

/// Replaces each number by its rank, and returns the numbers in order. A bit for each stays in
/// cache where a table of ranks would not.
fn rank(pairs: &mut [(u32, u32)], words: usize) -> Vec<u32> {
    let place = |number: u32| (number as usize / 64, 1u64 << (number % 64));
    let mut seen = vec![0u64; words];
    for (word, bit) in pairs.iter().flat_map(|&(u, v)| [place(u), place(v)]) {
        seen[word] |= bit;
    }
    let mut numbers = Vec::new();
    let mut before = Vec::with_capacity(words);
    for (word, mut bits) in (0u32..).zip(seen.iter().copied()) {
        before.push(numbers.len() as u32);
        while bits != 0 {
            numbers.push(word * 64 + bits.trailing_zeros());
            bits &= bits - 1;
        }
    }
    if numbers.last().map_or(0, |&last| last as usize) >= numbers.len() {
        for end in pairs.iter_mut().flat_map(|(from, to)| [from, to]) {
            let (word, bit) = place(*end);
            *end = before[word] + (seen[word] & (bit - 1)).count_ones();
        }
    }
    numbers
}
