//! Both methods of layout, on seeded random graphs with self loops, several ends and parts that nothing reaches.

use std::collections::BTreeSet;

use cfgtest_graph::{FlowGraph, PlainGraph};

use super::*;
use crate::{Entry, Report};

fn random_scene(seed: u64) -> Scene {
    let mut random = fastrand::Rng::with_seed(seed);
    let nodes = random.u32(1..12);
    let pairs: BTreeSet<_> =
        (0..random.u32(0..2 * nodes)).map(|_| (random.u32(..nodes), random.u32(..nodes))).collect();
    let graph = FlowGraph::from_pairs(nodes as usize, &Vec::from_iter(pairs));
    let names = (0..nodes).map(|_| "n".repeat(random.usize(1..20))).collect();
    let entry = Entry::plain("random", 1, PlainGraph { graph, names });
    Scene::of(&Report::default(), &entry, entry.source.as_ref().unwrap())
}

fn assert_legible(scene: &Scene, Geometry { boxes, routes }: &Geometry, seed: u64) {
    for (index, &rect) in boxes.iter().enumerate() {
        assert!(!boxes[..index].iter().any(|&other| near(rect, other, 0.0)), "nodes overlap, seed {seed}");
    }
    assert_eq!(routes.len(), scene.arrows.len());
    for (arrow, route) in scene.arrows.iter().zip(routes) {
        for (end, node) in [(route.points[0], arrow.from), (*route.points.last().unwrap(), arrow.to)] {
            assert!(near(Rect::from_point(end), boxes[node], 1.0), "an edge misses its node, seed {seed}");
        }
        let cuts = |segment| boxes.iter().any(|&rect| near(segment, rect, -1.0));
        assert!(!route.segments().any(cuts), "an edge runs through a node, seed {seed}");
    }
}

#[test]
fn edges_join_their_nodes_and_nothing_lies_on_a_node() {
    for seed in 0..300 {
        let scene = random_scene(seed);
        let sizes = sizes(&scene);
        for geometry in layered::arrange(&scene, &sizes).into_iter().chain([column::arrange(&scene, &sizes)])
        {
            assert_legible(&scene, &geometry, seed);
        }
    }
}

#[test]
fn in_a_column_only_edges_to_one_node_share_a_lane() {
    for seed in 0..1000 {
        let scene = random_scene(seed);
        let routes = column::arrange(&scene, &sizes(&scene)).routes;
        let lane = |(arrow, route): (&Arrow, &Route)| Some((arrow.to, route.segments().nth(1)?));
        let lanes: Vec<_> = scene.arrows.iter().zip(&routes).filter_map(lane).collect();
        for &(to, lane) in &lanes {
            assert!(
                lanes.iter().all(|&(other_to, other)| to == other_to || !near(lane, other, 1.0)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn nearly_every_small_graph_gets_layers() {
    let has_branch = |scene: &Scene| scene.arrows.iter().any(|arrow| arrow.to != arrow.from + 1);
    let scenes = (0..300).map(random_scene).filter(has_branch);
    let in_a_column = scenes.filter(|scene| layered::arrange(scene, &sizes(scene)).is_none()).count();
    assert!(in_a_column < 15, "{in_a_column}");
}
