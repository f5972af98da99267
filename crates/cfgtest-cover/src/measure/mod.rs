//! Runs the tests with probes in them.

mod blame;
mod includes;
mod planned;

use std::path::PathBuf;

use cfgtest_graph::Criterion;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use self::planned::Planned;
use crate::build::{Builder, Built, CargoArgs, Progress, Workspace, real_path};
use crate::{Error, Run, SourceFile, records};

const BUILDER: &str = "cover";

/// How to run the tests.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// What cargo is told.
    pub args: &'a CargoArgs,
    /// The criteria that will be judged. Data flow and `basis` need slower probes.
    pub criteria: &'a [Criterion],
    /// Every Rust file of the workspace, by its absolute path. Any may quote the text of a measured one.
    pub all_files: &'a [PathBuf],
    /// Hears of the build.
    pub progress: Progress<'a>,
    /// Is called once the build is done, before the tests print anything.
    pub on_built: &'a dyn Fn(),
}

/// Runs the tests of `workspace`, with probes in the functions of `files`. Their output goes to standard error.
///
/// The program must call [`run_as_wrapper`](crate::build::run_as_wrapper) when it starts.
pub fn measure(workspace: &Workspace, files: &[SourceFile], options: Options<'_>) -> Result<Run, Error> {
    let traced = options.criteria.iter().any(|criterion| criterion.needs_whole_calls());
    let others = read_others(files, options.all_files);
    let mut planned = Planned::all(files, &others, &workspace.root, traced);
    let mut builder = Builder::new(workspace, BUILDER, cfgtest_runtime::SOURCES, options.progress)?;
    let built = blame::build(&mut builder, workspace, options.args, &mut planned)?;
    (options.on_built)();
    let passed = builder.test(options.args)?;
    let recorded = records::read(fs_err::File::open(builder.records())?)?;

    let mut run = Run::new(passed, tested_packages(workspace, &built, options.args));
    let results = planned[..files.len()].par_iter().map(|file| file.results(workspace, &built, &recorded));
    for (file, results) in files.iter().zip(results.collect::<Result<Vec<_>, _>>()?) {
        run.add_file(file, results);
    }
    let draft = last_run(workspace).with_extension("draft");
    run.write(fs_err::File::create(&draft)?)?;
    fs_err::rename(draft, last_run(workspace))?;
    Ok(run)
}

/// Where [`measure`] stores each run, in place of the one before.
pub fn last_run(workspace: &Workspace) -> PathBuf {
    workspace.target_directory.join("cfgtest").join(BUILDER).join("last-run.json")
}

/// The files that are not measured, but define a macro or include a file.
fn read_others(measured: &[SourceFile], all: &[PathBuf]) -> Vec<SourceFile> {
    let measured: FxHashSet<PathBuf> = measured.iter().map(SourceFile::real_path).collect();
    let read = |path: &PathBuf| {
        let text = fs_err::read_to_string(path).ok()?;
        let may_quote = ["macro_rules", "include_"].iter().any(|sign| text.contains(sign));
        may_quote.then(|| SourceFile {
            path: path.clone(),
            name: String::new(),
            text: text.into(),
            functions: Vec::new(),
        })
    };
    all.par_iter().filter(|path| !measured.contains(&real_path(path))).filter_map(read).collect()
}

fn tested_packages(workspace: &Workspace, built: &Built, args: &CargoArgs) -> impl Iterator<Item = String> {
    // Doc tests leave no artifact of their own.
    let tests = built.artifacts.iter().filter(|artifact| artifact.is_test || args.has("--doc"));
    let tests = tests.filter(|_| !args.has("--no-run"));
    tests.filter_map(|artifact| Some(workspace.package_of(&artifact.manifest_path)?.name.clone()))
}
