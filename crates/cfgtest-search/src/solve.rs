//! Makes one comparison come out in a given way.
//!
//! The other side's value is tried first, wherever this side's stands in the input. Then each number of the
//! input is turned in turn, and the gap between the sides is treated as a function of it. When a change
//! upsets an earlier comparison, such as a checksum, that one is solved again with other parts of the input.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use crate::compared::{Aim, Compared};
use crate::dial::{dials_of, Dial, DialKind};
use crate::operand::Number;
use crate::search::Search;
use crate::substitute::guesses;
use crate::value::{Value, Width};

/// How many comparisons deep mending goes.
const DEEPEST: usize = 2;
const MOST_GUESSES: usize = 40;
const MOST_DIALS: usize = 32;
/// For how many settings of one dial another is solved.
const SWEEP: i128 = 48;

/// A comparison to solve.
pub(crate) struct Problem<'a> {
    pub input: &'a Value,
    aim: Aim,
    pub way: Ordering,
    /// What was compared on the way to it.
    before: &'a [Compared],
    /// The dials that outer problems are turning.
    pub held: &'a [Dial],
}

/// `Break` holds the solution.
pub(crate) type Progress<T> = ControlFlow<Value, T>;

impl Search<'_> {
    /// Looks for an input near `input` for which the comparison `aim` comes out in this `way`.
    pub fn solve(&mut self, input: &Value, aim: Aim, way: Ordering) {
        self.solve_holding(input, aim, way, &[]);
    }

    /// Calls the function with `mutant`, which is mended if it strays from `path` before the comparison `aim`.
    pub fn try_mended(&mut self, mutant: &Value, path: &[Compared], aim: Aim) {
        self.fuel = 60;
        self.reach(
            &Problem { input: mutant, aim, way: Ordering::Equal, before: path, held: &[] },
            mutant.clone(),
            None,
        );
    }

    /// Looks for equality between whole numbers, which one dial may only ever step over: steps another through a
    /// range, and solves for the first each time. This finds factors and squares.
    pub fn sweep(&mut self, input: &Value, path: &[Compared], aim: Aim) {
        let mut dials = dials_of(self.mutator.shapes, input);
        dials.retain(|dial| matches!(dial.kind, DialKind::Int(width) if width.bits > 1));
        self.mutator.random.sample(&mut dials, 2);
        let [stepped, solved] = &dials[..] else { return };
        let small = self.mutator.int(Width { bits: 12, signed: false }) & 0xFFF;
        let first = if self.mutator.random.one_in(3) { stepped.get(input) } else { Number::Int(small) };
        let (held, mut last_gap) = (std::slice::from_ref(stepped), None);
        let problem = Problem { input, aim, way: Ordering::Equal, before: path, held };
        for step in 0..SWEEP {
            self.fuel = 60;
            let moved =
                stepped.set(self.mutator.shapes, input, stepped.clamp(first.minus(Number::Int(-step))));
            let Some((input, start)) = self.reach(&problem, moved, None) else { return };
            // Mending may have changed the shape of the input.
            if !dials_of(self.mutator.shapes, &input).contains(solved) {
                return;
            }
            let is_idle = last_gap.replace(start.gap) == Some(start.gap);
            if is_idle || self.turn(&Problem { input: &input, ..problem }, solved, start).is_break() {
                return;
            }
        }
    }

    /// The comparisons that a call with `input` makes.
    pub fn path_of(&mut self, input: &Value) -> Vec<Compared> {
        self.try_input(input);
        self.caller.recorder.comparisons.log.clone()
    }

    fn solve_holding(&mut self, input: &Value, aim: Aim, way: Ordering, held: &[Dial]) -> Option<Value> {
        let start = self.measure(input, aim)?;
        if start.order() == Some(way) {
            return Some(input.clone());
        }
        let log = &self.caller.recorder.comparisons.log;
        let before: Vec<_> = log.iter().copied().take_while(|compared| compared.aim != aim).collect();
        match self.try_everything(&Problem { input, aim, way, before: &before, held }, start) {
            Break(solution) => Some(solution),
            Continue(()) => None,
        }
    }

    fn try_everything(&mut self, problem: &Problem, start: Compared) -> Progress<()> {
        let shapes = self.mutator.shapes;
        if problem.way.is_eq() {
            let sides = self.caller.recorder.comparisons.sides(&start);
            let mut guesses = guesses(shapes, problem.input, &sides, start.mode);
            let is_held = |place: &[usize], part: &Value| {
                !matches!(part, Value::Text(_) | Value::List(_))
                    && problem.held.iter().any(|dial| dial.place == place)
            };
            guesses.retain(|(place, part)| !is_held(place, part));
            self.mutator.random.sample(&mut guesses, MOST_GUESSES);
            for (place, part) in guesses {
                let dial = Dial { kind: DialKind::Char, place };
                self.attempt(problem, problem.input.with(&dial.place, part), &dial)?;
            }
        }
        let mut dials = dials_of(shapes, problem.input);
        dials.retain(|dial| !problem.held.iter().any(|held| held.overlaps(dial)));
        self.mutator.random.sample(&mut dials, MOST_DIALS);
        // Single characters are many, and the least likely to help.
        dials.sort_by_key(|dial| matches!(dial.kind, DialKind::Letter(_)));
        dials.iter().try_for_each(|dial| self.turn(problem, dial, start))
    }

    /// Calls the function, if there is fuel, and gives the comparison `aim` if it was reached.
    fn measure(&mut self, input: &Value, aim: Aim) -> Option<Compared> {
        self.fuel = self.fuel.checked_sub(1)?;
        self.try_input(input);
        self.caller.recorder.comparisons.find(aim).copied()
    }

    /// Calls the function with `input`, mended if it strays before the problem's comparison.
    fn reach(
        &mut self,
        problem: &Problem,
        mut input: Value,
        turned: Option<&Dial>,
    ) -> Option<(Value, Compared)> {
        for _ in 0..3 {
            if let Some(compared) = self.measure(&input, problem.aim) {
                return Some((input, compared));
            }
            if self.fuel == 0 || problem.held.len() >= DEEPEST {
                break;
            }
            let (aim, way) = upset(problem.before, &self.caller.recorder.comparisons.log)?;
            let held: Vec<_> = problem.held.iter().chain(turned).cloned().collect();
            // Mending that fails must leave fuel for other tries.
            let reserve = self.fuel - (self.fuel / 6).max(self.fuel.min(24));
            self.fuel -= reserve;
            let mended = self.solve_holding(&input, aim, way, &held);
            self.fuel += reserve;
            input = mended?;
        }
        None
    }

    pub fn attempt(&mut self, problem: &Problem, input: Value, turned: &Dial) -> Progress<Option<Compared>> {
        match self.reach(problem, input, Some(turned)) {
            Some((input, compared)) if compared.order() == Some(problem.way) => Break(input),
            reached => Continue(reached.map(|(_, compared)| compared)),
        }
    }
}

/// The comparison that most likely turned a call off the path of an earlier one, and how it came out then.
fn upset(earlier: &[Compared], later: &[Compared]) -> Option<(Aim, Ordering)> {
    let shared = earlier.iter().zip(later).take_while(|(a, b)| a.aim == b.aim);
    let changed =
        shared.filter(|(a, b)| a.order() != b.order()).filter_map(|(a, _)| Some((a.aim, a.order()?)));
    changed.max_by_key(|(_, way)| way.is_eq())
}
