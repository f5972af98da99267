//! Plain graphs, touring, and the criteria beyond edges and prime paths.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, fixture};

const TOURING: &str = include_str!("../../fixtures/graphs/touring.txt");
const GCD: &str = include_str!("../../fixtures/rust/gcd.rs");

/// The one entry of `functions` that the words of `call` give.
#[track_caller]
fn report(sandbox: &Sandbox, call: &str) -> Value {
    let args: Vec<_> = call.split(' ').chain(["--format", "json"]).collect();
    sandbox.run(&args).exits(0).json()["functions"][0].take()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The paths of the requirements whose `flag` is set, as text.
fn flagged(criterion: &Value, flag: &str) -> Vec<String> {
    let names =
        |path: &Value| items(path).iter().map(|name| name.as_str().unwrap()).collect::<Vec<_>>().join(" ");
    let requirements = items(&criterion["requirements"]).iter();
    requirements.filter(|requirement| requirement[flag] == true).map(|found| names(&found["path"])).collect()
}

#[test]
fn each_textbook_graph_gives_its_requirements_and_fewest_test_paths() {
    for entry in fs::read_dir(fixture("graphs")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let sandbox = Sandbox::with(&[("g.txt", &text)]);
        let graph =
            report(&sandbox, "--graph g.txt --plan fewest --criterion node,edge,edge-pair,prime-path");
        let found = ["node", "edge", "edge-pair", "prime-path"].map(|name| {
            let criterion = &graph["criteria"][name];
            format!("{name}={}/{}", criterion["count"], items(&criterion["test_paths"]).len())
        });
        assert_eq!(text.lines().last().unwrap(), format!("# expect: {}", found.join(", ")));
        let complexity = &graph["complexity"];
        assert!(
            ["regions", "edges_nodes", "predicates"].iter().all(|way| complexity[way] == complexity["value"])
        );
    }
}

#[test]
fn gcd_has_the_counts_that_the_docs_give() {
    let sandbox = Sandbox::with(&[("gcd.rs", GCD)]);
    let docs = include_str!("../../docs/criteria.md");
    let mut rows = 0;
    for line in docs.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let Ok(count) = cells[cells.len() - 2].parse::<u64>() else { continue };
        let name = cells[1].trim_matches('`');
        let gcd = report(&sandbox, &format!("gcd.rs --fn gcd --criterion {name}"));
        assert_eq!(gcd["criteria"][name]["count"], count, "{name}");
        rows += 1;
    }
    assert_eq!(rows, 19, "each criterion but `specified` has a row");
}

#[test]
fn gcd_has_its_def_use_pairs_and_two_ways_through_each_round() {
    let sandbox = Sandbox::with(&[("gcd.rs", GCD)]);
    let call =
        "gcd.rs --fn gcd --loop-bound 60 --criterion all-defs,all-uses,all-p-uses,all-c-uses,all-paths";
    let criteria = &report(&sandbox, call)["criteria"];
    let counts = ["all-defs", "all-uses", "all-p-uses", "all-c-uses", "all-paths"]
        .map(|name| &criteria[name]["count"]);
    assert_eq!(json!(counts), json!([4, 26, 16, 10, (1u64 << 61) - 1]));
    let text = sandbox.run(&["gcd.rs", "--fn", "gcd", "--criterion", "all-uses"]).exits(0).stdout;
    assert!(text.contains("x, set at line 4, used by x > y (true) at line 3"), "{text}");
}

#[test]
fn each_touring_mode_credits_its_own_tours() {
    let files =
        [("g", TOURING), ("sidetrip", "1 2 3 6 3 4 5"), ("detour", "1 2 3 6 4 5"), ("path", "1 2 3 4 5")];
    let sandbox = Sandbox::with(&files);
    for (options, tour) in [
        ("sidetrip", None),
        ("sidetrip --tour sidetrips", Some("sidetrips")),
        ("sidetrip --tour detours", Some("sidetrips")),
        ("sidetrip --tour best-effort", None),
        ("sidetrip --tour best-effort --infeasible path", Some("sidetrips")),
        ("detour --tour sidetrips", None),
        ("detour --tour detours", Some("detours")),
        ("path --tour detours", Some("direct")),
    ] {
        let graph =
            report(&sandbox, &format!("--graph g --criterion specified --paths path --tests {options}"));
        let specified = &graph["criteria"]["specified"];
        assert_eq!(specified["requirements"][0]["tour"].as_str(), tour, "{options}");
        assert_eq!(specified["covered"], u64::from(tour.is_some()), "{options}");
    }
}

#[test]
fn a_function_is_toured_by_node_id() {
    let sandbox = Sandbox::with(&[("gcd.rs", GCD), ("tests", "0 1 2 3 1 5 6")]);
    let criteria =
        &report(&sandbox, "gcd.rs --fn gcd --tests tests --criterion edge,all-defs,mcdc")["criteria"];
    assert_eq!(json!(["edge", "all-defs", "mcdc"].map(|name| &criteria[name]["covered"])), json!([6, 3, 1]));
}

#[test]
fn what_is_unreachable_or_cannot_be_toured_is_named() {
    let sandbox =
        Sandbox::with(&[("g", "initial: a\nfinal: d\na b\na c\nb c\nc b\nc d\nb trap\ntrap trap\nlost d")]);
    let report = report(&sandbox, "--graph g --criterion edge,all-paths");
    let (graph, criteria) = (&report["graph"], &report["criteria"]);
    assert_eq!(graph["unreachable"], json!(["lost"]));
    assert_eq!(graph["single_entry_single_exit"], false);
    assert_eq!(graph["nodes"][0], json!({ "id": "a", "reaches": ["b", "c", "d", "trap"] }));
    assert_eq!(criteria["edge"]["count"], 7);
    assert_eq!(flagged(&criteria["edge"], "untourable"), ["b trap", "trap trap"]);
    assert!(criteria["all-paths"]["not_applicable"].as_str().unwrap().contains("several entries"));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let read = |graph: &str, tests: &str| {
        let mut report = report(&Sandbox::with(&[("g", graph), ("t", tests)]), "--graph g --tests t");
        [report["graph"].take(), report["criteria"].take()]
    };
    let clean = read("initial: 1\nfinal: 3\n1 2\n2 3\n1 3\n", "1 2 3\n");
    assert_eq!(flagged(&clean[1]["edge"], "covered"), ["1 2", "2 3"]);
    assert_eq!(
        read("\u{feff}Initial: 1\r\nFinal:\t3\r\n\r\n1\t2\r\n 2 -> 3 \r\n1,3", "\u{feff}\r\n[1, 2,\t3]"),
        clean
    );
    assert_eq!(read("1->2 # the long way\n2->3\n\n\n1->3", "1 -> 2 -> 3\r\n\r\n"), clean);
}

#[test]
fn a_mistake_gets_its_line_and_cause() {
    let files = [("g", TOURING), ("bad", "1 2\n2 3 4\n"), ("tests", "1 2 3 4 5\n1 2 4 5\n")];
    let sandbox = Sandbox::with(&files);
    for (args, place, cause) in [
        (&["--graph", "bad"][..], "bad:2:5", "an edge joins two nodes"),
        (&["--graph", "g", "--tests", "tests"], "tests:2:3", "no edge 2 -> 4"),
        (&["--graph", "g", "--paths", "tests"], "tests:2:3", "no edge 2 -> 4"),
    ] {
        let run = sandbox.run(args).exits(2);
        assert!(run.stderr.contains(place) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_plain_graph_can_be_drawn() {
    let sandbox = Sandbox::with(&[("g", "initial: shut\nfinal: shut\nshut ajar\najar ajar\najar shut")]);
    for format in ["dot", "mermaid", "svg", "html"] {
        assert!(
            sandbox.run(&["--graph", "g", "--format", format]).exits(0).stdout.contains("ajar"),
            "{format}"
        );
    }
}
