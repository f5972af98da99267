//! The simplest input so far for each gap.

use std::collections::BTreeMap;
use std::rc::Rc;

use cfgtest_graph::{Criterion, PathRank, Requirement};
use cfgtest_search::Value;

use super::gaps::{Calls, Gap, Gaps, What, is_joint};
use super::shrink::Weight;

const MOST_SPARE: usize = 500;

/// An input for which the function returned.
pub struct Sample {
    pub input: Value,
    pub weight: Weight,
    pub calls: Calls,
}

pub struct Pool<'a> {
    gaps: &'a Gaps<'a>,
    pub best: BTreeMap<Gap, Rc<Sample>>,
    /// For each criterion, how many of its listed gaps have no input. `None`: too many to list.
    open: Vec<Option<usize>>,
    jointly_missed: usize,
    /// For each subject, the rank of the whole paths that are kept.
    ranks: Vec<PathRank<'a>>,
    /// How many inputs were the first to meet a gap.
    finds: usize,
    /// The first inputs that met no new gap. They may tour one with sidetrips.
    spare: Vec<Rc<Sample>>,
}

/// Whether a criterion has so few requirements that each deserves a test, however many that makes.
pub fn is_essential(criterion: Criterion) -> bool {
    matches!(criterion, Criterion::Node | Criterion::Edge | Criterion::Condition) || is_joint(criterion)
}

impl<'a> Pool<'a> {
    pub fn new(gaps: &'a Gaps<'a>) -> Self {
        Self {
            gaps,
            best: BTreeMap::new(),
            open: (0..gaps.criteria.len()).map(|rank| gaps.listed(rank)).collect(),
            jointly_missed: gaps.jointly_missed([].into_iter()),
            ranks: gaps.missed.iter().map(|missed| PathRank::new(missed.judge.subject().graph)).collect(),
            finds: 0,
            spare: Vec::new(),
        }
    }

    /// Keeps `sample` for each gap for which it is the simplest, and gives whether it is the first for any.
    pub fn offer(&mut self, sample: Sample) -> bool {
        let sample = Rc::new(sample);
        let (mut is_new, mut is_new_jointly) = (false, false);
        for gap in self.gaps.met_by(&sample.calls) {
            match (self.best.get(&gap), &gap.what) {
                (Some(best), _) if best.weight <= sample.weight => continue,
                (Some(_), _) => {}
                (None, What::Listed(_)) => {
                    is_new = true;
                    self.open[gap.rank].iter_mut().for_each(|open| *open -= 1);
                }
                (None, What::Walk(walk)) if !self.ranks[gap.subject].add(walk) => continue,
                (None, _) => is_new_jointly = true,
            }
            self.best.insert(gap, Rc::clone(&sample));
        }
        if is_new_jointly {
            let missed = self.gaps.jointly_missed(self.best.values().map(|sample| &sample.calls));
            is_new |= missed < std::mem::replace(&mut self.jointly_missed, missed);
        }
        self.finds += usize::from(is_new);
        self.spare.extend((!is_new && self.spare.len() < MOST_SPARE).then_some(sample));
        is_new
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.best.values().take(MOST_SPARE).chain(&self.spare).map(|sample| &**sample)
    }

    /// The paths of the function itself that have no input.
    pub fn unmet_paths(&self) -> impl Iterator<Item = &Requirement> {
        let missed = &self.gaps.missed[0];
        let is_met = |at: usize| {
            self.best.contains_key(&Gap { rank: missed.ranks[at], subject: 0, what: What::Listed(at) })
        };
        (0..missed.paths.len()).filter(move |&at| !is_met(at)).map(|at| missed.requirement(at))
    }

    /// Whether nothing is left, or only what would make more than `most_tests`.
    pub fn is_enough(&self, most_tests: usize) -> bool {
        // Shrinking and dropping leave far fewer tests than there are finds.
        let is_plenty = self.finds / 8 > most_tests;
        let mut criteria = self.gaps.criteria.iter().zip(&self.open);
        self.jointly_missed == 0
            && criteria.all(|(&criterion, &open)| open == Some(0) || (is_plenty && !is_essential(criterion)))
    }
}
