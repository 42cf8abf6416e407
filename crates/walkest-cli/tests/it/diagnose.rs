//! `walkest diagnose` on the layouts that samplers write.

use rand::RngExt;
use serde_json::{Value, json};
use walkest::diagnostics::diagnose;
use walkest::graph::Stream;

use crate::support::Folder;

const DRAWS: usize = 200;

/// Two chains of independent draws. The second is moved by `shift`.
fn chains(seed: u64, shift: f64) -> [Vec<f64>; 2] {
    [0, 1].map(|chain| {
        let mut stream = Stream::new(seed, chain);
        Vec::from_iter((0..DRAWS).map(|_| stream.random::<f64>() + shift * chain as f64))
    })
}

fn rows(row: impl Fn(usize) -> String) -> String {
    (0..DRAWS).map(|draw| row(draw) + "\n").collect()
}

#[test]
fn each_parameter_gets_its_own_verdict_in_every_layout() {
    let (mu, tau) = (chains(1, 0.0), chains(2, 5.0));
    let pair = |chain: usize, draw: usize| format!("{},{}", mu[chain][draw], tau[chain][draw]);
    let both = |file: &dyn Fn(usize) -> String| file(0) + &file(1);
    let stan = |chain: usize| {
        let head =
            "# model = m\n#   save_warmup = true\nlp__,accept_stat__,mu,tau\n-9,0.5,99,inf\n";
        let draws = rows(|draw| format!("{},0.9,{}", -mu[chain][draw], pair(chain, draw)));
        format!("{head}# Adaptation terminated\n# 1, 1\n{draws}# \n#  Elapsed Time: 0.1 seconds\n")
    };
    let plain = |chain| format!("mu,tau\n{}", rows(|draw| pair(chain, draw)));
    let long = both(&|chain| rows(|draw| format!("{chain},{draw},{}", pair(chain, draw))));
    let mixed = rows(|draw| format!("{0},1,{draw}\n{1},2,{draw}", pair(0, draw), pair(1, draw)));
    let tidy = both(&|chain| {
        rows(|draw| {
            format!(
                "{draw},{chain},mu,{}\n{draw},{chain},tau,{}",
                mu[chain][draw], tau[chain][draw]
            )
        })
    });
    let folder = Folder::with(&[
        ("stan1", &stan(0)),
        ("stan2", &stan(1)),
        ("joined", &both(&stan)),
        ("plain1", &plain(0)),
        ("plain2", &plain(1)),
        ("long", &format!("chain,draw,mu,tau\n{long}")),
        ("mixed", &format!("mu,tau,.chain,.iteration\n{mixed}")),
        ("tidy", &format!("Iteration,Chain,Parameter,value\n{tidy}")),
    ]);
    for files in [
        "stan1 stan2",
        "joined",
        "plain1 plain2",
        "long",
        "mixed",
        "tidy",
    ] {
        let found = &folder.json(&format!("diagnose {files}"))[0];
        assert_eq!(
            json!([found["chains"], found["converged"]]),
            json!([2, false]),
            "{files}"
        );
        let parameters = found["parameters"].as_object().unwrap();
        assert!(
            parameters
                .keys()
                .filter(|name| *name != "lp__")
                .eq(["mu", "tau"]),
            "{files}"
        );
        for (name, draws) in [("mu", &mu), ("tau", &tau)] {
            let expected = diagnose(draws);
            assert_eq!(parameters[name]["rhat"], expected.rhat.unwrap(), "{files}");
            assert_eq!(parameters[name]["verdict"], expected.verdict.to_string());
        }
    }
    assert!(
        folder
            .text("diagnose plain2 --parameters")
            .contains("of 2 parameters")
    );
    assert!(
        folder
            .error("diagnose stan1 plain2")
            .contains("no parameter \"lp__\"")
    );
}

#[test]
fn a_chain_that_is_not_a_number_is_not_dropped() {
    let [a, b] = chains(1, 0.0);
    let verdict = |third: &dyn Fn(usize) -> String| {
        let table = rows(|draw| format!("{},{},{}", a[draw], b[draw], third(draw)));
        let folder = Folder::with(&[("chains", &format!("a,b,c\n{table}"))]);
        folder.json("diagnose chains").remove(0)
    };
    let ends = |draw: usize, end: &str| {
        if draw < 150 {
            a[draw].to_string()
        } else {
            end.into()
        }
    };
    let all: [Value; 5] = [
        verdict(&|_| "NaN".into()),
        verdict(&|_| String::new()),
        verdict(&|draw| ends(draw, "NaN")),
        verdict(&|draw| ends(draw, "NA")),
        verdict(&|draw| ends(draw, "inf")),
    ];
    for found in all {
        assert_eq!(found["geweke_z"].as_array().unwrap().len(), 3);
        assert!(
            found["verdict"].as_str().unwrap().starts_with("undefined"),
            "{found}"
        );
    }
}

#[test]
fn the_numbers_that_pandas_gives_its_columns_are_no_draws() {
    let [a, b] = chains(1, 0.0);
    let whole = |draw: f64| (draw * 9.0) as u8 + 1;
    for table in [
        format!("0,1\n{}", rows(|at| format!("{},{}", a[at], b[at]))),
        format!(
            "0,1\n{}",
            rows(|at| format!("{},{}", whole(a[at]), whole(b[at])))
        ),
        format!(
            ",0,1\n{}",
            rows(|at| format!("{at},{},{}", whole(a[at]), whole(b[at])))
        ),
    ] {
        let text = Folder::with(&[("chains", &table)]).text("diagnose chains");
        let chains = text.lines().skip(1).take_while(|line| !line.is_empty());
        let lengths = chains.map(|line| line.split_whitespace().nth(1).unwrap());
        assert!(lengths.eq(["200"; 2]), "{text}");
    }
}
