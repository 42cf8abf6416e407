//! A dataset behind the simulated API, and seeded surveys of it.

use std::num::NonZero;

use indexmap::IndexMap;
use rand::Rng;
use walkest::graph::simulate::{Failure, Network, SimulatedApi};
use walkest::graph::{Choose, Crawl, Csr, Graph, NodeId, Status, Stream};
use walkest::{Answer, Method, Request, RunError, Runner, SetupError, Stop, Survey};

use crate::dataset::Dataset;
use crate::finding::Finding;
use crate::methods::MethodName;
use crate::read::quoted;
use crate::setup::{Reveal, Setup};
use crate::stat::Question;
use crate::{Error, progress};

/// The least budget that is given by default.
const LEAST_BUDGET: u64 = 200;

/// Makes and runs surveys of one dataset. Ids in a survey are the dataset's node numbers.
#[derive(Clone, Debug)]
pub(crate) struct Lab<'a> {
    dataset: &'a Dataset,
    setup: Setup,
    starts: Vec<u32>,
    private: Vec<bool>,
    /// The components of the nodes that show their lists, the largest first.
    parts: Vec<Vec<NodeId>>,
    /// The nodes that show their lists, in parts that are not described. Only UNI can hit one. To
    /// it they are ids that are not in use, so that every method describes the same nodes.
    elsewhere: Vec<bool>,
}

type Fetch<'a> = Box<dyn Fn(Request<u32>) -> Result<Answer<u32>, Failure> + 'a>;

impl<'a> Lab<'a> {
    /// With `needs_budget`, a setup with no budget gets the default one.
    ///
    /// # Errors
    /// If a start or the private column is unknown, a setting is out of range, or no two nodes
    /// that show their lists are neighbours.
    pub(crate) fn new(
        dataset: &'a Dataset,
        mut setup: Setup,
        needs_budget: bool,
    ) -> Result<Self, Error> {
        let find = |name: &String| {
            let unknown = || {
                Error::Refused(format!(
                    "start {} is not a node of {}",
                    quoted(name),
                    dataset.name
                ))
            };
            dataset.names.find(name).ok_or_else(unknown)
        };
        let starts = setup.starts.iter().map(find).collect::<Result<_, _>>()?;
        let private = match &setup.private {
            Some(column) => dataset
                .numbers(column)?
                .iter()
                .map(|&value| value == 1.0)
                .collect(),
            None => vec![false; dataset.graph.node_count()],
        };
        if needs_budget && setup.budget.is_none() {
            let lists = if dataset.arcs.is_some() { 2 } else { 1 };
            setup.budget = NonZero::new(lists * LEAST_BUDGET.max(private.len() as u64 / 20));
        }
        if setup
            .id_space
            .is_some_and(|ids| (ids as usize) < private.len())
        {
            return Err(Error::Refused(format!(
                "--id-space must be at least the number of nodes, {}",
                private.len()
            )));
        }
        let mut lab = Self {
            dataset,
            setup,
            starts,
            private,
            parts: Vec::new(),
            elsewhere: Vec::new(),
        };
        let mut hidden = lab.private.clone();
        if let Some(page_size) = lab.setup.page_size {
            lab.hide_hubs(page_size.get(), &mut hidden)?;
        }
        lab.parts = match hidden.contains(&true) {
            false => dataset.graph.components(),
            true => {
                let shown = dataset
                    .graph
                    .edges()
                    .filter(|(u, v)| !hidden[u.index()] && !hidden[v.index()]);
                let shown: Vec<_> = shown.map(|(u, v)| (u.0, v.0)).collect();
                Csr::from_edges(hidden.len(), &shown)
                    .map_err(Error::refused)?
                    .components()
            }
        };
        if lab.starts.is_empty() && lab.parts.first().is_none_or(|largest| largest.len() < 2) {
            let nodes = match lab.setup.page_limit {
                Some(pages) => {
                    format!("nodes that show their lists within the --page-limit of {pages}")
                }
                None if lab.hides() => "nodes that show their lists".into(),
                None => "nodes".into(),
            };
            let cause = format!("no two {nodes} are neighbours, so there is nowhere to walk");
            return Err(Error::Refused(format!("{}: {cause}", dataset.name)));
        }
        let mut elsewhere: Vec<bool> = hidden.iter().map(|hidden| !hidden).collect();
        lab.population()
            .for_each(|node| elsewhere[node as usize] = false);
        lab.elsewhere = elsewhere;
        Ok(lab)
    }

    /// Asks the library which lists are past the page limit.
    fn hide_hubs(&self, page_size: usize, hidden: &mut [bool]) -> Result<(), Error> {
        let Some(page_limit) = self.setup.page_limit else {
            return Ok(());
        };
        let (mut crawl, graph) = (Crawl::with_view(self.dataset.view), &self.dataset.graph);
        crawl.set_page_limit(page_limit);
        let entries = |node| match &self.dataset.arcs {
            Some(arcs) => arcs.following(node).len() + arcs.followers(node).len(),
            None => graph.list(node).len(),
        };
        let may_be_hub = |&node: &NodeId| (entries(node) / page_size + 2) as u64 >= page_limit;
        let long: Vec<NodeId> = graph
            .nodes()
            .filter(may_be_hub)
            .map(|node| crawl.intern(node.0))
            .collect();
        crawl
            .run(self.api(), |known| known.require(&long))
            .map_err(Error::refused)?;
        for hub in crawl.fetched().filter(|node| node.status() == Status::Hub) {
            hidden[*hub.id() as usize] = true;
        }
        Ok(())
    }

    /// The dataset.
    pub(crate) fn dataset(&self) -> &'a Dataset {
        self.dataset
    }

    /// The budget of each survey.
    pub(crate) fn budget(&self) -> Option<u64> {
        self.setup.budget.map(NonZero::get)
    }

    /// The same lab, and so the same population, with another budget.
    pub(crate) fn with_budget(&self, requests: u64) -> Self {
        let mut lab = self.clone();
        lab.setup.budget = NonZero::new(requests);
        lab
    }

    /// The survey for one run. Runs have independent seeds and, unless they were given, starts.
    pub(crate) fn survey(&self, method: MethodName, run: u64) -> Survey<u32> {
        let mut stream = Stream::new(self.setup.seed, run);
        let ids = self
            .setup
            .id_space
            .map_or(self.private.len() as u64, u64::from);
        let mut survey = Survey::from_starts(self.starts.clone())
            .seed(stream.next_u64())
            .method(method.method(ids));
        if self.starts.is_empty() {
            survey = survey.starts(stream.pick(&self.parts[0]).map(|start| start.0));
        }
        self.configure(survey)
    }

    fn configure(&self, survey: Survey<u32>) -> Survey<u32> {
        fn set<T>(
            survey: Survey<u32>,
            value: Option<T>,
            setter: fn(Survey<u32>, T) -> Survey<u32>,
        ) -> Survey<u32> {
            value.into_iter().fold(survey, setter)
        }
        let survey = set(
            survey.view(self.dataset.view),
            self.budget(),
            Survey::budget,
        );
        let survey = set(survey, self.setup.chains, Survey::chains);
        let survey = set(survey, self.setup.burn_in, Survey::burn_in);
        let survey = set(survey, self.setup.thin, Survey::thin);
        set(survey, self.setup.page_limit, Survey::page_limit)
    }

    /// Runs a survey on the simulated API. Give the runner any goals and callbacks first.
    ///
    /// # Errors
    /// If a setting is out of range, or a start cannot be walked from.
    pub(crate) fn run(&self, runner: Runner<'_, u32>) -> Result<Stop, Error> {
        runner
            .ids(|number| number as u32)
            .run(self.api())
            .map_err(|error| {
                let (index, cause) = match error {
                    RunError::Setup(SetupError::StartPrivate(index)) => (index, "is private"),
                    RunError::Setup(SetupError::StartIsolated(index)) => {
                        (index, "has no neighbour")
                    }
                    RunError::Setup(SetupError::StartIsHub(index)) => {
                        (index, "has a list past the page limit")
                    }
                    _ => return Error::refused(error),
                };
                let named = |name: &String| format!("start {} {cause}", quoted(name));
                Error::Refused(
                    self.setup
                        .starts
                        .get(index)
                        .map_or_else(|| error.to_string(), named),
                )
            })
    }

    fn api(&self) -> Fetch<'_> {
        match &self.dataset.arcs {
            Some(arcs) => self.serve(arcs),
            None => self.serve(&self.dataset.graph),
        }
    }

    fn serve<'s>(&'s self, graph: &'s (impl Network + Sync)) -> Fetch<'s> {
        let mut api = SimulatedApi::new(graph)
            .page_size(self.setup.page_size.map_or(usize::MAX, NonZero::get));
        if self.setup.private.is_some() {
            api = api.private(|node| self.private[node as usize]);
        }
        if self.setup.reveal == Reveal::Profiles {
            api = api.profiles();
        }
        Box::new(
            move |request| match self.elsewhere.get(request.id as usize) {
                Some(true) => Ok(Answer::gone()),
                _ => api.fetch(request),
            },
        )
    }

    /// The components that the surveys describe: those of the starts, or else the largest.
    fn described(&self) -> impl Iterator<Item = &Vec<NodeId>> {
        let has_start = |part: &[NodeId]| {
            self.starts
                .iter()
                .any(|&start| part.binary_search(&NodeId(start)).is_ok())
        };
        let count = if self.starts.is_empty() {
            1
        } else {
            self.parts.len()
        };
        self.parts[..count]
            .iter()
            .filter(move |part| self.starts.is_empty() || has_start(part))
    }

    /// The nodes that the surveys describe.
    pub(crate) fn population(&self) -> impl Iterator<Item = u32> {
        self.described().flatten().map(|node| node.0)
    }

    /// Whether some nodes may be private, or past the page limit.
    pub(crate) fn hides(&self) -> bool {
        self.setup.private.is_some() || self.setup.page_size.is_some()
    }

    /// Which part of the dataset the surveys describe, in words; `None` if it is all of it.
    pub(crate) fn part(&self) -> Option<String> {
        let (nodes, all) = (
            self.described().map(Vec::len).sum::<usize>(),
            self.private.len(),
        );
        let part = match (self.starts.len(), self.described().count()) {
            (0, _) => "the largest component",
            (_, 1) => "the component of the start",
            _ => "the separate components of the starts",
        };
        let among = if self.hides() {
            " among the nodes that show their whole list"
        } else {
            ""
        };
        (nodes < all).then(|| format!("{part}{among}, which is {nodes} of the {all} nodes"))
    }

    /// A survey that has fetched the whole population, so that its estimates are the truth.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub(crate) fn census(&self) -> Result<Survey<u32>, Error> {
        let starts = self.described().map(|part| part[0].0);
        let survey = Survey::from_starts(starts)
            .method(Method::BreadthFirst)
            .view(self.dataset.view);
        let mut survey = self
            .setup
            .page_limit
            .into_iter()
            .fold(survey.budget(u64::MAX), Survey::page_limit);
        let bar = progress::bar(
            "exact values",
            Some(self.described().map(Vec::len).sum::<usize>() as u64),
        );
        self.run(
            survey
                .runner()
                .on_progress(|survey| bar.set_position(survey.crawl().fetched().len() as u64)),
        )?;
        Ok(survey)
    }

    /// The exact value of each statistic for the population, by name.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub(crate) fn truth(&self, questions: &[Question]) -> Result<IndexMap<String, Finding>, Error> {
        let census = self.census()?;
        let _spinner = progress::spinner("exact values");
        Ok(Question::answers(questions, &census))
    }
}
