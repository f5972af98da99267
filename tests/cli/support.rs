//! Runs the binary in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

/// The path of a file or folder under `fixtures/`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// The binary, to be run in `folder`.
pub fn cfgtest(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cfgtest"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE");
    command
}

/// A temporary folder to run the binary in.
pub struct Sandbox(TempDir);

impl Sandbox {
    /// A folder that holds `files`, each a path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    /// A folder that holds a copy of `fixtures/`.
    pub fn with_fixtures() -> Self {
        let sandbox = Self::with(&[]);
        let entries =
            WalkDir::new(fixture("")).into_iter().filter_entry(|entry| entry.file_name() != "target");
        for file in entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            let name = file.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().to_str().unwrap();
            sandbox.write(name, fs::read(&file).unwrap());
        }
        sandbox
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        cfgtest(self.path()).args(args).output().unwrap().into()
    }
}

/// What one call printed, and its exit status.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
