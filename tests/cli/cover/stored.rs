//! Stored runs, and the formats that are written from one.

use expect_test::expect;

use super::{GCD, cover, function, package, tally};
use crate::support::{Sandbox, fixture};

const BOTH: &str = "pub fn both(a: bool, b: bool) -> bool {\n    a && b\n}\n";

/// The source of which `fixtures/runs/version-1.json` is a run: `gcd(4, 2)`, `both(true, true)` and `both(false, true)`.
fn stored(args: &[&str]) -> (Sandbox, Vec<String>) {
    let load = format!("--load={}", fixture("runs/version-1.json").display());
    (
        package(&[("src/lib.rs", &format!("{GCD}{BOTH}"))]),
        args.iter().map(|&it| it.into()).chain([load]).collect(),
    )
}

fn report(args: &[&str]) -> String {
    let (sandbox, args) = stored(args);
    cover(&sandbox, &args.iter().map(String::as_str).collect::<Vec<_>>()).exits(0).stdout
}

#[test]
fn runs_with_other_features_merge() {
    let code = "#[cfg(feature = \"more\")] pub fn more() {}
        #[test] fn all() { if cfg!(feature = \"more\") { gcd(3, 4); } else { gcd(3, 3); gcd(4, 2); } }";
    let sandbox = package(&[("src/lib.rs", &format!("{GCD}{code}"))]);
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + "[features]\nmore = []\n");
    let first = cover(&sandbox, &["--save=a.json", "--format=json", "--", "--lib"]).exits(0);
    assert_eq!(tally(&first.json(), "gcd", "edge"), [6, 8, 0]);
    assert_eq!(cover(&sandbox, &["--load=a.json", "--format=json"]).exits(0).stdout, first.stdout);
    cover(&sandbox, &["--save=b.json", "--", "--lib", "--features=more"]).exits(0);
    let merged = cover(&sandbox, &["--load=a.json", "--load=b.json", "--format=json"]).exits(0).json();
    assert_eq!(tally(&merged, "gcd", "edge"), [8, 8, 0]);
    assert_eq!(function(&merged, "more")["measured"], true);
}

#[test]
fn a_run_is_refused_once_its_source_has_changed() {
    let (sandbox, args) = stored(&[]);
    let source = sandbox.read("src/lib.rs");
    sandbox.write("src/lib.rs", format!("\u{feff}{}", source.replace('\n', "\r\n")));
    cover(&sandbox, &[&args[0]]).exits(0);
    sandbox.write("src/lib.rs", source.replace("x > y", "x >= y"));
    assert!(
        cover(&sandbox, &[&args[0]]).exits(2).stderr.contains("src/lib.rs has changed since it was made")
    );
}

#[test]
fn a_damaged_run_is_refused() {
    let (sandbox, _) = stored(&[]);
    let good = std::fs::read_to_string(fixture("runs/version-1.json")).unwrap();
    let damages = [
        ("\"version\":1", "\"version\":2"),
        ("[0,1,2,3,1", "[0,1,2,99,1"),
        ("\"graph\":\"", "\"graph\":\"0"),
        ("}]}", ""),
    ];
    for (part, damaged) in damages {
        sandbox.write("run.json", good.replace(part, damaged));
        assert!(
            cover(&sandbox, &["--load=run.json"]).exits(2).stderr.contains("cannot use the run"),
            "{damaged}"
        );
    }
}

#[test]
fn mcdc_names_the_missing_evaluation() {
    expect![[r#"
        both  src/lib.rs:11
          complexity   2 = 2 regions = 4 edges − 4 nodes + 2 = 1 predicate + 1
          prime paths  2

        Graph: 4 nodes, 4 edges
          node  line  kind   next                 code
             0    11  entry  → 1
             1    12  test   true → 2, false → 3  a
             2    12  block  → 3                  b
             3    13  exit

        mcdc: 1 of 2 covered (50.0%); missed:
          line 12: `a && b`
          a  b  outcome  in the pair for  tests
          T  T  true     b                ran
          T  F  false    b                missing

          1 test path for what is left:
          T1  0 1 2 3   a is true
    "#]]
    .assert_eq(&report(&["--fn=both", "--criterion=mcdc"]));
}

#[test]
fn data_flow_is_a_bound_in_a_run_that_was_not_made_for_it() {
    assert!(report(&["--fn=gcd", "--criterion=all-uses"]).contains("all-uses: at least "));
}

#[test]
fn lcov_has_functions_branches_conditions_and_lines() {
    expect![[r#"
        TN:
        SF:src/lib.rs
        FN:1,gcd
        FNDA:1,gcd
        FN:11,both
        FNDA:1,both
        FNF:2
        FNH:2
        BRDA:2,0,0,1
        BRDA:2,0,1,1
        BRDA:3,0,0,1
        BRDA:3,0,1,0
        BRDA:12,0,0,1
        BRDA:12,0,1,1
        BRF:6
        BRH:5
        MCDC:2,1,t,1,0,x != y
        MCDC:2,1,f,1,0,x != y
        MCDC:3,1,t,0,0,x > y
        MCDC:3,1,f,0,0,x > y
        MCDC:12,2,t,1,0,a
        MCDC:12,2,f,1,0,a
        MCDC:12,2,t,0,1,b
        MCDC:12,2,f,0,1,b
        MCF:8
        MCH:4
        DA:1,1
        DA:2,1
        DA:3,1
        DA:4,1
        DA:6,0
        DA:9,1
        DA:11,1
        DA:12,1
        LF:8
        LH:7
        end_of_record
    "#]]
    .assert_eq(&report(&["--format=lcov"]));
}

#[test]
fn cobertura_has_lines_and_branches() {
    let xml = report(&["--format=cobertura", "--fn=gcd"]);
    assert!(
        xml.contains(r#"lines-covered="5" lines-valid="6" branches-covered="3" branches-valid="4""#),
        "{xml}"
    );
    assert!(
        xml.contains(r#"<line number="3" hits="1" branch="true" condition-coverage="50% (1/2)"/>"#),
        "{xml}"
    );
}
