//! A plane embedding of part of a graph that has none as a whole.

use super::embedding::{Dart, Embedding, nth_dart, origin};
use crate::{FlowGraph, NodeSet};

/// How many corners of a node are tried for an edge. It keeps a node with thousands of edges cheap.
const CORNERS_TRIED: usize = 32;

/// Embeds a spanning tree, then each edge whose ends share a face. Also returns how many edges are left over.
pub(super) fn embed(graph: &FlowGraph) -> (Embedding, usize) {
    let embedding = spanning_tree(graph);
    let mut faces = Faces { embedding, of_dart: vec![0; 2 * graph.edges().len()], last: 0 };
    let mut crossings = 0;
    for (index, edge) in graph.edges().iter().enumerate() {
        let dart = 2 * index as Dart;
        if edge.from == edge.to || faces.embedding.is_placed(dart) {
            continue;
        }
        let corners = |node| faces.embedding.ring(node).take(CORNERS_TRIED);
        let mut pairs = corners(edge.from).flat_map(|start| corners(edge.to).map(move |end| [start, end]));
        let shared = pairs.find(|&[start, end]| faces.of_dart[start as usize] == faces.of_dart[end as usize]);
        drop(pairs);
        match shared {
            Some(corners) => {
                faces.split(dart, corners);
                // Edges that are near in the source tend to share a face, so the newest corner is tried first.
                faces.embedding.set_first(edge.to, dart ^ 1);
            }
            None => crossings += 1,
        }
    }
    faces.embedding.add_self_loops(graph);
    (faces.embedding, crossings)
}

fn spanning_tree(graph: &FlowGraph) -> Embedding {
    let mut embedding = Embedding::new(graph);
    let mut seen = NodeSet::new(graph.node_count());
    let mut stack = vec![(graph.initial()[0], 0)];
    seen.insert(graph.initial()[0]);
    while let Some((node, nth)) = stack.pop() {
        let Some(dart) = nth_dart(graph, node, nth) else { continue };
        stack.push((node, nth + 1));
        let other = origin(graph, dart ^ 1);
        if seen.insert(other) {
            embedding.push(node, dart);
            embedding.push(other, dart ^ 1);
            stack.push((other, 0));
        }
    }
    embedding
}

/// An embedding that knows the face of each dart.
struct Faces {
    embedding: Embedding,
    of_dart: Vec<u32>,
    last: u32,
}

impl Faces {
    /// Draws the edge of `dart` across a face, from the corner before one dart to the corner before the other.
    fn split(&mut self, dart: Dart, corners: [Dart; 2]) {
        let sides = [dart, dart ^ 1];
        for (side, corner) in sides.into_iter().zip(corners) {
            self.embedding.insert_before(corner, side);
            self.of_dart[side as usize] = self.of_dart[corner as usize];
        }
        // Only the smaller half is renamed, which keeps the whole to n log n.
        let mut walkers = sides;
        let smaller = loop {
            walkers = walkers.map(|walker| self.embedding.along_face(walker));
            if let Some(side) = (0..2).find(|&side| walkers[side] == sides[side]) {
                break sides[side];
            }
        };
        self.last += 1;
        let mut walker = smaller;
        while self.of_dart[walker as usize] != self.last {
            self.of_dart[walker as usize] = self.last;
            walker = self.embedding.along_face(walker);
        }
    }
}
