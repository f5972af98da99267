//! `--staged` and `--since`.

use super::repo::{Repo, function};
use crate::support::{Run, Sandbox};

#[test]
fn staged_reads_the_index_and_not_the_working_tree() {
    let repo = Repo::with(&[("src/old.rs", &function("old", 20)), ("src/gone.rs", "")]);
    repo.write("src/a.rs", function("f", 20));
    repo.write("src/b.rs", function("g", 2));
    repo.remove("src/gone.rs");
    repo.git(&["add", "--all"]);
    repo.remove("src/a.rs");
    repo.write("src/b.rs", function("g", 20));
    repo.write("src/untracked.rs", function("h", 20));
    repo.finds(&["--staged"], &["a.rs f 20"]);
    repo.finds(&["--staged", "/src/a.rs"], &["a.rs f 20"]);
    repo.finds(&["--staged", "/src/b.rs"], &[]);
}

#[test]
fn staged_works_before_the_first_commit() {
    let repo = Repo::uncommitted(&[("src/é 'q'.rs", &function("f", 20))]);
    repo.finds(&["--staged"], &[]);
    repo.git(&["add", "."]);
    repo.finds(&["--staged"], &["é 'q'.rs f 20"]);
}

#[test]
fn staged_takes_the_module_tree_from_the_index() {
    let repo = Repo::with(&[("src/lib.rs", "mod a; #[cfg(test)] mod b;")]);
    repo.write("src/a.rs", function("f", 20));
    repo.write("src/b.rs", function("g", 20));
    repo.git(&["add", "."]);
    repo.write("src/lib.rs", "#[cfg(test)] mod a; mod b;");
    repo.finds(&["--staged"], &["a.rs f 20"]);
}

#[test]
fn staged_since_head_ratchets_with_no_file() {
    let repo = Repo::with(&[("src/a.rs", &(function("f", 20) + &function("g", 20)))]);
    repo.write("src/a.rs", function("f", 20) + &function("g", 21));
    repo.git(&["add", "."]);
    repo.write("src/a.rs", "");
    repo.finds(&["--staged", "--since=HEAD"], &["a.rs g 21"]);
}

#[test]
fn staged_refuses_a_merge_conflict() {
    let repo = Repo::with(&[("src/a.rs", "fn f() {}\n")]);
    for branch in ["one", "two"] {
        repo.git(&["checkout", "-b", branch, "main"]);
        repo.write("src/a.rs", format!("fn {branch}() {{}}\n"));
        repo.commit();
    }
    repo.try_git(&["merge", "one"]).exits(1);
    repo.refuses(&["--staged"], "a.rs: it has a merge conflict");
}

#[test]
fn staged_reads_the_index_that_git_names() {
    let repo = Repo::with(&[("src/a.rs", &function("f", 2))]);
    repo.write("src/a.rs", function("f", 20));
    let run = |program, folder, args: &[&str]| {
        Run::from(
            repo.command(program, folder).env("GIT_INDEX_FILE", ".git/other").args(args).output().unwrap(),
        )
    };
    run("git", ".", &["add", "."]).exits(0);
    repo.finds(&["--staged"], &[]);
    for folder in [".", "src"] {
        run(env!("CARGO_BIN_EXE_cfgtest"), folder, &["check", "--staged"]).exits(1);
    }
}

#[cfg(unix)]
#[test]
fn a_plain_hook_judges_commit_all_also_in_a_linked_worktree() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::with(&[("src/a.rs", &function("f", 2)), (".gitignore", "linked")]);
    let hook = format!("#!/bin/sh\ncd src && exec '{}' check --staged\n", env!("CARGO_BIN_EXE_cfgtest"));
    repo.write(".git/hooks/pre-commit", hook);
    std::fs::set_permissions(repo.path().join(".git/hooks/pre-commit"), PermissionsExt::from_mode(0o755))
        .unwrap();
    repo.git(&["worktree", "add", "linked"]);
    for tree in [".", "linked"] {
        repo.write(&format!("{tree}/src/a.rs"), function("f", 20));
        let refused = repo.try_git(&["-C", tree, "commit", "--all", "--message=Bad"]).exits(1);
        assert!(refused.stderr.contains("`f` has complexity 20"), "{}", refused.stderr);
        repo.write(&format!("{tree}/src/a.rs"), function("f", 3));
        repo.git(&["-C", tree, "commit", "--all", "--message=Good"]);
    }
}

#[test]
fn since_sees_committed_uncommitted_and_untracked_work_from_the_merge_base() {
    let repo = Repo::with(&[("src/old.rs", &function("old", 20)), ("src/b.rs", &function("b", 2))]);
    repo.git(&["branch", "topic"]);
    // What `main` has done since is not this branch's doing.
    repo.write("src/old.rs", function("old", 2));
    repo.commit();
    repo.git(&["checkout", "topic"]);
    repo.write("src/a.rs", function("a", 20));
    repo.commit();
    repo.write("src/b.rs", function("b", 20));
    repo.write("src/c.rs", function("c", 20));
    repo.finds(&["--since=main"], &["a.rs a 20", "b.rs b 20", "c.rs c 20"]);
}

#[test]
fn since_uses_a_baseline_only_when_given_one() {
    let repo = Repo::with(&[("src/a.rs", &function("f", 17))]);
    repo.write("src/a.rs", function("f", 20));
    repo.check(&["--update-baseline"]).exits(0);
    repo.finds(&["--since=HEAD"], &["a.rs f 20"]);
    repo.finds(&["--since=HEAD", "--baseline", "/cfgtest-baseline.jsonl"], &[]);
}

#[test]
fn a_base_that_cannot_be_found_is_named() {
    let repo = Repo::with(&[]);
    repo.refuses(&["--since=nowhere"], "unknown revision `nowhere`");
    repo.refuses(&["--since=--all"], "unknown revision `--all`");
    repo.git(&["checkout", "--orphan", "apart"]);
    repo.write("other", "");
    repo.commit();
    repo.refuses(&["--since=main"], "no merge base");
    assert!(
        Sandbox::with(&[]).run(&["check", "--staged"]).exits(2).stderr.contains("not in a git repository")
    );
}

#[test]
fn a_shallow_clone_without_the_base_is_named() {
    let repo = Repo::with(&[]);
    repo.git(&["checkout", "-b", "topic"]);
    repo.commit();
    repo.git(&["clone", "--no-local", "--depth=1", "--no-single-branch", ".", "clone"]);
    for folder in ["clone", "clone/src"] {
        let run = repo.check_in(folder, &["--since=origin/main"]).exits(2);
        assert!(run.stderr.contains("shallow clone"), "{}", run.stderr);
    }
}

#[test]
fn a_path_in_another_repository_is_refused() {
    let repo = Repo::with(&[]);
    repo.git(&["init", "--template=", "src/inner"]);
    repo.write("src/inner/a.rs", function("f", 20));
    for mode in ["--staged", "--since=HEAD"] {
        repo.refuses(&[mode, "/src/inner"], "not in the working folder's git repository");
    }
}

#[test]
fn a_merge_is_not_blamed_for_what_it_brings_in() {
    let repo = Repo::with(&[("src/a.rs", &function("f", 20))]);
    repo.git(&["branch", "topic"]);
    repo.write("src/a.rs", function("f", 22) + &function("g", 20));
    repo.commit();
    repo.git(&["checkout", "topic"]);
    repo.write("src/b.rs", function("own", 20));
    repo.commit();
    repo.git(&["merge", "--no-commit", "main"]);
    repo.finds(&["--since=main"], &["b.rs own 20"]);
    repo.finds(&["--staged", "--since=HEAD"], &[]);
    repo.write("src/a.rs", function("f", 23) + &function("g", 20));
    repo.write("src/c.rs", function("g", 20));
    repo.git(&["add", "--all"]);
    repo.finds(&["--staged", "--since=HEAD"], &["a.rs f 23", "c.rs g 20"]);
}

#[test]
fn standard_input_has_no_history() {
    let repo = Repo::with(&[]);
    repo.refuses(&["-", "--since=HEAD"], "cannot be combined");
    repo.refuses(&["-", "--staged"], "cannot be combined");
}
