//! Holds what ran against what a criterion requires.

mod conditions;
mod exclusions;
mod infeasible;

use std::ops::ControlFlow;
use std::sync::Arc;

use cfgtest_graph::{
    BigUint, Count, Criterion, Family, Filter, NodeId, NodeSet, Path, PathRank, Requirement, Subject,
    TourMode, Touring, prime_paths_in,
};
use cfgtest_syntax::Function;
pub use exclusions::Contradiction;
pub use infeasible::{MarkError, infeasible_path};
use rustc_hash::FxHashSet;

use crate::Observations;

/// Which of a function's requirements are judged.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Paths that no input can take. Every requirement that holds one is excluded.
    pub infeasible: Vec<Path>,
    /// If given, only requirements through one of these nodes count at all.
    pub touching: Option<Vec<NodeId>>,
}

/// A function, and what the tests ran of it.
#[derive(Debug)]
pub struct Judge {
    function: Arc<Function>,
    seen: Observations,
    nodes: NodeSet,
    /// Indexed like the graph's edges.
    edges: Vec<bool>,
    /// Keeps the requirements that count.
    counted: Option<Filter>,
    /// Keeps those and the excluded ones, if any are.
    in_scope: Option<Option<Filter>>,
    contradictions: Vec<Contradiction>,
}

/// How many requirements of a criterion the tests covered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The requirements, less those that are excluded.
    pub count: Count,
    /// Those that ran.
    pub covered: Count,
    /// Those that no test could run.
    pub excluded: Count,
}

/// What is known of one requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// It is known to have run.
    pub covered: bool,
    /// For MC/DC, which evaluations of its pair the tests have made.
    pub pair_ran: [bool; 2],
}

impl Judge {
    /// `function` must have been read with [`Wants::Probes`](cfgtest_syntax::Wants::Probes).
    pub fn new(function: Arc<Function>, seen: Observations, scope: &Scope) -> Self {
        let graph = &function.graph;
        let (mut nodes, mut edges) = (NodeSet::new(graph.node_count()), vec![false; graph.edges().len()]);
        for walk in seen.walks() {
            walk.iter().for_each(|&node| _ = nodes.insert(node));
            walk.windows(2)
                .filter_map(|step| graph.edge_index(step[0], step[1]))
                .for_each(|edge| edges[edge] = true);
        }
        let (forbidden, contradictions) =
            exclusions::find(&function, &seen, &nodes, &edges, &scope.infeasible);
        let filter = |forbidden: &[Path]| {
            let touching = scope.touching.as_deref();
            (!forbidden.is_empty() || touching.is_some()).then(|| Filter::new(graph, forbidden, touching))
        };
        let (counted, in_scope) = (filter(&forbidden), (!forbidden.is_empty()).then(|| filter(&[])));
        Self { function, seen, nodes, edges, counted, in_scope, contradictions }
    }

    /// What is marked as unable to run, and did. It is not excluded.
    pub fn contradictions(&self) -> &[Contradiction] {
        &self.contradictions
    }

    /// Whether a node ran, or `None` if it does not count.
    pub fn node(&self, node: NodeId) -> Option<bool> {
        self.keeps(&[node]).then(|| self.nodes.contains(node))
    }

    /// Whether the edge at this index of the graph's edges ran, or `None` if it does not count.
    pub fn edge(&self, index: usize) -> Option<bool> {
        let edge = self.function.graph.edges()[index];
        self.keeps(&[edge.from, edge.to]).then(|| self.edges[index])
    }

    /// The graph with its decisions and accesses, and the filter that keeps the requirements which count.
    pub fn subject(&self) -> Subject<'_> {
        Subject { filter: self.counted.as_ref(), ..self.function.subject() }
    }

    /// Counts the requirements of `criterion`, however many there are.
    pub fn tally(&self, criterion: Criterion) -> Tally {
        let count_in = |subject| criterion.requirements(&subject).map_or(Count::from(0), |all| all.count());
        let count = count_in(self.subject());
        let excluded = self.in_scope.as_ref().map_or(Count::from(0), |filter| {
            let all = count_in(Subject { filter: filter.as_ref(), ..self.subject() });
            let least = if count.is_exact() {
                all.number() - count.number().min(all.number())
            } else {
                BigUint::ZERO
            };
            Count::new(least, all.is_exact() && count.is_exact())
        });
        let covered = if self.seen.is_called() { self.count_covered(criterion) } else { Count::from(0) };
        let is_exact =
            covered == count && count.is_exact() || covered.is_exact() && self.has_seen_all(criterion);
        let count = if count.is_exact() {
            count
        } else {
            Count::new(count.number().max(covered.number()).clone(), false)
        };
        Tally { covered: Count::new(covered.number().clone(), is_exact), count, excluded }
    }

    /// Visits each requirement that [`tally`](Self::tally) counts, missed ones first, until `visit` breaks.
    pub fn try_for_each(
        &self,
        criterion: Criterion,
        mut visit: impl FnMut(&Requirement, Judgement) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        [false, true].into_iter().try_for_each(|covered| {
            self.judge_each(criterion, |requirement, judgement| {
                if judgement.covered == covered {
                    visit(requirement, judgement)
                } else {
                    ControlFlow::Continue(())
                }
            })
        })
    }

    fn has_seen_all(&self, criterion: Criterion) -> bool {
        match criterion {
            Criterion::Node | Criterion::Edge | Criterion::Condition => true,
            _ if criterion.needs_whole_calls() && criterion != Criterion::AllDuPaths => {
                !self.seen.lacks_calls
            }
            _ => !self.seen.lacks_stretches || !self.seen.lacks_calls,
        }
    }

    /// Where there can be too many requirements to list, this goes through what ran instead.
    fn count_covered(&self, criterion: Criterion) -> Count {
        let subject = self.subject();
        match criterion {
            Criterion::PrimePath => self.prime_paths().len().into(),
            Criterion::CompleteRoundTrip => {
                self.prime_paths().iter().filter(|it| is_cycle(it)).count().into()
            }
            Criterion::MultipleCondition => conditions::count_rows(&subject, &self.seen).into(),
            _ if criterion.needs_whole_calls() && criterion != Criterion::Basis => {
                let tests = self.longest_walks();
                let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
                criterion.requirements(&subject).map_or(Count::from(0), |all| touring.covered(&all))
            }
            _ => {
                let mut covered = 0;
                _ = self.judge_each(criterion, |_, judgement| {
                    covered += usize::from(judgement.covered);
                    ControlFlow::Continue(())
                });
                covered.into()
            }
        }
    }

    fn judge_each(
        &self,
        criterion: Criterion,
        mut visit: impl FnMut(&Requirement, Judgement) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let subject = self.subject();
        let Ok(all) = criterion.requirements(&subject) else { return ControlFlow::Continue(()) };
        let mut each = |is_covered: &mut dyn FnMut(&Requirement) -> bool| {
            all.try_for_each(|requirement| visit(requirement, is_covered(requirement).into()))
        };
        let is_among =
            |ran: &FxHashSet<&[NodeId]>, it: &Requirement| it.path().is_some_and(|path| ran.contains(path));
        match criterion {
            Criterion::Node | Criterion::Edge | Criterion::EdgePair => {
                let ran = self.short_paths(criterion);
                each(&mut |requirement| is_among(&ran, requirement))
            }
            Criterion::PrimePath | Criterion::CompleteRoundTrip => {
                let ran = self.prime_paths();
                each(&mut |requirement| is_among(&ran, requirement))
            }
            Criterion::SimpleRoundTrip => {
                let ran = self.prime_paths().into_iter().filter(|it| is_cycle(it)).map(|it| it[0]);
                let ran: FxHashSet<NodeId> = ran.collect();
                each(&mut |requirement| requirement.path().is_some_and(|cycle| ran.contains(&cycle[0])))
            }
            // The paths of the listing that would raise the rank are the missed ones.
            Criterion::Basis => {
                let mut rank = self.rank();
                each(&mut |requirement| requirement.path().is_some_and(|path| !rank.add(path)))
            }
            _ if criterion.family() == Family::Conditions => all.try_for_each(|requirement| {
                let (shown, judgement) = conditions::judge(&subject, &self.seen, requirement);
                visit(shown.as_ref().unwrap_or(requirement), judgement)
            }),
            _ => {
                let tests = self.longest_walks();
                let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
                each(&mut |requirement| touring.tour(requirement).is_some())
            }
        }
    }

    /// The nodes, the edges, or the pairs of edges. A function with no pair has its one edge in place of one.
    fn short_paths(&self, criterion: Criterion) -> FxHashSet<&[NodeId]> {
        let lengths = match criterion {
            Criterion::Node => 1..=1,
            Criterion::Edge => 2..=2,
            _ => 2..=3,
        };
        self.seen.walks().flat_map(|walk| lengths.clone().flat_map(|length| walk.windows(length))).collect()
    }

    fn prime_paths(&self) -> FxHashSet<&[NodeId]> {
        let all = self.seen.walks().flat_map(|walk| prime_paths_in(&self.function.graph, walk));
        let mut ran: FxHashSet<_> = all.collect();
        ran.retain(|path| self.keeps(path));
        ran
    }

    fn rank(&self) -> PathRank<'_> {
        let graph = &self.function.graph;
        let mut rank = PathRank::new(graph);
        let is_whole = |walk: &&[NodeId]| graph.is_initial(walk[0]) && graph.is_final(walk[walk.len() - 1]);
        self.seen.walks().filter(is_whole).for_each(|walk| _ = rank.add(walk));
        rank
    }

    fn longest_walks(&self) -> Vec<Path> {
        self.seen.walks().map(<[_]>::to_vec).collect()
    }

    fn keeps(&self, path: &[NodeId]) -> bool {
        self.counted.as_ref().is_none_or(|filter| filter.keeps(path))
    }
}

impl From<bool> for Judgement {
    fn from(covered: bool) -> Self {
        Self { covered, pair_ran: [covered; 2] }
    }
}

fn is_cycle(path: &[NodeId]) -> bool {
    path.len() > 1 && path.first() == path.last()
}
