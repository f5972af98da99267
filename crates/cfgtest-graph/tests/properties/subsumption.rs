//! The claims of docs/criteria.md. Those about conditions are in `conditions.rs`.

use cfgtest_graph::Criterion::{self, *};
use cfgtest_graph::{FlowGraph, Plan, Requirement, Subject, TourMode, Touring};

use crate::random::*;

/// Tests that just meet `stronger` must meet each requirement of `weaker` that `applies`.
fn check(stronger: Criterion, weaker: Criterion, applies: impl Fn(&FlowGraph, &Requirement) -> bool) {
    for_seeds(120, |rng| {
        let graph = function(rng, 8);
        let accesses = accesses(rng, &graph);
        let subject = Subject { accesses: &accesses, ..Subject::new(&graph) };
        let Ok(requirements) = stronger.requirements(&subject) else { return };
        if requirements.count().to_u64().is_none_or(|count| count > 2000) {
            return;
        }
        let plan = if rng.bool() { Plan::Short } else { Plan::Fewest };
        let tests = plan.test_paths(&subject, &requirements.list(usize::MAX)).paths;
        let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
        for required in listed(weaker, &subject).iter().filter(|required| applies(&graph, required)) {
            assert!(
                touring.tour(required).is_some(),
                "{stronger} misses {required:?} of {weaker} in {graph:?}"
            );
        }
    });
}

#[test]
fn outright() {
    let claims = [
        (Edge, Node),
        (EdgePair, Edge),
        (Basis, Edge),
        (PrimePath, Edge),
        (PrimePath, CompleteRoundTrip),
        (CompleteRoundTrip, SimpleRoundTrip),
        (AllPaths, Edge),
        (AllDuPaths, AllUses),
        (AllUses, AllPUsesSomeC),
        (AllUses, AllCUsesSomeP),
        (AllPUsesSomeC, AllPUses),
        (AllPUsesSomeC, AllDefs),
        (AllCUsesSomeP, AllCUses),
        (AllCUsesSomeP, AllDefs),
    ];
    claims.into_iter().for_each(|(stronger, weaker)| check(stronger, weaker, |_, _| true));
}

#[test]
fn prime_paths_subsume_edge_pairs_where_no_node_loops_to_itself() {
    check(PrimePath, EdgePair, |graph, _| graph.edges().iter().all(|edge| edge.from != edge.to));
}

#[test]
fn prime_paths_subsume_the_du_paths_that_are_simple() {
    check(PrimePath, AllDuPaths, |_, required| required.path().is_some_and(is_simple));
}
