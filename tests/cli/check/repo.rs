//! A git repository to run the gate in, and functions of a chosen complexity.

use std::ops::Deref;
use std::process::Command;

use crate::support::{Run, Sandbox};

/// Statements with `complexity - 1` tests. Bodies of different `topic`s have few words in common.
pub fn branches(topic: &str, complexity: u32) -> String {
    (1..complexity)
        .map(|n| format!("    if {topic}_{n}(x) {{\n        on_{topic}_{n}();\n    }}\n"))
        .collect()
}

/// A function about `topic`.
pub fn function_about(name: &str, topic: &str, complexity: u32) -> String {
    format!("fn {name}(x: u32) {{\n{}}}\n", branches(topic, complexity))
}

/// A function whose body is like no other's.
pub fn function(name: &str, complexity: u32) -> String {
    function_about(name, name, complexity)
}

/// A repository on the branch `main`, with the folder `src`.
pub struct Repo(Sandbox);

impl Deref for Repo {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Repo {
    /// A repository whose one commit holds `files`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::uncommitted(files);
        repo.commit();
        repo
    }

    pub fn uncommitted(files: &[(&str, &str)]) -> Self {
        let repo = Self(Sandbox::with(files));
        repo.write("src/.keep", "");
        repo.git(&["init", "--initial-branch=main", "--template="]);
        repo
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message=Change"]);
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> Run {
        self.try_git(args).exits(0)
    }

    pub fn try_git(&self, args: &[&str]) -> Run {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        self.command("git", ".").args(identity).args(args).output().unwrap().into()
    }

    /// A program that sees neither the user's git settings nor a hook that runs these tests.
    pub fn command(&self, program: &str, folder: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.path().join(".git/none"));
        command.env_remove("CLICOLOR_FORCE").current_dir(self.path().join(folder));
        command
    }

    pub fn check_in(&self, folder: &str, args: &[&str]) -> Run {
        self.command(env!("CARGO_BIN_EXE_cfgtest"), folder).arg("check").args(args).output().unwrap().into()
    }

    pub fn check(&self, args: &[&str]) -> Run {
        self.check_in(".", args)
    }

    /// Asserts the violations, each as `FILE PATH VALUE` with no `src/`, from the root and from `src`.
    #[track_caller]
    pub fn finds(&self, args: &[&str], expected: &[&str]) {
        for folder in [".", "src"] {
            let args = [&["--format=json"], args].concat().into_iter().map(|arg| from(folder, arg));
            let args: Vec<_> = args.collect();
            let run = self.check_in(folder, &args.iter().map(String::as_str).collect::<Vec<_>>());
            let describe = |found: &serde_json::Value| {
                let (file, path) = (found["file"].as_str().unwrap(), found["path"].as_str().unwrap());
                format!("{} {path} {}", file.trim_start_matches("src/"), found["value"])
            };
            let found: Vec<_> = run.json()["violations"].as_array().unwrap().iter().map(describe).collect();
            assert_eq!(found, expected, "{args:?} in {folder}: {}", run.stderr);
            run.exits(i32::from(!expected.is_empty()));
        }
    }

    /// Asserts the status 2 and a part of the message, from the root and from `src`.
    #[track_caller]
    pub fn refuses(&self, args: &[&str], cause: &str) {
        for folder in [".", "src"] {
            let args: Vec<_> = args.iter().map(|arg| from(folder, arg)).collect();
            let run = self.check_in(folder, &args.iter().map(String::as_str).collect::<Vec<_>>()).exits(2);
            assert!(run.stderr.contains(cause), "{args:?} in {folder}: {}", run.stderr);
        }
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path().join(name)).unwrap();
    }
}

/// An argument as it is written in `folder`. One that starts with `/` is a path from the root.
fn from(folder: &str, arg: &str) -> String {
    match (arg.strip_prefix('/'), folder) {
        (None, _) => arg.to_owned(),
        (Some(path), ".") => path.to_owned(),
        (Some(path), _) => path.strip_prefix("src/").map_or_else(|| format!("../{path}"), str::to_owned),
    }
}
