//! Builds a workspace's tests with other text in some of its files, and changes none of them.
//!
//! Cargo works on the user's own tree, with a target folder of its own and this program as its rustc wrapper. The
//! wrapper compiles each member from a mirror that holds the other text, and links it with a runtime.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use cfgtest_cover::build::{Builder, CargoArgs, Replacement, Workspace, run_as_wrapper};
//!
//! # fn main() -> Result<(), cfgtest_cover::Error> {
//! if run_as_wrapper().is_some() {
//!     return Ok(());
//! }
//! let args = CargoArgs::default();
//! let workspace = Workspace::find(Path::new("/code/app"), &args)?;
//! let mut builder = Builder::new(&workspace, "example", &[("lib.rs", "pub fn hello() {}")], &|_| {})?;
//! let text = "#[test] fn greets() { __cfgtest::hello() }";
//! let built = builder.build(&args, &[Replacement { path: Path::new("/code/app/src/lib.rs"), text }])?;
//! assert!(built.succeeded && builder.test(&args)?);
//! # Ok(())
//! # }
//! ```

mod args;
mod children;
mod dep_info;
mod home;
mod messages;
mod mirror;
mod platform;
mod runtime;
mod workspace;
mod wrapper;

use std::collections::HashSet;
use std::fs::TryLockError;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use args::CargoArgs;
pub use children::end_children_on_interrupt;
pub(crate) use dep_info::mark_statement;
pub(crate) use home::real_path;
use home::{Home, ignore_missing};
use messages::Message;
use mirror::Mirror;
use runtime::Runtime;
pub use workspace::{Package, Target, Workspace};
pub use wrapper::run_as_wrapper;

use crate::Error;

/// The name by which replaced text calls the runtime.
pub const RUNTIME_CRATE: &str = "__cfgtest";

/// Hears each line in which cargo says what it is doing, like `Compiling semver v1.0.27`.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// Builds and runs the tests of one workspace. Only one at a time can have a given name.
pub struct Builder<'a> {
    workspace: &'a Workspace,
    home: Home,
    progress: Progress<'a>,
    /// It stays while tests run, since cargo compiles again if a build script always asks for that.
    mirror: Option<Mirror>,
    /// The runtime has never been compiled here.
    is_runtime_new: bool,
    _lock: fs_err::File,
}

/// Other text for a source file.
#[derive(Clone, Copy, Debug)]
pub struct Replacement<'a> {
    /// The file, by an absolute path.
    pub path: &'a Path,
    /// What rustc is to find in it.
    pub text: &'a str,
}

/// What came of a build.
#[derive(Debug, Default)]
pub struct Built {
    /// Everything was built.
    pub succeeded: bool,
    /// The crates of the workspace's members that were built, or were fresh.
    pub artifacts: Vec<Artifact>,
    /// The marks that they hold: see [`Plan::mark`](crate::probe::Plan::mark).
    pub marks: HashSet<String>,
    /// The errors that rustc gave.
    pub errors: Vec<CompileError>,
    /// What cargo itself said, less its progress.
    pub cargo_said: String,
}

/// A crate that was built.
#[derive(Clone, Debug)]
pub struct Artifact {
    /// The manifest of its package.
    pub manifest_path: PathBuf,
    /// What it was built from.
    pub target: Target,
    /// It was built to run its tests.
    pub is_test: bool,
    /// The program, unless it is a library.
    pub executable: Option<PathBuf>,
}

/// An error that rustc gave.
#[derive(Clone, Debug)]
pub struct CompileError {
    /// The manifest of the package that was being built.
    pub manifest_path: PathBuf,
    /// Where it points: the main place first, and each followed by the macro calls that led there.
    pub places: Vec<ErrorPlace>,
    /// Its first line.
    pub message: String,
    /// The whole of it, with no colours.
    pub rendered: String,
}

/// A place in a file's replacement or, if it has none, in the file.
#[derive(Clone, Debug)]
pub struct ErrorPlace {
    /// The user's file, by its canonical path.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: u32,
    /// The byte, from 0.
    pub offset: u32,
}

impl<'a> Builder<'a> {
    /// Makes a builder that works in `target/cfgtest/{name}`.
    ///
    /// `runtime` is the name and text of each file of a crate of edition 2021 with no dependencies, its root first.
    pub fn new(
        workspace: &'a Workspace,
        name: &str,
        runtime: &[(&str, &str)],
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        let folder = workspace.target_directory.join("cfgtest").join(name);
        // Cargo tags a target folder only if it is the one to make it.
        for tagged in [&workspace.target_directory, &folder].into_iter().filter(|folder| !folder.exists()) {
            fs_err::create_dir_all(tagged)?;
            fs_err::write(tagged.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        }
        let lock = fs_err::File::create(folder.join("lock"))?;
        if let Err(TryLockError::WouldBlock) = lock.file().try_lock() {
            progress("Waiting for another cfgtest to finish with this workspace");
            lock.file().lock()?;
        }
        let home = Home(real_path(&folder));
        home.prepare()?;
        let is_runtime_new = runtime::write_sources(&home, runtime)?;
        Ok(Self { workspace, home, progress, mirror: None, is_runtime_new, _lock: lock })
    }

    /// The builder's own folder, in which callers may keep files.
    pub fn folder(&self) -> &Path {
        &self.home.0
    }

    /// The file to which the runtime may append while [`test`](Self::test) runs. The runtime finds this path in
    /// `env!("CFGTEST_RECORDS")`. It does not exist during a build.
    pub fn records(&self) -> PathBuf {
        self.home.records()
    }

    /// Builds the tests that `args` select. Only crates whose text has changed are compiled again.
    pub fn build(&mut self, args: &CargoArgs, replacements: &[Replacement<'_>]) -> Result<Built, Error> {
        runtime::start_afresh(&self.home)?;
        let (home, folder) = (self.home.clone(), &self.workspace.folder);
        let rustc = PathBuf::from(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let runtime = Runtime { home: &home, rustc: &rustc, folder, target: args.value("--target") };
        std::thread::scope(|scope| {
            // Every member waits for the runtime. If it cannot be built, the first of them will say why.
            if std::mem::take(&mut self.is_runtime_new) {
                scope.spawn(|| runtime.build_ahead());
            }
            self.compile(args, replacements)
        })
    }

    fn compile(&mut self, args: &CargoArgs, replacements: &[Replacement<'_>]) -> Result<Built, Error> {
        ignore_missing(fs_err::remove_file(self.records()))?;
        self.home.update_stamps(replacements)?;
        self.mirror = None;
        self.mirror = Some(Mirror::new(&self.home, self.workspace, replacements)?);
        let mut command = self.cargo(args);
        let [_, passed_on] = args.partition(&["--no-run"], &["--target-dir", "--message-format", "--color"]);
        command.args(passed_on);
        command.args([
            "--color=never",
            if args.nextest { "--cargo-message-format=json" } else { "--message-format=json" },
        ]);
        // Cargo refuses `--no-run` beside `--doc`.
        command.args(if args.has("--doc") { &["--", "--list"][..] } else { &["--no-run"] });
        let mut child =
            children::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let mut built = std::thread::scope(|scope| {
            let said = scope.spawn(|| self.read_progress(stderr));
            let built = self.read_messages(stdout);
            Built { cargo_said: said.join().unwrap_or_default(), ..built }
        });
        built.succeeded |= children::wait(&mut child)?.success();
        Ok(built)
    }

    /// Runs the tests that were just built, with their output on standard error. Tells whether they all passed.
    pub fn test(&self, args: &CargoArgs) -> Result<bool, Error> {
        fs_err::write(self.records(), "")?;
        let mut command = self.cargo(args);
        let [_, passed_on] = args.partition(&[], &["--target-dir"]);
        command.args(passed_on);
        let chooses = |arg: &String| arg.ends_with("fail-fast") || arg.starts_with("--max-fail");
        if !args.args.iter().any(chooses) && !args.has("--no-run") {
            command.arg("--no-fail-fast");
        }
        command.args(args.for_tests()).stdout(io::stderr());
        Ok(children::wait(&mut children::spawn(&mut command)?)?.success())
    }

    /// Settings go in as arguments where they can, so that a cargo which a test runs does not inherit them.
    fn cargo(&self, args: &CargoArgs) -> Command {
        let mut command = workspace::cargo(&self.workspace.folder);
        command.args(if args.nextest { &["nextest", "run"][..] } else { &["test"] });
        command.arg("--target-dir").arg(self.folder());
        let wrapper = serde_json::Value::from(self.home.wrapper().to_string_lossy());
        // A compiler cache would refuse the wrapper, or miss what it changes. Naming no program in its place
        // would make cargo ask rustc the same questions in every run.
        for setting in ["rustc-wrapper", "rustc-workspace-wrapper"] {
            command.arg("--config").arg(format!("build.{setting}={wrapper}"));
        }
        command.env_remove("RUSTC_WRAPPER").env_remove("RUSTC_WORKSPACE_WRAPPER");
        command.env("CARGO_BUILD_BUILD_DIR", self.folder());
        // Probes make frames larger, and a recursion that fits without them must fit with them.
        if std::env::var_os("RUST_MIN_STACK").is_none() {
            command.env("RUST_MIN_STACK", (16 << 20).to_string());
        }
        command
    }

    fn read_messages(&self, stdout: Option<impl Read>) -> Built {
        let mut built = Built::default();
        let members: HashSet<&Path> =
            self.workspace.packages.iter().map(|it| it.manifest_path.as_path()).collect();
        for message in lines(stdout).filter_map(|line| serde_json::from_str(&line).ok()) {
            match message {
                Message::CompilerArtifact(mut artifact) => {
                    let files = std::mem::take(&mut artifact.filenames);
                    let artifact = Artifact::from(artifact);
                    if members.contains(artifact.manifest_path.as_path()) {
                        let name = artifact.target.name.replace('-', "_");
                        dep_info::read_marks(&self.home, &name, &files, &mut built.marks);
                        built.artifacts.push(artifact);
                    }
                }
                Message::CompilerMessage(message) => {
                    built.errors.extend(message.into_error(&self.home, &self.workspace.root));
                }
                Message::BuildFinished { success } => built.succeeded = success,
            }
        }
        built
    }

    fn read_progress(&self, stderr: Option<impl Read>) -> String {
        let mut said = String::new();
        for line in lines(stderr) {
            match line.split_whitespace().next() {
                Some("Compiling" | "Downloading" | "Downloaded" | "Updating" | "Blocking") => {
                    (self.progress)(line.trim())
                }
                _ => said += &(line + "\n"),
            }
        }
        said
    }
}

impl Built {
    /// Why the build failed, as rustc and cargo put it.
    pub fn complaint(&self) -> String {
        // A crate that is built with and without its tests gives each error twice.
        let mut seen = HashSet::new();
        let errors =
            self.errors.iter().map(|error| error.rendered.as_str()).filter(|text| seen.insert(*text));
        errors.chain([self.cargo_said.as_str()]).collect()
    }
}

fn lines(pipe: Option<impl Read>) -> impl Iterator<Item = String> {
    let lines = pipe.into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n').map_while(Result::ok));
    lines.map(|line| String::from_utf8_lossy(&line).into_owned())
}
