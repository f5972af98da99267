//! Cases as `#[test]` functions.

mod assertions;
mod body;
mod module;
mod names;
mod rustfmt;

use std::collections::{HashMap, HashSet};

pub use body::body;
use cfgtest_graph::{NodeId, Requirement};
use cfgtest_report::{GeneratedTest, THEN, Words, printable};
pub use module::{Destination, with_tests};

use crate::Target;
use crate::call::Callable;
use crate::search::{Calls, Case};

/// The most characters of a comment, so that it fits on a line of a test module.
const LONGEST_COMMENT: usize = 84;
/// A name that is taken gets a number, where a second outcome would make it longer than this.
const LONGEST_NAME: usize = 80;

/// An edge, with the index of its subject.
type Step = (usize, NodeId, NodeId);

/// A test, with what it runs.
pub struct Draft {
    pub test: GeneratedTest,
    pub calls: Calls,
}

/// The tests for `cases`, less those that `text`, the file's, holds already. `taken` are the names of other new tests.
pub fn tests(
    callable: &Callable,
    own: usize,
    target: &Target,
    cases: Vec<Case>,
    destination: &Destination,
    text: &str,
    taken: &mut HashSet<String>,
) -> Vec<Draft> {
    let words: Vec<_> = target.subjects.iter().filter_map(|subject| Words::of(&subject.function)).collect();
    let steps: Vec<_> = cases.iter().map(|case| steps(case, own)).collect();
    let mut takers: HashMap<Step, usize> = HashMap::new();
    steps.iter().flatten().for_each(|&step| *takers.entry(step).or_default() += 1);
    let attributes: String =
        target.subjects[0].function.cfgs.iter().map(|cfg| format!("#[cfg({cfg})]\n")).collect();
    let (mut names, mut codes) = (Vec::new(), Vec::new());
    for (case, all) in cases.iter().zip(steps) {
        // What fewest other tests do, and what comes last, says most about this one.
        let mut steps: Vec<_> = all.iter().rev().copied().collect();
        // A test that a loop takes both ways says least.
        let takes_both = |&(subject, from, to): &Step| {
            all.iter().any(|other| (other.0, other.1) == (subject, from) && other.2 != to)
        };
        steps.sort_by_key(|step| (takes_both(step), takers[step]));
        steps.retain(|&(subject, from, to)| target.subjects[subject].function.outcome(from, to).is_some());
        let outcomes = steps
            .iter()
            .filter_map(|&(subject, from, to)| target.subjects[subject].function.outcome(from, to));
        let outcomes: Vec<_> = outcomes
            .map(|outcome| names::outcome(&brief(outcome)))
            .filter(|outcome| !outcome.is_empty())
            .take(2)
            .collect();
        let is_taken = |name: &str| {
            taken.contains(name) || name == callable.signature.name || text.contains(&format!("fn {name}("))
        };
        let name = name(&names::stem(callable, case.result.as_ref()), &outcomes, is_taken);
        let lines: String = case.body.iter().map(|line| format!("    {line}\n")).collect();
        codes.push(format!(
            "#[test]\n{attributes}fn {name}() {{\n    // Path: {}\n{lines}}}\n",
            comment(case, own, &words, steps.first().copied())
        ));
        taken.insert(name.clone());
        names.push(name);
    }
    let present = squeezed(text);
    let is_new = |test: &GeneratedTest| {
        !present.contains(&squeezed(test.code.split_once("// Path: ").map_or("", |(_, rest)| rest)))
    };
    let tidied = if codes.is_empty() { codes } else { destination.rustfmt().tidied(&codes) };
    let tests = names.into_iter().zip(tidied).map(|(name, code)| GeneratedTest { name, code });
    tests
        .zip(cases)
        .filter(|(test, _)| is_new(test))
        .map(|(test, case)| Draft { test, calls: case.calls })
        .collect()
}

/// The edges that a case takes in the target with the index `own`, each once.
fn steps(case: &Case, own: usize) -> Vec<Step> {
    let calls = case.calls.iter().filter(|(target, ..)| *target == own);
    let walks = calls.flat_map(|(_, subject, call)| call.walks.iter().map(move |walk| (*subject, walk)));
    let steps =
        walks.flat_map(|(subject, walk)| walk.windows(2).map(move |edge| (subject, edge[0], edge[1])));
    let mut seen = HashSet::new();
    steps.filter(|&step| seen.insert(step)).collect()
}

fn name(stem: &str, outcomes: &[String], is_taken: impl Fn(&str) -> bool) -> String {
    let with = |count: usize| format!("{stem}_when_{}", outcomes[..count].join("_and_"));
    let shortest = if outcomes.is_empty() { format!("{stem}_on_its_only_path") } else { with(1) };
    let fitting = (1..=outcomes.len()).map(with).find(|name| !is_taken(name) && name.len() <= LONGEST_NAME);
    fitting.unwrap_or_else(|| unused(&shortest, is_taken))
}

/// The whole path if that is short. Else the end of the requirement that the case is for, or of the path up to
/// its most `telling` step.
fn comment(case: &Case, own: usize, words: &[Words], telling: Option<Step>) -> String {
    let walks = |wanted: usize| {
        let calls =
            case.calls.iter().rev().filter(move |&&(target, subject, _)| (target, subject) == (own, wanted));
        calls.flat_map(|(.., call)| &call.walks)
    };
    let whole = walks(0).next().map(|walk| brief(&words[0].path(walk))).unwrap_or_default();
    let purpose = case
        .purpose
        .as_ref()
        .filter(|(_, purpose)| !matches!(purpose, Requirement::Path(path) if path.len() <= 2));
    let up_to_telling = telling.and_then(|(subject, from, to)| {
        let until = |walk: &Vec<NodeId>| {
            Some(words[subject].path(&walk[..walk.windows(2).position(|edge| edge == [from, to])? + 2]))
        };
        walks(subject).find_map(until)
    });
    let text = match purpose {
        _ if fits(&whole) && telling.is_none_or(|(subject, ..)| subject == 0) => whole,
        Some((subject, purpose)) => brief(&words[*subject].requirement(purpose)),
        None => up_to_telling.map_or(whole, |path| brief(&path)),
    };
    let ends = text.match_indices(THEN).map(|(at, _)| format!("…{}", &text[at..]));
    let ends: Vec<_> = [text.clone()].into_iter().chain(ends).collect();
    printable(ends.iter().find(|end| fits(end)).unwrap_or(&ends[ends.len() - 1])).into_owned()
}

/// A path with the head of each `for` loop cut down to its variable, since a comment has little room.
fn brief(path: &str) -> String {
    let step = |step: &str| {
        let (variable, rest) = step.strip_prefix("for ")?.split_once(" in ")?;
        Some(format!("{} {variable}", if rest.contains(" has no more items") { "no more" } else { "next" }))
    };
    path.split(THEN).map(|old| step(old).unwrap_or_else(|| old.to_owned())).collect::<Vec<_>>().join(THEN)
}

fn fits(comment: &str) -> bool {
    comment.chars().count() <= LONGEST_COMMENT
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}

/// `stem`, with the least number after it that makes it new.
fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    [stem.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
