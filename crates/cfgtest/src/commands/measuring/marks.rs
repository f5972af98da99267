//! Finds the paths that `[[infeasible]]` tables name.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::anyhow;
use cfgtest_cover::infeasible_path;
use cfgtest_project::{
    InfeasibleMark, Project, SourceFile, parse_infeasible, read_text, relative_name, resolved,
};
use cfgtest_report::printable;
use cfgtest_syntax::{Function, FunctionKind};

use crate::commands::output::show_problems;
use crate::commands::select::Selection;

/// The marks of the configuration and of `--infeasible`.
pub struct Marks(Vec<Mark>);

struct Mark {
    table: InfeasibleMark,
    /// The file that it is written in, as reports show it.
    origin: String,
    /// Where its `file` may be.
    files: Vec<PathBuf>,
    fits: OnceLock<()>,
    /// What is wrong with it in each function that has its name.
    faults: std::sync::Mutex<Vec<String>>,
}

/// A mark's path in one function.
pub struct Placed {
    pub path: cfgtest_graph::Path,
    /// The file and the line at which the mark is written.
    pub origin: String,
    pub reason: String,
}

impl Marks {
    pub fn read(project: &Project, file: Option<&Path>) -> anyhow::Result<Self> {
        let folder = project.config.folder.as_deref().unwrap_or(&project.folder);
        let mut sets = vec![(folder.join("cfgtest.toml"), project.config.infeasible.clone())];
        if let Some(file) = file {
            let tables =
                parse_infeasible(&read_text(file)?).map_err(|why| anyhow!("{}: {why}", file.display()))?;
            sets.push((project.folder.join(file), tables));
        }
        let marks = sets.into_iter().flat_map(|(origin, tables)| {
            tables.into_iter().map(move |table| {
                let folders = [origin.parent().unwrap_or(folder), &project.folder];
                let files =
                    table.file.iter().flat_map(|file| folders.map(|it| resolved(&it.join(file)))).collect();
                let origin = relative_name(&origin, &project.folder);
                Mark { table, origin, files, fits: OnceLock::new(), faults: Default::default() }
            })
        });
        Ok(Self(marks.collect()))
    }

    /// The marked paths of each function of `file`.
    pub fn place(&self, file: &SourceFile, functions: &[Function]) -> Vec<Vec<Placed>> {
        let mut placed: Vec<Vec<Placed>> = functions.iter().map(|_| Vec::new()).collect();
        for mark in
            self.0.iter().filter(|mark| mark.files.is_empty() || mark.files.contains(&resolved(&file.path)))
        {
            let picked = Selection { names: vec![mark.table.function.clone()] }.pick(&file.name, functions);
            for (index, function) in functions.iter().enumerate().filter(|(index, _)| picked[*index]) {
                let is_part =
                    function.kind != FunctionKind::Fn && function.parent.is_some_and(|it| picked[it]);
                placed[index].extend((!is_part).then(|| mark.place(function)).flatten());
            }
        }
        placed
    }

    /// Fails if a mark fits none of the functions that it names. If `everything` was read, notes those that name none.
    pub fn check(&self, everything: bool) -> anyhow::Result<Vec<String>> {
        let (mut problems, mut notes) = (Vec::new(), Vec::new());
        for Mark { table, origin, faults, .. } in self.0.iter().filter(|mark| mark.fits.get().is_none()) {
            let place = cfgtest_syntax::Place { line: table.line as u32, column: 1 };
            match faults.lock().ok().and_then(|faults| faults.iter().min().cloned()) {
                Some(fault) => problems.push(cfgtest_report::Problem::placed(origin, place, fault)),
                None if everything => notes.push(format!(
                    "The mark at {origin}:{} is unused: no function here is named `{}`.",
                    table.line,
                    printable(&table.function)
                )),
                None => {}
            }
        }
        show_problems(&problems);
        anyhow::ensure!(
            problems.is_empty(),
            "an infeasible path must be worded as `cfgtest --fn NAME` words it"
        );
        Ok(notes)
    }
}

impl Mark {
    fn place(&self, function: &Function) -> Option<Placed> {
        match infeasible_path(function, &self.table.outcomes) {
            Ok(path) => {
                _ = self.fits.set(());
                let origin = format!("{}:{}", self.origin, self.table.line);
                Some(Placed { path, origin, reason: self.table.reason.clone() })
            }
            Err(error) => {
                self.faults.lock().ok()?.push(format!("this mark does not fit `{}`: {error}", function.path));
                None
            }
        }
    }
}
