//! The test paths that tour what a listing has listed.

use cfgtest_graph::{Filter, NodeId, Plan, Requirement, Subject};

use super::{Listed, Listing, Supply};

const MOST_PLANNED_AT_ONCE: usize = 100_000;
const BATCH: usize = 5_000;

impl Listing<'_> {
    /// Streams test paths that tour what was `listed`, each with the indexes of the requirements that it tours.
    pub fn try_for_each_test_path<E>(
        &self,
        listed: Listed,
        mut visit: impl FnMut(&[NodeId], &[usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.request.plan == Plan::None || listed.len == 0 {
            return Ok(());
        }
        if listed.all_whole {
            // There is nothing to choose, so nothing need be kept.
            return self
                .try_for_each(|index, whole, _| visit(whole.path().unwrap_or_default(), &[index]))
                .map(drop);
        }
        let marked = &self.request.infeasible;
        let marked = (!marked.is_empty()).then(|| Filter::new(self.subject.graph, marked, None));
        let filter =
            if let Supply::Measured(supply) = self.supply { supply.filter() } else { marked.as_ref() };
        let subject = Subject { filter, ..self.subject };
        let batch = if self.plans_in_batches(listed) { BATCH } else { usize::MAX };
        let mut tour = |indexes: &mut Vec<usize>, requirements: &mut Vec<Requirement>| {
            let mut plan = self.request.plan.test_paths(&subject, requirements);
            plan.tours.iter_mut().flatten().for_each(|toured| *toured = indexes[*toured]);
            indexes.clear();
            requirements.clear();
            plan.paths.iter().zip(&plan.tours).try_for_each(|(path, tours)| visit(path, tours))
        };
        let (mut indexes, mut requirements) = (Vec::new(), Vec::new());
        self.try_for_each(|index, requirement, verdict| {
            if !verdict.infeasible {
                indexes.push(index);
                requirements.push(requirement.clone());
            }
            if indexes.len() == batch { tour(&mut indexes, &mut requirements) } else { Ok(()) }
        })?;
        tour(&mut indexes, &mut requirements)
    }

    /// Whether what was `listed` is too much to hold, so that short test paths are chosen for a part at a time.
    /// They still tour it all, but some may be redundant.
    pub fn plans_in_batches(&self, listed: Listed) -> bool {
        self.request.plan == Plan::Short && !listed.all_whole && listed.len > MOST_PLANNED_AT_ONCE
    }
}
