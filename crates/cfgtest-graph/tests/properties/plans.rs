use std::collections::{BTreeSet, HashSet};

use cfgtest_graph::{
    Criterion, FlowGraph, NodeId, Path, Plan, Requirement, Subject, TourMode, Tourable, Touring,
};

use crate::random::*;

#[test]
fn a_plan_tours_all_that_can_be_toured_with_no_path_to_spare() {
    for_seeds(250, |rng| {
        let graph = either(rng, 7);
        let accesses = accesses(rng, &graph);
        let filter = Restriction::random(rng, &graph).filter;
        let subject = Subject { accesses: &accesses, filter: filter.as_ref(), ..Subject::new(&graph) };
        for &criterion in Criterion::ALL.iter().filter(|&&criterion| criterion != Criterion::Basis) {
            let Ok(requirements) = criterion.requirements(&subject) else { continue };
            let requirements = requirements.list(40);
            check_plan(Plan::Short, &subject, &requirements);
            check_plan(Plan::Fewest, &subject, &requirements);
        }
    });
}

fn check_plan(plan: Plan, subject: &Subject<'_>, requirements: &[Requirement]) {
    let (graph, plan) = (subject.graph, plan.test_paths(subject, requirements));
    let times_toured = |index: &usize| plan.tours.iter().filter(|tours| tours.contains(index)).count();
    for (path, tours) in plan.paths.chunks(1).zip(&plan.tours) {
        assert!(is_test_path(graph, &path[0]), "{path:?} in {graph:?}");
        let touring = Touring::new(subject, path, TourMode::Direct, &[]);
        assert_eq!(
            *tours,
            sorted((0..requirements.len()).filter(|&at| touring.tour(&requirements[at]).is_some()))
        );
        assert!(tours.iter().any(|index| times_toured(index) == 1));
    }
    let (tourable, can_finish) = (Tourable::new(graph), graph.reaching(graph.finals()));
    for (index, requirement) in requirements.iter().enumerate() {
        assert_eq!(tourable.contains(requirement), can_finish.contains(last(requirement.path().unwrap())));
        assert!(!tourable.contains(requirement) || times_toured(&index) > 0);
    }
}

/// Tries every walk, known by its last few nodes and what it has toured, and then every way to combine them.
fn fewest_by_search(graph: &FlowGraph, required: &[Path]) -> usize {
    let memory = required.iter().map(Vec::len).max().unwrap_or(1);
    let mut stack: Vec<_> = graph.initial().iter().map(|&start| (vec![start], 0u32)).collect();
    let (mut seen, mut by_one_path) = (HashSet::new(), BTreeSet::new());
    while let Some((tail, toured)) = stack.pop() {
        let ended = required.iter().enumerate().filter(|(_, path)| tail.ends_with(path));
        let toured = ended.fold(toured, |toured, (index, _)| toured | 1 << index);
        let tail = &tail[tail.len().saturating_sub(memory)..];
        if seen.insert((tail.to_vec(), toured)) {
            by_one_path.extend(graph.is_final(last(tail)).then_some(toured));
            stack.extend(graph.successors(last(tail)).iter().map(|&next| ([tail, &[next]].concat(), toured)));
        }
    }
    let all = by_one_path.iter().fold(0, |all, toured| all | toured);
    let one_more = |sets: &BTreeSet<u32>| {
        Some(sets.iter().flat_map(|a| by_one_path.iter().map(move |b| a | b)).collect())
    };
    std::iter::successors(Some(BTreeSet::from([0])), one_more).position(|sets| sets.contains(&all)).unwrap()
}

#[test]
fn fewest_is_as_few_as_an_exhaustive_search_finds() {
    for_seeds(1200, |rng| {
        let graph = either(rng, 8);
        let graph = if rng.bool() { graph } else { graph.with_edges(|edge| edge.from <= edge.to) };
        let subject = Subject::new(&graph);
        let criteria = [Criterion::Node, Criterion::Edge, Criterion::EdgePair, Criterion::PrimePath];
        let mut required: Vec<_> =
            criteria.into_iter().flat_map(|criterion| listed_paths(criterion, &subject)).collect();
        rng.shuffle(&mut required);
        required.truncate(8);
        let requirements: Vec<_> = required.iter().cloned().map(Requirement::Path).collect();
        check_plan(Plan::Fewest, &subject, &requirements);
        let plan = Plan::Fewest.test_paths(&subject, &requirements);
        assert_eq!(plan.paths.len(), fewest_by_search(&graph, &required), "{required:?} in {graph:?}");
    });
}

#[test]
fn short_paths_go_a_long_way_round_a_never_edge() {
    let mut edges = FlowGraph::from_pairs(5, &[(0, 1), (1, 4), (1, 2), (2, 3), (3, 4)]).edges().to_vec();
    edges[1].never = true;
    let graph = FlowGraph::new(5, edges, &[NodeId(0)], &[NodeId(4)]);
    let plan = Plan::Short.test_paths(&Subject::new(&graph), &[Requirement::Path(vec![NodeId(1)])]);
    assert_eq!(plan.paths, [[0, 1, 2, 3, 4].map(NodeId)]);
}

#[test]
fn a_plan_avoids_what_is_forbidden_where_it_can() {
    for_seeds(1000, |rng| {
        let graph = either(rng, 7);
        let Restriction { forbidden, filter: Some(filter), .. } = Restriction::random(rng, &graph) else {
            return;
        };
        let subject = Subject { filter: Some(&filter), ..Subject::new(&graph) };
        let allowed = paths(&graph, graph.initial(), |path| path.len() < 9 && !filter.forbids(path));
        let plans = if forbidden.iter().all(|path| path.len() <= 2) { 2 } else { 1 };
        for required in listed_paths(Criterion::Edge, &subject) {
            let is_possible = allowed.iter().any(|path| is_test_path(&graph, path) && holds(path, &required));
            for plan in [Plan::Short, Plan::Fewest].into_iter().take(plans).filter(|_| is_possible) {
                let path = &plan.test_paths(&subject, &[Requirement::Path(required.clone())]).paths[0];
                assert!(is_test_path(&graph, path) && holds(path, &required) && !filter.forbids(path));
            }
        }
    });
}
