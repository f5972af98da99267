//! Compiles the crate that probes call, once for each compiler and target.

use std::fs::TryLockError;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::RUNTIME_CRATE;
use super::home::{Home, ignore_missing, write_if_changed};
use crate::hash::digest;

pub(super) struct Runtime<'a> {
    pub home: &'a Home,
    pub rustc: &'a Path,
    /// The folder in which rustc is run, by which rustup chooses a toolchain.
    pub folder: &'a Path,
    pub target: Option<&'a str>,
}

/// What a crate needs of the runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// Enough to compile a library. It is ready in half the time.
    Metadata,
    /// Enough to link.
    Library,
}

/// Writes the runtime's files, of which the first is its root. Tells whether they are new.
pub(super) fn write_sources(home: &Home, sources: &[(&str, &str)]) -> io::Result<bool> {
    for (index, (name, text)) in sources.iter().enumerate() {
        write_if_changed(&home.runtime().join(if index == 0 { "lib.rs" } else { name }), text)?;
    }
    // The runtime holds the path of the records, so a project that has moved needs a new one.
    let texts = sources.iter().map(|(_, text)| text.as_bytes());
    write_if_changed(&home.runtime_stamp(), digest(texts.chain([home.0.as_os_str().as_encoded_bytes()])))
}

/// Forgets what only held for the last build: which compiler it had, and what it left half done.
pub(super) fn start_afresh(home: &Home) -> io::Result<()> {
    for entry in fs_err::read_dir(home.runtime())? {
        let path = entry?.path();
        // The library of another compilation would not fit it.
        if path.extension().is_some_and(|it| it == "rmeta") && !path.with_extension("rlib").exists() {
            fs_err::remove_file(path)?;
        }
    }
    ignore_missing(fs_err::remove_file(version_file(home)))
}

impl Runtime<'_> {
    /// Builds the library before cargo asks for it. One that was built for the wrong compiler is never used.
    pub fn build_ahead(&self) -> io::Result<PathBuf> {
        self.build(&self.id(&self.ask_version()?)?, Part::Library)
    }

    /// Puts `part` into `out_dir`, where rustc and rustdoc look for the dependencies of dependencies.
    pub fn place(&self, part: Part, out_dir: &Path) -> io::Result<PathBuf> {
        let built = self.build(&self.id(&self.version()?)?, part)?;
        let placed = out_dir.join(built.file_name().unwrap_or_default());
        let _lock = lock(&self.home.runtime().join("lock"))?;
        write_if_changed(&placed, fs_err::read(built)?)?;
        Ok(placed)
    }

    fn version(&self) -> io::Result<Vec<u8>> {
        let _lock = lock(&self.home.runtime().join("lock"))?;
        let known = version_file(self.home);
        if !known.exists() {
            fs_err::write(&known, self.ask_version()?)?;
        }
        fs_err::read(known)
    }

    fn ask_version(&self) -> io::Result<Vec<u8>> {
        Ok(Command::new(self.rustc).current_dir(self.folder).arg("-vV").output()?.stdout)
    }

    fn id(&self, version: &[u8]) -> io::Result<String> {
        let stamp = fs_err::read(self.home.runtime_stamp())?;
        Ok(digest([version, &stamp, self.target.unwrap_or_default().as_bytes()]))
    }

    /// Waits for `part` while another process compiles, or else compiles. rustc moves each part into place whole.
    fn build(&self, id: &str, part: Part) -> io::Result<PathBuf> {
        let extension = if part == Part::Metadata { "rmeta" } else { "rlib" };
        let built = self.home.runtime().join(format!("lib{RUNTIME_CRATE}-{id}.{extension}"));
        let lock = fs_err::File::create(built.with_extension("lock"))?;
        while !built.exists() {
            match lock.file().try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
                Err(TryLockError::Error(error)) => return Err(error),
                Ok(()) if built.exists() => {}
                Ok(()) => return self.compile(id).map(|()| built),
            }
        }
        Ok(built)
    }

    fn compile(&self, id: &str) -> io::Result<()> {
        let sources = self.home.runtime();
        let output = Command::new(self.rustc)
            .current_dir(self.folder)
            .arg(sources.join("lib.rs"))
            .args(["--crate-type=rlib", "--edition=2021", "--cap-lints=allow", "--crate-name", RUNTIME_CRATE])
            .args(["-Copt-level=3", "-Ccodegen-units=1", "--emit=metadata,link"])
            .args([format!("-Cmetadata={id}"), format!("-Cextra-filename=-{id}")])
            .args(self.target.map(|target| format!("--target={target}")))
            .arg("--out-dir")
            .arg(&sources)
            .env("CFGTEST_RECORDS", self.home.records())
            .output()?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        Err(io::Error::other(format!("the runtime of the probes does not build:\n{said}")))
    }
}

fn version_file(home: &Home) -> PathBuf {
    home.runtime().join("compiler")
}

fn lock(path: &Path) -> io::Result<fs_err::File> {
    let file = fs_err::File::create(path)?;
    file.file().lock()?;
    Ok(file)
}
