//! Tests behave as they do without probes, and what they ran is kept however they end.

use std::fs;

use serde_json::json;

use super::{MANIFEST, cover, function, missed_edges, package, tally};
use crate::support::{Sandbox, fixture};

#[test]
fn tests_that_careless_probes_would_break_pass() {
    let traps = ["Cargo.toml", "README.md", "src/lib.rs", "tests/alloc.rs", "tests/traps.rs"];
    for (name, files) in [("traps", &traps[..]), ("traps2024", &["Cargo.toml", "src/lib.rs"])] {
        let sandbox = Sandbox::with(&[]);
        files
            .iter()
            .for_each(|file| sandbox.write(file, fs::read(fixture("crates").join(name).join(file)).unwrap()));
        // Data flow makes the probes of loops calls, so both styles are tried.
        for criterion in ["edge", "edge,all-uses"] {
            let report = cover(&sandbox, &["--format=json", "--criterion", criterion, "--", "--tests"])
                .exits(0)
                .json();
            let functions = report["functions"].as_array().unwrap();
            assert!(functions.iter().all(|it| it["measured"] == true || it["reason"] == "const"), "{report}");
            if name == "traps" {
                assert_eq!(
                    tally(&report, "await_then_try", "edge"),
                    [1, 4, 0],
                    "a dropped future has no exit"
                );
                assert_eq!(tally(&report, "hidden_jumps", "edge"), [8, 9, 0]);
            }
        }
    }
}

const ENDINGS: &str = r#"
macro_rules! leave { ($($how:tt)*) => { if true { $($how)* } }; }
pub fn hidden_return(early: bool) -> u8 {
    if early { leave!(return 1); }
    2
}
pub fn hidden_break(items: &[u8]) {
    for _ in items { leave!(break); }
}
pub fn skips_rest() -> u8 { let () = leave!(return 1); 2 }
pub fn retries(pair: (Option<u8>, Option<u8>)) -> u8 {
    match pair { (Some(a), _) | (_, Some(a)) if a > 3 => 1, _ => 0 }
}
pub fn panics(divisor: u8) -> u8 { 1 / divisor }
pub fn also_in_drop(divisor: u8) -> u8 { 1 / divisor }
pub fn quotes(items: &[u8]) { assert!(items.iter().all(|it| *it > 0)); }
// This stands in for anyhow's, whose source cfgtest does not read.
include!("ensure.in");
pub fn ensures(a: bool, b: bool) -> Result<(), String> { ensure!(a && b); Ok(()) }
pub struct Guard;
impl Drop for Guard { fn drop(&mut self) { also_in_drop(1); } }
pub fn ends(how: &str) {
    if how == "exit" { std::process::exit(3) }
    if how == "abort" { std::process::abort() }
    println!("waiting");
    loop { std::thread::park() }
}
pub fn documented() -> u8 {
    //! ```
    //! assert_eq!(subject::documented(), 7);
    //! ```
    7
}
"#;

const ENSURE: &str = r#"
macro_rules! ensure {
    ($holds:expr) => { ensure!($holds, "Condition failed: `{}`", stringify!($holds)) };
    ($holds:expr, $($message:tt)*) => { if !$holds { return Err(format!($($message)*)); } };
}
"#;

const ENDINGS_TEST: &str = r#"
use std::process::{Command, Stdio};
#[test] fn jumps() { subject::hidden_return(true); subject::hidden_break(&[1]); subject::skips_rest(); subject::retries((Some(1), Some(5))); }
#[test] fn keeps_message() {
    assert_eq!(subject::ensures(true, false).unwrap_err(), "Condition failed: `a && b`");
    let payload = std::panic::catch_unwind(|| subject::quotes(&[0])).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"assertion failed: items.iter().all(|it| *it > 0)"));
}
#[test] fn fails() { subject::panics(0); }
#[test] #[should_panic] fn unwinds() { let _guard = subject::Guard; subject::also_in_drop(0); }
#[test] fn spawns() {
    for how in ["exit", "abort", "kill"] {
        let mut program = Command::new(env!("CARGO_BIN_EXE_the-program"));
        let mut child = program.arg(how).env_clear().stdout(Stdio::piped()).spawn().unwrap();
        let _ = std::io::Read::read(child.stdout.as_mut().unwrap(), &mut [0]);
        let _ = child.kill();
        assert!(!child.wait().unwrap().success());
    }
}
"#;

#[test]
fn only_what_ran_is_credited_however_a_call_ends() {
    let program = "fn main() { subject::ends(&std::env::args().nth(1).unwrap()) }\nfn unused() {}";
    let files = [
        ("src/lib.rs", ENDINGS),
        ("src/ensure.in", ENSURE),
        ("src/bin/the-program.rs", program),
        ("tests/all.rs", ENDINGS_TEST),
    ];
    let run = cover(&package(&files), &["--format=json"]).exits(1);
    assert!(run.stderr.contains("4 passed; 1 failed"), "{}", run.stderr);
    let report = run.json();
    assert_eq!(missed_edges(&report, "hidden_return"), json!([[1, 3], [2, 3], [3, 4]]));
    assert_eq!(missed_edges(&report, "hidden_break"), json!([[2, 4], [3, 2]]));
    assert_eq!(missed_edges(&report, "skips_rest"), json!([[1, 2]]));
    assert_eq!(missed_edges(&report, "retries"), json!([[1, 4], [2, 4], [4, 5]]));
    assert_eq!(missed_edges(&report, "panics"), json!([[1, 2]]));
    assert_eq!(missed_edges(&report, "also_in_drop"), json!([]));
    assert_eq!(missed_edges(&report, "documented"), json!([]));
    // The loop may not have started when the kill came.
    assert!(tally(&report, "ends", "edge")[0] >= 7, "{}", missed_edges(&report, "ends"));
    assert_eq!(tally(&report, "unused", "edge"), [0, 1, 0]);
}

#[test]
fn a_function_that_probes_break_is_named_and_the_rest_is_measured() {
    let code = "macro_rules! both { ($a:ident && $b:ident) => { $a & $b }; }
        pub fn fussy(a: bool, b: bool) -> bool { both!(a && b) }
        pub fn plain() {}
        #[test] fn all() { fussy(true, true); plain(); }";
    let sandbox = package(&[("src/lib.rs", code)]);
    let report = cover(&sandbox, &["--format=json", "--", "--lib"]).exits(0).json();
    assert_eq!(function(&report, "fussy")["reason"], "probes-broke");
    assert_eq!(tally(&report, "plain", "edge")[..2], [1, 1]);
    let run = cover(&sandbox, &["--fail-under=0", "--", "--lib"]).exits(2);
    assert!(run.stderr.contains("probes broke these functions:\n  fussy at src/lib.rs:2"), "{}", run.stderr);
    assert!(!run.stderr.contains("Compiling"), "the fault is remembered: {}", run.stderr);

    sandbox.write("src/lib.rs", "pub fn wrong(a: bool) -> u8 { if a { 1 } else { \"two\" } }");
    let run = cover(&sandbox, &["--", "--lib"]).exits(2);
    assert!(run.stderr.contains("src/lib.rs:1:49") && !run.stderr.contains("__cfgtest"), "{}", run.stderr);
}

const QUOTING: &str = r#"
#[macro_use] mod macros;
use macros::shown;
pub fn checked(a: bool, b: bool) -> Result<(), &'static str> { require!(a && b); Ok(()) }
pub fn plainly_checked(a: bool) -> Result<(), &'static str> { if a { require!(!a); } Ok(()) }
pub fn named(a: bool, b: bool) -> (&'static str, bool) { labelled!(both, a && b) }
pub fn own_text() -> &'static [u8] { include_bytes!(concat!("../", file!())) }
"#;

const QUOTING_MACROS: &str = r#"
macro_rules! text_of { ($($code:tt)*) => { stringify!($($code)*) }; }
macro_rules! define { () => { macro_rules! require { ($holds:expr) => { if !$holds { return Err(shown!($holds)); } }; } }; }
define!();
pub(crate) use text_of as shown;
macro_rules! labelled { ($name:ident, $value:expr) => { (stringify!($name), $value) }; }
"#;

const QUOTING_TEST: &str = r#"
#[test] fn all() {
    assert_eq!([subject::checked(true, false), subject::plainly_checked(true)], [Err("a && b"), Err("!a")]);
    assert_eq!(subject::named(true, true), ("both", true));
    let text = std::fs::read_to_string("src/lib.rs").unwrap();
    assert_eq!([include_str!("../src/lib.rs",).as_bytes(), subject::own_text()], [text.as_bytes(); 2]);
}
"#;

#[test]
fn code_that_quotes_source_sees_no_probes() {
    let files = [("src/lib.rs", QUOTING), ("src/macros.rs", QUOTING_MACROS), ("tests/all.rs", QUOTING_TEST)];
    let report =
        cover(&package(&files), &["src/lib.rs", "--format=json", "--", "--test=all"]).exits(0).json();
    assert_eq!(function(&report, "checked")["explanation"], "a macro would quote its probes: `require!`");
    assert_eq!(
        ["plainly_checked", "named", "own_text"].map(|path| tally(&report, path, "edge")[0]),
        [2, 4, 2]
    );
}

#[test]
fn runs_that_select_other_files_change_none() {
    let root = "pub mod a; pub mod deep { pub mod b; }\n#[test] fn all() { a::f(true); deep::b::g(true); }";
    let body = |name: &str, value: u8| {
        format!("\u{feff}pub fn {name}(x: bool) -> u8 {{\r\n\tif x {{ {value} }} else {{ 0 }}\r\n}}\r\n")
    };
    let sandbox =
        package(&[("src/lib.rs", root), ("src/a.rs", &body("f", 0)), ("src/deep/b.rs", &body("g", 0))]);
    let (mut a, mut b) = (0, 0);
    for (path, name, is_edited) in
        [("src/a.rs", "f", false), ("src/deep", "g", false), ("src", "f", true), ("src/deep/b.rs", "g", true)]
    {
        if is_edited {
            (a, b) = (a + 1, b + 2);
            sandbox.write("src/a.rs", body("f", a));
            sandbox.write("src/deep/b.rs", body("g", b));
        }
        let report = cover(&sandbox, &[path, "--format=json", "--", "--lib"]).exits(0).json();
        assert_eq!(tally(&report, name, "edge"), [3, 5, 0], "{path}");
        let now = ["Cargo.toml", "src/lib.rs", "src/a.rs", "src/deep/b.rs"].map(|file| sandbox.read(file));
        assert_eq!(now, [MANIFEST, root, &body("f", a), &body("g", b)]);
    }
    assert!(
        !sandbox.path().join("target/debug").exists()
            && !sandbox.path().join("target/cfgtest/cover/mirror").exists()
    );
}

#[test]
fn a_build_that_was_stopped_halfway_through_the_runtime_is_taken_up_again() {
    let sandbox =
        package(&[("src/lib.rs", "pub fn f() {}"), ("tests/all.rs", "#[test] fn all() { subject::f() }")]);
    cover(&sandbox, &["--", "--test=all"]).exits(0);
    let built = walkdir::WalkDir::new(sandbox.path()).into_iter().map(|entry| entry.unwrap().into_path());
    for path in built.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("lib__cfgtest")) {
        match path.extension().unwrap().to_str() {
            Some("rmeta") => fs::write(path, "of another compilation").unwrap(),
            _ => fs::remove_file(path).unwrap(),
        }
    }
    sandbox.write("src/lib.rs", "pub fn f() { () }");
    assert!(cover(&sandbox, &["--", "--test=all"]).exits(0).stdout.contains("(100.0%)"));
}

#[test]
fn too_many_paths_make_a_bound_and_leave_edges_exact() {
    let ifs: String =
        (0..30).map(|bit| format!("if bits >> {} & 1 == 1 {{ sum += 1; }}\n", bit + 20)).collect();
    let code = format!(
        "pub fn churn() -> u64 {{ let (mut bits, mut sum) = (1_u64, 0);
            for round in 0..4000 {{
                bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                {ifs} if round == 3999 {{ sum += 1; }} if round == 4000 {{ sum += 1; }}
            }} sum }}
        #[test] fn all() {{ churn(); }}"
    );
    let run = cover(&package(&[("src/lib.rs", &code)]), &["--", "--lib"]).exits(0);
    assert!(
        run.stdout.contains("edge: 100 of 102 covered") && run.stdout.contains("at least"),
        "{}",
        run.stdout
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_leaves_no_process_behind() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let code = "pub fn f() {}\n#[test] fn hangs() { println!(\"pid {}\", std::process::id()); loop { std::thread::park() } }";
    let sandbox = package(&[("src/lib.rs", code)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_cfgtest"));
    command.current_dir(sandbox.path()).env("CARGO_TARGET_DIR", sandbox.path().join("target"));
    let mut child =
        command.args(["cover", "--", "--lib", "--", "--nocapture"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("pid ")));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    // The pipe closes only when cargo and the test are gone.
    assert!(lines.all(|line| !line.contains("test result")));
}
