//! Random subjects, and the plainest ways to list their paths.

use std::collections::BTreeSet;

use cfgtest_graph::{
    Access, AccessKind, Count, Criterion, Edge, Filter, FlowGraph, NodeId, Path, Requirement, Subject,
    VariableId,
};
use fastrand::Rng;

/// Runs `check` once for each seed, and names the seed that fails.
pub fn for_seeds(seeds: u64, mut check: impl FnMut(&mut Rng)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("with seed {}", self.0);
            }
        }
    }
    for seed in (0..seeds).map(Seed) {
        check(&mut Rng::with_seed(seed.0));
    }
}

/// Any digraph: with self loops, several ends, dead ends and unreachable nodes.
pub fn digraph(rng: &mut Rng, most_nodes: u32) -> FlowGraph {
    let count = rng.u32(1..=most_nodes);
    let wanted = rng.u32(count - 1..=2 * count);
    let mut node = || NodeId(rng.u32(..count));
    let pairs: BTreeSet<_> = (0..wanted).map(|_| (node(), node())).collect();
    let [initial, finals] = [0, 1].map(|_| Vec::from_iter(BTreeSet::from([node(), node()])));
    let mut edges: Vec<_> = pairs.into_iter().map(|(from, to)| Edge::plain(from, to)).collect();
    rng.shuffle(&mut edges);
    FlowGraph::new(count as usize, edges, &initial, &finals)
}

/// A graph like a function's: one entry, one exit, every node between, and at most two edges out.
pub fn function(rng: &mut Rng, most_nodes: u32) -> FlowGraph {
    let count = rng.u32(3..=most_nodes);
    let mut pairs = vec![(0, 1)];
    for from in 1..count - 1 {
        pairs.push((from, from + 1));
        let to = rng.u32(1..count);
        if to != from + 1 && rng.u32(..4) > 0 {
            pairs.push((from, to));
        }
    }
    rng.shuffle(&mut pairs);
    FlowGraph::from_pairs(count as usize, &pairs)
}

pub fn either(rng: &mut Rng, most_nodes: u32) -> FlowGraph {
    if rng.bool() { digraph(rng, most_nodes) } else { function(rng, most_nodes) }
}

/// Accesses to two variables, each on a line of its own.
pub fn accesses(rng: &mut Rng, graph: &FlowGraph) -> Vec<Access> {
    use AccessKind::{Bind, Declare, Define, Kill, MayDefine, Use};
    let mut accesses = Vec::new();
    for node in graph.nodes() {
        for _ in 0..rng.u32(..4) {
            let kind = [Use, Use, Use, Use, Define, Define, MayDefine, Bind, Declare, Kill][rng.usize(..10)];
            accesses.push(Access {
                node,
                variable: VariableId(rng.u32(..2)),
                kind,
                line: accesses.len() as u32,
            });
        }
    }
    accesses
}

pub fn walk(rng: &mut Rng, graph: &FlowGraph, start: NodeId, most_steps: usize) -> Path {
    let mut path = vec![start];
    for _ in 0..most_steps {
        path.extend(rng.choice(graph.successors(path[path.len() - 1])));
    }
    path
}

/// A filter, and the same in a form that is plainly right.
pub struct Restriction {
    pub forbidden: Vec<Path>,
    touching: Option<Vec<NodeId>>,
    pub filter: Option<Filter>,
}

impl Restriction {
    pub fn none() -> Self {
        Self { forbidden: Vec::new(), touching: None, filter: None }
    }

    /// Half are no restriction at all.
    pub fn random(rng: &mut Rng, graph: &FlowGraph) -> Self {
        if rng.bool() {
            return Self::none();
        }
        let node = |rng: &mut Rng| NodeId(rng.u32(..graph.node_count() as u32));
        let short_walk = |rng: &mut Rng| {
            let (start, steps) = (node(rng), rng.usize(..4));
            walk(rng, graph, start, steps)
        };
        let forbidden: Vec<_> = (0..rng.u32(..3)).map(|_| short_walk(rng)).collect();
        let touching = rng.bool().then(|| vec![node(rng), node(rng)]);
        Self { filter: Some(Filter::new(graph, &forbidden, touching.as_deref())), forbidden, touching }
    }

    pub fn keeps(&self, path: &[NodeId]) -> bool {
        !self.forbidden.iter().any(|part| holds(path, part))
            && self.touching.as_ref().is_none_or(|nodes| nodes.iter().any(|node| path.contains(node)))
    }
}

/// Every path from one of `starts` all of whose beginnings `is_allowed`.
pub fn paths(graph: &FlowGraph, starts: &[NodeId], is_allowed: impl Fn(&[NodeId]) -> bool) -> Vec<Path> {
    let mut found = Vec::new();
    let mut stack: Vec<Path> = starts.iter().map(|&start| vec![start]).collect();
    while let Some(path) = stack.pop() {
        if is_allowed(&path) {
            stack.extend(graph.successors(last(&path)).iter().map(|&next| [&path[..], &[next]].concat()));
            found.push(path);
        }
    }
    found
}

pub fn reachable(graph: &FlowGraph) -> Vec<NodeId> {
    let ends: BTreeSet<_> =
        paths(graph, graph.initial(), has_no_repeat).iter().map(|path| last(path)).collect();
    ends.into_iter().collect()
}

pub fn last(path: &[NodeId]) -> NodeId {
    path[path.len() - 1]
}

pub fn has_no_repeat(path: &[NodeId]) -> bool {
    (0..path.len()).all(|at| !path[..at].contains(&path[at]))
}

pub fn is_simple(path: &[NodeId]) -> bool {
    has_no_repeat(&path[1..]) && has_no_repeat(&path[..path.len() - 1])
}

pub fn holds(path: &[NodeId], part: &[NodeId]) -> bool {
    path.windows(part.len()).any(|window| window == part)
}

pub fn is_path(graph: &FlowGraph, path: &[NodeId]) -> bool {
    path.windows(2).all(|step| graph.successors(step[0]).contains(&step[1]))
}

pub fn is_test_path(graph: &FlowGraph, path: &[NodeId]) -> bool {
    is_path(graph, path) && graph.initial().contains(&path[0]) && graph.finals().contains(&last(path))
}

/// All the requirements, having checked that their count is their number.
#[track_caller]
pub fn listed(criterion: Criterion, subject: &Subject<'_>) -> Vec<Requirement> {
    let requirements = criterion.requirements(subject).unwrap();
    let all = requirements.list(usize::MAX);
    assert_eq!(requirements.count(), Count::from(all.len()), "{criterion} of {subject:?}");
    assert_eq!(requirements.list(2), all[..all.len().min(2)]);
    all
}

#[track_caller]
pub fn listed_paths(criterion: Criterion, subject: &Subject<'_>) -> Vec<Path> {
    listed(criterion, subject).iter().map(|requirement| requirement.path().unwrap().to_vec()).collect()
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}
