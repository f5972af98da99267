//! The examples of the README and the docs give the output that they show.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Run, Sandbox, cfgtest};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.is_file()).chain([Path::new(ROOT).join("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n"))).collect()
}

/// Whether `output` is `shown`, in which a line `…` stands for any lines.
fn fits(shown: &[&str], output: &[&str]) -> bool {
    match shown {
        [] => output.is_empty(),
        [first, rest @ ..] if first.trim() == "…" => {
            (0..=output.len()).any(|skipped| fits(rest, &output[skipped..]))
        }
        [first, rest @ ..] => output.first() == Some(first) && fits(rest, &output[1..]),
    }
}

#[test]
fn each_console_example_prints_what_it_shows() {
    let mut examples = 0;
    for (path, text) in pages() {
        for block in text.split("```console\n").skip(1) {
            let lines: Vec<&str> = block.lines().take_while(|line| *line != "```").collect();
            // The prompt names the working folder, unless that is the top of the repository.
            let (folder, command) = lines[0].split_once("$ cfgtest ").unwrap();
            let example = Sandbox::with_fixtures();
            let run =
                Run::from(cfgtest(&example.path().join(folder)).args(command.split(' ')).output().unwrap());
            assert!(
                fits(&lines[1..], &run.stdout.lines().collect::<Vec<_>>()),
                "{}: {command}\n{}{}",
                path.display(),
                run.stdout,
                run.stderr
            );
            examples += 1;
        }
    }
    assert!(examples >= 4);
}

#[test]
fn each_link_leads_to_a_file() {
    for (path, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{}: {target}", path.display());
        }
    }
}

#[test]
fn each_command_has_examples_and_completions() {
    let sandbox = Sandbox::with(&[]);
    let script = sandbox.run(&["completions", "bash"]).exits(0).stdout;
    assert!(sandbox.run(&["--help"]).exits(0).stdout.contains("Examples:"));
    for command in ["check", "cover", "generate", "completions"] {
        assert!(sandbox.run(&[command, "--help"]).exits(0).stdout.contains(&format!("  cfgtest {command} ")));
        assert!(script.contains(command));
    }
}
