use std::collections::BTreeSet;

use cfgtest_graph::{
    BigUint, Complexity, Count, Criterion, FlowGraph, NodeId, NotApplicable, Path, PathRank, Requirement,
    Subject, prime_paths_in,
};

use crate::random::*;

/// Holds `criterion` to the paths that `expected` gives, with a filter and without.
fn check(criterion: Criterion, most_nodes: u32, expected: impl Fn(&FlowGraph) -> Vec<Path>) {
    for_seeds(1500, |rng| {
        let graph = either(rng, most_nodes);
        let restriction = Restriction::random(rng, &graph);
        let subject = Subject { filter: restriction.filter.as_ref(), ..Subject::new(&graph) };
        let expected = expected(&graph).into_iter().filter(|path| restriction.keeps(path));
        assert_eq!(sorted(listed_paths(criterion, &subject)), sorted(expected), "{graph:?}");
    });
}

/// The allowed paths that are no proper part of another.
fn longest(graph: &FlowGraph, is_allowed: impl Fn(&[NodeId]) -> bool) -> Vec<Path> {
    let all = paths(graph, &reachable(graph), is_allowed);
    let parts: BTreeSet<_> = all.iter().flat_map(|path| [&path[1..], &path[..path.len() - 1]]).collect();
    all.iter().filter(|path| !parts.contains(&path[..])).cloned().collect()
}

fn cycles(graph: &FlowGraph) -> Vec<Path> {
    longest(graph, is_simple).into_iter().filter(|path| path.len() > 1 && path[0] == last(path)).collect()
}

fn test_paths(graph: &FlowGraph, is_allowed: impl Fn(&[NodeId]) -> bool) -> Vec<Path> {
    paths(graph, graph.initial(), is_allowed).into_iter().filter(|path| is_test_path(graph, path)).collect()
}

fn repeats_no_edge(path: &[NodeId]) -> bool {
    path.windows(2).collect::<BTreeSet<_>>().len() == path.len() - 1
}

#[test]
fn nodes() {
    check(Criterion::Node, 7, |graph| longest(graph, |path| path.len() == 1));
}

#[test]
fn edges() {
    check(Criterion::Edge, 7, |graph| longest(graph, |path| path.len() <= 2));
}

#[test]
fn edge_pairs() {
    check(Criterion::EdgePair, 7, |graph| longest(graph, |path| path.len() <= 3));
}

#[test]
fn prime_paths() {
    check(Criterion::PrimePath, 12, |graph| longest(graph, is_simple));
}

#[test]
fn complete_round_trips() {
    check(Criterion::CompleteRoundTrip, 10, cycles);
}

#[test]
fn simple_paths() {
    check(Criterion::SimplePath, 7, |graph| test_paths(graph, repeats_no_edge));
}

#[test]
fn specified_paths_are_listed_once_each() {
    let graph = FlowGraph::from_pairs(3, &[(0, 1), (1, 2)]);
    let specified = [[1, 2], [0, 1], [1, 2]].map(|path| path.map(NodeId).to_vec());
    let subject = Subject { specified: &specified, ..Subject::new(&graph) };
    assert_eq!(listed_paths(Criterion::Specified, &subject), specified[..2]);
}

#[test]
fn simple_round_trips() {
    for_seeds(1500, |rng| {
        let graph = either(rng, 8);
        let restriction = Restriction::random(rng, &graph);
        let subject = Subject { filter: restriction.filter.as_ref(), ..Subject::new(&graph) };
        let kept: Vec<_> = cycles(&graph).into_iter().filter(|cycle| restriction.keeps(cycle)).collect();
        let trips = listed_paths(Criterion::SimpleRoundTrip, &subject);
        let starts: BTreeSet<_> = kept.iter().map(|cycle| cycle[0]).collect();
        assert_eq!(sorted(trips.iter().map(|trip| trip[0])), sorted(starts));
        assert!(trips.iter().all(|trip| kept.contains(trip)));
    });
}

#[test]
fn prime_paths_are_found_in_a_walk() {
    for_seeds(500, |rng| {
        let graph = function(rng, 9);
        let primes = longest(&graph, is_simple);
        let start = NodeId(rng.u32(..3));
        let walk = walk(rng, &graph, start, 20);
        let found: BTreeSet<_> = prime_paths_in(&graph, &walk).collect();
        assert_eq!(found, primes.iter().map(Vec::as_slice).filter(|prime| holds(&walk, prime)).collect());
    });
}

/// The graph without what lies on no test path.
fn testable(graph: &FlowGraph) -> FlowGraph {
    let (early, late) = (graph.reached_from(graph.initial()), graph.reaching(graph.finals()));
    let graph = graph.with_edges(|edge| early.contains(edge.from) && late.contains(edge.to));
    let initial: Vec<_> = graph.initial().iter().copied().filter(|&node| late.contains(node)).collect();
    FlowGraph::new(graph.node_count(), graph.edges().to_vec(), &initial, graph.finals())
}

/// The edges whose end lies on every path to their start.
fn back_edges(graph: &FlowGraph) -> Vec<[NodeId; 2]> {
    let approaches = paths(graph, graph.initial(), has_no_repeat);
    let dominates = |a, b| approaches.iter().all(|path| last(path) != b || path.contains(&a));
    graph
        .edges()
        .iter()
        .filter(|edge| dominates(edge.to, edge.from))
        .map(|edge| [edge.from, edge.to])
        .collect()
}

#[test]
fn all_paths() {
    for_seeds(1500, |rng| {
        let (graph, loop_bound) = (either(rng, 6), rng.u32(..3));
        let restriction = Restriction::random(rng, &graph);
        let subject = Subject { loop_bound, filter: restriction.filter.as_ref(), ..Subject::new(&graph) };
        let testable = testable(&graph);
        let back = back_edges(&testable);
        let is_back = |step: &[NodeId]| back.iter().any(|edge| edge == step);
        if !cycles(&testable.with_edges(|edge| !is_back(&[edge.from, edge.to]))).is_empty() {
            let refusal = Criterion::AllPaths.requirements(&subject).err();
            return assert_eq!(refusal, Some(NotApplicable::LoopWithSeveralEntries));
        }
        if Criterion::AllPaths.requirements(&subject).unwrap().count().number() > &BigUint::from(500u32) {
            return;
        }
        let is_within_bound = |path: &[NodeId]| {
            let arrivals = path.windows(2).rev().filter(|step| step[1] == last(path));
            arrivals.take_while(|step| is_back(step)).count() <= loop_bound as usize
        };
        let expected =
            test_paths(&testable, is_within_bound).into_iter().filter(|path| restriction.keeps(path));
        assert_eq!(sorted(listed_paths(Criterion::AllPaths, &subject)), sorted(expected), "{graph:?}");
    });
}

#[test]
fn back_edges_are_those_that_break_every_cycle() {
    for_seeds(500, |rng| {
        let graph = digraph(rng, 7);
        let mut is_back = graph.back_edges().into_iter();
        let forward = graph.with_edges(|_| is_back.next() == Some(false));
        for (edge, is_back) in graph.edges().iter().zip(graph.back_edges()) {
            assert_eq!(forward.reached_from(&[edge.to]).contains(edge.from), is_back);
        }
    });
}

/// The rank of test paths, by elimination in floating point, which is exact enough for such small numbers.
fn rank(graph: &FlowGraph, paths: &[Path]) -> usize {
    let vector = |path: &Path| -> Vec<f64> {
        let edges = graph
            .edges()
            .iter()
            .map(|edge| path.windows(2).filter(|step| *step == [edge.from, edge.to]).count());
        edges
            .chain(graph.nodes().map(|node| usize::from(node == path[0])))
            .map(|count| count as f64)
            .collect()
    };
    let mut rows: Vec<_> = paths.iter().map(vector).collect();
    let mut rank = 0;
    while let Some(pivot) = rows.pop() {
        let Some(column) = pivot.iter().position(|value| value.abs() > 1e-7) else { continue };
        rank += 1;
        for row in &mut rows {
            let factor = row[column] / pivot[column];
            row.iter_mut().zip(&pivot).for_each(|(value, above)| *value -= factor * above);
        }
    }
    rank
}

#[test]
fn a_basis_has_the_rank_of_all_test_paths() {
    for_seeds(600, |rng| {
        let graph = either(rng, 6);
        let basis = listed_paths(Criterion::Basis, &Subject::new(&graph));
        assert!(basis.iter().all(|path| is_test_path(&graph, path)));
        assert_eq!(rank(&graph, &basis), basis.len());
        assert_eq!(
            rank(&graph, &[basis.clone(), test_paths(&graph, |path| path.len() < 8)].concat()),
            basis.len()
        );
        if !basis.is_empty() {
            assert_eq!(Complexity::of_graph(&testable(&graph)).value(), basis.len());
        }
    });
}

#[test]
fn each_basis_path_adds_as_few_edges_as_it_can() {
    for_seeds(300, |rng| {
        let graph = function(rng, 7);
        let candidates = test_paths(&graph, |path| path.len() < 12);
        let mut covered = BTreeSet::new();
        for requirement in listed(Criterion::Basis, &Subject::new(&graph)) {
            let Requirement::Basis { path, new_edges } = requirement else { panic!("{requirement:?}") };
            let new = |path: &Path| -> BTreeSet<_> {
                path.windows(2)
                    .map(|step| [step[0], step[1]])
                    .filter(|edge| !covered.contains(edge))
                    .collect()
            };
            assert_eq!(sorted(new(&path)), sorted(new_edges.clone()));
            assert!(candidates.iter().all(|other| !(1..new_edges.len()).contains(&new(other).len())));
            covered.extend(new_edges);
        }
    });
}

#[test]
fn rank_grows_as_paths_are_added() {
    for_seeds(300, |rng| {
        let graph = function(rng, 8);
        let mut tests = test_paths(&graph, |path| path.len() < 11);
        rng.shuffle(&mut tests);
        let mut growing = PathRank::new(&graph);
        for (index, path) in tests.iter().enumerate().take(8) {
            let grew = growing.add(path);
            assert_eq!(growing.rank(), rank(&graph, &tests[..=index]));
            assert_eq!(grew, growing.rank() > rank(&graph, &tests[..index]));
        }
    });
}

#[test]
fn gcd_has_two_ways_through_each_round() {
    let graph = FlowGraph::from_pairs(7, &[(0, 1), (1, 2), (1, 5), (2, 3), (2, 4), (3, 1), (4, 1), (5, 6)]);
    let subject = Subject { loop_bound: 60, ..Subject::new(&graph) };
    assert_eq!(
        Criterion::AllPaths.requirements(&subject).unwrap().count(),
        Count::new((1u64 << 61) - 1, true)
    );
}
