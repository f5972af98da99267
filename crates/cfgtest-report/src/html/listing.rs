//! The tab of one criterion: its requirements and their test paths. `script/data.js` reads it.

use std::collections::HashMap;
use std::convert::Infallible;

use cfgtest_graph::{Decision, Evaluation, FlowGraph, NodeId, Requirement, Side};
use serde::Serialize;

use super::index::Number;
use crate::phrases::{manner, obstacles};
use crate::words::THEN;
use crate::{Listing, Report, Source, Verdict, Words};

#[derive(Serialize)]
pub(super) struct Tab {
    criterion: &'static str,
    prefix: &'static str,
    count: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    covered: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    excluded: Option<Number>,
    /// Why the criterion has no meaning here.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    truncated: bool,
    requirements: Vec<Item>,
    tests: Vec<Item>,
    /// The test paths that the user gave.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    given: Vec<Item>,
}

/// The walks that light it up, the phrases that tell it, and the rest.
#[derive(Serialize)]
struct Item(Vec<Vec<u32>>, Vec<usize>, Extras);

#[derive(Default, Serialize)]
struct Extras {
    #[serde(skip_serializing_if = "Option::is_none")]
    covered: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<TruthTable>,
    /// For a test path, the indexes of the requirements that it tours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tours: Vec<usize>,
}

#[derive(Serialize)]
struct TruthTable {
    line: u32,
    conditions: Vec<String>,
    rows: Vec<TruthRow>,
}

/// The values, the outcome, and whether the tests made this evaluation.
#[derive(Serialize)]
struct TruthRow(Vec<Option<bool>>, Option<bool>, Option<bool>);

/// Each phrase of one function, kept once: its paths say the same things over and over.
#[derive(Default)]
pub(super) struct Phrases(HashMap<String, usize>);

impl Tab {
    pub fn of(
        listing: &Listing<'_>,
        report: &Report,
        source: &Source,
        words: Option<&Words<'_>>,
        phrases: &mut Phrases,
    ) -> Self {
        let mut requirements = Vec::new();
        let Ok(listed) = listing.try_for_each(|_, requirement, verdict| {
            let told = phrases.add_all(words.map(|words| words.requirement(requirement)));
            requirements.push(Item(walks(source, requirement), told, extras(source, requirement, verdict)));
            Ok::<(), Infallible>(())
        });
        let mut test = |path: &[NodeId], tours: &[usize]| {
            let told = phrases.add_all(words.map(|words| words.path(path)));
            Item(vec![ids(path)], told, Extras { tours: tours.to_vec(), ..Extras::default() })
        };
        let mut tests = Vec::new();
        let Ok(()) = listing.try_for_each_test_path(listed, |path, tours| {
            tests.push(test(path, tours));
            Ok::<(), Infallible>(())
        });
        Self {
            criterion: listing.criterion.name(),
            prefix: listing.label_prefix(),
            count: Number(listing.count.clone()),
            covered: listing.covered.clone().map(Number),
            excluded: listing.excluded.clone().map(Number),
            refusal: listing.not_applicable.map(|reason| reason.to_string()),
            truncated: listed.truncated,
            requirements,
            tests,
            given: report
                .request
                .tests
                .iter()
                .flat_map(|tests| &tests.paths)
                .map(|path| test(path, &[]))
                .collect(),
        }
    }
}

impl Phrases {
    /// The index of `phrase`.
    pub fn add(&mut self, phrase: &str) -> usize {
        let next = self.0.len();
        self.0.get(phrase).copied().unwrap_or_else(|| *self.0.entry(phrase.to_owned()).or_insert(next))
    }

    pub fn into_list(self) -> Vec<String> {
        let mut phrases: Vec<_> = self.0.into_iter().collect();
        phrases.sort_unstable_by_key(|&(_, index)| index);
        phrases.into_iter().map(|(phrase, _)| phrase).collect()
    }

    fn add_all(&mut self, sentence: Option<String>) -> Vec<usize> {
        sentence.iter().flat_map(|sentence| sentence.split(THEN)).map(|phrase| self.add(phrase)).collect()
    }
}

fn ids(path: &[NodeId]) -> Vec<u32> {
    path.iter().map(|node| node.0).collect()
}

/// The decision that a requirement of conditions is about, and the evaluations that it asks for.
fn evaluations(requirement: &Requirement) -> Option<(usize, &[Evaluation])> {
    match requirement {
        Requirement::Evaluation { decision, evaluation } => {
            Some((*decision, std::slice::from_ref(evaluation)))
        }
        Requirement::Independence { decision, pair, .. } => Some((*decision, pair)),
        _ => None,
    }
}

fn walks(source: &Source, requirement: &Requirement) -> Vec<Vec<u32>> {
    let Some(((decision, evaluations), details)) = evaluations(requirement).zip(source.details()) else {
        return requirement.path().map(ids).into_iter().collect();
    };
    evaluations
        .iter()
        .map(|values| ids(&walk(source.graph(), &details.decisions[decision], values)))
        .collect()
}

/// The test of each condition that has a value, and where that value leads.
fn walk(graph: &FlowGraph, decision: &Decision, evaluation: &Evaluation) -> Vec<NodeId> {
    let steps = decision
        .conditions
        .iter()
        .zip(&evaluation.values)
        .filter_map(|(condition, &value)| graph.outcome(condition.test?, Side::from(value?)));
    let mut nodes = Vec::new();
    for step in steps {
        nodes.extend((nodes.last() != Some(&step.from)).then_some(step.from));
        nodes.push(step.to);
    }
    nodes
}

fn extras(source: &Source, requirement: &Requirement, verdict: Verdict) -> Extras {
    let table = evaluations(requirement).zip(source.details()).map(|((decision, evaluations), details)| {
        let ran = |pair_ran| verdict.covered.map(|covered| covered || (pair_ran && evaluations.len() == 2));
        let rows = evaluations.iter().zip(verdict.pair_ran);
        TruthTable {
            line: details.decision_sources[decision].line,
            conditions: details.decision_sources[decision].conditions.clone(),
            rows: rows
                .map(|(row, pair_ran)| TruthRow(row.values.clone(), row.outcome, ran(pair_ran)))
                .collect(),
        }
    });
    Extras { covered: verdict.covered, note: note(source, requirement, verdict), table, tours: Vec::new() }
}

fn note(source: &Source, requirement: &Requirement, verdict: Verdict) -> Option<String> {
    let tour =
        verdict.tour.map(|tour| format!("given path G{} tours it{}", tour.test + 1, manner(tour.kind)));
    let shape = match requirement {
        Requirement::RoundTrip(_) => Some("or any other cycle from its first node".to_owned()),
        Requirement::Basis { new_edges, .. } => {
            let name = |ends: &[NodeId; 2]| ends.map(|node| source.node_name(node)).join("→");
            Some(format!("new: {}", new_edges.iter().map(name).collect::<Vec<_>>().join(" ")))
        }
        _ => None,
    };
    shape.into_iter().chain(obstacles(verdict)).chain(tour).reduce(|all, next| format!("{all}; {next}"))
}
