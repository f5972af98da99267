//! Data-flow anomalies: one access to a variable after another, in an order that is often a mistake.

use crate::data_flow::by_variable;
use crate::marks::Marks;
use crate::{Access, AccessKind, FlowGraph, NodeId, Subject, VariableId};

/// Two accesses to a variable that follow each other on some path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anomaly {
    /// What is odd about them.
    pub kind: AnomalyKind,
    /// The variable.
    pub variable: VariableId,
    /// The earlier access.
    pub first: Access,
    /// The later one, or the nearest of several. `None` is the end of the variable's scope.
    pub second: Option<Access>,
    /// It holds on every path on from `first`, not only on some.
    pub always: bool,
}

/// What is odd about an [`Anomaly`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnomalyKind {
    /// Defined again, with no use between.
    DefinedTwice,
    /// Defined, and killed with no use between.
    DefinedUnused,
    /// Defined after it was killed.
    DefinedAfterKill,
    /// Killed again, with no definition between.
    KilledTwice,
    /// Used after it was killed.
    UsedAfterKill,
    /// Declared, and used with no definition between.
    UsedUndefined,
}

impl AnomalyKind {
    /// Its usual short name: `dd`, `dk`, `kd`, `kk`, `ku` or `~u`.
    pub fn code(self) -> &'static str {
        match self {
            Self::DefinedTwice => "dd",
            Self::DefinedUnused => "dk",
            Self::DefinedAfterKill => "kd",
            Self::KilledTwice => "kk",
            Self::UsedAfterKill => "ku",
            Self::UsedUndefined => "~u",
        }
    }

    /// An access that only may define a variable reads it too, so it starts no anomaly and ends any.
    fn of(first: AccessKind, second: Option<AccessKind>) -> Option<Self> {
        use AccessKind::{Bind, Declare, Define, Kill, MayDefine, Use};
        match (first, second) {
            (Define | Bind, Some(Define)) => Some(Self::DefinedTwice),
            (Define | Bind, Some(Kill) | None) => Some(Self::DefinedUnused),
            (Kill, Some(Define)) => Some(Self::DefinedAfterKill),
            (Kill, Some(Kill)) => Some(Self::KilledTwice),
            (Kill, Some(Use | MayDefine)) => Some(Self::UsedAfterKill),
            (Declare, Some(Use)) => Some(Self::UsedUndefined),
            _ => None,
        }
    }
}

/// The anomalies of a subject, by line. An access starts at most one of each kind.
pub fn anomalies(subject: &Subject<'_>) -> Vec<Anomaly> {
    let sorted = by_variable(subject.graph, subject.accesses);
    let (seen, touched, queue, found) = Default::default();
    let mut search = Followers { graph: subject.graph, seen, touched, queue, found };
    let mut anomalies = Vec::new();
    for accesses in sorted.chunk_by(|a, b| a.variable == b.variable) {
        search.touched.reset(subject.graph.node_count());
        accesses.iter().for_each(|access| _ = search.touched.insert(access.node.index()));
        for (index, &first) in accesses.iter().enumerate() {
            if !matches!(first.kind, AccessKind::Use | AccessKind::MayDefine) {
                judge(first, search.after(accesses, index), &mut anomalies);
            }
        }
    }
    anomalies.sort_by_key(|anomaly| (anomaly.first.line, anomaly.variable, anomaly.kind));
    anomalies
}

fn judge(first: Access, followers: &[Option<Access>], anomalies: &mut Vec<Anomaly>) {
    let kind_with = |second: &Option<Access>| AnomalyKind::of(first.kind, second.map(|second| second.kind));
    // A pattern's variables are out of scope where it fails, so only one that is never used is odd.
    if first.kind == AccessKind::Bind && followers.iter().any(|second| kind_with(second).is_none()) {
        return;
    }
    let own = anomalies.len();
    for second in followers {
        if let Some(kind) = kind_with(second)
            && anomalies[own..].iter().all(|anomaly| anomaly.kind != kind)
        {
            let always = followers.iter().all(|other| kind_with(other) == Some(kind));
            anomalies.push(Anomaly { kind, variable: first.variable, first, second: *second, always });
        }
    }
}

/// Finds the accesses to a variable that can come next.
struct Followers<'a> {
    graph: &'a FlowGraph,
    seen: Marks,
    /// The nodes that access the variable.
    touched: Marks,
    queue: Vec<NodeId>,
    found: Vec<Option<Access>>,
}

impl Followers<'_> {
    /// What can follow `accesses[index]`, nearest first. `None` is the end of the scope.
    fn after(&mut self, accesses: &[Access], index: usize) -> &[Option<Access>] {
        self.found.clear();
        self.queue.clear();
        self.seen.reset(self.graph.node_count());
        self.pass(accesses[index].node, accesses.get(index + 1));
        let mut head = 0;
        while let Some(&node) = self.queue.get(head) {
            let first = || &accesses[accesses.partition_point(|access| access.node < node)];
            self.pass(node, self.touched.contains(node.index()).then(first));
            head += 1;
        }
        &self.found
    }

    /// Stops at `next` if it is an access of `node`, and otherwise goes on from there.
    fn pass(&mut self, node: NodeId, next: Option<&Access>) {
        if let Some(&access) = next.filter(|access| access.node == node) {
            let starts_afresh = matches!(access.kind, AccessKind::Declare | AccessKind::Bind);
            self.found.push((!starts_afresh).then_some(access));
            return;
        }
        if self.graph.is_final(node) {
            self.found.push(None);
        }
        let edges =
            self.graph.edges_from(node).iter().filter(|edge| !edge.never || !self.graph.is_final(edge.to));
        self.queue.extend(edges.map(|edge| edge.to).filter(|next| self.seen.insert(next.index())));
    }
}
