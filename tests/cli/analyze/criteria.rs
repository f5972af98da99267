//! Listings: their limits, their words and their tables.

use std::collections::HashSet;

use expect_test::expect;
use serde_json::{Value, json};

use super::{ifs_in_a_row, list, on_gcd, on_source};
use crate::support::{Run, Sandbox};

const GATE: &str = "fn gate(a: bool, b: bool, c: bool) {\n    if a && (b || c) { open() }\n}\n";

fn criterion(run: Run, name: &str) -> Value {
    run.exits(0).json()["functions"][0]["criteria"][name].take()
}

#[test]
fn a_limit_caps_the_listing_and_not_the_count() {
    for (limit, listed, truncated) in [(5, 5, true), (12, 12, true), (13, 13, false), (0, 13, false)] {
        let prime = criterion(on_gcd(&format!("--fn gcd --format json --limit {limit}")), "prime-path");
        assert_eq!(list(&prime["requirements"]).len(), listed);
        assert_eq!((&prime["count"], &prime["truncated"]), (&json!(13), &json!(truncated)));
    }
    assert!(on_gcd("--fn gcd --limit 5").stdout.contains("… and 8 more; `--limit 0` lists all."));
}

#[test]
fn a_huge_count_is_exact_and_its_listing_is_capped_by_default() {
    let source = ifs_in_a_row(100);
    let count = (1_u128 << 100).to_string();
    let run = on_source("a.rs", &source, "--criterion prime-path --format json");
    assert!(run.stdout.contains(&format!("\"count\":{count},")));
    let prime = criterion(run, "prime-path");
    assert_eq!((list(&prime["requirements"]).len(), &prime["truncated"]), (1000, &json!(true)));
    assert!(
        on_source("a.rs", &source, "--fn many").stdout.contains(&format!("prime-path: {count} requirements"))
    );
}

#[test]
fn no_plan_leaves_the_test_paths_empty() {
    assert_eq!(criterion(on_gcd("--fn gcd --plan none --format json"), "edge")["test_paths"], json!([]));
    assert_eq!(
        list(&criterion(on_gcd("--fn gcd --plan fewest --format json"), "edge")["test_paths"]).len(),
        1
    );
}

#[test]
fn a_listing_too_long_to_plan_at_once_is_still_toured_whole() {
    // Each of 317 edges in is paired with each of 317 edges out.
    let graph: String = (0..317).map(|way| format!("s a{way}\na{way} m\nm b{way}\nb{way} t\n")).collect();
    let run = on_source("g.txt", &graph, "--graph g.txt --criterion edge-pair --limit 0 --format json");
    let pairs = criterion(run, "edge-pair");
    let toured: HashSet<&[Value]> =
        list(&pairs["test_paths"]).iter().flat_map(|path| list(path).windows(3)).collect();
    assert_eq!((&pairs["count"], toured.len()), (&json!(317 * 319), 317 * 319));
    assert_eq!(pairs["planned_in_batches"], true);
}

#[test]
fn test_paths_do_not_claim_what_none_can_tour() {
    let text =
        on_source("g.txt", "final: b\na b\na stuck\n", "--graph g.txt --criterion edge").exits(0).stdout;
    assert!(text.contains("1 test path for those that can be toured:"), "{text}");
}

#[test]
fn wrapping_loses_no_word_of_a_long_path() {
    let text =
        on_source("a.rs", &ifs_in_a_row(9), "--criterion prime-path --limit 0 --plan none").exits(0).stdout;
    assert!(text.lines().all(|line| line.chars().count() <= 110), "{text}");
    let unwrapped = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for sides in 0..512 {
        let outcomes: Vec<_> = (0..9).map(|bit| format!("x > {bit} is {}", sides >> bit & 1 == 1)).collect();
        assert!(unwrapped.contains(&outcomes.join(", then ")), "{sides}");
    }
}

#[test]
fn each_kind_of_test_is_told_in_the_sources_words() {
    let source = "fn f(lines: &[&str]) -> Option<()> {
        for line in lines {
            match line.parse().ok()? {
                Token::Comma => a(),
                Token::Dot => b(),
                _ => return None,
            }
        }
        if done() { c() }
        if done() { d() }
    }";
    expect![[r#"
        basis: 7 requirements
          B1  0 1 2 3 13             for line in lines has an item, then line.parse().ok()? fails
                                     (new: 0→1 1→2 2→3 3→13)
          B2  0 1 2 9 11 13          for line in lines has no more items, then done() is false (line 9),
                                     then done() is false (line 10)  (new: 2→9 9→11 11→13)
          B3  0 1 2 9 10 11 13       for line in lines has no more items, then done() is true (line 9),
                                     then done() is false (line 10)  (new: 9→10 10→11)
          B4  0 1 2 9 11 12 13       for line in lines has no more items, then done() is false (line 9),
                                     then done() is true (line 10)  (new: 11→12 12→13)
          B5  0 1 2 3 4 5 2 3 13     for line in lines has an item, then line.parse().ok()? succeeds,
                                     then line.parse().ok()? matches Token::Comma, then for line in lines has an item,
                                     then line.parse().ok()? fails  (new: 3→4 4→5 5→2)
          B6  0 1 2 3 4 6 7 2 3 13   for line in lines has an item, then line.parse().ok()? succeeds,
                                     then line.parse().ok()? matches Token::Dot, then for line in lines has an item,
                                     then line.parse().ok()? fails  (new: 4→6 6→7 7→2)
          B7  0 1 2 3 4 6 8 13       for line in lines has an item, then line.parse().ok()? succeeds,
                                     then line.parse().ok()? does not match Token::Dot, nor an arm above it
                                     (new: 6→8 8→13)
          Each is a whole test path.
    "#]].assert_eq(sections(&on_source("a.rs", source, "--criterion basis")));
}

#[test]
fn conditions_are_shown_as_truth_tables() {
    expect![[r#"
        multiple-condition: 4 requirements
          line 2: `a && (b || c)`
          a  b  c  outcome
          T  T  -  true
          T  F  T  true
          T  F  F  false
          F  -  -  false

          4 test paths for them all:
          T1  0 1 2 4 5     a is true, then b is true
          T2  0 1 2 3 4 5   a is true, then b is false, then c is true
          T3  0 1 2 3 5     a is true, then b is false, then c is false
          T4  0 1 5         a is false

        mcdc: 3 conditions
          line 2: `a && (b || c)`
          a  b  c  outcome  in the pair for
          T  T  -  true     a, b
          F  -  -  false    a
          T  F  F  false    b, c
          T  F  T  true     c

          4 test paths for them all:
          T1  0 1 2 4 5     a is true, then b is true
          T2  0 1 5         a is false
          T3  0 1 2 3 5     a is true, then b is false, then c is false
          T4  0 1 2 3 4 5   a is true, then b is false, then c is true
    "#]]
    .assert_eq(sections(&on_source("a.rs", GATE, "--criterion multiple-condition,mcdc")));
}

#[test]
fn an_mcdc_pair_differs_in_its_condition() {
    let mcdc = criterion(on_source("a.rs", GATE, "--criterion mcdc --format json"), "mcdc");
    assert_eq!(mcdc["count"], 3);
    for (index, (requirement, name)) in list(&mcdc["requirements"]).iter().zip(["a", "b", "c"]).enumerate() {
        assert_eq!((&requirement["condition"], &requirement["line"]), (&json!(name), &json!(2)));
        assert_eq!(requirement["decision"], "a && (b || c)");
        assert_eq!(
            json!([requirement["pair"][0][index], requirement["pair"][1][index]]),
            json!([true, false])
        );
    }
}

#[test]
fn data_flow_names_the_variable_and_both_lines() {
    let uses = criterion(on_gcd("--fn gcd --criterion all-uses --format json"), "all-uses");
    let p_uses = list(&uses["requirements"]).iter().filter(|pair| pair.get("to").is_some());
    assert_eq!((&uses["count"], p_uses.count()), (&json!(26), 16));
    assert!(
        on_gcd("--fn gcd --criterion all-uses")
            .stdout
            .contains("x, set at line 4, used by x > y (true) at line 3")
    );
}

#[test]
fn anomalies_come_with_data_flow() {
    let source = "fn f(_spare: u8) -> u8 {\n    let mut x = 1;\n    x = 2;\n    x\n}\n";
    let function = &on_source("a.rs", source, "--criterion all-defs --format json").json()["functions"][0];
    let message = "x, set at line 2, is set again at line 3 before any use";
    let anomaly = json!({ "kind": "dd", "variable": "x", "line": 2, "then_line": 3, "always": true, "message": message });
    assert_eq!(function["anomalies"], json!([anomaly]));
    assert!(on_source("a.rs", source, "--criterion all-defs").stdout.contains(message));
}

#[test]
fn given_tests_tour_a_function_by_node_id() {
    let source = "fn f(a: bool) -> u8 {\n    let g = || 0;\n    if a { 1 } else { g() }\n}\n";
    let sandbox = Sandbox::with(&[("a.rs", source), ("tests.txt", "[0, 1, 2, 3, 5]\n")]);
    let args = ["a.rs", "--tests", "tests.txt", "--criterion", "edge"];
    let edge = criterion(sandbox.run(&[&args[..], &["--format", "json"]].concat()), "edge");
    assert_eq!((&edge["count"], &edge["covered"]), (&json!(6), &json!(4)));
    expect![[r#"
        edge: 4 of 6 toured (66.6%)
          E1  0 1   the call starts, then `let g = || 0` runs  (toured by test 1)
          E2  1 2   `let g = || 0` runs, then `a` is tested  (toured by test 1)
          E3  2 3   a is true  (toured by test 1)
          E4  2 4   a is false  (not toured)
          E5  3 5   `1` runs, then the call ends  (toured by test 1)
          E6  4 5   `g()` runs, then the call ends  (not toured)

          1 test path for what is left:
          T1  0 1 2 4 5   a is false  (tours E4 E6)
    "#]]
    .assert_eq(sections(&sandbox.run(&args)));
}

/// The text after the graph.
fn sections(run: &Run) -> &str {
    run.stdout.splitn(3, "\n\n").nth(2).unwrap_or_else(|| panic!("{run:?}"))
}

const TWO_IFS: &str =
    "fn two(a: bool, b: bool, x: u8) -> u8 { if a { f() } else { g() } if b { h() } else { i() } x }";

#[test]
fn only_what_has_no_other_way_is_infeasible_and_no_test_path_takes_a_mark() {
    let sandbox = Sandbox::with(&[("a.rs", TWO_IFS), ("marks", "2 4 5")]);
    for plan in ["short", "fewest"] {
        let args =
            ["a.rs", "--fn", "two", "--infeasible", "marks", "--criterion", "edge,all-uses", "--plan", plan];
        let text = sandbox.run(&args).exits(0).stdout;
        assert!(text.contains("T2") && !text.contains("infeasible") && !text.contains("2 4 5"), "{text}");
    }
}

#[test]
fn truth_tables_come_with_test_paths() {
    let text = Sandbox::with(&[("a.rs", TWO_IFS)]).run(&["a.rs", "--criterion", "mcdc"]).exits(0).stdout;
    assert!(text.contains("2 test paths for them all") && !text.contains("tours"), "{text}");
}
