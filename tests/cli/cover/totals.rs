//! What counts, what is excluded, and what `--fail-under` makes of it.

use std::process::Command;

use super::{GCD, cover, function, package, tally};
use crate::support::Sandbox;

const EXCLUSIONS: &str = r#"
pub fn doomed(n: u8) -> u8 { match n { 0 => 1, 1 => 2, _ => unreachable!() } }
pub fn fixed() -> u8 { if cfg!(any()) { 1 } else { 2 } }
pub fn arms(n: u8) -> u8 { match n { #[cfg(any())] 0 => 1, 1 => 2, _ => 3 } }
pub fn marked(n: u8) -> u8 {
    if n > 100 {
        // cfgtest: unreachable
        return 0;
    }
    n
}
pub fn sign(x: i8) -> i8 {
    let mut sign = 0;
    if x > 0 { sign = 1; }
    if x < 0 { sign = -1; }
    sign
}
#[cfg(any())] pub fn absent() {}
macro_rules! dropped { ($($item:item)*) => {}; }
dropped! { pub fn swallowed() {} }
pub const fn constant() {}
#[test] fn all() {
    (doomed(0), doomed(1), fixed(), arms(1), arms(2), sign(1), sign(0), sign(-1));
    marked(if std::env::args().any(|arg| arg == "--nocapture") { 101 } else { 1 });
}
"#;

fn marks(outcomes: &str) -> String {
    format!("[[infeasible]]\nfunction = \"sign\"\noutcomes = [{outcomes}]\nreason = \"x does not change\"\n")
}

#[test]
fn what_no_test_can_run_is_excluded() {
    let sandbox =
        package(&[("src/lib.rs", EXCLUSIONS), ("marks.toml", &marks(r#""x > 0 is true", "x<0 is true""#))]);
    let report = cover(&sandbox, &["--format=json", "--fail-under=100", "--", "--lib"]).exits(0).json();
    for (name, edges) in
        [("doomed", [6, 6, 2]), ("fixed", [3, 3, 2]), ("arms", [6, 6, 2]), ("marked", [3, 3, 2])]
    {
        assert_eq!(tally(&report, name, "edge"), edges, "{name}");
    }
    let reasons = ["absent", "swallowed", "constant"].map(|name| &function(&report, name)["reason"]);
    assert_eq!(reasons, ["not-compiled", "not-compiled", "const"]);
    assert!(report["functions"].as_array().unwrap().iter().all(|function| function["test"] == false));

    let run = cover(&sandbox, &["--last", "--fail-under=prime-path=100"]).exits(1);
    assert!(run.stderr.contains("sign at src/lib.rs:12: 3 of 4"), "{}", run.stderr);
    let with_marks = ["--last", "--fail-under=prime-path=100", "--infeasible=marks.toml", "--format=json"];
    assert_eq!(tally(&cover(&sandbox, &with_marks).exits(0).json(), "sign", "prime-path"), [3, 3, 1]);
    cover(&sandbox, &["--last", "--fn=absent", "--fail-under=0"]).exits(2);
    cover(&sandbox, &["--fail-under=complete-round-trip=100", "--", "--lib", "--no-run"]).exits(2);

    sandbox.write("marks.toml", marks(r#""x > 1 is true""#));
    assert!(cover(&sandbox, &with_marks).exits(2).stderr.contains("it has no outcome `x > 1 is true`"));
    sandbox.write("cfgtest.toml", marks(r#""x > 0 is true", "x < 0 is false""#));
    let run = cover(&sandbox, &["--", "--lib", "--", "--nocapture"]).exits(2);
    for words in
        ["marked infeasible at cfgtest.toml:1 (x does not change)", "marked unreachable: n > 100 is true"]
    {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn since_judges_only_changed_lines() {
    let test = "pub fn idle(a: bool) { if a { idle(false) } }\n#[test] fn all() { gcd(4, 2); }\n";
    let sandbox = package(&[("src/lib.rs", &format!("{GCD}{test}")), (".gitignore", "target")]);
    let identity =
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for args in [&["init"][..], &["add", "."], &["commit", "-m", "start"]] {
        assert!(
            Command::new("git")
                .current_dir(sandbox.path())
                .args(identity)
                .args(args)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let judge = |format| cover(&sandbox, &["--since=HEAD", "--fail-under=100", format, "--", "--lib"]);
    assert!(judge("--format=text").exits(0).stdout.contains("nothing to judge"));
    sandbox.write("src/lib.rs", format!("{GCD}{test}#[cfg(any())] fn absent() {{}}"));
    assert!(judge("--format=text").exits(2).stderr.contains("no function was measured"));
    sandbox.write("src/lib.rs", format!("{}{test}", GCD.replace("x -= y", "x = x - y")));
    let report = judge("--format=json").exits(0).json();
    assert_eq!(
        (report["functions"].as_array().unwrap().len(), tally(&report, "gcd", "edge")),
        (1, [2, 2, 0])
    );
    sandbox.write("src/lib.rs", format!("{}{test}", GCD.replace("y -= x", "y = y - x")));
    let annotations = judge("--format=github").exits(1).stdout;
    assert!(annotations.starts_with("::error file=src/lib.rs,line=6,"), "{annotations}");
    assert!(annotations.ends_with("x > y is false\n") && annotations.lines().count() == 1, "{annotations}");
}

#[test]
fn a_workspace_is_measured_across_its_members_and_not_at_build_time() {
    let manifest =
        |name: &str, rest: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.0.0\"\n{rest}");
    let uses = "[dependencies]\nbase = { path = \"the base\" }\n[build-dependencies]\nbase = { path = \"the base\" }\n";
    let sandbox = Sandbox::with(&[
        ("Cargo.toml", &manifest("top", &format!("{uses}[workspace]"))),
        ("build.rs", "extern crate base; fn main() { base::pick(false); }"),
        ("src/lib.rs", "extern crate base; #[test] fn all() { assert_eq!(base::pick(true), 5); }"),
        ("the base/Cargo.toml", &manifest("base", "")),
        (
            "the base/src/lib.rs",
            "#![no_std] pub fn pick(a: bool) -> usize { if a { include_str!(\"../../note\").len() } else { 0 } }",
        ),
        ("note", "hello"),
    ]);
    let report = cover(&sandbox, &["--format=json", "--", "--lib"]).exits(0).json();
    assert_eq!(tally(&report, "pick", "edge"), [3, 5, 0]);
    assert_eq!(function(&report, "main")["reason"], "build-script");
    assert!(report["notes"][0].as_str().unwrap().starts_with("No tests were run for base."), "{report}");
}
