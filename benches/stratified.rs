//! The error of a mean within a rare group, by the stratified walk, the plain walk and the default.
//!
//! `cargo bench --bench stratified -- FOLDER [graphs=a,b] [runs=200] [percent=5] [clusters=5] [seed=0]
//! [methods=rwrw,swrw,auto]`
//!
//! The group is 1% of the nodes, in clusters. A cluster is a random half of the nodes nearest to a
//! random centre, by personalised PageRank over degree. Lists show each neighbour's degree and
//! membership. The figures are the members' mean degree, and their mean of a score that only a node's
//! own page shows, which is the sum of its `region` and a uniform number.

use std::error::Error;

use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Choose, NodeId, Stream};
use walkest::walk::{Bulk, walkers::Restart};
use walkest::{Estimate, Method, Survey};
use walkest_benches::trials::{Cell, geometric_mean};
use walkest_benches::{Dataset, Options, QUERY_GRAPHS};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FIGURES: [&str; 2] = ["degree", "score"];

fn main() -> Result<()> {
    let Some(options) = Options::from_args() else {
        return Ok(());
    };
    let (runs, seed) = (options.get("runs", 200u64)?, options.get("seed", 0)?);
    let names = options.get("methods", "rwrw,swrw,auto".to_owned())?;
    let mut totals = Vec::from_iter(names.split(',').map(|name| (name, Vec::new(), 0, 0, 0)));
    println!("graph,inside,figure,method,rmse,gain,runs with a value,reliable,held");
    for data in options.datasets(&QUERY_GRAPHS)? {
        let data = data?;
        let study = Study::new(&data, options.get("clusters", 5)?, seed)?;
        let budget = data.budget(options.get("percent", 5.0)?);
        let mut first = None;
        for (name, gains, all, reliable, held) in &mut totals {
            let method = match *name {
                "rwrw" => Method::Reweighted,
                "nbrw" => Method::NonBacktracking,
                "swrw" => Method::Stratified,
                "auto" => Method::Auto,
                _ => return Err(format!("there is no method {name}").into()),
            };
            let mut cells = study.cells();
            for seed in seed..seed + runs {
                for (cell, estimate) in cells.iter_mut().zip(study.run(&method, budget, seed)?) {
                    cell.estimates.extend(estimate);
                }
            }
            let base = *first.get_or_insert(cells.each_ref().map(Cell::rmse));
            for ((figure, cell), base) in FIGURES.iter().zip(&cells).zip(base) {
                let (rmse, (trusted, right)) = (cell.rmse(), cell.coverage());
                let (gain, valued) = ((base / rmse).powi(2), cell.estimates.len());
                let (graph, inside) = (&data.name, study.inside());
                println!(
                    "{graph},{inside:.2},{figure},{name},{rmse:.4},{gain:.1},{valued},{trusted},{right}"
                );
                gains.push(gain);
                (*all, *reliable, *held) = (*all + runs, *reliable + trusted, *held + right);
            }
        }
    }
    for (name, gains, all, reliable, held) in totals {
        let gain = geometric_mean(gains);
        println!(
            "# {name}: gain {gain:.1}; of {all} intervals {reliable} are reliable, and {held} of those hold"
        );
    }
    Ok(())
}

struct Study<'a> {
    data: &'a Dataset,
    is_member: Vec<bool>,
    scores: Vec<f64>,
}

/// Membership, and on a node's own page its score.
type Profile = (bool, Option<f64>);

impl<'a> Study<'a> {
    fn new(data: &'a Dataset, clusters: usize, seed: u64) -> Result<Self> {
        let (graph, mut stream) = (&data.graph, Stream::new(seed, 7));
        let (nodes, mut is_member) = (graph.node_count(), vec![false; graph.node_count()]);
        let mut bulk = Bulk::new(graph, Restart::new(0.15)?).seed(seed);
        for _ in 0..clusters {
            let mut near = bulk
                .page_rank(NodeId(stream.index(nodes) as u32), 1_000_000)?
                .ranks();
            (near.iter_mut()).for_each(|rank| rank.value /= graph.list(rank.node).len() as f64);
            near.sort_by(|a, b| b.value.total_cmp(&a.value));
            near.retain(|rank| !is_member[rank.node.index()] && stream.chance(1.0, 2.0));
            for rank in near.iter().take(nodes / 100 / clusters) {
                is_member[rank.node.index()] = true;
            }
        }
        let regions = data
            .columns
            .get("region")
            .ok_or("there is no column region")?;
        let scores = regions
            .iter()
            .map(|region| region + stream.unit())
            .collect();
        Ok(Self {
            data,
            is_member,
            scores,
        })
    }

    fn members(&self) -> impl Iterator<Item = NodeId> {
        self.data
            .graph
            .nodes()
            .filter(|node| self.is_member[node.index()])
    }

    /// The share of the members' list entries that name members.
    fn inside(&self) -> f64 {
        let entries = || self.members().flat_map(|node| self.data.graph.list(node));
        entries().filter(|v| self.is_member[v.index()]).count() as f64 / entries().count() as f64
    }

    /// An empty cell for each figure.
    fn cells(&self) -> [Cell; 2] {
        let cell = |value: &dyn Fn(NodeId) -> f64| Cell {
            truth: self.members().map(value).sum::<f64>() / self.members().count() as f64,
            estimates: Vec::new(),
        };
        [
            cell(&|node| self.data.graph.list(node).len() as f64),
            cell(&|node| self.scores[node.index()]),
        ]
    }

    /// The figures of one run, which has none if it meets no member.
    fn run(&self, method: &Method, budget: u64, seed: u64) -> Result<[Option<Estimate>; 2]> {
        let api = SimulatedApi::new(&self.data.graph).profiles();
        let survey = Survey::<u32, Profile>::new(self.data.start(seed).0);
        let mut survey = survey.method(method.clone()).seed(seed).budget(budget);
        survey.runner().group(|profile| profile.0).run(|request| {
            let id = request.id;
            let profile = |&v: &u32| {
                (
                    self.is_member[v as usize],
                    (v == id).then(|| self.scores[v as usize]),
                )
            };
            api.fetch(request)
                .map(|page| page.with_profiles(&id, profile))
        })?;
        let evidence = survey.evidence();
        Ok([
            evidence
                .mean(|node| node.profile()?.0.then(|| node.degree()))
                .ok(),
            evidence
                .mean(|node| node.profile().filter(|profile| profile.0)?.1)
                .ok(),
        ])
    }
}
