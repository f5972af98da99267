//! `--format dot`, `mermaid` and `svg`. `tests/browser` checks that Graphviz, Mermaid and Chromium read them.

use std::fs;

use crate::support::{Sandbox, fixture};

const FORMATS: [&str; 3] = ["dot", "mermaid", "svg"];

fn draw(source: &str, format: &str, args: &[&str]) -> String {
    Sandbox::with(&[("a.rs", source)]).run(&[&["a.rs", "--format", format], args].concat()).exits(0).stdout
}

fn gcd() -> String {
    fs::read_to_string(fixture("rust/gcd.rs")).unwrap()
}

#[track_caller]
fn assert_holds(picture: &str, parts: &[&str]) {
    for part in parts {
        assert!(picture.contains(part), "no {part} in\n{picture}");
    }
}

#[test]
fn dot_shows_text_sides_and_back_edges() {
    let dot = draw(&gcd(), "dot", &["--fn", "gcd"]);
    assert_holds(
        &dot,
        &[r#"f0_2 [label="2: x > y""#, r#"f0_1 -> f0_2 [label=" true"]"#, r#"f0_1 -> f0_5 [label=" false"]"#],
    );
    let back: Vec<_> =
        dot.lines().filter(|line| line.contains("arrowhead=empty")).map(|line| &line[4..16]).collect();
    assert_eq!(back, ["f0_3 -> f0_1", "f0_4 -> f0_1"]);
}

#[test]
fn mermaid_shows_text_sides_and_back_edges() {
    let chart = draw(&gcd(), "mermaid", &["--fn", "gcd"]);
    assert_holds(&chart, &["x != y\"}}", r#"f0_1 -->|"false"| f0_5"#, "f0_3 ==> f0_1", "f0_4 ==> f0_1"]);
}

#[test]
fn svg_shows_text_sides_and_back_edges() {
    let svg = draw(&gcd(), "svg", &["--fn", "gcd"]);
    let counts = ["class=\"node", "class=\"edge", "edge back", ">true<", ">false<", ">x &gt; y<"];
    assert_eq!(counts.map(|part| svg.matches(part).count()), [7, 8, 2, 2, 2, 1]);
}

#[test]
fn the_picture_in_the_docs_is_what_cfgtest_draws() {
    let root = fixture("..");
    let args = ["fixtures/rust/gcd.rs", "--fn", "gcd", "--format", "svg"];
    let svg = crate::support::Run::from(crate::support::cfgtest(&root).args(args).output().unwrap()).exits(0);
    expect_test::expect_file![root.join("docs/images/gcd.svg")].assert_eq(&svg.stdout);
}

#[test]
fn the_way_out_of_an_endless_loop_is_marked_never() {
    for format in FORMATS {
        assert_eq!(
            draw("fn serve() { loop { work(); } }", format, &[]).matches("never").count(),
            1,
            "{format}"
        );
    }
}

#[test]
fn several_functions_make_one_document() {
    for (format, start, part) in [
        ("dot", "digraph", "subgraph"),
        ("mermaid", "flowchart", "subgraph"),
        ("svg", "<svg", "class=\"graph\""),
    ] {
        let picture = draw(&gcd(), format, &[]);
        assert!(picture.starts_with(start));
        assert_eq!([start, part].map(|text| picture.matches(text).count()), [1, 3], "{format}");
    }
}

#[test]
fn top_draws_only_the_worst() {
    let dot = draw(&gcd(), "dot", &["--sort", "complexity", "--top", "1"]);
    assert_eq!(dot.matches("subgraph").count(), 1);
    assert_holds(&dot, &["smallest_factor"]);
}

#[test]
fn control_characters_are_written_out() {
    for format in FORMATS {
        let picture = draw("fn f() { g(\"\u{1}\u{1b}\u{202e}\u{ffff}\") }", format, &[]);
        assert!(!picture.contains(['\u{1}', '\u{1b}', '\u{202e}', '\u{ffff}']), "{format}");
    }
}

#[test]
fn a_plain_graph_shows_its_ends_and_what_given_paths_miss() {
    let graph = "initial: shut\nfinal: gone\nshut open\nopen shut\nopen open\nshut gone\n";
    let sandbox = Sandbox::with(&[("door.txt", graph), ("tests.txt", "shut open shut gone\n")]);
    let dot =
        sandbox.run(&["--graph", "door.txt", "--tests", "tests.txt", "--format", "dot"]).exits(0).stdout;
    assert_holds(&dot, &["\"shut (initial)\"", "\"gone (final)\"", "\"open\""]);
    assert_eq!([" -> ", " missed\"", "arrowhead=empty"].map(|part| dot.matches(part).count()), [4, 1, 2]);
}

#[test]
fn a_huge_function_is_drawn_whole() {
    let arms: String = (0..1000).map(|n| format!("{n} => f({n})?,\n")).collect();
    let svg = draw(&format!("fn big(x: u32) -> R {{ match x {{ {arms} _ => {{}} }} done() }}"), "svg", &[]);
    assert_eq!(svg.matches("node test").count(), 2000);
}
