//! Which functions are shown.

use serde_json::json;

use super::{each_function, on_gcd, on_source};
use crate::support::{Run, Sandbox, cfgtest};

const LEXER: &str = "
impl<'a> Lexer<'a> { fn next(&self) { self.0.map(|c| c + 1); fn helper() {} } }
impl Iterator for Lexer<'_> { fn next(&mut self) {} }
impl Parser { fn next(&self) {} }
";

#[test]
fn a_name_selects_every_match_and_its_closures() {
    let names = |name: &str| {
        each_function(&on_source("a.rs", LEXER, &format!("--format json --fn {name}")).exits(0), "name")
    };
    assert_eq!(names("next"), json!(["next", "{closure#0}", "next", "next"]));
    assert_eq!(names("Lexer::next"), json!(["next", "{closure#0}", "next"]));
    assert_eq!(names("Iterator::next --fn helper"), json!(["helper", "next"]));
}

#[test]
fn an_unknown_name_gets_near_ones() {
    let run = on_gcd("--fn gcd --fn smalest_factor").exits(2);
    assert_eq!(
        run.stderr,
        "error: no function is named `smalest_factor`\n  help: did you mean `smallest_factor`?\n"
    );
    assert_eq!(run.stdout, "");
}

#[test]
fn a_dash_reads_standard_input() {
    let sandbox = Sandbox::with(&[("other.rs", "fn other() {}")]);
    let output =
        cfgtest(sandbox.path()).args(["-", "--format", "json"]).write_stdin("fn piped() {}").output();
    let run = Run::from(output.unwrap()).exits(0);
    assert_eq!(
        (each_function(&run, "name"), each_function(&run, "file")),
        (json!(["piped"]), json!(["<stdin>"]))
    );
}

#[test]
fn files_are_sorted_and_have_no_leading_dot() {
    let sandbox = Sandbox::with(&[("src/b.rs", "fn b() {}"), ("src/a.rs", "fn a() {}")]);
    let run = sandbox.run(&["./src/b.rs", "./src", "--format", "json"]).exits(0);
    assert_eq!(each_function(&run, "file"), json!(["src/a.rs", "src/b.rs"]));
}

#[test]
fn a_folder_with_no_functions_says_so() {
    assert_eq!(Sandbox::with(&[]).run(&[]).exits(0).stdout, "No functions found.\n");
}
