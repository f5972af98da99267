//! Reads a plain graph, and the files of paths through a graph.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use cfgtest_graph::{Criterion, ParseError, PlainGraph, TourMode, parse_paths, parse_test_paths};
use cfgtest_project::{read_text, shown};
use cfgtest_report::{Entry, Kind, Problem, Report, Source, Tests, printable};
use cfgtest_syntax::{FunctionKind, Place};

use crate::commands::problems::unreadable;

pub const HEADING: &str = "Graphs and paths of your own";

/// The options that name files with a path on each line.
#[derive(Debug, clap::Args)]
pub struct PathFiles {
    /// Require the paths in FILE: the criterion `specified`
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    paths: Option<PathBuf>,

    /// Say which requirements the test paths in FILE tour
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    tests: Option<PathBuf>,

    /// What counts as a tour [default: direct]
    #[arg(long, value_enum, value_name = "MODE", requires = "tests", help_heading = HEADING)]
    tour: Option<Tour>,

    /// Mark as infeasible each requirement that holds a path in FILE
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    infeasible: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Tour {
    /// The test path holds the requirement as a subpath
    Direct,
    /// It holds its edges in order
    Sidetrips,
    /// It holds its nodes in order
    Detours,
    /// Direct, but with sidetrips for what --infeasible marks
    BestEffort,
}

/// A report on the graph in `file`, or on why that cannot be read.
pub fn read_graph(file: &Path) -> Report {
    match parse_file(file, |text| Ok((PlainGraph::parse(text)?, text.lines().count()))) {
        Ok((graph, lines)) => {
            Report { functions: vec![Entry::plain(&shown(file), lines, graph)], ..Report::default() }
        }
        Err(problem) => Report { errors: vec![*problem], ..Report::default() },
    }
}

impl PathFiles {
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.paths, &self.tests, &self.infeasible].into_iter().flatten()
    }

    /// `--paths` asks for `specified`, in place of the criteria if those `are_default`.
    pub fn choose_criteria(&self, criteria: &mut Vec<Criterion>, are_default: bool) -> anyhow::Result<()> {
        match (&self.paths, criteria.contains(&Criterion::Specified)) {
            (None, true) => bail!("the criterion `specified` needs its paths: give `--paths FILE`"),
            (Some(_), false) if are_default => *criteria = vec![Criterion::Specified],
            (Some(_), false) => criteria.push(Criterion::Specified),
            _ => {}
        }
        Ok(())
    }

    /// Adds the paths to the request of `report`. If a file is at fault, it adds errors and no function is left.
    pub fn read_into(&self, report: &mut Report) -> anyhow::Result<()> {
        if self.all().next().is_none() || report.functions.is_empty() {
            return Ok(());
        }
        let source = only_graph(&mut report.functions)?;
        let (names, mut errors) = (source.node_names(), Vec::new());
        let mut read = |file: &Option<PathBuf>, parse: fn(&str, _, _) -> _| {
            let parsed = parse_file(file.as_ref()?, |text| parse(text, source.graph(), &names[..]));
            parsed.map_err(|problem| errors.push(*problem)).ok()
        };
        let mode = match self.tour {
            None | Some(Tour::Direct) => TourMode::Direct,
            Some(Tour::Sidetrips) => TourMode::Sidetrips,
            Some(Tour::Detours) => TourMode::Detours,
            Some(Tour::BestEffort) => TourMode::BestEffort,
        };
        report.request.specified = read(&self.paths, parse_paths).unwrap_or_default();
        report.request.infeasible = read(&self.infeasible, parse_paths).unwrap_or_default();
        report.request.tests = read(&self.tests, parse_test_paths).map(|paths| Tests { paths, mode });
        if !errors.is_empty() {
            report.functions.clear();
        }
        report.errors.extend(errors);
        Ok(())
    }
}

/// Node ids belong to one graph, so the closures of the one function are dropped, and a second function is an error.
fn only_graph(functions: &mut Vec<Entry>) -> anyhow::Result<Source> {
    let is_inside = |entry: &Entry, outer: &Entry| {
        entry.kind != Kind::Rust(FunctionKind::Fn) && entry.file == outer.file && entry.line <= outer.end_line
    };
    functions.dedup_by(|entry, outer| is_inside(entry, outer));
    let place =
        |entry: &Entry| format!("`{}` at {}:{}", printable(&entry.path), printable(&entry.file), entry.line);
    ensure!(
        functions.len() == 1,
        "files of paths name the nodes of one function, but {} are selected, such as {} and {}\n  \
         help: name one with its file and --fn",
        functions.len(),
        place(&functions[0]),
        place(&functions[1]),
    );
    Ok(functions[0].source.clone().expect("files of paths ask for graphs"))
}

fn parse_file<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, Box<Problem>> {
    let text = read_text(file).map_err(unreadable)?;
    parse(&text).map_err(|ParseError { line, column, message }| {
        Box::new(Problem::at_word(shown(file), &text, Place { line, column }, message))
    })
}
