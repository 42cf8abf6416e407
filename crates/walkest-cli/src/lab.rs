//! Seeded surveys of a dataset behind the simulated API, and the truth that they are after.

use std::num::NonZero;
use std::sync::Arc;

use indexmap::IndexMap;
use rand::Rng;
use walkest::graph::{Choose, Crawl, Graph, NodeId, Status, Stream};
use walkest::{Method, RunError, Runner, SetupError, Stop, Survey, View};

use crate::api::{Api, Time, Traits};
use crate::dataset::Dataset;
use crate::finding::Finding;
use crate::methods::MethodName;
use crate::population::{Population, Scope};
use crate::read::quoted;
use crate::setup::Setup;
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
    traits: Arc<Traits>,
    population: Arc<Population>,
}

impl<'a> Lab<'a> {
    /// With `needs_budget`, a setup with no budget gets the default one.
    ///
    /// # Errors
    /// If a start or a column is unknown, a setting is out of range, or no two nodes that show
    /// their lists are neighbours.
    pub(crate) fn new(
        dataset: &'a Dataset,
        mut setup: Setup,
        needs_budget: bool,
    ) -> Result<Self, Error> {
        let find = |name: &String| {
            let unknown = || format!("start {} is not a node of {}", quoted(name), dataset.name);
            (dataset.names.find(name)).ok_or_else(|| Error::Refused(unknown()))
        };
        let starts: Vec<_> = setup.starts.iter().map(find).collect::<Result<_, _>>()?;
        let nodes = dataset.graph.node_count();
        if needs_budget && setup.budget.is_none() {
            let lists = dataset.view.lists().len() as u64;
            setup.budget = NonZero::new(lists * LEAST_BUDGET.max(nodes as u64 / 20));
        }
        if setup.id_space.is_some_and(|ids| (ids as usize) < nodes) {
            return Err(Error::Refused(format!(
                "--id-space must be at least the number of nodes, {nodes}"
            )));
        }
        let traits = Traits::new(dataset, &setup)?;
        let population = Population::new(dataset, &starts, hidden(dataset, &setup, &traits)?)?;
        if starts.is_empty() && population.default_starts.is_empty() {
            let nodes = match (setup.page_limit, &setup.private) {
                (Some(pages), _) => {
                    format!("nodes that show their lists within the --page-limit of {pages}")
                }
                (None, Some(_)) => "nodes that show their lists".into(),
                (None, None) => "nodes".into(),
            };
            let cause = format!("no two {nodes} are neighbours, so there is nowhere to walk");
            return Err(Error::Refused(format!("{}: {cause}", dataset.name)));
        }
        Ok(Self {
            dataset,
            setup,
            starts,
            traits: Arc::new(traits),
            population: Arc::new(population),
        })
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
        fn set<T>(
            survey: Survey<u32>,
            value: Option<T>,
            setter: fn(Survey<u32>, T) -> Survey<u32>,
        ) -> Survey<u32> {
            value.into_iter().fold(survey, setter)
        }
        let mut stream = Stream::new(self.setup.seed, run);
        let offers = self.api(method).offers().clone();
        let nodes = self.dataset.graph.node_count() as u64;
        let ids = offers.ids.as_ref().map_or(nodes, |ids| ids.end() + 1);
        let mut survey = Survey::from_starts(self.starts.clone())
            .seed(stream.next_u64())
            .offers(offers)
            .view(self.dataset.view)
            .method(method.method(ids));
        if self.starts.is_empty() {
            let start = stream.pick(&self.population.default_starts);
            survey = survey.starts(start.map(|start| start.0));
        }
        let survey = set(survey, self.budget(), Survey::budget);
        let survey = set(survey, self.setup.chains, Survey::chains);
        let survey = set(survey, self.setup.in_flight, Survey::in_flight);
        let survey = set(survey, self.setup.burn_in, Survey::burn_in);
        let survey = set(survey, self.setup.thin, Survey::thin);
        set(survey, self.setup.page_limit, Survey::page_limit)
    }

    /// Whether `method` takes the nodes that no walk reaches for ids that are not in use. UNI does,
    /// so that it shares the truth of the walks.
    fn is_confined(&self, method: MethodName) -> bool {
        method == MethodName::Uni && !(self.dataset.view == View::Out && self.setup.offers_ids())
    }

    fn api(&self, method: MethodName) -> Api<'_> {
        let (is_confined, nodes) = (self.is_confined(method), &self.population);
        Api::new(self.dataset, &self.setup, &self.traits, move |node| {
            is_confined && !nodes.is_reached[node as usize] && !nodes.is_hidden[node as usize]
        })
    }

    /// Runs a [survey](Self::survey) by `method`. Give the runner any goals and callbacks first.
    ///
    /// # Errors
    /// If a setting is out of range, or a start cannot be walked from.
    pub(crate) fn run(
        &self,
        method: MethodName,
        runner: Runner<'_, u32>,
    ) -> Result<(Stop, Time), Error> {
        self.api(method).run(runner).map_err(|error| {
            let (index, cause) = match error {
                RunError::Setup(SetupError::StartPrivate(index)) => (index, "is private"),
                RunError::Setup(SetupError::StartIsolated(index)) => (index, "has no neighbour"),
                RunError::Setup(SetupError::StartIsHub(index)) => {
                    (index, "has a list past the page limit")
                }
                _ => return Error::refused(error),
            };
            let named = |name: &String| format!("start {} {cause}", quoted(name));
            let start = self.setup.starts.get(index);
            Error::Refused(start.map_or_else(|| error.to_string(), named))
        })
    }

    /// How far `survey`, which has run by `method`, reached.
    pub(crate) fn scope(&self, method: MethodName, survey: &Survey<u32>) -> Scope {
        let sizes = [Scope::Reached, Scope::All].map(|scope| self.population.size(scope));
        let may_differ = self.setup.offers_ids() && sizes[0] != sizes[1];
        match may_differ && !self.is_confined(method) && !survey.population().connected {
            true => Scope::All,
            false => Scope::Reached,
        }
    }

    /// The nodes that links lead to from the starts.
    pub(crate) fn population(&self) -> impl Iterator<Item = u32> {
        let nodes = (0..).zip(&self.population.is_reached);
        nodes.filter_map(|(node, is_reached)| is_reached.then_some(node))
    }

    /// Whether nodes may be private, or lists come in pages.
    pub(crate) fn hides(&self) -> bool {
        self.setup.private.is_some() || self.setup.page_size().is_some()
    }

    /// Which part of the dataset is in `scope`, in words; `None` if it is all of it.
    pub(crate) fn part(&self, scope: Scope) -> Option<String> {
        let (nodes, all) = (self.population.size(scope), self.dataset.graph.node_count());
        let is_out = self.dataset.view == View::Out;
        let part = match (scope, self.starts.len(), &self.population.roots[..]) {
            (Scope::All, ..) if is_out => "every node".into(),
            (Scope::All, ..) => "every node that has a neighbour".into(),
            (_, _, &[root]) if is_out => {
                let start = self.dataset.names.name(root);
                format!("what out-links reach from {}", quoted(&start))
            }
            _ if is_out => "what out-links reach from the starts".into(),
            (_, 0, _) => "the largest component".into(),
            (_, _, [_]) => "the component of the start".into(),
            _ => String::from("the separate components of the starts"),
        };
        let among = match self.population.is_hidden.contains(&true) {
            true => " among the nodes that show their whole list",
            false => "",
        };
        (nodes < all).then(|| format!("{part}{among}, which is {nodes} of the {all} nodes"))
    }

    /// A survey that has fetched every node in `scope`, so that its estimates are the truth.
    fn census(&self, scope: Scope) -> Result<Survey<u32>, Error> {
        let method = match scope {
            Scope::Reached => Method::BreadthFirst,
            Scope::All => MethodName::Uni.method(self.dataset.graph.node_count() as u64),
        };
        let mut survey = Survey::from_starts(self.population.roots.clone())
            .method(method)
            .view(self.dataset.view)
            .budget(u64::MAX);
        // Pages matter only to a page limit. Counts are the only source of a list that is not shown.
        let mut setup = Setup {
            counts: true,
            ..Setup::default()
        };
        if let Some(pages) = self.setup.page_limit {
            (survey, setup.page_size) = (survey.page_limit(pages), self.setup.page_size());
        }
        let bar = progress::bar("exact values", Some(self.population.size(scope) as u64));
        let runner = survey
            .runner()
            .on_progress(|survey| bar.set_position(survey.crawl().fetched().len() as u64));
        let api = Api::new(self.dataset, &setup, &self.traits, |_| false);
        api.run(runner).map_err(Error::refused)?;
        Ok(survey)
    }

    /// The exact value of each statistic for the nodes in `scope`, by name.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub(crate) fn truth(
        &self,
        scope: Scope,
        questions: &[Question],
    ) -> Result<IndexMap<String, Finding>, Error> {
        let census = self.census(scope)?;
        let _spinner = progress::spinner("exact values");
        let mut truth = Question::answers(questions, self.dataset, &census, None);
        truth.values_mut().for_each(Finding::mark_exact);
        Ok(truth)
    }
}

/// Whether each node is private, or past the page limit as the library counts it.
fn hidden(dataset: &Dataset, setup: &Setup, traits: &Traits) -> Result<Vec<bool>, Error> {
    let mut hidden = traits.is_private.clone();
    let (Some(page_size), Some(page_limit)) = (setup.page_size(), setup.page_limit) else {
        return Ok(hidden);
    };
    let mut crawl = Crawl::with_view(dataset.view);
    crawl.set_page_limit(page_limit);
    let entries = |node| match &dataset.arcs {
        Some(arcs) => arcs.following(node).len() + arcs.followers(node).len(),
        None => dataset.degree(node),
    };
    let may_be_hub = |&node: &NodeId| (entries(node) / page_size + 2) as u64 >= page_limit;
    let long = dataset.graph.nodes().filter(may_be_hub);
    let long = Vec::from_iter(long.map(|node| crawl.intern(node.0)));
    let api = Api::new(dataset, setup, traits, |_| false);
    let read = crawl.run(|request| api.fetch(request), |known| known.require(&long));
    read.map_err(Error::refused)?;
    for hub in crawl.fetched().filter(|node| node.status() == Status::Hub) {
        hidden[*hub.id() as usize] = true;
    }
    Ok(hidden)
}
