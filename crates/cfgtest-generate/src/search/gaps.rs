//! The requirements that the existing tests miss, and which of them a call meets.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use cfgtest_cover::Judge;
use cfgtest_cover::probe::Decoded;
use cfgtest_graph::{Criterion, Matcher, Path, Requirement};

use crate::{Subject, Target};

/// The most missed requirements of one criterion that are aimed at.
const MOST_LISTED: usize = 20_000;

/// The calls of subjects within one call of a harness, each with the index of its target and its subject.
pub type Calls = Vec<(usize, usize, Decoded)>;

/// Something that a new test could add. The order is that in which they are wanted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// The place of its criterion among those that were asked for.
    pub rank: usize,
    pub subject: usize,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum What {
    /// The missed requirement at this index of its subject's list.
    Listed(usize),
    /// An evaluation of a decision. MC/DC is met by pairs of these.
    Evaluation(usize, Vec<Option<bool>>),
    /// A whole path. `basis` is met by enough independent ones.
    Walk(Path),
}

/// Whether `criterion` is met by tests together, and not requirement by requirement.
pub fn is_joint(criterion: Criterion) -> bool {
    matches!(criterion, Criterion::Mcdc | Criterion::Basis)
}

/// What one subject lacks.
pub struct Missed {
    pub judge: Judge,
    /// The requirements that are paths or that follow one, and the rank of each.
    pub paths: Vec<Requirement>,
    pub ranks: Vec<usize>,
    /// The rest, with their ranks. They are numbered after `paths`.
    evaluations: Vec<(usize, Requirement)>,
    /// The ranks of the criteria that have more than is listed.
    truncated: Vec<usize>,
}

impl Missed {
    pub fn new(subject: &Subject, criteria: &[Criterion]) -> Self {
        let judge = Judge::new(subject.function.clone(), subject.seen.clone(), &subject.scope);
        let (mut paths, mut ranks, mut evaluations, mut truncated) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (rank, &criterion) in criteria.iter().enumerate().filter(|(_, criterion)| !is_joint(**criterion))
        {
            let listed = missed(&judge, criterion, MOST_LISTED);
            truncated.extend((listed.len() == MOST_LISTED).then_some(rank));
            for requirement in listed {
                if requirement.path().is_some() {
                    paths.push(requirement);
                    ranks.push(rank);
                } else {
                    evaluations.push((rank, requirement));
                }
            }
        }
        Self { judge, paths, ranks, evaluations, truncated }
    }

    pub fn requirement(&self, listed: usize) -> &Requirement {
        self.paths.get(listed).unwrap_or_else(|| &self.evaluations[listed - self.paths.len()].1)
    }
}

fn missed(judge: &Judge, criterion: Criterion, most: usize) -> Vec<Requirement> {
    let mut missed = Vec::new();
    _ = judge.try_for_each(criterion, |requirement, judgement| {
        if judgement.covered || missed.len() == most {
            return ControlFlow::Break(());
        }
        missed.push(requirement.clone());
        ControlFlow::Continue(())
    });
    missed
}

pub struct Gaps<'a> {
    /// The index of the target.
    own: usize,
    target: &'a Target,
    pub criteria: &'a [Criterion],
    pub missed: &'a [Missed],
    matchers: Vec<Matcher<'a>>,
}

impl<'a> Gaps<'a> {
    /// Whether the existing tests miss anything.
    pub fn exist(target: &Target, criteria: &[Criterion]) -> bool {
        target.subjects.iter().any(|subject| {
            let judge = Judge::new(subject.function.clone(), subject.seen.clone(), &subject.scope);
            criteria.iter().any(|&criterion| !missed(&judge, criterion, 1).is_empty())
        })
    }

    pub fn new(own: usize, target: &'a Target, criteria: &'a [Criterion], missed: &'a [Missed]) -> Self {
        let matchers =
            missed.iter().map(|missed| Matcher::new(&missed.judge.subject(), &missed.paths)).collect();
        Self { own, target, criteria, missed, matchers }
    }

    /// How many listed gaps a criterion has. It can have more, if `None`.
    pub fn listed(&self, rank: usize) -> Option<usize> {
        let count = |missed: &Missed| {
            let ranks = missed.ranks.iter().chain(missed.evaluations.iter().map(|(rank, _)| rank));
            (!missed.truncated.contains(&rank)).then(|| ranks.filter(|&&own| own == rank).count())
        };
        self.missed.iter().map(count).sum()
    }

    pub fn met_by(&self, calls: &Calls) -> BTreeSet<Gap> {
        let mut met = BTreeSet::new();
        for (subject, call) in self.own_calls(calls) {
            let missed = &self.missed[subject];
            let toured = call.walks.iter().flat_map(|walk| self.matchers[subject].toured_by(walk));
            let evaluated =
                missed.evaluations.iter().enumerate().filter(|(_, (_, wanted))| is_evaluated(wanted, call));
            let listed = toured
                .map(|at| (missed.ranks[at], at))
                .chain(evaluated.map(|(at, (rank, _))| (*rank, missed.paths.len() + at)));
            let all = listed.map(|(rank, at)| (rank, What::Listed(at))).chain(self.joint(call));
            met.extend(all.map(|(rank, what)| Gap { rank, subject, what }));
        }
        met
    }

    /// What a call adds to the criteria that tests meet together.
    fn joint(&self, call: &Decoded) -> Vec<(usize, What)> {
        let mut found = Vec::new();
        for (rank, criterion) in self.criteria.iter().enumerate() {
            match criterion {
                Criterion::Basis => {
                    found.extend(call.walks.iter().map(|walk| (rank, What::Walk(walk.clone()))))
                }
                Criterion::Mcdc => {
                    let made = call
                        .evaluations
                        .iter()
                        .map(|(decision, made)| What::Evaluation(*decision, made.values.clone()));
                    found.extend(made.map(|what| (rank, what)));
                }
                _ => {}
            }
        }
        found
    }

    /// How many requirements of the joint criteria stay missed beside these calls.
    pub fn jointly_missed<'b>(&self, calls: impl Iterator<Item = &'b Calls>) -> usize {
        let joint: Vec<_> = self.criteria.iter().filter(|criterion| is_joint(**criterion)).collect();
        if joint.is_empty() {
            return 0;
        }
        let mut subjects = self.target.subjects.clone();
        for (subject, call) in calls.flat_map(|calls| self.own_calls(calls)) {
            subjects[subject].seen.add_call(call.clone());
        }
        let count = |Subject { function, seen, scope }| {
            let judge = Judge::new(function, seen, &scope);
            joint.iter().map(|&&criterion| missed(&judge, criterion, usize::MAX).len()).sum::<usize>()
        };
        subjects.into_iter().map(count).sum()
    }

    /// The calls of this target's subjects.
    pub fn own_calls<'b>(&self, calls: &'b Calls) -> impl Iterator<Item = (usize, &'b Decoded)> + use<'b> {
        let own = self.own;
        calls.iter().filter(move |(target, ..)| *target == own).map(|(_, subject, call)| (*subject, call))
    }
}

fn is_evaluated(wanted: &Requirement, call: &Decoded) -> bool {
    let Requirement::Evaluation { decision, evaluation } = wanted else { return false };
    call.evaluations.iter().any(|(own, made)| own == decision && evaluation.is_met_by(made))
}
