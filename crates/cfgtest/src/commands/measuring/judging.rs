//! Turns what ran into a report.

use std::ops::ControlFlow;
use std::sync::Arc;

use cfgtest_cover::{Contradiction, FunctionRun, Judge, Run, Scope};
use cfgtest_graph::{Criterion, Filter, Requirement, Subject};
use cfgtest_project::Changes;
use cfgtest_report::{
    Coverage, Entry, MeasuredRequirements, Measurement, Problem, Ran, Report, Request, Tally, Verdict, Words,
};
use cfgtest_syntax::Function;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::diff::Diff;
use super::marks::Placed;
use super::sources::{File, Sources};

/// `request` with its criteria in the order in which to show them, if all can be measured.
pub fn measurable(mut request: Request) -> anyhow::Result<Request> {
    anyhow::ensure!(
        !request.criteria.contains(&Criterion::Specified),
        "`specified` needs a file of paths, which `cover` does not take"
    );
    // A missed edge explains the missed paths through it.
    request.criteria.sort_by_key(|&criterion| !matches!(criterion, Criterion::Node | Criterion::Edge));
    Ok(request)
}

/// What became of each function of each file of `sources`.
pub fn take_results(sources: &Sources, run: &mut Run) -> anyhow::Result<Vec<Vec<FunctionRun>>> {
    let of_file =
        |File { source, .. }: &File| source.functions.iter().map(|it| run.take(source, it)).collect();
    let results: Result<_, _> = sources.files.iter().map(of_file).collect();
    results.map_err(|error| anyhow::anyhow!("cannot use the run: {error}"))
}

/// Judges `results` by the criteria of `request`. With `changes`, functions that they leave alone are left out.
pub fn report(
    sources: &Sources,
    results: Vec<Vec<FunctionRun>>,
    request: Request,
    changes: Option<&Changes>,
) -> Report {
    let files = sources.files.par_iter().zip(results);
    let judged: Vec<(Entry, Vec<Problem>)> = (files.flat_map(|(file, results)| {
        let diff = changes.map(|changes| Diff::new(changes, &file.source.path, &file.source.text));
        let functions = results.into_par_iter().zip(&file.source.functions).zip(&file.marks);
        let criteria = &request.criteria;
        functions.filter_map(move |((result, function), marks)| {
            let touching = diff
                .as_ref()
                .map(|diff| diff.changed_nodes(function).map(|(node, _)| node).collect::<Vec<_>>());
            let scope = Scope { infeasible: marks.iter().map(|mark| mark.path.clone()).collect(), touching };
            (!scope.touching.as_ref().is_some_and(Vec::is_empty))
                .then(|| Judged { file, function, marks, criteria }.entry(result, &scope))
        })
    }))
    .collect();
    let (errors, opaque, notes) = (sources.errors.clone(), sources.opaque.clone(), sources.notes.clone());
    let mut report = Report { request, errors, opaque, notes, ..Report::default() };
    for (entry, problems) in judged {
        report.functions.push(entry);
        report.errors.extend(problems);
    }
    report.errors.sort();
    report.notes.extend(bounds_note(&report));
    if changes.is_some() && report.functions.is_empty() {
        report
            .notes
            .push("No selected function has a changed line, so there is nothing to judge.".to_owned());
    }
    report
}

struct Judged<'a> {
    file: &'a File,
    function: &'a Arc<Function>,
    marks: &'a [Placed],
    criteria: &'a [Criterion],
}

impl Judged<'_> {
    fn entry(&self, result: FunctionRun, scope: &Scope) -> (Entry, Vec<Problem>) {
        let mut problems = Vec::new();
        let measurement = match result {
            Ok(seen) => {
                let judge = Judge::new(Arc::clone(self.function), seen, scope);
                problems.extend(judge.contradictions().iter().filter_map(|it| self.problem(it)));
                Measurement::Measured(self.coverage(judge))
            }
            Err(why) => {
                Measurement::Unmeasured { reason: why.reason.name().to_owned(), explanation: why.to_string() }
            }
        };
        let entry = Entry::detailed(&self.file.name, &self.file.source.text, Arc::clone(self.function));
        (Entry { measurement: Some(Box::new(measurement)), ..entry }, problems)
    }

    fn coverage(&self, judge: Judge) -> Coverage {
        let ran = |has_run: Option<bool>| {
            has_run.map_or(Ran::Excluded, |it| if it { Ran::Covered } else { Ran::Missed })
        };
        let tally = |&criterion: &Criterion| {
            let cfgtest_cover::Tally { count, covered, excluded } = judge.tally(criterion);
            Tally { criterion, count, covered, excluded }
        };
        let graph = &self.function.graph;
        Coverage {
            tallies: self.criteria.iter().map(tally).collect(),
            nodes: graph.nodes().map(|node| ran(judge.node(node))).collect(),
            edges: (0..graph.edges().len()).map(|edge| ran(judge.edge(edge))).collect(),
            requirements: Box::new(Listing(judge)),
        }
    }

    fn problem(&self, contradiction: &Contradiction) -> Option<Problem> {
        let (path, marked) = match contradiction {
            Contradiction::Unreachable(edge) => (&edge[..], "unreachable".to_owned()),
            Contradiction::Infeasible(index) => {
                let Placed { path, origin, reason } = &self.marks[*index];
                (&path[..], format!("infeasible at {origin} ({reason})"))
            }
        };
        let words = Words::of(self.function)?.path(path);
        let line = self.function.details.as_ref()?.nodes[path[0].index()].line as usize;
        let message = format!("a test ran what is marked {marked}: {words}");
        Some(Problem::on_line(&*self.file.name, &self.file.source.text, line, message))
    }
}

struct Listing(Judge);

impl MeasuredRequirements for Listing {
    fn filter(&self) -> Option<&Filter> {
        self.0.subject().filter
    }

    fn try_for_each(
        &self,
        criterion: Criterion,
        _: &Subject<'_>,
        visit: &mut dyn FnMut(&Requirement, Verdict) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.try_for_each(criterion, |requirement, judgement| {
            visit(
                requirement,
                Verdict { pair_ran: judgement.pair_ran, ..Verdict::measured(judgement.covered) },
            )
        })
    }
}

fn bounds_note(report: &Report) -> Option<String> {
    let mut tallies =
        report.functions.iter().filter_map(Entry::coverage).flat_map(|coverage| &coverage.tallies);
    tallies.any(|tally| !tally.covered.is_exact()).then(|| {
        "Where a figure says \"at least\", more may be covered: the tests took more paths than are kept, or a stored \
         run was made without asking for that criterion."
            .to_owned()
    })
}
