//! Which files are read, and what is said of those that cannot be.

use super::repo::{Repo, function};
use crate::support::{Run, Sandbox, cfgtest};

#[test]
fn a_walk_leaves_out_ignored_files_and_build_folders() {
    let big = function("f", 20);
    let repo = Repo::with(&[(".gitignore", "scratch.rs\n"), ("src/member/Cargo.toml", "")]);
    for name in ["scratch", "member/target/a", "cache/a", ".#lock", "target/mod", ".tools/a"] {
        repo.write(&format!("src/{name}.rs"), &big);
    }
    repo.write("src/cache/CACHEDIR.TAG", "");
    for args in [&[][..], &["--since=HEAD"]] {
        repo.finds(args, &[".tools/a.rs f 20", "target/mod.rs f 20"]);
    }
    repo.finds(&["/src/scratch.rs"], &["scratch.rs f 20"]);
}

#[test]
fn gitignore_holds_outside_a_repository() {
    Sandbox::with(&[(".gitignore", "a.rs"), ("a.rs", &function("f", 20))]).run(&["check"]).exits(0);
}

#[test]
fn a_file_that_is_selected_twice_is_read_once() {
    let repo = Repo::with(&[("src/a.rs", &function("f", 20))]);
    let report = repo.check(&["--format=json", "./src/a.rs", "src", "src/../src/a.rs", "."]).exits(1).json();
    assert_eq!(report["functions"].as_array().unwrap().len(), 1);
    assert_eq!(report["violations"][0]["file"], "src/a.rs");
}

#[test]
fn standard_input_is_checked() {
    let sandbox = Sandbox::with(&[]);
    let output = cfgtest(sandbox.path()).args(["check", "-"]).write_stdin(function("f", 20)).output();
    assert!(Run::from(output.unwrap()).exits(1).stdout.contains("<stdin>:1:4"));
}

#[test]
fn what_cannot_be_read_never_passes() {
    let repo = Repo::with(&[]);
    for mode in [&[][..], &["--staged"], &["--since=HEAD"]] {
        repo.refuses(&[mode, &["/src/gone.rs"]].concat(), "gone.rs: no such file or folder");
    }
    for (bytes, cause) in [
        (&b"fn f() { let = ; }"[..], "a.rs:1:"),
        (b"<<<<<<< HEAD\nfn f() {}\n", "a.rs:1:"),
        (b"\n// caf\xe9\n", "line 2 is not UTF-8"),
        (b"\xff\xfef\0n\0", "it is UTF-16"),
    ] {
        repo.write("src/a.rs", bytes);
        repo.git(&["add", "."]);
        for mode in [&[][..], &["--staged"], &["--since=HEAD"]] {
            repo.refuses(mode, cause);
        }
    }
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let repo = Repo::with(&[("src/a.rs", "fnn f() {}"), ("src/b.rs", &function("g", 20))]);
    let report = repo.check(&["--format=json"]).exits(2).json();
    assert_eq!(report["errors"][0]["file"], "src/a.rs");
    assert_eq!(report["violations"][0]["path"], "g");
}

#[test]
fn a_file_over_the_size_limit_is_refused() {
    let repo = Repo::with(&[]);
    std::fs::File::create(repo.path().join("src/a.rs")).unwrap().set_len((64 << 20) + 1).unwrap();
    repo.refuses(&[], "over the limit of 64 MB");
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_broken_ones_are_named() {
    let repo = Repo::with(&[("src/real/a.rs", &function("f", 20))]);
    let link = |target, name| std::os::unix::fs::symlink(target, repo.path().join(name)).unwrap();
    link("real", "src/b");
    link("real/a.rs", "src/c.rs");
    link("nowhere", "src/notes.txt");
    repo.finds(&[], &["real/a.rs f 20"]);
    for (target, name, cause) in [
        ("nowhere", "src/gone.rs", "gone.rs: no such file"),
        ("self.rs", "src/self.rs", "self.rs: cannot be read"),
        ("..", "src/real/up", "makes a loop"),
    ] {
        link(target, name);
        repo.refuses(&[], cause);
        repo.remove(name);
    }
}

#[test]
fn only_code_that_does_not_parse_gets_the_advice_to_exclude_it() {
    for (text, is_advised) in [("// cfgtest: ignor\nfn f() {}", false), ("fn f() { let = ; }", true)] {
        let run = Repo::with(&[("src/a.rs", text)]).check(&[]).exits(2);
        assert_eq!((run.stdout + &run.stderr).contains("not meant to parse"), is_advised, "{text}");
    }
}

#[test]
fn the_help_has_examples() {
    let run = Repo::uncommitted(&[]).check(&["--help"]).exits(0);
    assert!(run.stdout.contains("Examples:\n  cfgtest check "), "{}", run.stdout);
}

#[test]
fn the_output_replaces_neither_a_source_nor_the_baseline() {
    let repo = Repo::with(&[("a.rs", &function("f", 20))]);
    repo.check(&["--update-baseline"]).exits(0);
    for name in ["a.rs", "cfgtest-baseline.jsonl"] {
        let before = repo.read(name);
        assert!(repo.check(&["--output", name]).exits(2).stderr.contains("one of the files to read"));
        assert_eq!(repo.read(name), before);
    }
}
