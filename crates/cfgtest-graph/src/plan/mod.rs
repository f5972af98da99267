//! Test paths that tour a list of requirements.

mod allowed;
mod fewest;
mod junctions;
mod min_flow;

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::automaton::Automaton;
use crate::routes::Approaches;
use crate::touring::Matcher;
use crate::{FlowGraph, NodeId, Path, Requirement, Subject};

/// How test paths are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plan {
    /// Short paths, which a person can find inputs for. None is redundant, and they avoid `never` edges
    /// where they can.
    #[default]
    Short,
    /// As few paths as possible, however long. That is exact where each requirement is one path.
    Fewest,
    /// No paths.
    None,
}

/// Test paths, and what each is for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestPlan {
    /// Each runs from an initial node to a final one.
    pub paths: Vec<Path>,
    /// For each of `paths`, the indexes of the requirements that it tours, in order.
    /// An MC/DC requirement is listed with each path that makes one of its two evaluations.
    pub tours: Vec<Vec<usize>>,
}

impl Plan {
    /// Test paths that directly tour each of `requirements` that any test path can.
    ///
    /// Where they can, they avoid all that the subject's filter forbids, even if that takes more than the fewest.
    pub fn test_paths(self, subject: &Subject<'_>, requirements: &[Requirement]) -> TestPlan {
        if self == Self::None || requirements.is_empty() {
            return TestPlan::default();
        }
        // The paths of a basis are the tests themselves, even if one is part of another.
        if requirements.iter().all(|requirement| matches!(requirement, Requirement::Basis { .. })) {
            let paths = requirements.iter().filter_map(Requirement::path).map(<[_]>::to_vec).collect();
            let tours = (0..requirements.len()).map(|index| vec![index]).collect();
            return TestPlan { paths, tours };
        }
        let (goals, owners): (Vec<_>, Vec<_>) = requirements.iter().enumerate().flat_map(goals).unzip();
        let mut plan = self.tour(subject, &goals);
        for tours in &mut plan.tours {
            tours.iter_mut().for_each(|goal| *goal = owners[*goal]);
            tours.dedup();
        }
        plan
    }

    fn tour(self, subject: &Subject<'_>, goals: &[Cow<'_, Requirement>]) -> TestPlan {
        let approaches = Approaches::new(subject.graph);
        let example = |goal| example(subject, goal).filter(|path| approaches.can_complete(path));
        let examples: Vec<_> = goals.iter().map(|goal| example(goal).unwrap_or_default()).collect();
        let automaton = Automaton::new(subject.graph, examples.iter().map(|path| &**path));
        let matcher = Matcher::with_automaton(subject, goals, automaton);
        let mut draft = Draft { plan: TestPlan::default(), times_toured: vec![0; goals.len()] };
        if self == Self::Fewest {
            fewest::test_paths(&junctions::Junctions::new(subject, &matcher.automaton, &examples))
                .into_iter()
                .filter(|path| !subject.sieve().forbids(path))
                .for_each(|path| draft.add(&matcher, path));
        }
        for (index, path) in examples.iter().enumerate().filter(|(_, path)| !path.is_empty()) {
            if draft.times_toured[index] == 0 {
                let shortest = approaches.complete(path);
                let allowed = subject.sieve().forbids(&shortest).then(|| allowed::complete(subject, path));
                draft.add(&matcher, allowed.flatten().unwrap_or(shortest));
            }
        }
        draft.without_redundant_paths()
    }
}

/// What single test paths must do for a requirement, each with the requirement's index.
fn goals((index, requirement): (usize, &Requirement)) -> impl Iterator<Item = (Cow<'_, Requirement>, usize)> {
    let goals = match requirement {
        &Requirement::Independence { decision, ref pair, .. } => {
            pair.clone().map(|evaluation| Some(Cow::Owned(Requirement::Evaluation { decision, evaluation })))
        }
        _ => [Some(Cow::Borrowed(requirement)), None],
    };
    goals.into_iter().flatten().map(move |goal| (goal, index))
}

/// A path whose tour meets `goal`.
fn example<'a>(subject: &Subject<'_>, goal: &'a Requirement) -> Option<Cow<'a, [NodeId]>> {
    match goal {
        Requirement::Evaluation { decision, evaluation } => {
            subject.decisions[*decision].path(subject.graph, &evaluation.values).map(Cow::Owned)
        }
        _ => goal.path().map(Cow::Borrowed),
    }
}

struct Draft {
    plan: TestPlan,
    times_toured: Vec<usize>,
}

impl Draft {
    fn add(&mut self, matcher: &Matcher<'_>, path: Path) {
        let tours = matcher.toured_by(&path);
        tours.iter().for_each(|&goal| self.times_toured[goal] += 1);
        self.plan.paths.push(path);
        self.plan.tours.push(tours);
    }

    /// Drops each path that tours nothing of its own, longest first, and sorts the rest by what they tour.
    fn without_redundant_paths(mut self) -> TestPlan {
        let mut entries: Vec<_> = self.plan.tours.into_iter().zip(self.plan.paths).collect();
        entries.sort_by_key(|(_, path)| Reverse(path.len()));
        entries.retain(|(tours, _)| {
            let is_needed = tours.iter().any(|&goal| self.times_toured[goal] == 1);
            if !is_needed {
                tours.iter().for_each(|&goal| self.times_toured[goal] -= 1);
            }
            is_needed
        });
        entries.sort_unstable();
        let (tours, paths) = entries.into_iter().unzip();
        TestPlan { paths, tours }
    }
}

/// Tells the requirements that some test path can tour from those that none can.
///
/// In a function's graph, each can. In a plain graph, a requirement may lead where no final node is reached.
pub struct Tourable(Approaches);

impl Tourable {
    /// Prepares for the requirements of `graph`.
    pub fn new(graph: &FlowGraph) -> Self {
        Self(Approaches::new(graph))
    }

    /// Whether some test path tours `requirement`.
    pub fn contains(&self, requirement: &Requirement) -> bool {
        requirement.path().is_none_or(|path| self.0.can_complete(path))
    }
}
