//! Each kind of the hard suite, on its generated graphs, with a few runs of each case.

use walkest_benches::hard::{KINDS, Outcome};

fn outcomes(kind: &str, runs: u64) -> Vec<(String, Outcome)> {
    let kind = KINDS.iter().find(|one| one.name == kind).unwrap();
    let mut all = Vec::new();
    for case in kind.cases(7, None).unwrap() {
        let named = |outcome| (case.name.clone(), outcome);
        all.extend(case.run(0..runs).unwrap().into_iter().map(named));
    }
    all
}

/// The figures of one run may all fail together, so only the runs count as independent. At a false
/// trust of 5%, 40 of them exceed 20% with a chance of 1e-4.
fn assert_seldom_wrong(outcomes: &[(String, Outcome)]) {
    let sum = |part: fn(&Outcome) -> usize| outcomes.iter().map(|one| part(&one.1)).sum::<usize>();
    assert!(
        5 * sum(|one| one.wrong) <= sum(|one| one.runs),
        "{outcomes:#?}"
    );
}

fn only(figures: &[&str], mut outcomes: Vec<(String, Outcome)>) -> Vec<(String, Outcome)> {
    outcomes.retain(|one| figures.contains(&one.1.figure));
    assert!(!outcomes.is_empty());
    outcomes
}

fn assert_never_reliable(outcomes: &[(String, Outcome)]) {
    assert!(
        outcomes.iter().all(|one| one.1.reliable == 0),
        "{outcomes:#?}"
    );
}

#[test]
fn many_short_chains_give_no_wrong_size() {
    assert_seldom_wrong(&only(&["nodes", "edges"], outcomes("chains", 4)));
}

/// The whiskers have the next test.
#[test]
fn graphs_that_trap_a_walk_seldom_give_a_wrong_size() {
    let mut all = only(&["nodes"], outcomes("traps", 8));
    all.retain(|one| !one.0.starts_with("whiskers"));
    assert_seldom_wrong(&all);
}

/// A run that has entered none of the paths sees a plain Barabasi-Albert graph, so no check can help it.
#[test]
fn a_run_that_has_gone_down_a_path_is_seldom_wrong() {
    let traps = KINDS.iter().find(|one| one.name == "traps").unwrap();
    let mut all = Vec::new();
    for case in traps.cases(7, None).unwrap() {
        for seed in (0..30).filter(|_| case.name.starts_with("whiskers")) {
            let survey = case.survey(seed).unwrap();
            if survey.crawl().fetched().any(|node| node.degree() <= 2) {
                let size = case.run(seed..seed + 1).unwrap().swap_remove(0);
                all.push((case.name.clone(), size));
            }
        }
    }
    assert!(all.len() >= 30);
    assert_seldom_wrong(&all);
}

/// With no check, these means are reliable in every run. With it, one in 100 is.
#[test]
fn a_heavy_tail_is_doubted_and_a_lighter_one_is_not() {
    let all = outcomes("tails", 7);
    let reliable = |figure| -> usize {
        only(&[figure], all.clone())
            .iter()
            .map(|one| one.1.reliable)
            .sum()
    };
    assert!(reliable("Pareto 1.16, mean") + reliable("lognormal 2.5, mean") <= 6);
    assert!(reliable("lognormal 1.25, mean") >= 21);
    assert_seldom_wrong(&all);
}

#[test]
fn a_rare_label_is_not_trusted_on_a_few_nodes() {
    let mut all = outcomes("rare", 5);
    assert_seldom_wrong(&all);
    // Such a walk visits the label about 20 times, at about five nodes.
    all.retain(|one| one.0.ends_with("mhrw, 1500"));
    assert!(all.iter().map(|one| one.1.reliable).sum::<usize>() <= 2);
}

#[test]
fn wrong_statements_give_no_wrong_figure() {
    let all = outcomes("misstated", 10);
    assert_seldom_wrong(&only(&["share"], all.clone()));
    assert_seldom_wrong(&only(&["edges"], all));
}

#[test]
fn unfetched_neighbors_are_not_read_in_silence() {
    let (profiles, ids): (Vec<_>, _) = outcomes("neighbors", 10)
        .into_iter()
        .partition(|one| one.0.ends_with("profiles"));
    assert_never_reliable(&ids);
    assert_seldom_wrong(&profiles);
    assert!(profiles.iter().any(|one| one.1.reliable > 5));
}

#[test]
fn undeclared_out_links_are_doubted() {
    assert_never_reliable(&outcomes("out-links", 5));
}

#[test]
fn cut_lists_are_doubted() {
    assert_never_reliable(&outcomes("cut", 2));
}

#[test]
fn private_nodes_do_not_leak_into_a_share() {
    assert!(outcomes("private", 10).iter().all(|one| one.1.wrong == 0));
}

#[test]
fn labels_for_a_resample_are_not_taken_for_a_subgroup() {
    assert_seldom_wrong(&outcomes("labels", 5));
}

#[test]
fn a_group_that_no_walk_met_has_no_upper_bound() {
    let all = outcomes("farm", 10);
    assert_seldom_wrong(&all);
    assert!(
        all.iter().map(|one| one.1.under).sum::<usize>() <= 12,
        "{all:#?}"
    );
}
