//! Choosing the sample that a user's function may be summed over.

use std::borrow::Cow;

use walkest_graph::{Node, NodeId, Status, Unknowns};

use super::{Evidence, Purpose};
use crate::checks::auxiliary::{self, Statements};
use crate::checks::missing::{self, Responses};
use crate::{Doubt, Draw, EstimateError, Sample, Value};

/// What a function of a node needs of the sample that it is summed over.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Audit {
    /// Whether it asked a fetched node for what only more requests could tell.
    reads_unknown: bool,
    /// Whether it asked that of an imputed node.
    reads_unread: bool,
    /// Whether no node may be taken as stated.
    needs_fetched: bool,
    /// The share by which stated values may be off, without the variance showing it.
    bias: f64,
    doubt: Option<Doubt>,
}

impl Audit {
    /// The audit of two functions that are summed together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            reads_unknown: self.reads_unknown || other.reads_unknown,
            reads_unread: self.reads_unread || other.reads_unread,
            needs_fetched: self.needs_fetched || other.needs_fetched,
            bias: self.bias.max(other.bias),
            doubt: self.doubt.or(other.doubt),
        }
    }

    fn with(self, statements: impl FnOnce() -> Statements, reliance: f64) -> Self {
        if reliance == 0.0 || self.needs_fetched || self.reads_unknown {
            return self;
        }
        match statements() {
            Statements::Usable(bias) => Self {
                bias: bias * reliance,
                ..self
            },
            Statements::Unusable => Self {
                needs_fetched: true,
                ..self
            },
        }
    }
}

impl<K, P> Evidence<'_, K, P> {
    /// Audits a function whose values are to be summed. Join those of several with [`Audit::and`].
    pub(crate) fn audit<V: Value>(&self, value: impl Fn(Node<'_, K, P>) -> V) -> Audit {
        let number = |node: Node<'_, K, P>| value(node).number();
        let statements = || {
            let mut values = self
                .usual(Purpose::Means)
                .draws()
                .map(|d| number(self.node(d)));
            let is_constant = values.next().is_none_or(|first| values.all(|x| x == first));
            let contradicted = self
                .contradicted
                .get_or_init(|| auxiliary::contradicted(self.crawl));
            auxiliary::of_number(self.crawl, number, is_constant, *contradicted)
        };
        let audit = self.audit_reads(|node| number(node).is_some());
        let statements = || self.of_labelled(number).unwrap_or_else(statements);
        audit.with(statements, self.reliance())
    }

    /// Audits a function that sorts nodes into categories.
    pub(crate) fn audit_category<T: Ord>(
        &self,
        category: impl Fn(Node<'_, K, P>) -> Option<T>,
    ) -> Audit {
        let statements = || auxiliary::of_category(self.crawl, &category);
        let audit = self.audit_reads(|node| category(node).is_some());
        let statements = || self.of_labelled(&category).unwrap_or_else(statements);
        audit.with(statements, self.reliance())
    }

    /// In a second phase few fetched nodes have labels, and a label is never stated wrongly. So stated
    /// values are used unless one of those nodes contradicts them.
    fn of_labelled<T: PartialEq>(&self, value: impl Fn(Node<'_, K, P>) -> T) -> Option<Statements> {
        let cache = self.crawl.cache();
        let is_wrong = |draw: Draw| {
            let node = self.crawl.node(draw.node);
            let has_both = cache.has(draw.node) && cache.listed_degree(draw.node).is_some();
            has_both && value(node.as_stated()) != value(node)
        };
        self.is_second_phase
            .then(|| match self.drawn.nodes.draws().any(is_wrong) {
                true => Statements::Unusable,
                false => Statements::Usable(0.0),
            })
    }

    /// The share of the weight that rests on stated values.
    fn reliance(&self) -> f64 {
        let sample = self.usual(Purpose::Means);
        let stated = sample.observed().filter(|draw| draw.stated);
        let stated: f64 = stated.map(|draw| draw.weight.max(0.0)).sum();
        if stated > 0.0 {
            (stated / sample.weight()).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    /// Runs a function over the draws, to see what it reads and where it has no value.
    fn audit_reads(&self, has_value: impl Fn(Node<'_, K, P>) -> bool) -> Audit {
        let (sample, cache) = (self.usual(Purpose::Means), self.crawl.cache());
        let (mut audit, unknowns) = (Audit::default(), Unknowns::default());
        // Whether any node lacks a value, and any has one: among the unfetched, and the fetched.
        let (mut seen, mut valued) = ([[false; 2]; 2], Vec::new());
        for draw in sample.observed() {
            let has_value = has_value(self.node(draw).watched(&unknowns));
            let is_unknown = unknowns.take();
            audit.needs_fetched |= is_unknown && draw.stated;
            audit.reads_unknown |= is_unknown && !draw.stated;
            seen[usize::from(cache.has(draw.node))][usize::from(has_value)] = true;
            valued.push(has_value);
        }
        for &draw in self.drawn.imputed.iter().filter(|_| !sample.is_exact()) {
            has_value(self.node(draw).watched(&unknowns));
        }
        audit.reads_unread = unknowns.take();
        // Labels that are kept by id, for fetched nodes only.
        audit.needs_fetched |= seen[0] == [true, false] && seen[1][1];
        if seen[1] == [true, true] && !sample.is_exact() {
            let mut responses = Responses::default();
            let own = |(draw, _): &(Draw, bool)| !draw.stated;
            for (draw, has_value) in sample.observed().zip(valued).filter(own) {
                responses.entry(draw.node).or_insert((0.0, has_value)).0 += draw.weight;
            }
            // A resample holds no node from outside the sample, such as those of the burn-in.
            let outside = |node: &&NodeId| {
                cache.status(**node) == Status::Listed && !responses.contains_key(node)
            };
            let is_closed = || {
                !cache
                    .fetched()
                    .iter()
                    .filter(outside)
                    .any(|&node| has_value(self.crawl.node(node)))
            };
            let follows = missing::follows_sampling(cache, &responses, is_closed);
            audit.doubt = follows.then_some(Doubt::Missingness);
        }
        audit
    }

    /// The sample to sum the audited functions over, with every doubt that they inherit.
    pub(crate) fn sample_for(
        &self,
        purpose: Purpose,
        audit: Audit,
    ) -> Result<Cow<'_, Sample>, EstimateError> {
        if audit.reads_unknown {
            return Err(EstimateError::UnfetchedNeighbors);
        }
        let (sample, doubt) = match &self.drawn.fetched {
            Some(fetched) if audit.needs_fetched && fetched.weight() > 0.0 => {
                (fetched, audit.doubt)
            }
            _ if audit.needs_fetched => (self.usual(purpose), Some(Doubt::Misstated)),
            _ => (self.usual(purpose), audit.doubt),
        };
        let mut sample = Cow::Borrowed(sample);
        if audit.reads_unread {
            let observed = sample.into_owned().without_imputed();
            sample = Cow::Owned(observed.doubted(Some(Doubt::UnreadPages)));
        } else if doubt.is_some() {
            sample = Cow::Owned(sample.into_owned().doubted(doubt));
        }
        if audit.bias > 0.0 && !audit.needs_fetched {
            sample.to_mut().bias = audit.bias;
        }
        Ok(sample)
    }
}
