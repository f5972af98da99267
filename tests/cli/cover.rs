//! `cfgtest cover`, on crates that it builds. Builds are slow, so each test asks several things of one.

mod behaviour;
mod oracle;
mod programs;
mod stored;
mod totals;

use serde_json::Value;

use crate::support::{Run, Sandbox, cfgtest};

const MANIFEST: &str =
    "[package]\nname = \"subject\"\nversion = \"0.0.0\"\nedition = \"2024\"\n[workspace]\n";

/// The stored run in `fixtures/runs` is of this very text.
const GCD: &str = "\
pub fn gcd(mut x: u32, mut y: u32) -> u32 {
    while x != y {
        if x > y {
            x -= y;
        } else {
            y -= x;
        }
    }
    x
}
";

#[test]
fn a_recursion_that_nearly_fills_the_stack_still_fits() {
    let code = "pub fn depth(n: u32) -> u32 { if n == 0 { 0 } else { 1 + depth(n - 1) } }
        #[test] fn deep() { assert_eq!(depth(35_000), 35_000); }";
    cover(&package(&[("src/lib.rs", code)]), &["--", "--lib"]).exits(0);
}

#[test]
fn three_calls_cover_the_edges_of_gcd() {
    let test = "#[test] fn all() { assert_eq!([gcd(3, 3), gcd(4, 3), gcd(3, 4)], [3, 1, 1]); }";
    let report =
        cover(&package(&[("src/lib.rs", &format!("{GCD}{test}"))]), &["--format=json"]).exits(0).json();
    assert_eq!(tally(&report, "gcd", "edge"), [8, 8, 0]);
}

/// A package of these files.
fn package(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::with(&[&[("Cargo.toml", MANIFEST)], files].concat())
}

fn cover(sandbox: &Sandbox, args: &[&str]) -> Run {
    let mut command = cfgtest(sandbox.path());
    command.env("CARGO_TARGET_DIR", sandbox.path().join("target")).env_remove("RUST_BACKTRACE");
    command.arg("cover").args(args).output().unwrap().into()
}

fn function<'a>(report: &'a Value, path: &str) -> &'a Value {
    let found = report["functions"].as_array().unwrap().iter().find(|function| function["path"] == path);
    found.unwrap_or_else(|| panic!("{path} is not in {report}"))
}

/// How many requirements are covered, counted and excluded.
fn tally(report: &Value, path: &str, criterion: &str) -> [u64; 3] {
    let function = function(report, path);
    ["covered", "count", "excluded"]
        .map(|key| function["criteria"][criterion][key].as_u64().unwrap_or_else(|| panic!("{function}")))
}

fn missed_edges(report: &Value, path: &str) -> Value {
    let edges = function(report, path)["criteria"]["edge"]["requirements"].as_array().unwrap();
    edges.iter().filter(|edge| edge["covered"] == false).map(|edge| edge["path"].clone()).collect()
}
