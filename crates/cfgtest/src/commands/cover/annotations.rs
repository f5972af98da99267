//! What the tests missed, as remarks on lines.

use std::collections::HashMap;
use std::ops::ControlFlow;

use cfgtest_graph::{Criterion, NodeId, Requirement};
use cfgtest_project::{Changes, Project, resolved};
use cfgtest_report::findings::{Finding, Level, Rule};
use cfgtest_report::{Coverage, Entry, Order, Ran, Report, Source, Words};
use cfgtest_syntax::{Details, Function};

use crate::commands::measuring::diff::Diff;
use crate::status::Status;

static MISSED: Rule = Rule {
    id: "not-covered",
    title: "Not covered by tests",
    description: "No test ran this branch, path or condition.",
    help: "Add a test that does. If none can, mark the branch `// cfgtest: unreachable`, or name the path in an \
           `[[infeasible]]` table.",
};

pub struct Context<'a> {
    pub project: &'a Project,
    pub changes: Option<&'a Changes>,
    /// The criteria that the user has named. With none, edges alone are remarked on.
    pub asked: Vec<Criterion>,
    /// What came of `--fail-under`.
    pub status: Status,
}

/// Errors first, then the functions with the most missed.
pub fn findings(report: &Report, context: &Context<'_>) -> Vec<Finding> {
    let project = context.project;
    let errors = report
        .errors
        .iter()
        .map(|problem| Finding::unreadable(problem, project.repository_name(&problem.file)));
    let mut findings: Vec<Finding> = errors.collect();
    let mut files = HashMap::new();
    for entry in report.ranked(Order::Missed) {
        let Some(Source::Rust { function, text }) = &entry.source else { continue };
        let (file, diff) = files.entry(&entry.file).or_insert_with(|| {
            let path = resolved(&project.folder.join(&*entry.file));
            (
                project.repository_name(&entry.file),
                context.changes.map(|changes| Diff::new(changes, &path, text)),
            )
        });
        let changed = diff.iter().flat_map(|diff| diff.changed_nodes(function)).collect();
        let level = if context.status == Status::Fine { Level::Warning } else { Level::Error };
        let remarks =
            Remarks::new(entry, function, changed).map(|it| it.all(&context.asked, report.request.limit));
        findings.extend(remarks.into_iter().flatten().map(|(line, message)| {
            let identity = message.chars().filter(|character| !character.is_ascii_digit()).collect();
            Finding { level, identity, ..Finding::new(&MISSED, &*file, line, message) }
        }));
    }
    findings
}

struct Remarks<'a> {
    entry: &'a Entry,
    coverage: &'a Coverage,
    details: &'a Details,
    words: Words<'a>,
    /// The first changed line of each node that has one. A review shows remarks only there.
    changed: HashMap<NodeId, u32>,
}

impl<'a> Remarks<'a> {
    fn new(entry: &'a Entry, function: &'a Function, changed: HashMap<NodeId, u32>) -> Option<Self> {
        let (coverage, details, words) =
            (entry.coverage()?, function.details.as_deref()?, Words::of(function)?);
        Some(Self { entry, coverage, details, words, changed })
    }

    /// Lines and messages, at most `limit` for each criterion.
    fn all(&self, asked: &[Criterion], limit: usize) -> Vec<(u32, String)> {
        let path = &self.entry.path;
        if !self.coverage.nodes.contains(&Ran::Covered) && self.coverage.nodes.first() == Some(&Ran::Missed) {
            return vec![(
                self.changed.values().copied().min().unwrap_or(self.entry.line),
                format!("No test calls `{path}`"),
            )];
        }
        let criteria = self.coverage.tallies.iter().map(|tally| tally.criterion);
        let criteria = criteria.filter(|it| asked.contains(it) || asked.is_empty() && *it == Criterion::Edge);
        criteria.flat_map(|criterion| self.missed(criterion, limit)).collect()
    }

    fn missed(&self, criterion: Criterion, limit: usize) -> Vec<(u32, String)> {
        let mut remarks = Vec::new();
        let Some(source) = &self.entry.source else { return remarks };
        _ = self.coverage.requirements.try_for_each(
            criterion,
            &source.subject(),
            &mut |requirement, verdict| {
                if verdict.covered == Some(true) || remarks.len() == limit {
                    return ControlFlow::Break(());
                }
                if criterion != Criterion::Edge || !self.follows_from_another(requirement) {
                    let words = self.words.requirement(requirement);
                    remarks.push((
                        self.line(requirement),
                        format!("No test of `{}` covers this {criterion}: {words}", self.entry.path),
                    ));
                }
                ControlFlow::Continue(())
            },
        );
        remarks
    }

    /// An edge out of a missed node is missed because the edges into that node are.
    fn follows_from_another(&self, edge: &Requirement) -> bool {
        edge.path().is_some_and(|path| self.coverage.nodes[path[0].index()] == Ran::Missed)
    }

    fn line(&self, requirement: &Requirement) -> u32 {
        let nodes: Vec<NodeId> = match *requirement {
            Requirement::Evaluation { decision, .. } | Requirement::Independence { decision, .. } => {
                self.details.decisions[decision]
                    .conditions
                    .iter()
                    .filter_map(|condition| condition.test)
                    .collect()
            }
            _ => requirement.path().unwrap_or_default().to_vec(),
        };
        let changed = nodes.iter().find_map(|node| self.changed.get(node).copied());
        changed.or(nodes.first().map(|node| self.details.nodes[node.index()].line)).unwrap_or(self.entry.line)
    }
}
