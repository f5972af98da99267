//! Which of the measured functions are searched, and how the results find their way back.

use cfgtest_cover::{FunctionRun, Scope};
use cfgtest_generate::{Outcome, Subject, Target};
use cfgtest_report::{Generated, Report};
use cfgtest_syntax::FunctionKind;

use crate::commands::measuring::sources::Sources;

/// The index of a file of [`Sources`], and of a function within it.
type Place = (usize, usize);

pub struct Targets {
    pub all: Vec<Target>,
    /// For each target, the place of each of its subjects.
    places: Vec<Vec<Place>>,
    /// Every place in the order of a report, with the refusal of a function that was not measured.
    entries: Vec<(Place, Option<String>)>,
}

impl Targets {
    pub fn new(sources: &Sources, results: &[Vec<FunctionRun>]) -> Self {
        let mut targets = Self { all: Vec::new(), places: Vec::new(), entries: Vec::new() };
        for (number, (file, results)) in sources.files.iter().zip(results).enumerate() {
            for (at, (function, result)) in file.source.functions.iter().zip(results).enumerate() {
                let refusal = result.as_ref().err().filter(|_| function.kind == FunctionKind::Fn);
                targets.entries.push(((number, at), refusal.map(ToString::to_string)));
                let Ok(seen) = result else { continue };
                let infeasible = file.marks[at].iter().map(|mark| mark.path.clone()).collect();
                let subject = Subject {
                    function: function.clone(),
                    seen: seen.clone(),
                    scope: Scope { infeasible, touching: None },
                };
                targets.add(&file.source.path, subject, (number, at));
            }
        }
        targets
    }

    /// A closure is aimed at along with the function around it.
    fn add(&mut self, file: &std::path::Path, subject: Subject, place: Place) {
        let span = subject.function.span;
        let holds = |target: &Target| target.file == file && target.subjects[0].function.span.end >= span.end;
        match self.all.iter().rposition(holds).filter(|_| subject.function.kind != FunctionKind::Fn) {
            Some(outer) => {
                self.all[outer].subjects.push(subject);
                self.places[outer].push(place);
            }
            None => {
                self.all.push(Target { file: file.to_owned(), subjects: vec![subject] });
                self.places.push(vec![place]);
            }
        }
    }

    /// Adds what the new tests run to what the old ones did.
    pub fn credit(&self, outcomes: &mut [Outcome], results: &mut [Vec<FunctionRun>]) {
        for (target, subject, call) in outcomes.iter_mut().flat_map(|outcome| outcome.calls.drain(..)) {
            let (file, function) = self.places[target][subject];
            if let Ok(seen) = &mut results[file][function] {
                seen.add_call(call);
            }
        }
    }

    pub fn attach(&self, outcomes: Vec<Outcome>, report: &mut Report) {
        let mut outcomes = self.places.iter().map(|places| places[0]).zip(outcomes).peekable();
        for (entry, (place, refusal)) in report.functions.iter_mut().zip(&self.entries) {
            let searched = outcomes.next_if(|(own, _)| own == place).map(|(_, outcome)| outcome.generated);
            let refused = || Some(Generated { refusal: Some(refusal.clone()?), ..Generated::default() });
            entry.generated = searched.or_else(refused).map(Box::new);
        }
    }
}
