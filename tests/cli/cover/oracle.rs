//! Holds what `cover` reports for random programs against brute force on their known calls.

use std::collections::HashSet;

use cfgtest_graph::{AccessKind, Criterion, DefUse, Demand, Evaluation, NodeId, Requirement, Subject};
use cfgtest_syntax::{Function, Options, Wants, parse};
use fastrand::Rng;
use serde_json::{Value, json};

use super::programs::{self, Call};
use super::{cover, package};

const FROM_WINDOWS: &str =
    "node,edge,edge-pair,prime-path,simple-round-trip,complete-round-trip,condition,multiple-condition,mcdc";
const FROM_TRACES: &str =
    "basis,all-defs,all-uses,all-p-uses,all-c-uses,all-p-uses-some-c,all-c-uses-some-p,all-du-paths";

#[test]
fn what_is_covered_is_what_ran() {
    let number = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut rng = Rng::with_seed(number("ORACLE_SEED", 5));
    let mut subjects = Vec::new();
    let (mut code, mut plays) = (String::new(), String::new());
    while (subjects.len() as u64) < number("ORACLE_FUNCTIONS", 60) {
        let name = format!("f{}", subjects.len());
        let text = programs::function(&name, &mut rng);
        let function =
            parse(&text, &Options { wants: Wants::Probes, ..Options::default() }).functions.remove(0);
        if cfgtest_graph::count_prime_paths(&function.graph).to_u64().is_none_or(|count| count > 400) {
            continue;
        }
        let calls: Vec<Call> =
            (0..rng.usize(2..12)).filter_map(|_| programs::call(&function, &text, &mut rng)).collect();
        plays.extend(calls.iter().map(|call| format!("play({name}, {:?});\n", call.tape)));
        code += &text;
        subjects.push((text, function, calls));
    }
    let root = format!("{}include!(\"random.rs\");\n#[test] fn all() {{ {plays} }}", programs::PRELUDE);
    let sandbox = package(&[("src/lib.rs", &root), ("src/random.rs", &code)]);

    for criteria in [FROM_WINDOWS, FROM_TRACES] {
        let args = [
            "src/random.rs",
            "--criterion",
            criteria,
            "--format=json",
            "--limit=0",
            "--plan=none",
            "--",
            "--lib",
        ];
        let report = cover(&sandbox, &args).exits(0).json();
        assert_eq!(report["functions"].as_array().unwrap().len(), subjects.len());
        for ((text, function, calls), reported) in
            subjects.iter().zip(report["functions"].as_array().unwrap())
        {
            for criterion in criteria.split(',') {
                let paths: Vec<_> =
                    calls.iter().map(|call| call.path.iter().map(|it| it.0).collect::<Vec<_>>()).collect();
                let context = format!("{criterion} in\n{text}\nafter {paths:?}");
                check(
                    &Oracle { function, calls },
                    criterion.parse().unwrap(),
                    &reported["criteria"][criterion],
                    &context,
                );
            }
        }
    }
}

fn check(oracle: &Oracle<'_>, criterion: Criterion, reported: &Value, context: &str) {
    let listed = reported["requirements"].as_array().unwrap_or_else(|| panic!("{reported}: {context}"));
    let covered: Vec<&Value> = listed.iter().filter(|it| it["covered"] == true).collect();
    assert_eq!(reported["count"], listed.len(), "{context}");
    assert_eq!(reported["covered"], covered.len(), "{context}");
    if criterion == Criterion::Basis {
        return assert_eq!(covered.len(), oracle.rank(), "{context}");
    }
    let details = oracle.function.details.as_deref().unwrap();
    let bare = Subject::new(&oracle.function.graph);
    let subject = Subject { accesses: &details.accesses, decisions: &details.decisions, ..bare };
    let mut expected = criterion.requirements(&subject).unwrap().list(usize::MAX);
    expected.retain(|requirement| oracle.meets(requirement));
    let mut expected: Vec<String> = expected.iter().map(|it| oracle.identity(it).to_string()).collect();
    let identity = |it: &Value| match criterion {
        Criterion::Mcdc => json!([it["decision"], it["condition"]]),
        Criterion::Condition | Criterion::MultipleCondition => json!([it["decision"], it["values"]]),
        Criterion::SimpleRoundTrip => it["path"][0].clone(),
        Criterion::AllDuPaths => json!([it["variable"], it["path"]]),
        _ if it.get("def").is_some() => json!([it["variable"], it["def"]]),
        _ => it["path"].clone(),
    };
    let mut found: Vec<String> = covered.iter().map(|it| identity(it).to_string()).collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected, "{context}");
}

struct Oracle<'a> {
    function: &'a Function,
    calls: &'a [Call],
}

impl Oracle<'_> {
    fn identity(&self, requirement: &Requirement) -> Value {
        let details = self.function.details.as_deref().unwrap();
        let ids = |path: &[NodeId]| json!(path.iter().map(|node| node.0).collect::<Vec<_>>());
        match requirement {
            Requirement::Path(path) | Requirement::Basis { path, .. } => ids(path),
            Requirement::RoundTrip(cycle) => json!(cycle[0].0),
            Requirement::DefUse(pair) => {
                let place = if pair.demand == Demand::ThisPath { ids(&pair.path) } else { json!(pair.def.0) };
                json!([details.variables[pair.variable.0 as usize].name, place])
            }
            Requirement::Evaluation { decision, evaluation } => {
                json!([details.decision_sources[*decision].text, evaluation.values])
            }
            Requirement::Independence { decision, condition, .. } => {
                let source = &details.decision_sources[*decision];
                json!([source.text, source.conditions[*condition]])
            }
        }
    }

    fn meets(&self, requirement: &Requirement) -> bool {
        let made = |wanted: usize| {
            let all = self.calls.iter().flat_map(|call| &call.evaluations);
            all.filter(move |(decision, _)| *decision == wanted).map(|(_, evaluation)| evaluation)
        };
        match requirement {
            Requirement::Path(path) | Requirement::Basis { path, .. } => {
                self.parts().any(|part| part == path)
            }
            Requirement::RoundTrip(cycle) => self.parts().any(|part| is_simple_cycle(part, cycle[0])),
            Requirement::DefUse(pair) => self.parts().any(|part| self.carries(part, pair)),
            Requirement::Evaluation { decision, evaluation } => made(*decision).any(|made| {
                evaluation.values.iter().zip(&made.values).all(|(want, have)| want.is_none() || want == have)
            }),
            Requirement::Independence { decision, condition, .. } => {
                made(*decision).any(|a| made(*decision).any(|b| differ_only_in(a, b, *condition)))
            }
        }
    }

    /// Every subpath of every call.
    fn parts(&self) -> impl Iterator<Item = &[NodeId]> {
        self.calls.iter().flat_map(|call| (1..=call.path.len()).flat_map(|length| call.path.windows(length)))
    }

    fn carries(&self, part: &[NodeId], pair: &DefUse) -> bool {
        if part[0] != pair.def || part.len() < 2 {
            return false;
        }
        let accesses = &self.function.details.as_ref().unwrap().accesses;
        let kinds = |node: NodeId| {
            accesses
                .iter()
                .filter(move |it| it.node == node && it.variable == pair.variable)
                .map(|it| it.kind)
        };
        let is_clear =
            |between: &[NodeId]| between.iter().all(|&node| kinds(node).all(|it| it == AccessKind::Use));
        match (pair.demand, pair.to, &part[1..]) {
            (Demand::ThisPath, ..) => part == pair.path,
            (Demand::AnyUse, _, [between @ .., used]) => {
                kinds(*used).next() == Some(AccessKind::Use) && is_clear(between)
            }
            (_, None, [between @ .., used]) => *used == pair.used && is_clear(between),
            (_, Some(to), [between @ .., used, last]) => {
                (*used, *last) == (pair.used, to) && is_clear(between)
            }
            _ => false,
        }
    }

    /// Gaussian elimination on how often each call takes each edge.
    fn rank(&self) -> usize {
        let count =
            |call: &Call, from, to| call.path.windows(2).filter(|step| *step == [from, to]).count() as f64;
        let edges = self.function.graph.edges();
        let mut rows: Vec<Vec<f64>> = self
            .calls
            .iter()
            .map(|call| edges.iter().map(|edge| count(call, edge.from, edge.to)).collect())
            .collect();
        let mut rank = 0;
        while let Some(row) = rows.pop() {
            let Some(pivot) = row.iter().position(|value| value.abs() > 1e-6) else { continue };
            rank += 1;
            for other in &mut rows {
                let factor = other[pivot] / row[pivot];
                other.iter_mut().zip(&row).for_each(|(value, own)| *value -= factor * own);
            }
        }
        rank
    }
}

fn is_simple_cycle(part: &[NodeId], start: NodeId) -> bool {
    part.len() > 1
        && [part[0], part[part.len() - 1]] == [start; 2]
        && part.iter().collect::<HashSet<_>>().len() == part.len() - 1
}

fn differ_only_in(a: &Evaluation, b: &Evaluation, condition: usize) -> bool {
    let differs = |at: &usize| a.values[*at].zip(b.values[*at]).is_some_and(|(a, b)| a != b);
    a.outcome != b.outcome && (0..a.values.len()).filter(differs).eq([condition])
}
