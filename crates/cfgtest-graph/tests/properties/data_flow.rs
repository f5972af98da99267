use std::collections::BTreeSet;

use cfgtest_graph::{
    Access, AccessKind, Criterion, DefUse, Demand, FlowGraph, NodeId, Path, Requirement, Subject, TourMode,
    Touring, VariableId, anomalies,
};

use crate::random::*;

/// A variable, its definition, its use, and where a p-use goes on to.
type Pair = (VariableId, NodeId, NodeId, Option<NodeId>);

fn pair(found: &DefUse) -> Pair {
    (found.variable, found.def, found.used, found.to)
}

fn def_uses(criterion: Criterion, subject: &Subject<'_>) -> Vec<DefUse> {
    let def_use = |requirement| match requirement {
        Requirement::DefUse(def_use) => def_use,
        other => panic!("{other:?}"),
    };
    listed(criterion, subject).into_iter().map(def_use).collect()
}

/// Runs the accesses along `path`, and says whether its last node reads what its first wrote.
fn flows(accesses: &[Access], variable: VariableId, path: &[NodeId]) -> bool {
    let mut holds_value = false;
    for (at, &node) in path.iter().enumerate() {
        for access in accesses.iter().filter(|access| (access.node, access.variable) == (node, variable)) {
            match access.kind {
                AccessKind::Use if holds_value && at == path.len() - 1 => return true,
                AccessKind::Use => {}
                AccessKind::MayDefine => holds_value |= at == 0,
                AccessKind::Define | AccessKind::Bind => holds_value = at == 0,
                AccessKind::Declare | AccessKind::Kill => holds_value = false,
            }
        }
    }
    false
}

/// The pairs that `path` carries from its first node to its last, each with the path that shows it.
fn carried(subject: &Subject<'_>, path: &[NodeId]) -> Vec<(Pair, Path)> {
    let ways_on: Vec<_> = match subject.graph.successors(last(path)) {
        [] | [_] if path.len() == 1 => Vec::new(),
        [] | [_] => vec![None],
        several => several.iter().copied().map(Some).collect(),
    };
    let variables =
        [0, 1].map(VariableId).into_iter().filter(|&variable| flows(subject.accesses, variable, path));
    let show =
        |variable, to: Option<NodeId>| ((variable, path[0], last(path), to), [path, to.as_slice()].concat());
    variables.flat_map(|variable| ways_on.iter().map(move |&to| show(variable, to))).collect()
}

fn du_paths(subject: &Subject<'_>) -> Vec<(Pair, Path)> {
    paths(subject.graph, &reachable(subject.graph), is_simple)
        .iter()
        .flat_map(|path| carried(subject, path))
        .collect()
}

fn for_subjects(seeds: u64, mut check: impl FnMut(&mut fastrand::Rng, Subject<'_>)) {
    for_seeds(seeds, |rng| {
        let graph = either(rng, 8);
        let accesses = accesses(rng, &graph);
        check(rng, Subject { accesses: &accesses, ..Subject::new(&graph) });
    });
}

#[test]
fn all_du_paths() {
    for_subjects(2000, |rng, subject| {
        let restriction = Restriction::random(rng, subject.graph);
        let subject = Subject { filter: restriction.filter.as_ref(), ..subject };
        let found =
            def_uses(Criterion::AllDuPaths, &subject).into_iter().map(|found| (pair(&found), found.path));
        let expected = du_paths(&subject).into_iter().filter(|(_, path)| restriction.keeps(path));
        assert_eq!(sorted(found), sorted(expected), "{subject:?}");
    });
}

#[test]
fn each_choice_of_uses() {
    let choices = [
        (Criterion::AllDefs, [false, false], true),
        (Criterion::AllUses, [true, true], false),
        (Criterion::AllPUses, [false, true], false),
        (Criterion::AllCUses, [true, false], false),
        (Criterion::AllPUsesSomeC, [false, true], true),
        (Criterion::AllCUsesSomeP, [true, false], true),
    ];
    for_subjects(600, |_, subject| {
        let du_paths = du_paths(&subject);
        let pairs: BTreeSet<_> = du_paths.iter().map(|(pair, _)| *pair).collect();
        for (criterion, wants, or_any) in choices {
            let each: Vec<_> =
                pairs.iter().copied().filter(|pair| wants[usize::from(pair.3.is_some())]).collect();
            let is_left = |def: &_| or_any && each.iter().all(|pair| (pair.0, pair.1) != *def);
            let some: BTreeSet<_> = pairs.iter().map(|pair| (pair.0, pair.1)).filter(is_left).collect();
            let found = def_uses(criterion, &subject);
            let with = |demand| found.iter().filter(move |found| found.demand == demand).map(pair);
            assert_eq!(sorted(with(Demand::ThisUse)), each, "{criterion}");
            assert_eq!(
                sorted(with(Demand::AnyUse).map(|pair| (pair.0, pair.1))),
                sorted(some),
                "{criterion}"
            );
            assert!(found.iter().all(|found| du_paths.contains(&(pair(found), found.path.clone()))));
        }
    });
}

#[test]
fn a_filter_keeps_a_pair_if_it_keeps_a_path_that_carries_it() {
    for_subjects(400, |rng, subject| {
        let restriction = Restriction::random(rng, subject.graph);
        let subject = Subject { filter: restriction.filter.as_ref(), ..subject };
        let found = def_uses(Criterion::AllUses, &subject);
        for found in &found {
            let to_use = &found.path[..found.path.len() - usize::from(found.to.is_some())];
            assert!(
                restriction.keeps(&found.path)
                    && carried(&subject, to_use).contains(&(pair(found), found.path.clone()))
            );
        }
        for walk in paths(subject.graph, &reachable(subject.graph), |path| path.len() < 6) {
            for (expected, path) in carried(&subject, &walk) {
                assert!(!restriction.keeps(&path) || found.iter().any(|found| pair(found) == expected));
            }
        }
    });
}

#[test]
fn a_test_covers_the_pairs_that_it_carries() {
    for_subjects(600, |rng, subject| {
        let tests = [walk(rng, subject.graph, subject.graph.initial()[0], 10)];
        let parts = (1..=tests[0].len()).flat_map(|length| tests[0].windows(length));
        let run: Vec<_> = parts
            .flat_map(|part| carried(&subject, part))
            .filter(|(_, path)| holds(&tests[0], path))
            .collect();
        let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
        for criterion in [Criterion::AllDefs, Criterion::AllUses, Criterion::AllDuPaths] {
            let mut covered = 0;
            for required in def_uses(criterion, &subject) {
                let is_run = run.iter().any(|(ran, path)| match required.demand {
                    Demand::AnyUse => (ran.0, ran.1) == (required.variable, required.def),
                    Demand::ThisUse => *ran == pair(&required),
                    Demand::ThisPath => *ran == pair(&required) && *path == required.path,
                });
                assert_eq!(touring.tour(&Requirement::DefUse(required)).is_some(), is_run, "{criterion}");
                covered += usize::from(is_run);
            }
            assert_eq!(touring.covered(&criterion.requirements(&subject).unwrap()), covered.into());
        }
    });
}

/// A letter for each thing that can happen next to the variable of `first`.
fn followers(subject: &Subject<'_>, first: &Access) -> BTreeSet<char> {
    let mut found = BTreeSet::new();
    for path in paths(subject.graph, &[first.node], is_simple) {
        let of =
            |node| subject.accesses.iter().filter(move |a| (a.node, a.variable) == (node, first.variable));
        let mut later =
            of(path[0]).filter(|a| a.line > first.line).chain(path[1..].iter().flat_map(|&node| of(node)));
        found.extend(match later.next().map(|access| access.kind) {
            Some(AccessKind::Define) => Some('d'),
            Some(AccessKind::Use) => Some('u'),
            Some(AccessKind::MayDefine) => Some('m'),
            Some(AccessKind::Kill) => Some('k'),
            Some(AccessKind::Declare | AccessKind::Bind) => Some('.'),
            None => subject.graph.is_final(last(&path)).then_some('.'),
        });
    }
    found
}

#[test]
fn anomalies_are_the_odd_pairs_of_accesses() {
    for_subjects(1000, |_, subject| {
        let mut expected = Vec::new();
        let reachable = reachable(subject.graph);
        for first in subject.accesses.iter().filter(|access| reachable.contains(&access.node)) {
            let next = followers(&subject, first);
            let patterns: &[_] = match first.kind {
                AccessKind::Bind if next.contains(&'u') || next.contains(&'m') => &[],
                AccessKind::Define | AccessKind::Bind => &[("dd", "d"), ("dk", "k.")],
                AccessKind::Kill => &[("kd", "d"), ("kk", "k"), ("ku", "um")],
                AccessKind::Declare => &[("~u", "u")],
                AccessKind::Use | AccessKind::MayDefine => &[],
            };
            for (code, letters) in patterns {
                let matching = next.iter().filter(|&&letter| letters.contains(letter)).count();
                expected.extend((matching > 0).then_some((first.line, *code, matching == next.len())));
            }
        }
        let found =
            anomalies(&subject).into_iter().map(|found| (found.first.line, found.kind.code(), found.always));
        assert_eq!(sorted(found), sorted(expected));
    });
}

#[test]
fn an_endless_loop_does_not_end_a_scope() {
    let mut edges = FlowGraph::from_pairs(4, &[(0, 1), (1, 2), (1, 3), (2, 1)]).edges().to_vec();
    edges[2].never = true;
    let graph = FlowGraph::new(4, edges, &[NodeId(0)], &[NodeId(3)]);
    let access = |node, kind| Access { node: NodeId(node), variable: VariableId(0), kind, line: node };
    let accesses = [access(0, AccessKind::Define), access(2, AccessKind::Use)];
    assert_eq!(anomalies(&Subject { accesses: &accesses, ..Subject::new(&graph) }), []);
}
