//! The serialised form of what was [`Drawn`]. Checkpoints hold it, so every name here is permanent,
//! as are those of the variants of [`Design`], [`Doubt`] and [`Scale`].

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use walkest_graph::{Map, NodeId};

use crate::draw::Weighted;
use crate::sample::Part;
use crate::{Design, Doubt, Draw, Drawn, ListEntry, Sample, Scale, Series};

#[derive(Serialize, Deserialize)]
struct StoredDrawn {
    nodes: Columns,
    totals: Option<Columns>,
    fetched: Option<Columns>,
    entries: Option<Columns>,
    distances: Vec<([usize; 2], u32)>,
    #[serde(default)]
    imputed: Vec<(NodeId, f64, bool)>,
    #[serde(default)]
    imputed_degrees: Vec<(NodeId, [u32; 2])>,
    connected: bool,
    fixed_burn_in: bool,
    #[serde(default)]
    counts_fetched: bool,
}

/// A sample as columns of integers, most of them small.
#[derive(Serialize, Deserialize)]
struct Columns {
    scale: Scale,
    doubt: Option<Doubt>,
    frame: Option<f64>,
    /// The number of series and the size share of each part.
    parts: Vec<(usize, f64)>,
    /// The design of each series, the shares of its rounds, and the length of each unit.
    series: Vec<(Design, Vec<f64>, Vec<usize>)>,
    /// The nodes of each term, as [`Recent`] codes them.
    nodes: Vec<u64>,
    /// For each term, twice the place of its weight in `weights`, plus 1 if it is stated. `None`
    /// repeats the code before, as the entries of one list mostly do.
    codes: Vec<Option<usize>>,
    weights: Vec<f64>,
}

/// The last two distinct nodes. They have the codes 0 and 1, and any other node its number plus 2.
/// A walk's entries name each node four times running.
#[derive(Default)]
struct Recent([NodeId; 2]);

impl Recent {
    fn note(&mut self, node: NodeId) -> NodeId {
        if self.0[0] != node {
            self.0 = [node, self.0[0]];
        }
        node
    }

    fn encode(&mut self, node: NodeId) -> u64 {
        let place = self.0.iter().position(|&recent| recent == node);
        self.note(node);
        place.map_or(u64::from(node.0) + 2, |place| place as u64)
    }

    fn decode(&mut self, code: u64) -> Option<NodeId> {
        Some(self.note(match code.checked_sub(2) {
            Some(number) => NodeId(number.try_into().ok()?),
            None => self.0[code as usize],
        }))
    }
}

/// A term that names `N` nodes, and may be stated.
trait Term<const N: usize>: Weighted {
    fn parts(self) -> ([NodeId; N], bool);
    fn of(nodes: [NodeId; N], weight: f64, stated: bool) -> Self;
}

impl Term<1> for Draw {
    fn parts(self) -> ([NodeId; 1], bool) {
        ([self.node], self.stated)
    }

    fn of([node]: [NodeId; 1], weight: f64, stated: bool) -> Self {
        Self {
            node,
            weight,
            stated,
        }
    }
}

impl Term<2> for ListEntry {
    fn parts(self) -> ([NodeId; 2], bool) {
        ([self.from, self.to], false)
    }

    fn of([from, to]: [NodeId; 2], weight: f64, _: bool) -> Self {
        Self { from, to, weight }
    }
}

impl Columns {
    fn of<const N: usize, D: Term<N>>(sample: &Sample<D>) -> Self {
        let series = |series: &Series<D>| {
            let lengths = series.units().map(<[_]>::len).collect();
            (series.design(), series.shares().to_vec(), lengths)
        };
        let mut columns = Self {
            scale: sample.scale(),
            doubt: sample.doubt,
            frame: sample.frame,
            parts: Vec::from_iter(sample.parts.iter().map(|p| (p.series, p.size_share))),
            series: sample.series().iter().map(series).collect(),
            nodes: Vec::new(),
            codes: Vec::new(),
            weights: Vec::new(),
        };
        let (mut recent, mut places, mut last) = (Recent::default(), Map::default(), None);
        for term in sample.draws() {
            let (nodes, stated) = term.parts();
            columns.nodes.extend(nodes.map(|node| recent.encode(node)));
            let place = *places.entry(term.weight().to_bits()).or_insert_with(|| {
                columns.weights.push(term.weight());
                columns.weights.len() - 1
            });
            let code = 2 * place + usize::from(stated);
            let is_new = last.replace(code) != Some(code);
            columns.codes.push(is_new.then_some(code));
        }
        columns
    }

    fn read<const N: usize, D: Term<N>, E: Error>(self) -> Result<Sample<D>, E> {
        let misfit = || E::custom("the columns of a sample do not fit each other");
        let mut recent = Recent::default();
        let nodes = self.nodes.into_iter().map(|code| recent.decode(code));
        let nodes: Vec<_> = nodes.collect::<Option<_>>().ok_or_else(misfit)?;
        let mut last = None;
        let term = |(&nodes, &code): (&[NodeId; N], &Option<usize>)| {
            last = code.or(last);
            let code = last?;
            Some(D::of(nodes, *self.weights.get(code / 2)?, code % 2 == 1))
        };
        let terms = nodes.as_chunks().0.iter().zip(&self.codes).map(term);
        let terms: Vec<_> = terms.collect::<Option<_>>().ok_or_else(misfit)?;

        let (mut rest, mut series) = (&terms[..], Vec::new());
        for (design, shares, lengths) in self.series {
            let unit = |length| Some(rest.split_off(..length)?.iter().copied());
            let units: Option<Vec<_>> = lengths.into_iter().map(unit).collect();
            let units = units.ok_or_else(misfit)?;
            series.push(Series::from_units(design, units, shares).map_err(E::custom)?);
        }
        if !rest.is_empty() || self.frame.is_some_and(|ids| !(1.0..2e19).contains(&ids)) {
            return Err(misfit());
        }
        let count = |sum: usize, part: &(usize, f64)| sum.checked_add(part.0);
        let shares = || self.parts.iter().map(|part| part.1);
        let parts_fit = self.parts.iter().try_fold(0, count) == Some(series.len())
            && shares().all(|share| share >= 0.0)
            && (shares().sum::<f64>() - 1.0).abs() < 1e-6;
        if !parts_fit {
            return Err(E::custom(
                "the parts of a sample must hold all its series, and have size shares that sum to 1",
            ));
        }
        let part = |(series, size_share)| Part { series, size_share };
        let mut sample = Sample::new(self.scale, series);
        sample.parts = self.parts.into_iter().map(part).collect();
        sample.frame = self.frame;
        Ok(sample.doubted(self.doubt))
    }
}

impl Serialize for Drawn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredDrawn {
            nodes: Columns::of(&self.nodes),
            totals: self.totals.as_ref().map(Columns::of),
            fetched: self.fetched.as_ref().map(Columns::of),
            entries: self.entries.as_ref().map(Columns::of),
            distances: self.distances.clone(),
            imputed: Vec::from_iter(self.imputed.iter().map(|d| (d.node, d.weight, d.stated))),
            imputed_degrees: self.imputed_degrees.clone(),
            connected: self.connected,
            fixed_burn_in: self.fixed_burn_in,
            counts_fetched: self.counts_fetched,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Drawn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredDrawn::deserialize(deserializer)?;
        let draw = |(node, weight, stated)| Draw::of([node], weight, stated);
        Ok(Self {
            nodes: stored.nodes.read()?,
            totals: stored.totals.map(Columns::read).transpose()?,
            fetched: stored.fetched.map(Columns::read).transpose()?,
            entries: stored.entries.map(Columns::read).transpose()?,
            distances: stored.distances,
            imputed: stored.imputed.into_iter().map(draw).collect(),
            imputed_degrees: stored.imputed_degrees,
            connected: stored.connected,
            fixed_burn_in: stored.fixed_burn_in,
            counts_fetched: stored.counts_fetched,
        })
    }
}
