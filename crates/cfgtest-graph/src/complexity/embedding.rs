//! A drawing without crossings, given by the order of the edges around each node.

use crate::{FlowGraph, NodeId};

/// One end of an edge: `2 * edge` leaves the edge's start, and `2 * edge + 1` leaves its end.
pub(super) type Dart = u32;

/// No dart, edge or height.
pub(super) const NONE: u32 = u32::MAX;

/// The node that `dart` leaves.
pub(super) fn origin(graph: &FlowGraph, dart: Dart) -> NodeId {
    let edge = &graph.edges()[dart as usize / 2];
    if dart & 1 == 0 { edge.from } else { edge.to }
}

/// The `nth` dart that leaves `node`, along an edge or against one.
pub(super) fn nth_dart(graph: &FlowGraph, node: NodeId, nth: usize) -> Option<Dart> {
    let out = graph.edge_range(node);
    match nth.checked_sub(out.len()) {
        None => Some(2 * (out.start + nth) as u32),
        Some(nth) => graph.edges_into(node).get(nth).map(|edge| 2 * edge + 1),
    }
}

#[derive(Clone, Copy)]
struct Link {
    next: Dart,
    previous: Dart,
}

/// A ring of darts for each node.
pub(super) struct Embedding {
    links: Vec<Link>,
    /// A dart of each node's ring.
    first: Vec<Dart>,
}

impl Embedding {
    /// An embedding of none of the edges.
    pub(super) fn new(graph: &FlowGraph) -> Self {
        let unplaced = Link { next: NONE, previous: NONE };
        Self { links: vec![unplaced; 2 * graph.edges().len()], first: vec![NONE; graph.node_count()] }
    }

    /// The only embedding there is, if no node has more than two edges. Most functions are that simple.
    pub(super) fn only(graph: &FlowGraph) -> Option<Self> {
        graph.nodes().all(|node| nth_dart(graph, node, 2).is_none()).then(|| {
            let mut embedding = Self::new(graph);
            (0..2 * graph.edges().len() as Dart).for_each(|dart| embedding.push(origin(graph, dart), dart));
            embedding
        })
    }

    /// Walks round each face, and returns how many there were.
    pub(super) fn count_faces(mut self) -> usize {
        let mut faces = 0;
        for start in 0..self.links.len() as Dart {
            faces += usize::from(self.is_placed(start));
            let mut dart = start;
            while self.is_placed(dart) {
                self.links[dart as usize].previous = NONE;
                dart = self.along_face(dart);
            }
        }
        // A lone node has the plane around it.
        faces.max(1)
    }

    pub(super) fn is_placed(&self, dart: Dart) -> bool {
        self.links[dart as usize].previous != NONE
    }

    /// The dart that follows `dart` on the way round its face.
    pub(super) fn along_face(&self, dart: Dart) -> Dart {
        self.links[dart as usize ^ 1].next
    }

    /// The darts of `node`, from its first.
    pub(super) fn ring(&self, node: NodeId) -> impl Iterator<Item = Dart> {
        let first = self.first[node.index()];
        let next = move |&dart: &Dart| Some(self.links[dart as usize].next).filter(|&next| next != first);
        std::iter::successors(Some(first).filter(|&dart| dart != NONE), next)
    }

    pub(super) fn set_first(&mut self, node: NodeId, dart: Dart) {
        self.first[node.index()] = dart;
    }

    /// Puts `dart` last in the ring of `node`.
    pub(super) fn push(&mut self, node: NodeId, dart: Dart) {
        match self.first[node.index()] {
            NONE => {
                self.first[node.index()] = dart;
                self.links[dart as usize] = Link { next: dart, previous: dart };
            }
            first => self.insert_before(first, dart),
        }
    }

    pub(super) fn insert_before(&mut self, next: Dart, dart: Dart) {
        self.insert_after(self.links[next as usize].previous, dart);
    }

    pub(super) fn insert_after(&mut self, previous: Dart, dart: Dart) {
        let next = std::mem::replace(&mut self.links[previous as usize].next, dart);
        self.links[next as usize].previous = dart;
        self.links[dart as usize] = Link { next, previous };
    }

    /// Draws each edge from a node to itself, which crosses nothing wherever it is put.
    pub(super) fn add_self_loops(&mut self, graph: &FlowGraph) {
        for (index, edge) in graph.edges().iter().enumerate().filter(|(_, edge)| edge.from == edge.to) {
            self.push(edge.from, 2 * index as Dart);
            self.push(edge.from, 2 * index as Dart + 1);
        }
    }
}
