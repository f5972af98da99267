//! The result of running the tests, which can be stored and merged.

mod stored;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, BufWriter, Write};

use cfgtest_syntax::Function;
use serde::{Deserialize, Serialize};

use crate::hash::digest;
use crate::{Observations, SourceFile};

/// What one or several runs of the tests saw.
///
/// ```
/// use cfgtest_cover::Run;
///
/// let run = Run::parse(r#"{"format": "cfgtest-run", "version": 1, "passed": true, "tested": [], "files": []}"#)?;
/// assert!(run.passed);
/// assert!(Run::parse(r#"{"format": "cfgtest-run", "version": 99}"#).is_err());
/// # Ok::<(), cfgtest_cover::RunError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Every test passed.
    pub passed: bool,
    /// The packages whose tests ran.
    pub tested: BTreeSet<String>,
    files: BTreeMap<String, FileRun>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct FileRun {
    digest: String,
    functions: BTreeMap<FunctionId, FunctionRun>,
}

/// Tells a function from the others of its file, and from itself as other rules would lower it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FunctionId {
    line: u32,
    column: u32,
    path: String,
    graph: String,
}

/// What became of one function.
pub type FunctionRun = Result<Observations, Unmeasured>;

/// Why a function is neither covered nor missed. `Display` explains it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmeasured {
    /// The kind of reason.
    pub reason: Reason,
    /// What rustc said if probes broke it, or the macro that quotes it.
    pub detail: Option<String>,
}

/// A kind of [`Unmeasured`]. Where merged runs give several, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// A stored run was made for other functions.
    NotInRun,
    /// The build left it out.
    NotCompiled,
    /// It is in an example that no test ran.
    Example,
    /// It is in a build script.
    BuildScript,
    /// It is a `const fn`.
    Const,
    /// It is a naked function.
    Naked,
    /// A macro of the project's would make text of its probes, which a test might see.
    Quoted,
    /// Its program has its own `#[panic_handler]`, so it cannot link the standard library, which probes need.
    PanicHandler,
    /// It does not compile with probes.
    ProbesBroke,
}

/// Why a stored run cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    /// The text is not a stored run.
    #[error("it is not a run that cfgtest stored: {0}")]
    Malformed(String),
    /// A later release wrote it.
    #[error("it has version {0} of the format, which needs a newer cfgtest")]
    Version(u32),
    /// These files are not as they were.
    #[error("{} changed since it was made; run the tests again", list(.0))]
    Changed(Vec<String>),
    /// The text is the same, but its graph is not.
    #[error(
        "it has another graph for `{function}` in {file}, as after a change of cfgtest or its macro settings"
    )]
    OtherGraph {
        /// The file's name.
        file: String,
        /// The function's path.
        function: String,
    },
}

impl Run {
    pub(crate) fn new(passed: bool, tested: impl IntoIterator<Item = String>) -> Self {
        Self { passed, tested: tested.into_iter().collect(), files: BTreeMap::new() }
    }

    /// Reads what [`write`](Self::write) wrote, in this release or an earlier one.
    pub fn parse(text: &str) -> Result<Self, RunError> {
        stored::parse(text)
    }

    /// Stores the run as JSON.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        stored::write(self, &mut out)?;
        out.flush()
    }

    /// Fails unless each file of the run is as it was. `read` gives the text of the file with a name, if there is one.
    pub fn check_sources(&self, read: impl Fn(&str) -> Option<String>) -> Result<(), RunError> {
        let is_changed =
            |(name, file): &(&String, &FileRun)| read(name).is_none_or(|it| text_digest(&it) != file.digest);
        let changed: Vec<String> =
            self.files.iter().filter(is_changed).map(|(name, _)| name.clone()).collect();
        if changed.is_empty() { Ok(()) } else { Err(RunError::Changed(changed)) }
    }

    /// Adds a run of the same source, from another machine or with other features.
    pub fn merge(&mut self, other: Self) -> Result<(), RunError> {
        self.passed &= other.passed;
        self.tested.extend(other.tested);
        for (name, file) in other.files {
            match self.files.entry(name) {
                Entry::Vacant(place) => _ = place.insert(file),
                Entry::Occupied(own) if own.get().digest != file.digest => {
                    return Err(RunError::Changed(vec![own.key().clone()]));
                }
                Entry::Occupied(own) => own.into_mut().merge(file),
            }
        }
        Ok(())
    }

    /// Takes out what became of `function`, which is one of `file`.
    pub fn take(&mut self, file: &SourceFile, function: &Function) -> Result<FunctionRun, RunError> {
        let id = FunctionId::of(function);
        let Some(functions) = self.files.get_mut(&file.name).map(|file| &mut file.functions) else {
            return Ok(Err(Reason::NotInRun.into()));
        };
        let taken = functions.remove(&id);
        let first_twin = FunctionId { graph: String::new(), ..id };
        let is_twin = |other: &FunctionId| (other.line, other.column) == (first_twin.line, first_twin.column);
        let has_twin = functions.range(&first_twin..).next().is_some_and(|(other, _)| is_twin(other));
        if has_twin || matches!(&taken, Some(Ok(seen)) if !seen.fits(function)) {
            return Err(RunError::OtherGraph { file: file.name.clone(), function: function.path.clone() });
        }
        Ok(taken.unwrap_or(Err(Reason::NotInRun.into())))
    }

    pub(crate) fn add_file(&mut self, file: &SourceFile, results: Vec<FunctionRun>) {
        let functions = file.functions.iter().map(|function| FunctionId::of(function)).zip(results).collect();
        self.files.insert(file.name.clone(), FileRun { digest: text_digest(&file.text), functions });
    }
}

impl FileRun {
    fn merge(&mut self, other: Self) {
        for (id, new) in other.functions {
            let merged = match (self.functions.remove(&id), new) {
                (Some(Ok(mut old)), Ok(new)) => {
                    old.merge(new);
                    Ok(old)
                }
                (Some(Err(old)), Err(new)) => {
                    Err(std::cmp::max_by_key(old, new, |it| (it.reason, it.detail.clone())))
                }
                (Some(Ok(old)), Err(_)) => Ok(old),
                (_, new) => new,
            };
            self.functions.insert(id, merged);
        }
    }
}

impl FunctionId {
    fn of(function: &Function) -> Self {
        let ends = function.graph.edges().iter().flat_map(|edge| [edge.from.0, edge.to.0]);
        let graph = digest([ends.flat_map(u32::to_le_bytes).collect::<Vec<u8>>()]);
        Self { line: function.place.line, column: function.place.column, path: function.path.clone(), graph }
    }
}

impl Reason {
    /// The word for scripts: `const`, `not-compiled`, `probes-broke`.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            Self::NotInRun => ["not-in-run", "the stored run did not select it"],
            Self::NotCompiled => ["not-compiled", "this build did not compile it"],
            Self::Example => ["example", "it is in an example that no test runs"],
            Self::BuildScript => ["build-script", "it runs at build time"],
            Self::Const => ["const", "a const fn cannot take probes"],
            Self::Naked => ["naked", "a naked function cannot take probes"],
            Self::Quoted => ["quoted", "a macro would quote its probes"],
            Self::PanicHandler => ["panic-handler", "code with its own panic handler cannot take probes"],
            Self::ProbesBroke => ["probes-broke", "it does not compile with probes"],
        }
    }
}

impl From<Reason> for Unmeasured {
    fn from(reason: Reason) -> Self {
        Self { reason, detail: None }
    }
}

impl fmt::Display for Unmeasured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.reason.words()[1])?;
        self.detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
    }
}

/// Line ends and a BOM make no difference: git may convert them on checkout.
fn text_digest(text: &str) -> String {
    digest([text.trim_start_matches('\u{feff}').replace("\r\n", "\n")])
}

fn list(files: &[String]) -> String {
    format!("{} {}", files.join(", "), if files.len() == 1 { "has" } else { "have" })
}
