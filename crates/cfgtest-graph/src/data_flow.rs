//! What each node does to each variable, seen from outside the node.

use crate::marks::Marks;
use crate::{Access, AccessKind, FlowGraph, NodeId, VariableId};

/// The sum of one node's accesses to one variable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effect {
    pub(crate) variable: VariableId,
    pub(crate) node: NodeId,
    /// The line of its first use of the value that the variable has on arrival.
    pub(crate) uses: Option<u32>,
    /// In a test, the line of a definition and that of a use which it reaches within the node.
    pub(crate) tests_own: Option<[u32; 2]>,
    /// The line of its last definition, if that outlasts the node.
    pub(crate) defines: Option<u32>,
    /// The value that the variable has on arrival does not outlast the node.
    pub(crate) ends: bool,
}

impl Effect {
    fn new(graph: &FlowGraph, accesses: &[Access]) -> Self {
        let Access { variable, node, .. } = accesses[0];
        let mut effect = Self { variable, node, uses: None, tests_own: None, defines: None, ends: false };
        for &Access { kind, line, .. } in accesses {
            match kind {
                AccessKind::Use => {
                    let own = effect.defines.filter(|_| is_test(graph, node)).map(|defined| [defined, line]);
                    effect.tests_own = effect.tests_own.or(own);
                    effect.uses = effect.uses.or((!effect.ends).then_some(line));
                }
                AccessKind::MayDefine => effect.defines = Some(line),
                AccessKind::Define | AccessKind::Bind => (effect.defines, effect.ends) = (Some(line), true),
                AccessKind::Declare | AccessKind::Kill => (effect.defines, effect.ends) = (None, true),
            }
        }
        effect
    }

    /// Whether requirements can start here.
    pub(crate) fn is_definition(&self) -> bool {
        self.defines.is_some() || self.tests_own.is_some()
    }
}

/// Whether a use in `node` is a p-use.
pub(crate) fn is_test(graph: &FlowGraph, node: NodeId) -> bool {
    graph.successors(node).len() > 1
}

/// The accesses of the reachable nodes, by variable and then by node.
pub(crate) fn by_variable(graph: &FlowGraph, accesses: &[Access]) -> Vec<Access> {
    let reachable = graph.reachable();
    let mut sorted: Vec<_> =
        accesses.iter().copied().filter(|access| reachable.contains(access.node)).collect();
    sorted.sort_by_key(|access| (access.variable, access.node));
    sorted
}

/// Every [`Effect`] of a graph, by variable and then by node.
pub(crate) struct Effects(Vec<Effect>);

impl Effects {
    pub(crate) fn new(graph: &FlowGraph, accesses: &[Access]) -> Self {
        let sorted = by_variable(graph, accesses);
        let groups = sorted.chunk_by(|a, b| (a.variable, a.node) == (b.variable, b.node));
        Self(groups.map(|group| Effect::new(graph, group)).collect())
    }

    /// The effects on each variable in turn.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &[Effect]> {
        self.0.chunk_by(|a, b| a.variable == b.variable)
    }

    pub(crate) fn get(&self, variable: VariableId, node: NodeId) -> Option<&Effect> {
        let found = self.0.binary_search_by_key(&(variable, node), |effect| (effect.variable, effect.node));
        found.ok().map(|index| &self.0[index])
    }
}

/// The effects on one variable at a time, and where its value can still be used.
pub(crate) struct Liveness<'a> {
    graph: &'a FlowGraph,
    effects: &'a [Effect],
    at_node: Vec<Option<&'a Effect>>,
    live: Marks,
    stack: Vec<NodeId>,
}

impl<'a> Liveness<'a> {
    pub(crate) fn new(graph: &'a FlowGraph) -> Self {
        let at_node = vec![None; graph.node_count()];
        Self { graph, effects: &[], at_node, live: Marks::default(), stack: Vec::new() }
    }

    /// Turns to another variable, in time that grows only with the stretch in which it is live.
    pub(crate) fn load(&mut self, effects: &'a [Effect]) {
        self.effects.iter().for_each(|effect| self.at_node[effect.node.index()] = None);
        self.effects = effects;
        effects.iter().for_each(|effect| self.at_node[effect.node.index()] = Some(effect));
        self.live.reset(self.graph.node_count());
        self.stack.extend(effects.iter().filter(|effect| effect.uses.is_some()).map(|effect| effect.node));
        while let Some(node) = self.stack.pop() {
            if self.live.insert(node.index()) {
                let passes = |from: &&NodeId| self.at_node[from.index()].is_none_or(|effect| !effect.ends);
                self.stack.extend(self.graph.predecessors(node).iter().filter(passes));
            }
        }
    }

    pub(crate) fn effect(&self, node: NodeId) -> Option<&'a Effect> {
        self.at_node[node.index()]
    }

    /// Whether the value that arrives at `node` is used there or later.
    pub(crate) fn is_live(&self, node: NodeId) -> bool {
        self.live.contains(node.index())
    }

    /// Whether the value that arrives at `node` also leaves it.
    pub(crate) fn passes(&self, node: NodeId) -> bool {
        self.effect(node).is_none_or(|effect| !effect.ends)
    }

    /// The line on which `node` uses the value that arrives.
    pub(crate) fn use_at(&self, node: NodeId) -> Option<u32> {
        self.effect(node)?.uses
    }
}
