//! Signatures whose algorithms are being written.
#![allow(missing_docs, unused_variables, dead_code)]

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Complexity {
    /// Faces of the embedding plus `crossings`.
    pub regions: usize,
    pub crossings: usize,
    pub edges_nodes: usize,
    /// Predicates + 1.
    pub predicates: usize,
}
impl Complexity {
    /// For a function's graph; `tests` is the number of tests that the lowering made.
    pub fn of_function(graph: &FlowGraph, tests: usize) -> Self {
        let edges_nodes = graph.edges().len() + 2 - graph.node_count();
        Self { regions: edges_nodes, crossings: 0, edges_nodes, predicates: tests + 1 }
    }
    /// For any graph: its reachable part, with the ends joined.
    pub fn of_graph(graph: &FlowGraph) -> Self {
        todo!()
    }
    pub fn value(&self) -> usize {
        self.edges_nodes
    }
    pub fn agrees(&self) -> bool {
        self.regions == self.edges_nodes && self.predicates == self.edges_nodes
    }
}

/// The quick way to the summary's number.
pub fn count_prime_paths(graph: &FlowGraph) -> Count {
    Count::AtLeast(1u32.into())
}
pub fn is_prime_path(graph: &FlowGraph, path: &[NodeId]) -> bool {
    todo!()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Graph,
    Conditions,
    DataFlow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Criterion {
    Node,
    Edge,
    EdgePair,
    PrimePath,
    SimpleRoundTrip,
    CompleteRoundTrip,
    Basis,
    SimplePath,
    AllPaths,
    Specified,
    Condition,
    MultipleCondition,
    Mcdc,
    AllDefs,
    AllUses,
    AllPUses,
    AllCUses,
    AllPUsesSomeC,
    AllCUsesSomeP,
    AllDuPaths,
}
impl Criterion {
    pub const ALL: &[Self] = &[Self::Edge];
    /// `prime-path`
    pub fn name(self) -> &'static str {
        todo!()
    }
    /// `each simple path that is no proper part of another`
    pub fn description(self) -> &'static str {
        todo!()
    }
    pub fn family(self) -> Family {
        todo!()
    }
    pub fn requirements<'a>(self, subject: &Subject<'a>) -> Result<Requirements<'a>, NotApplicable> {
        todo!()
    }
}
impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no criterion is named `{0}`")]
pub struct UnknownCriterion(pub String);
impl FromStr for Criterion {
    type Err = UnknownCriterion;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        todo!()
    }
}
/// Its `Display` is the reason, for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotApplicable {
    #[error("a loop of this graph has several entries, so a loop bound has no meaning here")]
    LoopWithSeveralEntries,
}

/// Lazy. The order is always the same, and a capped listing is the start of the whole one.
pub struct Requirements<'a>(Subject<'a>);
impl Requirements<'_> {
    pub fn count(&self) -> Count {
        todo!()
    }
    /// Streams, with no allocation for each path. Returns `Break` if `visit` did.
    pub fn try_for_each<B>(&self, visit: impl FnMut(&Requirement) -> ControlFlow<B>) -> ControlFlow<B> {
        todo!()
    }
    /// The first `limit` of them (`usize::MAX` for all).
    pub fn list(&self, limit: usize) -> Vec<Requirement> {
        todo!()
    }
}

/// Keeps requirements that hold none of `forbidden` as a subpath (`[n]`: a node, `[a, b]`: an edge) and, with `touching`, one of those nodes.
/// A requirement that several paths meet is kept if one of them is.
#[derive(Clone, Debug)]
pub struct Filter;
impl Filter {
    pub fn new(graph: &FlowGraph, forbidden: &[Path], touching: Option<&[NodeId]>) -> Self {
        todo!()
    }
    pub fn keeps(&self, path: &[NodeId]) -> bool {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plan {
    #[default]
    Short,
    Fewest,
    None,
}
impl Plan {
    pub fn test_paths(self, subject: &Subject<'_>, requirements: &[Requirement]) -> TestPlan {
        todo!()
    }
}
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestPlan {
    pub paths: Vec<Path>,
    /// For each of `paths`, the indexes of the requirements that it tours, in order.
    pub tours: Vec<Vec<usize>>,
}

/// Says which requirements no test path can tour (plain graphs only: in a function all can be).
pub struct Tourable;
impl Tourable {
    pub fn new(graph: &FlowGraph) -> Self {
        todo!()
    }
    pub fn contains(&self, requirement: &Requirement) -> bool {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TourMode {
    #[default]
    Direct,
    Sidetrips,
    Detours,
    BestEffort,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TourKind {
    Direct,
    Sidetrips,
    Detours,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tour {
    pub test: usize,
    pub kind: TourKind,
}
/// Given test paths. `infeasible`: a requirement that holds one of these paths is marked infeasible.
pub struct Touring<'a>(Subject<'a>);
impl<'a> Touring<'a> {
    pub fn new(subject: &Subject<'a>, tests: &'a [Path], mode: TourMode, infeasible: &[Path]) -> Self {
        todo!()
    }
    /// The most direct tour that the mode allows.
    pub fn tour(&self, requirement: &Requirement) -> Option<Tour> {
        todo!()
    }
    pub fn is_infeasible(&self, requirement: &Requirement) -> bool {
        todo!()
    }
    /// Of all the requirements, listed or not.
    pub fn covered(&self, requirements: &Requirements<'_>) -> Count {
        todo!()
    }
}

/// The rank of paths as vectors of edge counts.
#[derive(Clone, Debug)]
pub struct PathRank<'a>(&'a FlowGraph);
impl<'a> PathRank<'a> {
    pub fn new(graph: &'a FlowGraph) -> Self {
        todo!()
    }
    /// Whether the rank grew.
    pub fn add(&mut self, path: &[NodeId]) -> bool {
        todo!()
    }
    /// The same for how often each edge was taken, indexed like `FlowGraph::edges`.
    pub fn add_counts(&mut self, counts: &[u64]) -> bool {
        todo!()
    }
    pub fn rank(&self) -> usize {
        todo!()
    }
}

pub fn anomalies(subject: &Subject<'_>) -> Vec<Anomaly> {
    todo!()
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anomaly {
    pub kind: AnomalyKind,
    pub variable: VariableId,
    /// The earlier access: for `UsedUndefined`, the declaration.
    pub first: Access,
    /// The later one; `None` for the end of the scope.
    pub second: Option<Access>,
    /// It holds on every path on from `first`, not only on some.
    pub always: bool,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnomalyKind {
    DefinedTwice,
    DefinedUnused,
    DefinedAfterKill,
    KilledTwice,
    UsedAfterKill,
    UsedUndefined,
}
impl AnomalyKind {
    /// `dd`, `dk`, `kd`, `kk`, `ku`, `~u`
    pub fn code(self) -> &'static str {
        todo!()
    }
}

/// A graph file, read.
#[derive(Clone, Debug)]
pub struct PlainGraph {
    pub graph: FlowGraph,
    /// The name of each node.
    pub names: Vec<String>,
}
impl PlainGraph {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        todo!()
    }
}
/// Reads a `--paths` or `--infeasible` file. For a function, `names` are its node ids as text.
pub fn parse_paths(text: &str, graph: &FlowGraph, names: &[String]) -> Result<Vec<Path>, ParseError> {
    todo!()
}
/// Reads a `--tests` file, whose paths must also run from an initial node to a final one.
pub fn parse_test_paths(text: &str, graph: &FlowGraph, names: &[String]) -> Result<Vec<Path>, ParseError> {
    todo!()
}
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    pub line: u32,
    pub column: u32,
    pub message: String,
}
