//! What cargo says of a workspace.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::{CargoArgs, children};
use crate::Error;

/// A cargo workspace, or a lone package. Its paths are absolute.
#[derive(Clone, Debug, Deserialize)]
pub struct Workspace {
    /// The folder in which cargo is run.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The folder of its root manifest.
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    /// Where the user's own builds go.
    pub target_directory: PathBuf,
    /// Its members.
    pub packages: Vec<Package>,
}

/// A member of a [`Workspace`].
#[derive(Clone, Debug, Deserialize)]
pub struct Package {
    /// Its name.
    pub name: String,
    /// Its `Cargo.toml`.
    pub manifest_path: PathBuf,
    /// Its crates.
    pub targets: Vec<Target>,
}

/// A crate of a [`Package`].
#[derive(Clone, Debug, Deserialize)]
pub struct Target {
    /// Its name.
    pub name: String,
    /// `lib`, `bin`, `test`, `example`, `proc-macro`, `custom-build` and so on.
    pub kind: Vec<String>,
    /// Its root file.
    pub src_path: PathBuf,
    /// `2015`, `2018` and so on.
    pub edition: String,
}

impl Workspace {
    /// The workspace that cargo, given `args`, finds from `folder`.
    pub fn find(folder: &Path, args: &CargoArgs) -> Result<Self, Error> {
        let mut command = cargo(folder);
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = args.value("--manifest-path") {
            command.arg("--manifest-path").arg(manifest);
        }
        let output =
            children::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?.wait_with_output()?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::Workspace(said.trim().trim_start_matches("error: ").to_owned()));
        }
        let mut workspace: Self = serde_json::from_slice(&output.stdout).map_err(|error| {
            Error::Workspace(format!("cannot read what `cargo metadata` printed: {error}"))
        })?;
        workspace.folder = folder.to_owned();
        if let Some(target) = args.value("--target-dir") {
            workspace.target_directory = std::path::absolute(folder.join(target))?;
        }
        Ok(workspace)
    }

    /// The innermost package whose folder holds `file`.
    pub fn package_of(&self, file: &Path) -> Option<&Package> {
        let holders = self.packages.iter().filter(|package| file.starts_with(package.folder()));
        holders.max_by_key(|package| package.folder().as_os_str().len())
    }
}

impl Package {
    /// The folder of its manifest.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

impl Target {
    /// Whether `kind` is one of its kinds.
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

pub(super) fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo")));
    command.current_dir(folder);
    command
}
