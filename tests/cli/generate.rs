//! `cfgtest generate`. Each test builds a crate, so there are few, and each looks at many things.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Sandbox, fixture};

/// A package whose library is `source`. All share a target folder, so that the search itself is compiled once.
fn package(name: &str, edition: &str, source: &str) -> Sandbox {
    let manifest =
        format!("[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '{edition}'\n[workspace]\n");
    let config = format!("build.target-dir = '{}/generate'\n", env!("CARGO_TARGET_TMPDIR"));
    Sandbox::with(&[("Cargo.toml", &manifest), (".cargo/config.toml", &config), ("src/lib.rs", source)])
}

fn source(name: &str) -> String {
    fs::read_to_string(fixture("generate").join(name)).unwrap()
}

/// Runs a command for JSON. Searches end when they are done, so a long budget costs nothing and spares a slow machine.
#[track_caller]
fn report(package: &Sandbox, command: &str) -> Value {
    let mut args: Vec<_> = command.split(' ').chain(["--format", "json"]).collect();
    if args[0] == "generate" {
        args.extend((!args.contains(&"--seconds")).then_some(["--seconds", "120"]).into_iter().flatten());
        // Only Linux has a sandbox.
        args.extend((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
    }
    package.run(&args).exits(0).json()
}

#[track_caller]
fn function<'a>(report: &'a Value, path: &str) -> &'a Value {
    report["functions"].as_array().unwrap().iter().find(|function| function["path"] == path).expect(path)
}

fn missed(function: &Value, criterion: &str) -> u64 {
    let tally = &function["criteria"][criterion];
    tally["count"].as_u64().unwrap() - tally["covered"].as_u64().unwrap()
}

fn code(function: &Value) -> String {
    function["tests"].as_array().unwrap().iter().map(|test| test["code"].as_str().unwrap()).collect()
}

/// The kind and the call of each finding.
fn findings(function: &Value) -> Vec<String> {
    let all = function["findings"].as_array().unwrap().iter();
    all.map(|finding| format!("{} {}", finding["kind"].as_str().unwrap(), finding["call"].as_str().unwrap()))
        .collect()
}

#[track_caller]
fn assert_tests_pass(package: &Sandbox) {
    let output =
        Command::new(env!("CARGO")).args(["test", "--lib"]).current_dir(package.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && said.contains("generated_tests::"),
        "{said}\n{}",
        package.read("src/lib.rs")
    );
}

#[test]
fn written_tests_cover_every_edge_and_are_added_once() {
    let original = source("subjects.rs");
    let package = package("subjects", "2024", &original);
    let names =
        "--fn gcd --fn triangle --fn needle --fn setting --fn frame_length --fn apply --criterion edge";
    let printed = report(&package, &format!("generate {names} --seed 3"));
    assert_eq!(package.read("src/lib.rs"), original);

    let written = report(&package, &format!("generate {names} --seed 3 --write"));
    let measured = report(&package, &format!("cover {names}"));
    for path in ["gcd", "triangle", "needle", "setting", "frame_length", "Account::apply"] {
        assert_eq!(missed(function(&measured, path), "edge"), 0, "{path}");
        assert_eq!(function(&written, path)["criteria"], function(&measured, path)["criteria"], "{path}");
        assert_eq!(code(function(&written, path)), code(function(&printed, path)), "{path}");
    }
    assert!(
        findings(function(&written, "gcd")).iter().any(|it| it == "hang gcd(0, 1)" || it == "hang gcd(1, 0)")
    );
    assert!(code(function(&written, "needle")).contains("assert_eq!(needle(333_333_333, 333_337_575), 2);"));
    assert!(code(function(&written, "setting")).contains("=4097\"), None);"));

    let once = package.read("src/lib.rs");
    assert!(once.starts_with(&original) && once.contains("They record what the code does at present"));
    report(&package, &format!("generate {names} --write"));
    assert_eq!(package.read("src/lib.rs"), once);

    // Other criteria add only what they lack, and to the same module.
    let more = report(&package, "generate --fn gcd --criterion prime-path,basis,mcdc,all-c-uses --write");
    for criterion in ["prime-path", "basis", "mcdc", "all-c-uses"] {
        assert_eq!(missed(function(&more, "gcd"), criterion), 0, "{criterion}");
    }
    assert_eq!(package.read("src/lib.rs").matches("mod generated_tests").count(), 1);
    assert_tests_pass(&package);

    let text =
        package.run(&["generate", "--fn", "ordered", "--seconds", "0.2", "--no-sandbox"]).exits(0).stdout;
    assert!(
        text.contains("9 of 11 covered (81.8%); no input found") && !text.contains("impossible"),
        "{text}"
    );
}

#[test]
fn each_kind_of_type_is_made_and_asserted_or_refused() {
    let package = package("types", "2021", &source("types.rs").replace('\n', "\r\n"));
    let report = report(&package, "generate --all --criterion edge --write");
    for function in report["functions"].as_array().unwrap() {
        let path = function["path"].as_str().unwrap();
        assert!(path.starts_with("refused") || missed(function, "edge") == 0, "{function:#}");
    }
    let refusal = |path| function(&report, path)["refused"].as_str().unwrap();
    assert!(refusal("refused::handle").contains("`file: &std::fs::File`"));
    assert!(refusal("refused::unchecked").contains("`unsafe fn`"));
    assert!(refusal("refused::generic").contains("`a: T`"));

    let price = function(&report, "price");
    assert!(code(price).contains("money::Cents::new(995).unwrap()") && findings(price).is_empty());
    assert!(code(function(&report, "changes")).contains("assert_eq!(text, \"!\");"));
    assert!(
        code(function(&report, "split"))
            .contains("assert!(matches!(result.token, Token::Number { value: 0 }));")
    );
    let text = package.read("src/lib.rs");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert_tests_pass(&package);
}

#[test]
#[cfg(target_os = "linux")]
fn failures_are_reported_apart_and_only_steady_results_are_asserted() {
    let package = package("failures", "2024", &source("failures.rs"));
    let names = "--fn indexes --fn overflows --fn stamped --fn address --fn chatty --fn threaded";
    let quick = report(&package, &format!("generate {names} --criterion edge --write"));
    assert_eq!(findings(function(&quick, "indexes")), ["panic indexes(&[], 3)"]);
    assert_eq!(findings(function(&quick, "overflows")), ["overflow overflows(56)"]);
    assert_eq!(
        missed(function(&quick, "overflows"), "edge") + missed(function(&quick, "threaded"), "edge"),
        0
    );
    let stamped = code(function(&quick, "stamped"));
    assert!(stamped.contains("assert_eq!(stamped(6).0, 1);") && !stamped.contains(".1"), "{stamped}");
    assert_eq!(code(function(&quick, "address")) + &code(function(&quick, "chatty")), "");

    let names = "--fn lingers --fn shared --fn placed --fn named";
    let unsteady = report(&package, &format!("generate {names} --criterion edge --seconds 2 --write"));
    for (path, call) in [("lingers", "lingers(9)"), ("shared", "shared(4)"), ("placed", "placed(4)")] {
        let function = function(&unsteady, path);
        assert!(!code(function).contains(call) && function["notes"].is_array(), "{function}");
    }
    assert!(code(function(&unsteady, "named")).contains("assert!(named(4).is_some());"));

    let deadly =
        report(&package, "generate --fn allocates --fn exits --fn recurses --fn blocks --seconds 3 --write");
    let expected = ["memory allocates(77)", "crash exits(42)", "crash recurses(5)", "hang blocks(1)"];
    for (path, finding) in ["allocates", "exits", "recurses", "blocks"].into_iter().zip(expected) {
        assert_eq!(findings(function(&deadly, path)), [finding]);
        assert!(code(function(&deadly, path)).contains(&format!("assert_eq!({path}(0), 0);")), "{path}");
    }
    assert_tests_pass(&package);
}

#[test]
#[cfg(target_os = "linux")]
fn code_under_search_cannot_reach_out_and_gets_no_tests_if_it_tries() {
    use std::os::unix::fs::PermissionsExt;

    let outside = Sandbox::with(&[("secret", "swordfish")]);
    let mode = || fs::metadata(outside.path().join("secret")).unwrap().permissions().mode();
    let first_mode = mode();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    // It ends when its input is closed.
    let mut bystander = Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let source = (source("escapes.rs").replace("{folder}", outside.path().to_str().unwrap()))
        .replace("{port}", &listener.local_addr().unwrap().port().to_string())
        .replace("{process}", &bystander.id().to_string());
    let package = package("escapes", "2024", &source);

    let report = report(&package, "generate --all --write");
    let attempts = [
        ("deletes", "use the file system"),
        ("writes", "use the file system"),
        ("reads", "use the file system"),
        ("changes_mode", "use the file system"),
        ("from_a_thread", "use the file system"),
        ("connects", "use the network"),
        ("starts", "start a program"),
        ("signals", "signal a process"),
        ("asks_the_environment", "read an environment variable"),
        ("lists_the_environment", "read an environment variable"),
    ];
    for (path, attempt) in attempts {
        let refusal = function(&report, path)["refused"].as_str().expect(path);
        assert!(refusal.contains(&format!("`{path}(7)` tried to {attempt}")), "{refusal}");
    }
    assert_eq!(package.read("src/lib.rs"), source);
    assert!(!report.to_string().contains("swordfish"));
    assert_eq!((outside.read("secret").as_str(), mode()), ("swordfish", first_mode));
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn a_strict_old_crate_takes_the_tests_and_a_path_is_toured_with_sidetrips() {
    let source = "#![no_std]\n#![deny(warnings)]\npub mod inner {\n    #[derive(Debug)]\n    pub struct Sum(pub u8);\n\n    \
                  pub fn twice(sum: &mut Sum) {\n        for _ in 0..2 {\n            sum.0 /= 2;\n        }\n    }\n} // The end";
    let package = package("strict", "2015", source);
    let report = report(&package, "generate --fn twice --seconds 2 --write");
    let paths =
        function(&report, "inner::twice")["criteria"]["prime-path"]["requirements"].as_array().unwrap();
    // No call skips the loop.
    let skipping = paths.iter().find(|path| path["covered"] == false).unwrap();
    assert_eq!(skipping["sidetrip"], "twice(&mut Sum(0))", "{skipping}");
    assert!(package.read("src/lib.rs").ends_with("        }\n    }\n} // The end"));
    assert_tests_pass(&package);
}

#[test]
fn a_wrong_call_is_refused() {
    let package = package("unbuilt", "2024", "pub fn parse() {}");
    assert!(package.run(&["generate"]).exits(2).stderr.contains("--fn"));
    assert!(package.run(&["generate", "--fn", "prase"]).exits(2).stderr.contains("parse"));
    assert!(
        package.run(&["generate", "--fn", "parse", "--seconds", "0"]).exits(2).stderr.contains("above 0")
    );
}
