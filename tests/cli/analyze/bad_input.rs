//! What cannot be read is named, and the rest is still analysed.

use expect_test::expect;
use serde_json::json;

use super::{each_function, list, on_gcd, on_source};
use crate::support::Sandbox;

#[test]
fn a_bad_body_and_stray_text_cost_only_themselves() {
    let source = "fn before() {}\nfn bad() { let x = ; }\nfnn stray() {}\nfn after() {}\n";
    let run = on_source("a.rs", source, "--format json").exits(2);
    assert_eq!(each_function(&run, "name"), json!(["before", "after"]));
    let places: Vec<_> =
        list(&run.json()["errors"]).iter().map(|e| json!([e["file"], e["line"], e["column"]])).collect();
    assert_eq!(places, [json!(["a.rs", 2, 20]), json!(["a.rs", 3, 1])]);
    expect![[r#"
        error: expected an expression
         --> a.rs:2:20
          |
        2 | fn bad() { let x = ; }
          |                    ^

        error: expected an item, found `fnn`
         --> a.rs:3:1
          |
        3 | fnn stray() {}
          | ^^^

    "#]]
    .assert_eq(&run.stderr);
    assert!(on_source("a.rs", source, "--format markdown").exits(2).stdout.contains("- `a.rs:2:20`: "));
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let sandbox = Sandbox::with(&[("good.rs", "fn good() {}")]);
    sandbox.write("binary.rs", b"fn f() {}\xff\xfe");
    let run = sandbox.run(&["binary.rs", "good.rs", "missing.rs", "--format", "json"]).exits(2);
    assert_eq!(each_function(&run, "name"), json!(["good"]));
    let files: Vec<_> = list(&run.json()["errors"]).iter().map(|error| error["file"].clone()).collect();
    assert_eq!(files, ["binary.rs", "missing.rs"]);
    assert!(run.stderr.contains("binary.rs") && run.stderr.contains("missing.rs"), "{run:?}");
}

#[test]
fn an_error_in_a_very_long_line_is_short_and_has_its_true_column() {
    let lead = format!("fn f() {{ /* {} */ let x = ", "é".repeat(500_000));
    let run = on_source("a.rs", &format!("{lead}; {} }}", "g();".repeat(1000)), "").exits(2);
    assert!(run.stderr.len() < 1000, "{}", run.stderr.len());
    assert!(run.stderr.contains(&format!("a.rs:1:{}\n", lead.chars().count() + 1)), "{run:?}");
    assert!(run.stderr.contains("let x = ;"), "{run:?}");
}

#[test]
fn a_broken_function_that_is_asked_for_shows_why_it_is_missing() {
    let run = on_source("a.rs", "fn bad() { let x = ; }", "--fn bad").exits(2);
    assert!(run.stderr.contains("a.rs:1:20"), "{run:?}");
}

#[test]
fn source_text_cannot_steer_a_terminal() {
    let source = "fn f(s: &str) { if s == \"\x1b[2J\" { g(\"\x1b[2J\", s) } }\nfnn \x1b[2J\n";
    for format in ["text", "markdown"] {
        let run = on_source("a.rs", source, &format!("--criterion edge,mcdc,all-du-paths --format {format}"))
            .exits(2);
        assert!(!run.stdout.contains('\x1b') && !run.stderr.contains('\x1b'), "{run:?}");
        assert!(run.stdout.contains(r"\u{1b}[2J"), "{run:?}");
    }
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let calls = [
        ("--criterion prime-paths", "prime-path"),
        ("--criterion specified", "--paths FILE"),
        ("--tour detours", "--tests"),
        ("--tests gcd.rs", "one function, but 3 are selected"),
        ("--graph gcd.rs --criterion mcdc", "`mcdc` needs Rust source"),
        ("--graph gcd.rs --fn gcd", "cannot be used with"),
    ];
    for (args, says) in calls {
        let run = on_gcd(args).exits(2);
        assert!(run.stderr.contains(says) && run.stdout.is_empty(), "{args}: {run:?}");
    }
}
