//! Shapes that generated code has, whose counts are known in closed form.

use cfgtest_graph::{
    BigUint, Complexity, Count, Criterion, Filter, FlowGraph, NodeId, Plan, Subject, TourMode, Touring,
    count_prime_paths,
};

use crate::random::*;

/// `count` ifs without an else, from node `first` on.
fn ifs(first: u32, count: u32) -> Vec<(u32, u32)> {
    (0..count)
        .map(|at| first + 2 * at)
        .flat_map(|test| [(test, test + 1), (test, test + 2), (test + 1, test + 2)])
        .collect()
}

fn loop_around_ifs(count: u32) -> FlowGraph {
    let end = 2 + 2 * count;
    FlowGraph::from_pairs(
        end as usize + 2,
        &[vec![(0, 1), (1, 2), (1, end + 1), (end, 1)], ifs(2, count)].concat(),
    )
}

#[test]
fn thousands_of_ifs_in_a_row_need_no_deep_stack() {
    let graph = FlowGraph::from_pairs(10_001, &ifs(0, 5000));
    let subject = Subject::new(&graph);
    let complexity = Complexity::of_function(&graph, 5000);
    assert!(complexity.agrees() && complexity.crossings == 0);
    for criterion in [Criterion::PrimePath, Criterion::SimplePath, Criterion::AllPaths] {
        let requirements = criterion.requirements(&subject).unwrap();
        assert_eq!(requirements.count(), Count::Exact(BigUint::ONE << 5000));
        assert_eq!(Plan::Fewest.test_paths(&subject, &requirements.list(3)).paths.len(), 3);
    }
}

#[test]
fn the_cycles_of_a_loop_around_many_ifs_are_counted_exactly() {
    // Each of the 2^40 ways round has a rotation for each of its 42 fixed nodes and, on average, 20 others.
    let graph = loop_around_ifs(40);
    let cycles = Criterion::CompleteRoundTrip.requirements(&Subject::new(&graph)).unwrap().count();
    assert_eq!(cycles, Count::new(62u64 << 40, true));
    assert!(count_prime_paths(&graph).is_exact());
}

#[test]
fn a_filter_finds_the_few_paths_that_it_keeps_among_trillions() {
    let graph = loop_around_ifs(40);
    let filter = Filter::new(&graph, &[vec![NodeId(82)]], Some(&[NodeId(83)]));
    let subject = Subject { filter: Some(&filter), ..Subject::new(&graph) };
    assert_eq!(listed_paths(Criterion::PrimePath, &subject), [[0, 1, 83].map(NodeId)]);
}

#[test]
fn what_given_tests_cover_is_counted_without_listing() {
    let graph = loop_around_ifs(40);
    let subject = Subject::new(&graph);
    let tests = [[0, 1, 83].map(NodeId).to_vec()];
    let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
    assert_eq!(touring.covered(&Criterion::PrimePath.requirements(&subject).unwrap()), Count::from(1));
}

#[test]
fn one_long_test_path_tours_every_way_round_a_loop() {
    let graph = loop_around_ifs(10);
    let subject = Subject::new(&graph);
    let cycles = listed(Criterion::CompleteRoundTrip, &subject);
    let plan = Plan::Fewest.test_paths(&subject, &cycles);
    assert!(is_test_path(&graph, &plan.paths[0]));
    assert_eq!(plan.tours[0].len(), cycles.len());
}

#[test]
fn a_count_too_large_to_hold_is_a_bound() {
    let graph = loop_around_ifs(2);
    let subject = Subject { loop_bound: u32::MAX, ..Subject::new(&graph) };
    let requirements = Criterion::AllPaths.requirements(&subject).unwrap();
    assert!(!requirements.count().is_exact());
    assert_eq!(requirements.list(5)[0].path(), Some(&[0, 1, 7].map(NodeId)[..]));
}
