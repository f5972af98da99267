//! Reads the functions that are to be measured.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cfgtest_cover::SourceFile;
use cfgtest_cover::build::{CargoArgs, Workspace};
use cfgtest_project::{Project, Source, relative_name, resolved};
use cfgtest_report::{Opaque, Problem};
use cfgtest_syntax::Wants;

use super::marks::{Marks, Placed};
use crate::commands::output::show_problems;
use crate::commands::problems::{opaque_macros, syntax_errors, unreadable};
use crate::commands::select::Selection;

/// What the user has asked to measure.
#[derive(Debug, clap::Args)]
pub struct Choice {
    /// The files or folders in which to look for functions [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    pub selection: Selection,

    /// Leave out the paths that the `[[infeasible]]` tables of FILE name
    #[arg(long, value_name = "FILE")]
    infeasible: Option<PathBuf>,
}

/// The selected functions, less test code.
pub struct Sources {
    pub workspace: Workspace,
    /// Those that have a selected function, sorted by name.
    pub files: Vec<File>,
    pub errors: Vec<Problem>,
    pub opaque: Vec<Opaque>,
    infeasible: Option<PathBuf>,
    pub notes: Vec<String>,
}

pub struct File {
    /// As reports show it.
    pub name: Arc<str>,
    pub source: SourceFile,
    /// For each of the source's functions, the paths that are marked infeasible.
    pub marks: Vec<Vec<Placed>>,
}

/// What was found in one file.
struct Read {
    file: File,
    errors: Vec<Problem>,
    opaque: Vec<Opaque>,
    /// The path of each function that is not test code, for suggestions.
    paths: Vec<String>,
}

impl Sources {
    pub fn read(project: &Project, choice: &Choice, cargo: &CargoArgs) -> anyhow::Result<Self> {
        let marks = Marks::read(project, choice.infeasible.as_deref())?;
        let mut selected = project.select_included(&choice.paths);
        anyhow::ensure!(
            selected.files.iter().all(|file| file.is_on_disk()),
            "tests cannot be run on standard input"
        );
        selected.files.retain(|file| !project.is_test(file));
        let mut errors: Vec<Problem> = selected.errors.into_iter().map(unreadable).collect();
        // Asking cargo takes about as long as reading a small crate.
        let (workspace, all) = std::thread::scope(|scope| {
            let workspace = scope.spawn(|| find_workspace(&project.folder, &choice.paths, cargo));
            let all = project
                .parse_each(&selected.files, Wants::Probes, |it| Read::of(it, &choice.selection, &marks));
            (workspace.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), all)
        });
        let mut reads: Vec<Read> = all
            .into_iter()
            .filter_map(|read| read.map_err(|error| errors.push(unreadable(error))).ok())
            .collect();
        errors.extend(reads.iter_mut().flat_map(|read| std::mem::take(&mut read.errors)));

        let paths =
            reads.iter().flat_map(|read| read.paths.iter().map(|path| (&*read.file.name, path.as_str())));
        let explain = |_: &anyhow::Error| show_problems(&errors);
        choice.selection.require_matches(paths).inspect_err(explain)?;
        let notes = marks.check(choice.paths.is_empty()).inspect_err(explain)?;
        let mut sources = Self {
            workspace: workspace?,
            files: Vec::new(),
            errors,
            opaque: Vec::new(),
            infeasible: choice.infeasible.clone(),
            notes,
        };
        reads.into_iter().for_each(|read| sources.add(read));
        if sources.files.is_empty() {
            show_problems(&sources.errors);
            anyhow::bail!("there is nothing to measure: no function outside test code is selected");
        }
        Ok(sources)
    }

    /// The files that results must not replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| &*file.source.path).chain(self.infeasible.as_deref())
    }

    fn add(&mut self, Read { mut file, opaque, .. }: Read) {
        self.opaque.extend(opaque);
        if !file.source.functions.is_empty() {
            file.source.name = relative_name(&file.source.path, &self.workspace.root);
            self.files.push(file);
        }
    }
}

impl Read {
    fn of(source: Source<'_>, selection: &Selection, marks: &Marks) -> Self {
        let is_test = source.parsed.test;
        let errors = if is_test { Vec::new() } else { syntax_errors(&source) };
        let opaque = if is_test { Vec::new() } else { opaque_macros(&source) };
        let (name, functions) = (&source.file.name, source.parsed.functions);
        let paths = functions.iter().filter(|it| !it.test).map(|function| function.path.clone()).collect();
        let (picked, placed) = (selection.pick(name, &functions), marks.place(source.file, &functions));
        let (functions, marks) = (functions.into_iter().zip(placed).zip(picked))
            .filter(|((function, _), is_picked)| *is_picked && !function.test)
            .map(|((function, marks), _)| (Arc::new(function), marks))
            .unzip();
        let (path, text) = (resolved(&source.file.path), source.text.into());
        let source = SourceFile { path, name: String::new(), text, functions };
        Self { file: File { name: name.as_str().into(), source, marks }, errors, opaque, paths }
    }
}

/// The workspace of the working folder or, if the first path lies outside it, that of the path.
fn find_workspace(
    folder: &Path,
    paths: &[PathBuf],
    cargo: &CargoArgs,
) -> Result<Workspace, cfgtest_cover::Error> {
    let here = Workspace::find(folder, cargo);
    let first = paths.first().map(|path| resolved(&folder.join(path))).filter(|path| path.exists());
    let is_here = |path: &PathBuf| here.as_ref().is_ok_and(|workspace| workspace.package_of(path).is_some());
    let elsewhere = first.filter(|path| !is_here(path) && cargo.value("--manifest-path").is_none());
    let there =
        elsewhere.and_then(|path| Workspace::find(path.ancestors().find(|it| it.is_dir())?, cargo).ok());
    there.filter(|there| !here.as_ref().is_ok_and(|here| here.root == there.root)).map_or(here, Ok)
}
