//! The kinds of hard input, each as several cases.

use std::path::Path;
use std::rc::Rc;

use walkest::graph::{Digraph, NodeId, Set, Stream};
use walkest::walk::Visit;
use walkest::{Answer, Method, Neighbor, Node, Stat, estimate::Needs, rejection::resample};

use super::{Case, Figure, Result, graphs};
use crate::Dataset;

/// One way in which a survey can be wrong.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    /// Its name.
    pub name: &'static str,
    cases: fn(&Inputs<'_>) -> Result<Vec<Case>>,
}

/// Every kind.
pub const KINDS: [Kind; 11] = [
    Kind::new("chains", chains),
    Kind::new("traps", traps),
    Kind::new("tails", tails),
    Kind::new("rare", rare),
    Kind::new("misstated", misstated),
    Kind::new("neighbors", neighbors),
    Kind::new("out-links", out_links),
    Kind::new("cut", cut),
    Kind::new("private", private),
    Kind::new("labels", labels),
    Kind::new("farm", farm),
];

impl Kind {
    const fn new(name: &'static str, cases: fn(&Inputs<'_>) -> Result<Vec<Case>>) -> Self {
        Self { name, cases }
    }

    /// Its cases, on graphs generated from `seed`, and on those of `folder` that suit it.
    ///
    /// # Errors
    /// If a graph cannot be read.
    pub fn cases(&self, seed: u64, folder: Option<&Path>) -> Result<Vec<Case>> {
        (self.cases)(&Inputs { seed, folder })
    }
}

struct Inputs<'a> {
    seed: u64,
    folder: Option<&'a Path>,
}

impl Inputs<'_> {
    fn real(&self, name: &str) -> Result<Option<Rc<Dataset>>> {
        let has = |folder: &&Path| folder.join(format!("{name}.edges.gz")).exists();
        let load = |folder| Dataset::load(folder, name).map(Rc::new);
        self.folder.filter(has).map(load).transpose()
    }

    /// Graphs on which an ordinary survey does well.
    fn usual(&self) -> Result<Vec<Rc<Dataset>>> {
        let generated = [
            graphs::social(30_000, self.seed)?,
            graphs::preferential(30_000, self.seed)?,
        ];
        Ok(generated
            .map(Rc::new)
            .into_iter()
            .chain(self.real("github")?)
            .collect())
    }

    /// A number for each node of `data`.
    fn column(&self, data: &Dataset, draw: impl Fn(&mut Stream) -> f64) -> Rc<[f64]> {
        let stream = &mut Stream::new(self.seed, 1);
        data.graph.nodes().map(|_| draw(stream)).collect()
    }

    fn flags(&self, data: &Dataset, share: f64) -> Rc<[f64]> {
        self.column(data, |stream| f64::from(stream.unit() < share))
    }
}

const AUTO: (&str, Method) = ("auto", Method::Auto);
const NBRW: (&str, Method) = ("nbrw", Method::NonBacktracking);
const MHRW: (&str, Method) = ("mhrw", Method::MetropolisHastings);

fn ids(data: &Dataset, id: u32) -> impl Iterator<Item = u32> {
    data.graph.list(NodeId(id)).iter().map(|node| node.0)
}

fn degree(data: &Dataset, id: u32) -> i64 {
    data.graph.list(NodeId(id)).len() as i64
}

fn is_in_region(data: &Dataset, id: u32) -> bool {
    data.columns["region"][id as usize] > 0.5
}

impl Case {
    /// Whole lists of ids, from one chain. A node's flag is its region.
    fn new(
        data: &Rc<Dataset>,
        (name, method): (&str, Method),
        budget: u64,
        figures: Vec<Figure>,
    ) -> Self {
        let own = Rc::clone(data);
        Self {
            name: format!("{}, {name}, {budget}", data.name),
            data: Rc::clone(data),
            fetch: Rc::new(move |id| Answer::new(is_in_region(&own, id), ids(&own, id))),
            method,
            chains: 1,
            budget,
            figures,
        }
    }

    fn served(
        self,
        how: &str,
        fetch: impl Fn(&Dataset, u32) -> Answer<u32, bool> + 'static,
    ) -> Self {
        let data = Rc::clone(&self.data);
        Self {
            name: format!("{}, {how}", self.name),
            fetch: Rc::new(move |id| fetch(&data, id)),
            ..self
        }
    }

    fn with_profiles(self) -> Self {
        self.served("profiles", |data, id| {
            summaries(ids(data, id), |v| (degree(data, v), is_in_region(data, v)))
                .profile(is_in_region(data, id))
        })
    }
}

/// A list that states a degree and a flag for each entry.
fn summaries(
    ids: impl Iterator<Item = u32>,
    stated: impl Fn(u32) -> (i64, bool),
) -> Answer<u32, bool> {
    Answer::neighbors(ids.map(|id| {
        let (degree, profile) = stated(id);
        Neighbor {
            id,
            degree: Some(degree),
            profile,
        }
    }))
}

fn flag() -> Stat<'static, u32, bool> {
    Stat::mean(|node| node.profile().copied())
}

fn basics(data: &Dataset) -> Vec<Figure> {
    vec![
        ("nodes", Stat::nodes(), data.graph.node_count() as f64),
        ("edges", Stat::edges(), data.graph.edge_count() as f64),
        (
            "degree",
            Stat::mean(|node| node.degree()),
            data.mean("degree"),
        ),
        ("region", flag(), data.mean("region")),
    ]
}

fn mean_and_total(column: &[f64]) -> Vec<Figure> {
    let value = || {
        let column = column.to_vec();
        move |node: Node<'_, u32, bool>| column[*node.id() as usize]
    };
    let total: f64 = column.iter().sum();
    vec![
        ("mean", Stat::mean(value()), total / column.len() as f64),
        ("total", Stat::total(value()), total),
    ]
}

/// Many short chains from one start.
fn chains(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let generated = [
        graphs::teams(100_000, inputs.seed)?,
        graphs::social(50_000, inputs.seed)?,
    ];
    let real = [inputs.real("dblp")?, inputs.real("facebook-pages")?];
    let mut cases = Vec::new();
    for data in generated
        .map(Rc::new)
        .into_iter()
        .chain(real.into_iter().flatten())
    {
        for (method, chains, budget) in [
            (AUTO, 8, 2000),
            (AUTO, 32, 2000),
            (AUTO, 64, 2000),
            (NBRW, 8, 2000),
            (NBRW, 32, 4000),
        ] {
            let case = Case::new(&data, method, budget, basics(&data));
            let name = format!("{}, {chains} chains", case.name);
            cases.push(Case {
                name,
                chains,
                ..case
            });
        }
    }
    Ok(cases)
}

/// Graphs with parts that a walk seldom enters, and seldom leaves.
fn traps(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let inputs = [
        (Some(Rc::new(graphs::ring_of_cliques()?)), 1000),
        (Some(Rc::new(graphs::whiskers(50_000, inputs.seed)?)), 2500),
        (Some(Rc::new(graphs::communities(inputs.seed)?)), 2000),
        (Some(Rc::new(graphs::sites(100_000, inputs.seed)?)), 3000),
        (inputs.real("web-notredame")?, 3200),
        (inputs.real("ego-facebook")?, 2000),
    ];
    let mut cases = Vec::new();
    for (data, budget) in inputs
        .into_iter()
        .filter_map(|(data, budget)| Some((data?, budget)))
    {
        cases.extend([AUTO, NBRW].map(|method| Case::new(&data, method, budget, basics(&data))));
    }
    Ok(cases)
}

/// Columns whose sum a few huge values decide.
fn tails(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    fn lognormal(stream: &mut Stream, sigma: f64) -> f64 {
        let radius = (-2.0 * (1.0 - stream.unit()).ln()).sqrt();
        (sigma * radius * (std::f64::consts::TAU * stream.unit()).cos()).exp()
    }
    type Law = fn(&mut Stream) -> f64;
    let laws: [([&str; 2], Law); 5] = [
        (["Pareto 1.16, mean", "Pareto 1.16, total"], |s| {
            graphs::pareto(s, 1.16)
        }),
        (["Pareto 1.5, mean", "Pareto 1.5, total"], |s| {
            graphs::pareto(s, 1.5)
        }),
        (["Pareto 2, mean", "Pareto 2, total"], |s| {
            graphs::pareto(s, 2.0)
        }),
        (["lognormal 2.5, mean", "lognormal 2.5, total"], |s| {
            lognormal(s, 2.5)
        }),
        (["lognormal 1.25, mean", "lognormal 1.25, total"], |s| {
            lognormal(s, 1.25)
        }),
    ];
    let mut cases = Vec::new();
    for data in inputs.usual()? {
        let of_law = |(names, law): ([&'static str; 2], Law)| {
            let figures = mean_and_total(&inputs.column(&data, law)).into_iter();
            figures
                .zip(names)
                .map(|((_, stat, truth), name)| (name, stat, truth))
        };
        let case = |method| {
            Case::new(
                &data,
                method,
                1000,
                laws.into_iter().flat_map(of_law).collect(),
            )
        };
        cases.extend([case(AUTO), case(NBRW), case(AUTO).with_profiles()]);
    }
    Ok(cases)
}

/// A label on one node in 200.
fn rare(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for data in inputs.usual()? {
        let label = inputs.flags(&data, 0.005);
        for (method, budget) in [(MHRW, 1500), (MHRW, 5000), (NBRW, 4000), (AUTO, 4000)] {
            cases.push(Case::new(&data, method, budget, mean_and_total(&label)));
        }
    }
    Ok(cases)
}

/// Lists that omit a rare flag for 30% of its holders, or state the degree 1 for 3% of nodes.
fn misstated(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for data in inputs.usual()? {
        let lots = inputs.column(&data, Stream::unit);
        let share = lots.iter().filter(|&&lot| lot < 0.01).count() as f64 / lots.len() as f64;
        for budget in [400, 1500] {
            let (lot, case) = (
                Rc::clone(&lots),
                Case::new(&data, AUTO, budget, vec![("share", flag(), share)]),
            );
            cases.push(case.served("flag omitted", move |data, id| {
                let stated = |v| (degree(data, v), lot[v as usize] < 0.007);
                summaries(ids(data, id), stated).profile(lot[id as usize] < 0.01)
            }));
            let (lot, case) = (
                Rc::clone(&lots),
                Case::new(&data, AUTO, budget, basics(&data)),
            );
            cases.push(case.served("degree 1", move |data, id| {
                let degree = |v| {
                    if lot[v as usize] < 0.03 {
                        1
                    } else {
                        degree(data, v)
                    }
                };
                summaries(ids(data, id), |v| (degree(v), is_in_region(data, v)))
                    .profile(is_in_region(data, id))
            }));
        }
    }
    Ok(cases)
}

/// The share of a node's neighbours that have its own flag.
fn neighbors(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for data in inputs.usual()? {
        let alike = |NodeId(id)| {
            let same =
                ids(&data, id).filter(|&v| is_in_region(&data, v) == is_in_region(&data, id));
            same.count() as f64 / degree(&data, id) as f64
        };
        let truth = data.graph.nodes().map(alike).sum::<f64>() / data.graph.node_count() as f64;
        let case = |method| {
            let stat = Stat::mean(|node: Node<'_, u32, bool>| {
                let same = node.neighbors().filter(|v| v.profile() == node.profile());
                same.count() as f64 / node.degree() as f64
            });
            Case::new(&data, method, 1500, vec![("alike", stat, truth)])
        };
        cases.extend([
            case(AUTO),
            case(AUTO).with_profiles(),
            case(NBRW).with_profiles(),
        ]);
    }
    Ok(cases)
}

/// Lists of out-links, which the user did not declare.
fn out_links(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let data = Rc::new(graphs::preferential(30_000, inputs.seed)?);
    let networks: [(&str, Digraph); 3] = [
        ("as a tree", graphs::out_tree(30_000)?),
        (
            "as citations",
            graphs::citations(&data.graph, 0.0, inputs.seed)?,
        ),
        (
            "half returned",
            graphs::citations(&data.graph, 0.5, inputs.seed)?,
        ),
    ];
    let mut cases = Vec::new();
    for (how, network) in networks.map(|(how, network)| (how, Rc::new(network))) {
        for method in [AUTO, NBRW] {
            let (network, figures) = (
                Rc::clone(&network),
                vec![("nodes", Stat::nodes(), 30_000.0)],
            );
            cases.push(
                Case::new(&data, method, 1000, figures).served(how, move |_, id| {
                    Answer::new(false, network.following(NodeId(id)).iter().map(|v| v.0))
                }),
            );
        }
    }
    Ok(cases)
}

/// Lists that end after their first entries, without saying so.
fn cut(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for data in inputs.usual()? {
        for most in [50, 200] {
            let case = || Case::new(&data, AUTO, 1500, basics(&data));
            cases.push(case().served(&format!("first {most}"), move |data, id| {
                Answer::new(is_in_region(data, id), ids(data, id).take(most))
            }));
            cases.push(
                case().served(&format!("first {most}, profiles"), move |data, id| {
                    let stated = |v| (degree(data, v), is_in_region(data, v));
                    summaries(ids(data, id).take(most), stated).profile(is_in_region(data, id))
                }),
            );
        }
    }
    Ok(cases)
}

/// A flag that marks the private nodes, none of which is in the population.
fn private(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let case = |data: Rc<Dataset>| {
        let is_private = inputs.flags(&data, 0.15);
        let case = Case::new(&data, AUTO, 1500, vec![("share", flag(), 0.0)]);
        case.served("profiles", move |data, id| {
            let stated = |v| (degree(data, v), is_private[v as usize] > 0.0);
            match stated(id) {
                (_, true) => Answer::private().profile(true),
                _ => summaries(ids(data, id), stated).profile(false),
            }
        })
    };
    Ok(inputs.usual()?.into_iter().map(case).collect())
}

/// Labels for 300 nodes that were resampled from the sample, and none for the rest.
fn labels(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for data in inputs.usual()? {
        let is_low: Vec<_> = data.columns["degree"].iter().map(|&d| d <= 4.0).collect();
        let truth = is_low.iter().filter(|&&is| is).count() as f64 / is_low.len() as f64;
        let case = |method| {
            let is_low = is_low.clone();
            let stat = Stat::new(Needs::Nodes, move |evidence| {
                let sample = evidence.sample();
                let fetched = sample
                    .draws()
                    .filter(|draw| !draw.stated && draw.weight > 0.0);
                let visits = fetched.map(|draw| Visit {
                    node: NodeId(*draw.node.id()),
                    weight: draw.weight,
                });
                let chosen = resample(&Vec::from_iter(visits), 300, &mut Stream::new(0, 0));
                let chosen: Set<_> = chosen.into_iter().flatten().map(|node| node.0).collect();
                evidence.mean(|node| chosen.get(node.id()).map(|&id| is_low[id as usize]))
            });
            Case::new(&data, method, 2000, vec![("low degree", stat, truth)])
        };
        cases.extend([
            case(AUTO),
            case(NBRW),
            case(MHRW),
            case(AUTO).with_profiles(),
        ]);
    }
    Ok(cases)
}

/// A group of 1% that hangs on 40 links.
fn farm(inputs: &Inputs<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for host in inputs.usual()? {
        let data = Rc::new(graphs::with_farm(&host, inputs.seed)?);
        let case = |method| {
            Case::new(
                &data,
                method,
                1500,
                vec![("share", flag(), data.mean("region"))],
            )
        };
        cases.extend([case(AUTO), case(NBRW)]);
    }
    Ok(cases)
}
