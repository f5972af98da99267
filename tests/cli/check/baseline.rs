//! The baseline file.

use super::repo::{Repo, function};
use crate::support::fixture;

const FILE: &str = "cfgtest-baseline.jsonl";

fn recorded(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::with(files);
    repo.check(&["--update-baseline"]).exits(0);
    repo
}

/// Each entry as `FILE PATH COMPLEXITY`.
fn entries(repo: &Repo) -> Vec<String> {
    let describe = |line: &str| {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {} {}", entry["file"], entry["path"], entry["complexity"]).replace('"', "")
    };
    repo.read(FILE).lines().skip(1).filter(|line| !line.is_empty()).map(describe).collect()
}

#[test]
fn the_file_is_the_same_from_any_folder_and_wherever_lines_stand() {
    let repo = recorded(&[("src/a.rs", &(function("z", 20) + &function("small", 2) + &function("b", 17)))]);
    assert_eq!(entries(&repo), ["src/a.rs b 17", "src/a.rs z 20"]);
    let first = repo.read(FILE);
    repo.remove(FILE);
    repo.write("src/a.rs", format!("\n\n{}{}", function("b", 17), function("z", 20)));
    repo.check_in("src", &["--update-baseline"]).exits(0);
    assert_eq!(repo.read(FILE), first);
}

#[test]
fn it_may_be_named_by_a_flag_or_in_the_configuration() {
    let repo = Repo::with(&[("src/a.rs", &function("f", 20)), ("ci/.keep", "")]);
    repo.refuses(&["--baseline", "/ci/old.jsonl"], "old.jsonl: no such file");
    repo.check_in("src", &["--baseline=../ci/old.jsonl", "--update-baseline"]).exits(0);
    repo.finds(&["--baseline", "/ci/old.jsonl"], &[]);
    repo.finds(&[], &["a.rs f 20"]);
    repo.write("cfgtest.toml", "baseline = 'ci/old.jsonl'");
    repo.finds(&[], &[]);
}

#[test]
fn updating_from_some_files_keeps_the_other_entries() {
    let (f, g) = (function("f", 20), function("g", 20));
    let repo = recorded(&[("src/a.rs", &f), ("src/b.rs", &g), ("tools/c.rs", &function("h", 20))]);
    repo.write("src/a.rs", function("f", 17));
    repo.write("src/b.rs", function("g", 25));
    repo.remove("tools/c.rs");
    repo.check_in("src", &["--update-baseline", "a.rs"]).exits(0);
    assert_eq!(entries(&repo), ["src/a.rs f 17", "src/b.rs g 20", "tools/c.rs h 20"]);
    repo.remove("src/b.rs");
    repo.check_in("src", &["--update-baseline"]).exits(0);
    assert_eq!(entries(&repo), ["src/a.rs f 17", "tools/c.rs h 20"]);
}

#[test]
fn a_partial_update_follows_a_move_but_not_a_copy() {
    let (f, g) = (function("f", 20), function("g", 20));
    let repo = recorded(&[("src/a.rs", &format!("{f}{g}"))]);
    repo.write("src/a.rs", &g);
    repo.write("src/b.rs", format!("{f}{g}"));
    repo.check(&["--update-baseline", "src/b.rs"]).exits(0);
    assert_eq!(entries(&repo), ["src/a.rs g 20", "src/b.rs f 20", "src/b.rs g 20"]);
}

#[test]
fn a_parse_error_loses_no_entry() {
    let repo = recorded(&[("src/a.rs", &function("f", 20)), ("src/b.rs", &function("g", 20))]);
    repo.write("src/a.rs", "fn f() { let = ; }");
    repo.write("src/b.rs", function("g", 18));
    repo.refuses(&["--update-baseline"], "a.rs:1:");
    assert_eq!(entries(&repo), ["src/a.rs f 20", "src/b.rs g 18"]);
}

#[test]
fn a_damaged_baseline_is_refused_and_left_alone() {
    let repo = recorded(&[("src/a.rs", &function("f", 20))]);
    let good = repo.read(FILE);
    for (text, cause) in [
        (good[..good.len() - 20].to_owned(), "line 3 is no entry"),
        (good.replace("\n\n", "\n<<<<<<< HEAD\n"), "line 2 is a merge conflict marker"),
        (good.replace("\"tries\":0", "\"tries\":99"), "line 3 is no entry"),
        (good.replace("baseline\":1", "baseline\":2"), "needs a newer cfgtest"),
        ("[package]\n".to_owned(), "not a cfgtest baseline"),
    ] {
        repo.write(FILE, &text);
        repo.refuses(&[], cause);
        repo.refuses(&["--update-baseline"], cause);
        assert_eq!(repo.read(FILE), text);
    }
    repo.write(FILE, "");
    repo.refuses(&[], "not a cfgtest baseline");
    repo.write(FILE, format!("\u{feff}{}", good.replace('\n', "\r\n")));
    repo.finds(&[], &[]);
}

#[test]
fn git_merges_updates_of_neighbouring_entries() {
    let repo = recorded(&[("src/a.rs", &function("f", 20)), ("src/b.rs", &function("g", 20))]);
    repo.commit();
    for (branch, file, name) in [("one", "src/a.rs", "f"), ("two", "src/b.rs", "g")] {
        repo.git(&["checkout", "-b", branch, "main"]);
        repo.write(file, function(name, 17));
        repo.check(&["--update-baseline"]).exits(0);
        repo.commit();
    }
    repo.git(&["merge", "--no-edit", "one"]);
    assert_eq!(entries(&repo), ["src/a.rs f 17", "src/b.rs g 17"]);
}

#[test]
fn it_holds_under_any_discount() {
    let tries = |count| format!("fn f() -> R {{\n{}}}", "step()?;\n".repeat(count));
    let repo = recorded(&[("src/a.rs", &tries(20))]);
    repo.write("src/a.rs", tries(5).replace("}", "if a { b() } }"));
    repo.finds(&["--max-complexity=1"], &[]);
    repo.finds(&["--max-complexity=1", "--discount=try"], &["a.rs f 2"]);
}

#[test]
fn prime_paths_ratchet_too() {
    let nested = "fn f() { if a { if b { if c { d() } } } }";
    let repo = recorded(&[("cfgtest.toml", "max-prime-paths = 3"), ("src/a.rs", nested)]);
    repo.finds(&[], &[]);
    repo.write("src/a.rs", "fn f() { if a { d() } if b { d() } if c { d() } }");
    repo.finds(&[], &["a.rs f 8"]);
    repo.finds(&["--since=HEAD"], &["a.rs f 8"]);
}

#[test]
fn a_stored_baseline_of_version_1_still_knows_its_functions() {
    let stored = |name| std::fs::read_to_string(fixture("baseline").join(name)).unwrap();
    // The file has another name now, so only the stored sketches of the bodies can make the pairs.
    let repo = Repo::with(&[(FILE, &stored("version-1.jsonl")), ("src/moved.rs", &stored("offenders.rs"))]);
    let limits = ["--max-complexity=3", "--max-prime-paths=4"];
    repo.finds(&limits, &[]);
    repo.remove(FILE);
    repo.check(&limits).exits(1);
}

#[test]
fn a_function_that_moved_into_a_broken_file_keeps_its_entry() {
    let f = function("f", 20);
    let repo = recorded(&[("src/a.rs", &f)]);
    repo.remove("src/a.rs");
    repo.write("src/b.rs", format!("{f}{}fn broken() {{ let = ; }}", function("new", 18)));
    let run = repo.check(&["--update-baseline"]).exits(2);
    assert!(run.stdout.contains("`new` has complexity 18"), "{}", run.stdout);
    assert_eq!(entries(&repo), ["src/a.rs f 20"]);
    repo.write("src/b.rs", f);
    repo.finds(&[], &[]);
}

#[test]
fn an_entry_follows_its_function_out_of_the_selection() {
    let repo = recorded(&[("src/a.rs", &(function("f", 20) + &function("gone", 20)))]);
    repo.write("src/a.rs", "");
    repo.write("src/k.rs", function("f", 21));
    repo.check(&["--update-baseline", "src/a.rs"]).exits(0);
    assert_eq!(entries(&repo), ["src/k.rs f 20"]);
}

#[test]
fn two_lines_for_one_function_give_a_copy_no_past() {
    let repo = recorded(&[("src/a.rs", &function("f", 18))]);
    let theirs = repo.read(FILE).lines().last().unwrap().to_owned();
    repo.write("src/a.rs", function("f", 20));
    repo.check(&["--update-baseline"]).exits(0);
    repo.write(FILE, repo.read(FILE) + &theirs);
    repo.finds(&[], &[]);
    repo.write("src/b.rs", function("f", 18));
    repo.finds(&[], &["b.rs f 18"]);
    repo.finds(&["/src/b.rs"], &["b.rs f 18"]);
}

#[test]
fn an_update_with_no_limit_on_paths_keeps_their_counts() {
    let both = function("f", 20) + &function("g", 4);
    let repo = Repo::with(&[("src/a.rs", &both)]);
    repo.check(&["--update-baseline", "--max-prime-paths=3"]).exits(0);
    repo.remove("src/a.rs");
    repo.write("src/b.rs", both);
    repo.check(&["--update-baseline"]).exits(0);
    assert_eq!(entries(&repo), ["src/b.rs f 20", "src/b.rs g 4"]);
    repo.finds(&["--max-prime-paths=3"], &[]);
}
