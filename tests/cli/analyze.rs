//! The main command, on Rust source.

mod bad_input;
mod criteria;
mod output;
mod selection;

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox, cfgtest, fixture};

/// Runs in a folder that holds only `gcd.rs`.
fn on_gcd(args: &str) -> Run {
    on_source("gcd.rs", &fs::read_to_string(fixture("rust/gcd.rs")).unwrap(), args)
}

fn on_source(name: &str, source: &str, args: &str) -> Run {
    Sandbox::with(&[(name, source)]).run(&args.split_whitespace().collect::<Vec<_>>())
}

/// A function of `count` ifs in a row, which has 2 to that power of prime paths.
fn ifs_in_a_row(count: usize) -> String {
    let ifs: String = (0..count).map(|bit| format!("    if x > {bit} {{ work({bit}); }}\n")).collect();
    format!("fn many(x: u32) {{\n{ifs}}}\n")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not an array: {value}"))
}

/// The member `key` of each function.
fn each_function(run: &Run, key: &str) -> Value {
    list(&run.json()["functions"]).iter().map(|function| function[key].clone()).collect()
}

#[test]
fn each_fixture_has_the_complexities_on_its_last_line() {
    let folder = fixture("rust");
    let document = Run::from(cfgtest(&folder).args(["--format", "json"]).output().unwrap()).exits(0).json();
    for file in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(file.path()).unwrap();
        let expected = text.lines().last().unwrap().strip_prefix("// expect: ").unwrap();
        let named = |function: &&Value| {
            function["file"] == *file.file_name().to_string_lossy() && function["kind"] == "fn"
        };
        let describe = |function: &Value| {
            format!("{}={}", function["name"].as_str().unwrap(), function["complexity"]["value"])
        };
        let found: Vec<_> = list(&document["functions"]).iter().filter(named).map(describe).collect();
        assert_eq!(found.join(", "), expected, "{}", file.path().display());
    }
}

#[test]
fn a_summary_has_numbers_and_no_graph() {
    let document = on_gcd("--format json").exits(0).json();
    let complexity = json!({ "value": 3, "regions": 3, "crossings": 0, "edges_nodes": 3, "predicates": 3 });
    let gcd = json!({
        "file": "gcd.rs", "name": "gcd", "path": "gcd", "line": 1, "end_line": 10, "kind": "fn", "test": false,
        "complexity": complexity, "prime_paths": 13,
    });
    assert_eq!(document["functions"][0], gcd);
    assert_eq!(
        (&document["version"], &document["errors"], &document["opaque"]),
        (&json!(1), &json!([]), &json!([]))
    );
}

#[test]
fn gcd_has_its_graph_and_thirteen_prime_paths() {
    let gcd = &on_gcd("--fn gcd --format json").exits(0).json()["functions"][0];
    let graph = &gcd["graph"];
    let edges: Value = list(&graph["edges"]).iter().map(|e| json!([e["from"], e["to"], e["when"]])).collect();
    let expected = json!([
        [0, 1, null],
        [1, 2, true],
        [1, 5, false],
        [2, 3, true],
        [2, 4, false],
        [3, 1, null],
        [4, 1, null],
        [5, 6, null],
    ]);
    assert_eq!((edges, &graph["initial"], &graph["final"]), (expected, &json!([0]), &json!([6])));
    let kinds: Value = list(&graph["nodes"]).iter().map(|node| node["kind"].clone()).collect();
    assert_eq!(kinds, json!(["entry", "test", "test", "block", "block", "block", "exit"]));

    let prime = &gcd["criteria"]["prime-path"];
    let digits = |path: &Value| list(path).iter().map(Value::to_string).collect::<String>();
    let mut paths: Vec<_> = list(&prime["requirements"]).iter().map(|each| digits(&each["path"])).collect();
    paths.sort();
    assert_eq!(paths.join(" "), "0123 0124 0156 1231 1241 2312 23156 2412 24156 3123 3124 4123 4124");
    let tests: Vec<_> = list(&prime["test_paths"]).iter().map(digits).collect();
    assert!(tests.iter().all(|test| test.starts_with('0') && test.ends_with('6')), "{tests:?}");
    assert!(paths.iter().all(|path| tests.iter().any(|test| test.contains(path))), "{tests:?}");
    assert_eq!((&prime["count"], &prime["truncated"]), (&json!(13), &json!(false)));
}

#[test]
fn the_summary_as_text() {
    expect![[r#"
        complexity  prime paths  function         place
                 3           13  gcd              gcd.rs:1
                 4           12  smallest_factor  gcd.rs:11
                 4            4  ordered          gcd.rs:19

        3 functions in 1 file. In all: complexity 11, 29 prime paths.
        To see the paths of the most complex: `cfgtest gcd.rs --fn smallest_factor`
    "#]]
    .assert_eq(&on_gcd("").exits(0).stdout);
}

#[test]
fn a_function_as_text() {
    expect![[r#"
        gcd  gcd.rs:1
          complexity   3 = 3 regions = 8 edges − 7 nodes + 2 = 2 predicates + 1
          prime paths  13

        Graph: 7 nodes, 8 edges
          node  line  kind   next                 code
             0     1  entry  → 1
             1     2  test   true → 2, false → 5  x != y
             2     3  test   true → 3, false → 4  x > y
             3     4  block  → 1                  x -= y
             4     6  block  → 1                  y -= x
             5     9  block  → 6                  x
             6    10  exit

        edge: 8 requirements
          E1  0 1   the call starts, then `x != y` is tested
          E2  1 2   x != y is true
          E3  1 5   x != y is false
          E4  2 3   x > y is true
          E5  2 4   x > y is false
          E6  3 1   `x -= y` runs, then `x != y` is tested
          E7  4 1   `y -= x` runs, then `x != y` is tested
          E8  5 6   `x` runs, then the call ends

          2 test paths for them all:
          T1  0 1 2 3 1 5 6   x != y is true, then x > y is true, then x != y is false  (tours E1 E2 E3 E4 E6 E8)
          T2  0 1 2 4 1 5 6   x != y is true, then x > y is false, then x != y is false  (tours E1 E2 E3 E5 E7 E8)

        prime-path: 13 requirements
          P1   0 1 2 3     x != y is true, then x > y is true
          P2   0 1 2 4     x != y is true, then x > y is false
          P3   0 1 5 6     x != y is false
          P4   1 2 3 1     x != y is true, then x > y is true, then back to line 2
          P5   1 2 4 1     x != y is true, then x > y is false, then back to line 2
          P6   2 3 1 2     x > y is true, then x != y is true
          P7   2 3 1 5 6   x > y is true, then x != y is false
          P8   2 4 1 2     x > y is false, then x != y is true
          P9   2 4 1 5 6   x > y is false, then x != y is false
          P10  3 1 2 3     `x -= y` runs, then x != y is true, then x > y is true
          P11  3 1 2 4     `x -= y` runs, then x != y is true, then x > y is false
          P12  4 1 2 3     `y -= x` runs, then x != y is true, then x > y is true
          P13  4 1 2 4     `y -= x` runs, then x != y is true, then x > y is false

          5 test paths for them all:
          T1  0 1 2 3 1 2 4 1 5 6   x != y is true, then x > y is true, then x != y is true, then x > y is false,
                                    then x != y is false  (tours P1 P4 P5 P6 P9 P11)
          T2  0 1 2 3 1 2 3 1 5 6   x != y is true, then x > y is true, then x != y is true, then x > y is true,
                                    then x != y is false  (tours P1 P4 P6 P7 P10)
          T3  0 1 2 4 1 2 3 1 5 6   x != y is true, then x > y is false, then x != y is true, then x > y is true,
                                    then x != y is false  (tours P2 P4 P5 P7 P8 P12)
          T4  0 1 2 4 1 2 4 1 5 6   x != y is true, then x > y is false, then x != y is true, then x > y is false,
                                    then x != y is false  (tours P2 P5 P8 P9 P13)
          T5  0 1 5 6               x != y is false  (tours P3)
    "#]].assert_eq(&on_gcd("--fn gcd").exits(0).stdout);
}

#[test]
fn a_function_as_markdown_keeps_its_source_as_text() {
    let source = "fn f(a: u8) -> u8 {\n    if a | 1 < g::<u8>(\"`\") { 1 } else { 2 }\n}\n";
    expect![[r###"
        ## `f`

        `a_b.rs:1`

        |  |  |
        | --- | --- |
        | complexity | 2 = 2 regions = 5 edges − 5 nodes + 2 = 1 predicate + 1 |
        | prime paths | 2 |

        ### Graph: 5 nodes, 5 edges

        | node | line | kind | next | code |
        | --: | --: | --- | --- | --- |
        | 0 | 1 | entry | → 1 |  |
        | 1 | 2 | test | true → 2, false → 3 | `` a \| 1 < g::<u8>("`") `` |
        | 2 | 2 | block | → 4 | `1` |
        | 3 | 2 | block | → 4 | `2` |
        | 4 | 3 | exit |  |  |

        ### prime-path: 2 requirements

        |  | path | in words |
        | --- | --- | --- |
        | P1 | `0 1 2 4` | `` a \| 1 < g::<u8>("`") is true `` |
        | P2 | `0 1 3 4` | `` a \| 1 < g::<u8>("`") is false `` |

        Each is a whole test path.
    "###]]
    .assert_eq(&on_source("a_b.rs", source, "--criterion prime-path --format markdown").exits(0).stdout);
}

#[test]
fn the_worst_functions_come_first_on_request() {
    let paths = |args: &str| each_function(&on_gcd(&format!("--format json {args}")).exits(0), "path");
    assert_eq!(paths(""), json!(["gcd", "smallest_factor", "ordered"]));
    assert_eq!(paths("--sort complexity"), json!(["smallest_factor", "ordered", "gcd"]));
    assert_eq!(paths("--top 1"), json!(["smallest_factor"]));
    assert_eq!(paths("--sort prime-paths")[2], "ordered");
    assert!(on_gcd("--top 1").stdout.contains("The top 1 of 3 functions"));
}

#[test]
fn code_that_is_not_in_the_graph_is_named() {
    let source = "ffi! { fn hidden => 1 }\nfn f() {\n    odd!(=> =>);\n    return;\n    dead();\n}\n";
    let document = on_source("a.rs", source, "--fn f --format json").exits(0).json();
    assert_eq!(document["opaque"], json!([{ "file": "a.rs", "line": 1, "macro": "ffi" }]));
    assert_eq!(document["functions"][0]["opaque"], json!([{ "line": 3, "macro": "odd" }]));
    assert_eq!(document["functions"][0]["unreachable"], json!([{ "line": 5, "end_line": 5 }]));
    let text = on_source("a.rs", source, "--fn f").stdout;
    assert!(text.contains("odd! at line 3") && text.contains("line 5"), "{text}");
    assert!(on_source("a.rs", source, "").stdout.contains("`ffi!` at a.rs:1"));
}
