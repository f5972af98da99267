//! Runs the tests, or loads earlier runs.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use cfgtest_cover::build::{CargoArgs, Package, Workspace, end_children_on_interrupt};
use cfgtest_cover::{Error, Options, Run, last_run};
use cfgtest_graph::Criterion;
use cfgtest_project::{Project, read_text};
use indicatif::ProgressBar;

use super::sources::Sources;
use crate::commands::output::{Output, write_file};

const HEADING: &str = "Stored runs";

/// `--save`, `--load` and `--last`.
#[derive(Debug, clap::Args)]
pub struct Storage {
    /// Store the run in FILE
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    save: Option<PathBuf>,

    /// Report a stored run, and run nothing; several are merged
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    load: Vec<PathBuf>,

    /// Report the last run in this workspace, and run nothing
    #[arg(long, help_heading = HEADING)]
    last: bool,
}

impl Storage {
    /// The files that will be read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.load.iter().map(PathBuf::as_path)
    }

    pub fn obtain(
        &self,
        project: &Project,
        sources: &Sources,
        cargo: &CargoArgs,
        criteria: &[Criterion],
    ) -> anyhow::Result<Run> {
        Output { file: self.save.clone() }.spare(sources.inputs())?;
        let last = self.last.then(|| last_run(&sources.workspace));
        anyhow::ensure!(
            last.iter().all(|path| path.exists()),
            "no run is stored yet; run without --last first"
        );
        let mut stored = self.load.iter().chain(&last);
        let mut run = match stored.next() {
            Some(first) => load(first, sources)?,
            None => measure(project, sources, cargo, criteria)?,
        };
        for path in stored {
            run.merge(load(path, sources)?)?;
        }
        if let Some(path) = &self.save {
            write_file(path, |out| run.write(out))?;
        }
        Ok(run)
    }
}

/// Builds the tests behind a progress line, and runs them.
pub fn measure(
    project: &Project,
    sources: &Sources,
    cargo: &CargoArgs,
    criteria: &[Criterion],
) -> anyhow::Result<Run> {
    end_children_on_interrupt();
    let spinner = ProgressBar::new_spinner().with_message("Building the tests with probes");
    let progress = |line: &str| match spinner.is_hidden() {
        true => _ = writeln!(anstream::stderr(), "   {line}"),
        false => spinner.set_message(format!("Building the tests with probes: {line}")),
    };
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    let files: Vec<_> = sources.files.iter().map(|file| file.source.clone()).collect();
    let Workspace { root, packages, .. } = &sources.workspace;
    let outside = packages.iter().map(Package::folder).filter(|folder| !folder.starts_with(root));
    let folders: Vec<_> = outside.chain([&**root]).map(Path::to_owned).collect();
    let all_files: &Vec<_> = &project.select(&folders).files.into_iter().map(|file| file.path).collect();
    let options = Options {
        args: cargo,
        criteria,
        all_files,
        progress: &progress,
        on_built: &|| spinner.finish_and_clear(),
    };
    let run = cfgtest_cover::measure(&sources.workspace, &files, options);
    spinner.finish_and_clear();
    if let Err(Error::Build(complaint)) = &run {
        _ = write!(anstream::stderr(), "{complaint}");
    }
    Ok(run?)
}

/// What the reader of a report should know of how the tests ran.
pub fn notes(sources: &Sources, run: &Run) -> Vec<String> {
    let workspace = &sources.workspace;
    let named = |is_meant: &dyn Fn(&Package) -> bool| {
        let packages = sources.files.iter().filter_map(|file| workspace.package_of(&file.source.path));
        let names: BTreeSet<&str> = packages.filter(|it| is_meant(it)).map(|it| it.name.as_str()).collect();
        (!names.is_empty()).then(|| Vec::from_iter(names).join(", "))
    };
    let advice =
        if workspace.packages.len() > 1 { " `-- --workspace` runs those of every package." } else { "" };
    let untested = named(&|package| !run.tested.contains(&package.name));
    let macros = named(&|package| package.targets.iter().any(|target| target.is("proc-macro")));
    let notes = [
        untested.map(|names| format!("No tests were run for {names}.{advice}")),
        macros.map(|names| {
            format!("Macros are expanded before tests run, so only unit tests count for {names}.")
        }),
        (!run.passed).then(|| "Some tests failed. What they ran until then is counted.".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

fn load(path: &Path, sources: &Sources) -> anyhow::Result<Run> {
    let read = || -> anyhow::Result<Run> {
        let run = Run::parse(&std::fs::read_to_string(path)?)?;
        run.check_sources(|name| read_text(&sources.workspace.root.join(name)).ok())?;
        Ok(run)
    };
    read().with_context(|| format!("cannot use the run {}", path.display()))
}
