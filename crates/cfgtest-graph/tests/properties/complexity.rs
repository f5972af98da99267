use std::collections::BTreeSet;

use cfgtest_graph::{Complexity, FlowGraph};
use fastrand::Rng;

use crate::random::*;

type Pairs = BTreeSet<(u32, u32)>;

fn complexity(nodes: u32, pairs: &Pairs) -> Complexity {
    let pairs: Vec<_> = pairs.iter().copied().collect();
    let graph = FlowGraph::from_pairs(nodes as usize, &pairs);
    let complexity = Complexity::of_function(&graph, pairs.len() + 1 - nodes as usize);
    // The faces are traced, so they only come to this in an embedding that is truly plane.
    assert!(complexity.agrees(), "{complexity:?} of {pairs:?}");
    complexity
}

/// Gives the nodes other numbers, and each edge one direction, the other or both.
fn scrambled(rng: &mut Rng, nodes: u32, pairs: &[(u32, u32)]) -> Pairs {
    let mut names: Vec<_> = (0..nodes).collect();
    rng.shuffle(&mut names);
    let mut scrambled = Pairs::new();
    for &(a, b) in pairs {
        let (a, b) = (names[a as usize], names[b as usize]);
        scrambled.extend([0, 1].map(|_| if rng.bool() { (a, b) } else { (b, a) }));
    }
    scrambled
}

#[test]
fn the_three_ways_agree_on_any_graph() {
    for_seeds(3000, |rng| {
        let graph = either(rng, 30);
        assert!(Complexity::of_graph(&graph).agrees(), "{graph:?}");
    });
}

#[test]
fn a_planar_graph_has_no_crossings() {
    for_seeds(1500, |rng| {
        // Each new node goes inside a triangle, and is joined to one or more of its corners.
        let nodes = rng.u32(3..40);
        let (mut pairs, mut triangles) = (vec![(0, 1), (1, 2), (2, 0), (1, 1)], vec![[0, 1, 2], [0, 1, 2]]);
        for node in 3..nodes {
            let [a, b, c] = triangles.swap_remove(rng.usize(..triangles.len()));
            pairs.extend([a, b, c].into_iter().take(rng.usize(1..6)).map(|corner| (node, corner)));
            triangles.extend([[node, a, b], [b, c, node], [c, node, a]]);
        }
        assert_eq!(complexity(nodes, &scrambled(rng, nodes, &pairs)).crossings, 0);
    });
}

#[test]
fn a_graph_that_holds_one_of_kuratowskis_has_crossings() {
    for_seeds(1500, |rng| {
        let (mut nodes, mut pairs): (u32, Vec<_>) = match rng.bool() {
            true => (5, (0..5).flat_map(|a| (0..a).map(move |b| (a, b))).collect()),
            false => (6, (0..3).flat_map(|a| (3..6).map(move |b| (a, b))).collect()),
        };
        for _ in 0..rng.u32(..20) {
            let (a, b) = pairs.swap_remove(rng.usize(..pairs.len()));
            pairs.extend([(a, nodes), (nodes, b)]);
            nodes += 1;
        }
        pairs.extend((0..rng.u32(..4)).map(|_| (rng.u32(..nodes), rng.u32(..nodes))));
        assert!(complexity(nodes, &scrambled(rng, nodes, &pairs)).crossings > 0);
    });
}

#[test]
fn a_wrong_number_of_tests_is_a_disagreement() {
    assert!(!Complexity::of_function(&FlowGraph::from_pairs(2, &[(0, 1)]), 1).agrees());
}
