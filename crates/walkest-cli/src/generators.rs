//! Generated graphs, named as in `barabasi-albert:20000,8`.

use walkest::graph::generate::{self, Account, GenerateError, Person};
use walkest::graph::{Csr, Digraph};

use crate::Error;
use crate::read::{Column, Limits, quoted};

/// The network of `walkest` with no arguments.
pub(crate) const BUILT_IN: &str = "social:100000";
/// Fixed, so that `--seed` changes the runs and not the graph.
const SEED: f64 = 1.0;

/// What a generator makes.
pub(crate) enum Links {
    Edges(Csr),
    Arcs(Digraph),
}

type Generated = Result<(Links, Vec<Column>), GenerateError>;

/// A family of graphs.
#[derive(Debug)]
pub struct Generator {
    /// The part of a spec before the colon.
    pub(crate) name: &'static str,
    /// The parameters. `P` is a probability, and the others are whole. `SEED` may be left out.
    pub(crate) parameters: &'static [&'static str],
    /// About how many nodes and edges it would make.
    size: fn(&[f64]) -> [f64; 2],
    build: fn(&[f64]) -> Generated,
}

fn bare(graph: Result<Csr, GenerateError>) -> Generated {
    Ok((Links::Edges(graph?), Vec::new()))
}

/// Every family.
pub const GENERATORS: &[Generator] = &[
    Generator {
        name: "social",
        parameters: &["NODES", "SEED"],
        size: |p| [p[0], p[0] * 5.0],
        build: |p| social(p[0] as usize, p[1] as u64),
    },
    Generator {
        name: "follows",
        parameters: &["NODES", "SEED"],
        size: |p| [p[0], p[0] * 12.0],
        build: |p| follows(p[0] as usize, p[1] as u64),
    },
    Generator {
        name: "barabasi-albert",
        parameters: &["NODES", "LINKS", "SEED"],
        size: |p| [p[0], p[1] * (p[0] - p[1])],
        build: |p| {
            bare(generate::barabasi_albert(
                p[0] as usize,
                p[1] as usize,
                p[2] as u64,
            ))
        },
    },
    Generator {
        name: "erdos-renyi",
        parameters: &["NODES", "P", "SEED"],
        size: |p| [p[0], p[0] * p[0] / 2.0 * p[1].min(1.0)],
        build: |p| bare(generate::erdos_renyi(p[0] as usize, p[1], p[2] as u64)),
    },
    Generator {
        name: "watts-strogatz",
        parameters: &["NODES", "DEGREE", "P", "SEED"],
        size: |p| [p[0], p[0] * p[1] / 2.0],
        build: |p| {
            bare(generate::watts_strogatz(
                p[0] as usize,
                p[1] as usize,
                p[2],
                p[3] as u64,
            ))
        },
    },
    Generator {
        name: "cycle",
        parameters: &["NODES"],
        size: |p| [p[0], p[0]],
        build: |p| bare(generate::cycle(p[0] as usize)),
    },
    Generator {
        name: "hypercube",
        parameters: &["DIMENSION"],
        size: |p| [p[0].exp2(), p[0].exp2() * p[0] / 2.0],
        build: |p| bare(generate::hypercube(p[0] as usize)),
    },
    Generator {
        name: "barbell",
        parameters: &["BELL", "BAR"],
        size: |p| [2.0 * p[0] + p[1], p[0] * p[0] + p[1]],
        build: |p| bare(generate::barbell(p[0] as usize, p[1] as usize)),
    },
    Generator {
        name: "balanced-tree",
        parameters: &["BRANCHING", "HEIGHT"],
        size: |p| [p[0].powf(p[1]).max(p[1]); 2],
        build: |p| bare(generate::balanced_tree(p[0] as usize, p[1] as usize)),
    },
    Generator {
        name: "star",
        parameters: &["LEAVES"],
        size: |p| [p[0] + 1.0, p[0]],
        build: |p| bare(generate::star(p[0] as usize)),
    },
    Generator {
        name: "complete",
        parameters: &["NODES"],
        size: |p| [p[0], p[0] * p[0] / 2.0],
        build: |p| bare(generate::complete(p[0] as usize)),
    },
];

fn social(nodes: usize, seed: u64) -> Generated {
    let network = generate::social(nodes, seed)?;
    let column = |name, cell: fn(&Person) -> String| {
        Column::from_cells(name, network.people.iter().map(cell))
    };
    let columns = vec![
        column("community", |person| person.community.to_string()),
        column("region", |person| person.region.into()),
        column("age", |person| person.age.to_string()),
        column("posts", |person| person.posts.to_string()),
        column("bot", |person| u8::from(person.bot).to_string()),
    ];
    Ok((Links::Edges(network.graph), columns))
}

fn follows(nodes: usize, seed: u64) -> Generated {
    let network = generate::follows(nodes, seed)?;
    let column = |name, cell: fn(&Account) -> u32| {
        Column::from_cells(name, network.accounts.iter().map(cell))
    };
    let columns = vec![
        column("community", |account| account.community),
        column("bot", |account| account.bot.into()),
    ];
    Ok((Links::Arcs(network.graph), columns))
}

/// The value of a parameter that may be left out.
pub(crate) fn default(parameter: &str) -> Option<f64> {
    match parameter {
        "SEED" => Some(SEED),
        "BAR" => Some(0.0),
        _ => None,
    }
}

/// A parameter's value. The `000` of `20,000` is none, nor is `20.000` where a whole one is due.
fn number(text: &str, is_probability: bool) -> Option<f64> {
    let value = text.parse().ok().filter(|&value: &f64| value >= 0.0)?;
    let is_padded = text.len() > 1 && text.starts_with('0');
    let is_whole = value.fract() == 0.0 && (!text.contains('.') || text.contains('e'));
    (is_probability || is_whole && !is_padded).then_some(value)
}

impl Generator {
    /// The family that a spec names, whatever its parameters.
    pub(crate) fn named(spec: &str) -> Option<&'static Self> {
        let name = spec.split(':').next()?;
        GENERATORS
            .iter()
            .find(|generator| generator.name.eq_ignore_ascii_case(name))
    }

    /// How to write a spec, as in `barbell:BELL[,BAR]`.
    pub(crate) fn usage(&self) -> String {
        let part = |name: &&str| default(name).map_or(format!(",{name}"), |_| format!("[,{name}]"));
        let parts: String = self.parameters.iter().map(part).collect();
        format!("{}:{}", self.name, &parts[1..])
    }

    fn parse(&self, spec: &str) -> Option<Vec<f64>> {
        let mut given = spec.split_once(':')?.1.split(',');
        let value = |&name: &&str| match given.next() {
            Some(text) => number(text.trim(), name == "P"),
            None => default(name),
        };
        let values = self.parameters.iter().map(value).collect::<Option<_>>()?;
        given.next().is_none().then_some(values)
    }
}

/// The usage of every family.
pub(crate) fn usages() -> Vec<String> {
    GENERATORS.iter().map(Generator::usage).collect()
}

pub(crate) fn build(spec: &str, limits: Limits) -> Result<(Links, Vec<Column>), Error> {
    let refuse = |cause: String| Error::Refused(format!("{}: {cause}", quoted(spec)));
    let generator = Generator::named(spec);
    let generator =
        generator.ok_or_else(|| refuse(format!("the generators are {}", usages().join(" "))))?;
    let values = generator.parse(spec).ok_or_else(|| {
        refuse(format!(
            "write it as {}, with plain numbers",
            generator.usage()
        ))
    })?;
    let [nodes, edges] = (generator.size)(&values);
    limits
        .check(nodes as usize, edges as usize)
        .map_err(refuse)?;
    (generator.build)(&values).map_err(|error| refuse(error.to_string()))
}
