//! The Aho–Corasick automaton of some paths, run along the edges of their graph.

use crate::{FlowGraph, NodeId};

/// The longest end of a walk that is the start of one of the paths. A node alone has its own id.
pub(crate) type State = u32;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    node: NodeId,
    /// This state less its last node.
    before: State,
    /// The longest proper end of this state that is a state.
    shorter: State,
    /// Where its moves start, one for each edge out of `node`. A state that no path goes on from shares
    /// those of `shorter`, which saves a great deal at a node with many edges.
    moves: u32,
    has_children: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    entries: Vec<Entry>,
    moves: Vec<State>,
    /// The states, shortest first.
    pub(crate) order: Vec<State>,
    /// The state of each path. One that is not a path of the graph has none.
    pub(crate) ends: Vec<Option<State>>,
}

impl Automaton {
    pub(crate) fn new<'p>(graph: &FlowGraph, paths: impl Iterator<Item = &'p [NodeId]>) -> Self {
        let root = |node| Entry {
            node,
            before: NONE,
            shorter: NONE,
            moves: graph.edge_range(node).start as u32,
            has_children: false,
        };
        let mut automaton = Self {
            entries: graph.nodes().map(root).collect(),
            moves: vec![NONE; graph.edges().len()],
            order: (0..graph.node_count() as State).collect(),
            ends: Vec::new(),
        };
        automaton.ends = paths.map(|path| automaton.insert(graph, path)).collect();
        let mut head = 0;
        while let Some(&state) = automaton.order.get(head) {
            automaton.link(graph, state);
            head += 1;
        }
        automaton
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The last node of `state`.
    fn node(&self, state: State) -> NodeId {
        self.entries[state as usize].node
    }

    pub(crate) fn shorter(&self, state: State) -> Option<State> {
        Some(self.entries[state as usize].shorter).filter(|&shorter| shorter != NONE)
    }

    /// The proper starts of `state`, the longest first.
    pub(crate) fn starts_of(&self, state: State) -> impl Iterator<Item = State> {
        let before = |&state: &State| Some(self.entries[state as usize].before).filter(|&it| it != NONE);
        std::iter::successors(before(&state), before)
    }

    /// Whether one of the paths goes on from `state`.
    pub(crate) fn has_children(&self, state: State) -> bool {
        self.entries[state as usize].has_children
    }

    /// The state after a step to `to`. A step that the graph lacks starts a new walk.
    pub(crate) fn step(&self, graph: &FlowGraph, state: Option<State>, to: NodeId) -> State {
        state.map_or(to.0, |state| self.step_along(graph, state, [self.node(state), to]))
    }

    /// The state after each node of `path`.
    pub(crate) fn run(&self, graph: &FlowGraph, path: &[NodeId]) -> impl Iterator<Item = State> {
        // The path names each edge, so finding it need not wait for the state to come from memory.
        path.iter().scan(None, move |last: &mut Option<(State, NodeId)>, &to| {
            let state = last.map_or(to.0, |(state, from)| self.step_along(graph, state, [from, to]));
            *last = Some((state, to));
            Some(state)
        })
    }

    #[inline]
    fn step_along(&self, graph: &FlowGraph, state: State, [from, to]: [NodeId; 2]) -> State {
        offset(graph, from, to)
            .map_or(to.0, |offset| self.moves[self.entries[state as usize].moves as usize + offset])
    }

    fn insert(&mut self, graph: &FlowGraph, path: &[NodeId]) -> Option<State> {
        let mut state = path.first()?.0;
        for step in path.windows(2) {
            let offset = offset(graph, step[0], step[1])?;
            let entry = &mut self.entries[state as usize];
            entry.has_children = true;
            if entry.moves == NONE {
                entry.moves = self.moves.len() as u32;
                self.moves.resize(self.moves.len() + graph.successors(step[0]).len(), NONE);
            }
            let slot = &mut self.moves[entry.moves as usize + offset];
            if *slot == NONE {
                *slot = self.entries.len() as State;
                self.entries.push(Entry {
                    node: step[1],
                    before: state,
                    shorter: NONE,
                    moves: NONE,
                    has_children: false,
                });
            }
            state = *slot;
        }
        Some(state)
    }

    /// Fills in the moves of `state`, given those of all shorter ones, and queues its children.
    fn link(&mut self, graph: &FlowGraph, state: State) {
        let Entry { node, moves, .. } = self.entries[state as usize];
        let inherited = self.shorter(state).map(|shorter| self.entries[shorter as usize].moves);
        if moves == NONE {
            self.entries[state as usize].moves = inherited.unwrap_or(NONE);
            return;
        }
        for (offset, to) in graph.successors(node).iter().enumerate() {
            let fallback = inherited.map_or(to.0, |inherited| self.moves[inherited as usize + offset]);
            match self.moves[moves as usize + offset] {
                NONE => self.moves[moves as usize + offset] = fallback,
                child => {
                    self.entries[child as usize].shorter = fallback;
                    self.order.push(child);
                }
            }
        }
    }
}

/// Which of the edges out of `from` leads to `to`.
fn offset(graph: &FlowGraph, from: NodeId, to: NodeId) -> Option<usize> {
    Some(graph.edge_index(from, to)? - graph.edge_range(from).start)
}
