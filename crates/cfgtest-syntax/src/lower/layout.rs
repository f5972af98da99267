//! Makes a graph of a builder's slots: dead and empty ones are dropped, and a straight run becomes one block.

use cfgtest_graph::{Edge, FlowGraph, NodeId, Side};

use super::builder::{Builder, End, Slot, SlotId};
use crate::NodeKind;

pub struct Layout {
    pub graph: FlowGraph,
    pub kinds: Vec<NodeKind>,
    pub slots: SlotMap,
}

/// What became of each slot.
pub struct SlotMap {
    slots: Vec<Slot>,
    /// The node that holds each live slot or, for an empty one, that it leads to.
    nodes: Vec<Option<NodeId>>,
}

pub fn layout(builder: Builder) -> Layout {
    let (slots, order) = builder.finish();
    let targets = skip_empty(&slots, &order);
    let solid: Vec<SlotId> = order.iter().copied().filter(|&slot| targets[slot.index()] == slot).collect();
    let (kinds, mut nodes) = number(&slots, &solid, &targets);
    for slot in order {
        nodes[slot.index()] = nodes[targets[slot.index()].index()];
    }
    let slots = SlotMap { slots, nodes };
    let exit = NodeId(kinds.len() as u32 - 1);
    Layout {
        graph: FlowGraph::new(kinds.len(), slots.edges(&solid, &targets), &[NodeId(0)], &[exit]),
        kinds,
        slots,
    }
}

/// For each slot, the first one from it on that is not empty.
fn skip_empty(slots: &[Slot], order: &[SlotId]) -> Vec<SlotId> {
    let mut targets = vec![SlotId::ENTRY; slots.len()];
    for &id in order {
        targets[id.index()] = match slots[id.index()] {
            Slot { has_code: false, end: End::Goto(next), .. } if id != SlotId::ENTRY => next,
            _ => id,
        };
    }
    // Backwards, a step forward is resolved already. No cycle is all empty, as every cycle holds a test.
    for &id in order.iter().rev() {
        let mut target = targets[id.index()];
        while targets[target.index()] != target {
            target = targets[target.index()];
        }
        targets[id.index()] = target;
    }
    targets
}

/// Gives each slot of `solid` its node.
fn number(slots: &[Slot], solid: &[SlotId], targets: &[SlotId]) -> (Vec<NodeKind>, Vec<Option<NodeId>>) {
    let mut ways_in = vec![0_u32; slots.len()];
    for slot in solid {
        match slots[slot.index()].end {
            End::Goto(next) => ways_in[targets[next.index()].index()] += 1,
            End::Test { sides, .. } => {
                [sides.yes, sides.no].iter().for_each(|side| ways_in[targets[side.index()].index()] += 1)
            }
            End::Open => {}
        }
    }
    let mut kinds = Vec::with_capacity(solid.len());
    let mut nodes = vec![None; slots.len()];
    for &id in solid {
        let slot = slots[id.index()];
        let node = *nodes[id.index()].get_or_insert_with(|| {
            kinds.push(kind_of(id, slot));
            NodeId(kinds.len() as u32 - 1)
        });
        match slot.end {
            End::Goto(next) if slot.has_code => {
                let next = targets[next.index()].index();
                if slots[next].has_code && ways_in[next] == 1 {
                    nodes[next] = Some(node);
                }
            }
            // No two edges may join the same nodes, so the true side gets an empty block.
            End::Test { sides, .. } if targets[sides.yes.index()] == targets[sides.no.index()] => {
                kinds.push(NodeKind::Block)
            }
            _ => {}
        }
    }
    (kinds, nodes)
}

fn kind_of(id: SlotId, slot: Slot) -> NodeKind {
    match (id, slot.end) {
        (SlotId::ENTRY, _) => NodeKind::Entry,
        (SlotId::EXIT, _) => NodeKind::Exit,
        (_, End::Test { kind, .. }) => NodeKind::Test(kind),
        _ => NodeKind::Block,
    }
}

impl SlotMap {
    /// The node that a [provisional](SlotId::provisional) id stands for, unless that is dead.
    pub fn node(&self, provisional: NodeId) -> Option<NodeId> {
        self.nodes[provisional.index()]
    }

    /// For each slot, the sides of tests that lead straight into it.
    pub fn ways_in(&self) -> Vec<Vec<(NodeId, Side)>> {
        let mut ways_in = vec![Vec::new(); self.slots.len()];
        for (slot, &node) in self.slots.iter().zip(&self.nodes) {
            if let (End::Test { sides, .. }, Some(node)) = (slot.end, node) {
                ways_in[sides.yes.index()].push((node, Side::True));
                ways_in[sides.no.index()].push((node, Side::False));
            }
        }
        ways_in
    }

    fn edges(&self, solid: &[SlotId], targets: &[SlotId]) -> Vec<Edge> {
        let node = |slot: SlotId| self.nodes[slot.index()].expect("a live slot leads to live slots");
        let step = |from, to| Edge { from, to, when: None, never: false };
        let mut edges = Vec::with_capacity(solid.len() * 3 / 2);
        for &slot in solid {
            let from = node(slot);
            match self.slots[slot.index()].end {
                End::Goto(next) if node(next) != from => edges.push(step(from, node(next))),
                End::Test { sides, never_false, .. } => {
                    let empty_block = (targets[sides.yes.index()] == targets[sides.no.index()])
                        .then_some(NodeId(from.0 + 1));
                    edges.push(Edge {
                        when: Some(Side::True),
                        ..step(from, empty_block.unwrap_or(node(sides.yes)))
                    });
                    edges.push(Edge {
                        when: Some(Side::False),
                        never: never_false,
                        ..step(from, node(sides.no))
                    });
                    edges.extend(empty_block.map(|block| step(block, node(sides.yes))));
                }
                _ => {}
            }
        }
        // A block's edge comes from its last slot, which other nodes may precede.
        edges.sort_by_key(|edge| edge.from);
        edges
    }
}
