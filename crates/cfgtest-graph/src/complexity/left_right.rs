//! The left-right planarity test of de Fraysseix and Rosenstiehl, in the form that Brandes gave it.
//!
//! A depth-first search splits the edges into a tree and back edges. The graph is planar exactly when each
//! back edge can be sent to the left or the right of the tree so that none cross.

use super::embedding::{Dart, Embedding, NONE, nth_dart, origin};
use crate::{FlowGraph, NodeId};

/// A plane embedding of what is connected to the first initial node, if there is one.
pub(super) fn embed(graph: &FlowGraph) -> Option<Embedding> {
    let mut embedding = Embedding::new(graph);
    if let Some(&root) = graph.initial().first() {
        let mut test = LeftRight::new(graph, root);
        test.orient();
        test.sort_arcs();
        test.choose_sides()?;
        test.settle_sides();
        test.sort_arcs();
        test.place(&mut embedding);
    }
    embedding.add_self_loops(graph);
    Some(embedding)
}

/// An edge, directed as the search first met it.
#[derive(Clone, Copy)]
struct Arc {
    /// The dart by which the search left `from`.
    dart: Dart,
    from: NodeId,
    to: NodeId,
    /// The two least heights to which it, or a back edge below it, returns.
    low: [u32; 2],
    /// The back edge that returns to `low[0]`.
    low_arc: u32,
    /// The arc to whose side its own is relative.
    reference: u32,
    is_left: bool,
    /// The number of conflicts that were open when the search took it.
    stack_bottom: usize,
}

#[derive(Clone, Copy)]
struct Vertex {
    height: u32,
    parent: u32,
    /// Where its arcs start in `order`.
    start: usize,
    /// How many of its darts or arcs the present search has taken.
    taken: usize,
    /// The darts beside which back edges to it are placed.
    left: Dart,
    right: Dart,
}

/// Back edges that lie on one side, from the lowest return to the highest.
#[derive(Clone, Copy, PartialEq)]
struct Interval {
    low: u32,
    high: u32,
}

const EMPTY: Interval = Interval { low: NONE, high: NONE };

/// Two intervals that must lie on different sides.
#[derive(Clone, Copy, PartialEq)]
struct Conflict {
    left: Interval,
    right: Interval,
}

impl Conflict {
    fn swapped(self) -> Self {
        Self { left: self.right, right: self.left }
    }
}

/// What a walk down the tree meets.
enum Event {
    /// An arc is taken.
    Take(u32),
    /// A tree arc is done with.
    Return(u32),
}

struct LeftRight<'a> {
    graph: &'a FlowGraph,
    root: NodeId,
    vertices: Vec<Vertex>,
    arcs: Vec<Arc>,
    /// The arcs, by vertex and then from the outermost to the innermost.
    order: Vec<u32>,
    conflicts: Vec<Conflict>,
}

impl<'a> LeftRight<'a> {
    fn new(graph: &'a FlowGraph, root: NodeId) -> Self {
        let vertex = Vertex { height: NONE, parent: NONE, start: 0, taken: 0, left: NONE, right: NONE };
        let arcs = Vec::with_capacity(graph.edges().len());
        let vertices = vec![vertex; graph.node_count()];
        Self { graph, root, vertices, arcs, order: Vec::new(), conflicts: Vec::new() }
    }

    fn arc(&self, arc: u32) -> &Arc {
        &self.arcs[arc as usize]
    }

    fn arc_mut(&mut self, arc: u32) -> &mut Arc {
        &mut self.arcs[arc as usize]
    }

    fn vertex(&self, node: NodeId) -> &Vertex {
        &self.vertices[node.index()]
    }

    fn is_tree_arc(&self, arc: u32) -> bool {
        self.vertex(self.arc(arc).to).parent == arc
    }

    /// Makes the tree, and finds how low each arc returns.
    fn orient(&mut self) {
        let mut node = self.root;
        self.vertices[node.index()].height = 0;
        loop {
            let Vertex { parent, taken, .. } = *self.vertex(node);
            self.vertices[node.index()].taken += 1;
            match nth_dart(self.graph, node, taken) {
                Some(dart) => node = self.follow(node, dart),
                None if parent == NONE => break,
                None => {
                    self.pass_low_up(parent);
                    node = self.arc(parent).from;
                }
            }
        }
        self.order.extend(0..self.arcs.len() as u32);
    }

    /// Makes an arc of `dart` unless its edge has one. Returns where the search goes on.
    fn follow(&mut self, from: NodeId, dart: Dart) -> NodeId {
        let to = origin(self.graph, dart ^ 1);
        let Vertex { height, parent, .. } = *self.vertex(from);
        let to_height = self.vertex(to).height;
        let is_parent_edge = parent != NONE && self.arc(parent).dart == dart ^ 1;
        if is_parent_edge || (height..NONE).contains(&to_height) {
            return from;
        }
        let (id, low) = (self.arcs.len() as u32, [height.min(to_height), height]);
        self.arcs.push(Arc {
            dart,
            from,
            to,
            low,
            low_arc: id,
            reference: NONE,
            is_left: false,
            stack_bottom: 0,
        });
        if to_height != NONE {
            self.pass_low_up(id);
            return from;
        }
        let child = &mut self.vertices[to.index()];
        (child.height, child.parent) = (height + 1, id);
        to
    }

    fn pass_low_up(&mut self, arc: u32) {
        let Arc { from, low: [first, second], .. } = *self.arc(arc);
        let parent = self.vertex(from).parent;
        if parent != NONE {
            let low = &mut self.arc_mut(parent).low;
            *low = match first.cmp(&low[0]) {
                std::cmp::Ordering::Less => [first, low[0].min(second)],
                std::cmp::Ordering::Equal => [first, low[1].min(second)],
                std::cmp::Ordering::Greater => [low[0], low[1].min(first)],
            };
        }
    }

    /// Sorts each vertex's arcs by how deeply they nest, those on the left reversed, and rewinds the walk.
    fn sort_arcs(&mut self) {
        let (arcs, vertices) = (&self.arcs, &mut self.vertices);
        self.order.sort_unstable_by_key(|&id| {
            let arc = &arcs[id as usize];
            let depth =
                2 * i64::from(arc.low[0]) + i64::from(arc.low[1] < vertices[arc.from.index()].height) + 1;
            (arc.from, if arc.is_left { -depth } else { depth }, id)
        });
        for (position, &id) in self.order.iter().enumerate().rev() {
            let vertex = &mut vertices[arcs[id as usize].from.index()];
            (vertex.start, vertex.taken) = (position, 0);
        }
    }

    /// The next step of a walk down the tree that has got to `node`.
    fn advance(&mut self, node: &mut NodeId) -> Option<Event> {
        let Vertex { start, taken, parent, .. } = *self.vertex(*node);
        match self.order.get(start + taken) {
            Some(&arc) if self.arc(arc).from == *node => {
                self.vertices[node.index()].taken += 1;
                if self.is_tree_arc(arc) {
                    *node = self.arc(arc).to;
                }
                Some(Event::Take(arc))
            }
            _ if parent == NONE => None,
            _ => {
                *node = self.arc(parent).from;
                Some(Event::Return(parent))
            }
        }
    }

    /// Finds the side of each back edge relative to another's. Fails if the graph is not planar.
    fn choose_sides(&mut self) -> Option<()> {
        let mut node = self.root;
        while let Some(event) = self.advance(&mut node) {
            match event {
                Event::Take(arc) => {
                    self.arc_mut(arc).stack_bottom = self.conflicts.len();
                    if !self.is_tree_arc(arc) {
                        self.conflicts
                            .push(Conflict { left: EMPTY, right: Interval { low: arc, high: arc } });
                        self.integrate(arc)?;
                    }
                }
                Event::Return(arc) => {
                    self.close_back_edges(arc);
                    self.integrate(arc)?;
                }
            }
        }
        Some(())
    }

    /// Sets the back edges of a finished arc against those of its elder siblings.
    fn integrate(&mut self, arc: u32) -> Option<()> {
        let Arc { from, low, low_arc, .. } = *self.arc(arc);
        let Vertex { height, parent, taken, .. } = *self.vertex(from);
        if low[0] >= height {
            return Some(());
        }
        if taken == 1 {
            self.arc_mut(parent).low_arc = low_arc;
            return Some(());
        }
        let mut merged = Conflict { left: EMPTY, right: self.merge_own(arc, parent)? };
        while let Some(mut other) = self.pop_clash(arc) {
            if self.clashes(other.right, arc) {
                other = other.swapped();
            }
            if self.clashes(other.right, arc) {
                return None;
            }
            self.append(&mut merged.right, other.right);
            self.append(&mut merged.left, other.left);
        }
        if merged != (Conflict { left: EMPTY, right: EMPTY }) {
            self.conflicts.push(merged);
        }
        Some(())
    }

    /// Puts all the back edges of `arc` on one side.
    fn merge_own(&mut self, arc: u32, parent: u32) -> Option<Interval> {
        let mut merged = EMPTY;
        while self.conflicts.len() > self.arc(arc).stack_bottom {
            let own = match self.conflicts.pop()? {
                Conflict { left: EMPTY, right: own } | Conflict { left: own, right: EMPTY } => own,
                _ => return None,
            };
            if self.arc(own.low).low[0] > self.arc(parent).low[0] {
                self.append(&mut merged, own);
            } else {
                self.arc_mut(own.low).reference = self.arc(parent).low_arc;
            }
        }
        Some(merged)
    }

    fn pop_clash(&mut self, arc: u32) -> Option<Conflict> {
        let top = self.conflicts.last()?;
        if self.clashes(top.left, arc) || self.clashes(top.right, arc) { self.conflicts.pop() } else { None }
    }

    fn clashes(&self, interval: Interval, arc: u32) -> bool {
        interval != EMPTY && self.arc(interval.high).low[0] > self.arc(arc).low[0]
    }

    /// Extends `interval` downwards by `lower`.
    fn append(&mut self, interval: &mut Interval, lower: Interval) {
        if *interval == EMPTY {
            *interval = lower;
        } else if lower != EMPTY {
            self.arc_mut(interval.low).reference = lower.high;
            interval.low = lower.low;
        }
    }

    /// Drops the back edges that end where the tree arc starts, and puts it on the side of the highest one left.
    fn close_back_edges(&mut self, arc: u32) {
        let from = self.arc(arc).from;
        while let Some(mut top) = self.conflicts.pop() {
            top.left = self.trimmed(top.left, top.right, from);
            top.right = self.trimmed(top.right, top.left, from);
            if top != (Conflict { left: EMPTY, right: EMPTY }) {
                self.conflicts.push(top);
                break;
            }
        }
        if self.arc(arc).low[0] < self.vertex(from).height
            && let Some(&Conflict { left, right }) = self.conflicts.last()
        {
            let left_is_higher = right == EMPTY || self.clashes(left, right.high);
            self.arc_mut(arc).reference = if left_is_higher { left.high } else { right.high };
        }
    }

    /// `interval` without its back edges to `node`.
    fn trimmed(&mut self, mut interval: Interval, opposite: Interval, node: NodeId) -> Interval {
        if interval == EMPTY {
            return EMPTY;
        }
        while interval.high != NONE && self.arc(interval.high).to == node {
            interval.high = self.arc(interval.high).reference;
        }
        if interval.high != NONE {
            return interval;
        }
        if opposite != EMPTY {
            let lowest = self.arc_mut(interval.low);
            (lowest.reference, lowest.is_left) = (opposite.low, true);
        }
        EMPTY
    }

    /// Turns each relative side into an absolute one.
    fn settle_sides(&mut self) {
        let mut chain = Vec::new();
        for mut arc in 0..self.arcs.len() as u32 {
            while self.arc(arc).reference != NONE {
                chain.push(arc);
                arc = self.arc(arc).reference;
            }
            let mut is_left = self.arc(arc).is_left;
            while let Some(arc) = chain.pop() {
                let arc = self.arc_mut(arc);
                is_left ^= arc.is_left;
                (arc.is_left, arc.reference) = (is_left, NONE);
            }
        }
    }

    fn place(&mut self, embedding: &mut Embedding) {
        for &arc in &self.order {
            embedding.push(self.arc(arc).from, self.arc(arc).dart);
        }
        let mut node = self.root;
        while let Some(event) = self.advance(&mut node) {
            let Event::Take(arc) = event else { continue };
            let Arc { dart, from, to, is_left, .. } = *self.arc(arc);
            if self.is_tree_arc(arc) {
                embedding.push(to, dart ^ 1);
                let vertex = &mut self.vertices[from.index()];
                (vertex.left, vertex.right) = (dart, dart);
            } else if is_left {
                embedding.insert_before(self.vertex(to).left, dart ^ 1);
                self.vertices[to.index()].left = dart ^ 1;
            } else {
                embedding.insert_after(self.vertex(to).right, dart ^ 1);
            }
        }
    }
}
