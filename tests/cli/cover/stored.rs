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
    expect![[""]].assert_eq(&report(&["--fn=both", "--criterion=mcdc"]));
}

#[test]
fn data_flow_is_a_bound_in_a_run_that_was_not_made_for_it() {
    assert!(report(&["--fn=gcd", "--criterion=all-uses"]).contains("all-uses: at least "));
}

#[test]
fn lcov_has_functions_branches_conditions_and_lines() {
    expect![[""]].assert_eq(&report(&["--format=lcov"]));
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
