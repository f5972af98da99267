//! Makes one comparison come out in a given way.
//!
//! The other side's value is tried first, wherever this side's stands in the input. Then each number of the
//! input is turned in turn, and the gap between the sides is treated as a function of it. When a change
//! upsets an earlier comparison, such as a checksum, that one is solved again with other parts of the input.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use crate::compared::{Aim, Compared};
use crate::dial::{dials, Dial, DialKind};
use crate::operand::{Number, Operand};
use crate::search::Search;
use crate::substitute::guesses;
use crate::value::{Value, Width};

/// How many comparisons deep mending goes.
const DEEPEST: usize = 2;
const MOST_GUESSES: usize = 40;
const MOST_DIALS: usize = 32;
/// The changes with which a dial is tried. The large ones get past divisions and shifts.
const NUDGES: [i128; 7] = [1, -1, 12, -300, 1 << 12, 1 << 28, 1 << 52];

/// A comparison to solve.
struct Problem<'a> {
    input: &'a Value,
    aim: Aim,
    way: Ordering,
    /// What was compared on the way to it.
    before: &'a [Compared],
    /// The dials that outer problems are turning.
    held: &'a [Dial],
}

/// A setting of a dial, and what came of it.
#[derive(Clone, Copy)]
struct Point {
    setting: Number,
    compared: Compared,
}

/// `Break` holds the solution.
type Progress<T> = ControlFlow<Value, T>;

impl Search<'_> {
    /// Looks for an input near `input` for which the comparison `aim` comes out in this `way`.
    pub fn solve(&mut self, input: &Value, aim: Aim, way: Ordering) {
        self.solve_holding(input, aim, way, &[]);
    }

    /// Tries to bring a mutant back to the path of its parent, so that what it changed is looked at.
    pub fn mend_mutant(&mut self, parent: &Value, mutant: Value) {
        self.try_input(parent);
        let log = self.caller.recorder.comparisons.log.clone();
        let Some(last) = log.last() else { return };
        self.fuel = 150;
        self.reach(
            &Problem { input: parent, aim: last.aim, way: Ordering::Equal, before: &log, held: &[] },
            mutant,
            None,
        );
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
        let mut dials = dials(shapes, problem.input);
        dials.retain(|dial| !problem.held.iter().any(|held| held.overlaps(dial)));
        self.mutator.random.sample(&mut dials, MOST_DIALS);
        // Single characters are many, and the least likely to help.
        dials.sort_by_key(|dial| matches!(dial.kind, DialKind::Letter(_)));
        dials.iter().try_for_each(|dial| {
            self.turn(problem, dial, Point { setting: dial.get(problem.input), compared: start })
        })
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

    fn attempt(&mut self, problem: &Problem, input: Value, turned: &Dial) -> Progress<Option<Compared>> {
        match self.reach(problem, input, Some(turned)) {
            Some((input, compared)) if compared.order() == Some(problem.way) => Break(input),
            reached => Continue(reached.map(|(_, compared)| compared)),
        }
    }

    fn try_setting(&mut self, problem: &Problem, dial: &Dial, setting: Number) -> Progress<Option<Point>> {
        if self.fuel == 0 {
            return Continue(None);
        }
        let input = dial.set(self.mutator.shapes, problem.input, setting);
        let compared =
            self.attempt(problem, input, dial)?.filter(|compared| compared.gap.float().is_finite());
        Continue(compared.map(|compared| Point { setting, compared }))
    }

    fn turn(&mut self, problem: &Problem, dial: &Dial, start: Point) -> Progress<()> {
        let nudges = if matches!(dial.kind, DialKind::Int(_) | DialKind::Float(_) | DialKind::Numeral(_)) {
            7
        } else {
            2
        };
        let mut last = start.setting;
        for &nudge in &NUDGES[..nudges] {
            let setting = dial.clamp(start.setting.minus(Number::Int(-nudge)));
            if setting == start.setting || setting == std::mem::replace(&mut last, setting) {
                continue;
            }
            let Some(near) = self.try_setting(problem, dial, setting)? else { continue };
            if near.compared.gap != start.compared.gap {
                self.invert(problem, dial, start, near)?;
                self.follow_slope(problem, dial, start, near)?;
                return self.flip_bits(problem, dial, start);
            }
        }
        Continue(())
    }

    /// Solves a gap that is linear in the dial, wrapping or not, in one call.
    fn invert(&mut self, problem: &Problem, dial: &Dial, start: Point, near: Point) -> Progress<()> {
        let (DialKind::Int(width), Number::Int(gap)) = (dial.kind, problem.miss(start)) else {
            return Continue(());
        };
        let step = near.setting.minus(start.setting).int();
        let slope = near.compared.gap.minus(start.compared.gap).int().wrapping_mul(step);
        if let (1 | -1, Some(turns)) = (step, wrapping_quotient(gap, slope, width)) {
            self.try_setting(
                problem,
                dial,
                Number::Int(width.wrap(start.setting.int().wrapping_sub(turns))),
            )?;
        }
        Continue(())
    }

    /// The secant method, which turns to halving once the solution lies between two settings.
    fn follow_slope(
        &mut self,
        problem: &Problem,
        dial: &Dial,
        mut older: Point,
        mut newer: Point,
    ) -> Progress<()> {
        let miss = |point: Point| problem.miss(point).float();
        let mut setbacks = 0;
        for round in 0..90 {
            let between = (miss(older) < 0.0) != (miss(newer) < 0.0);
            let span = newer.setting.minus(older.setting).float();
            let rise = newer.compared.gap.minus(older.compared.gap).float();
            let step = if between && round % 2 == 1 { span / 2.0 } else { miss(newer) * span / rise };
            let step = if step.is_finite() { step } else { -span * 8.0 };
            let Some(next) = self.step_from(problem, dial, newer, step, older.setting)? else { break };
            setbacks += u32::from(!between && miss(next).abs() >= miss(newer).abs());
            if setbacks > 3 {
                break;
            }
            if !between || (miss(next) < 0.0) != (miss(newer) < 0.0) {
                older = newer;
            }
            newer = next;
        }
        Continue(())
    }

    /// Turns the dial back by `step`, or by less if the comparison is not reached so far away.
    fn step_from(
        &mut self,
        problem: &Problem,
        dial: &Dial,
        from: Point,
        step: f64,
        tried: Number,
    ) -> Progress<Option<Point>> {
        for step in [step, step / 2.0, step / 16.0] {
            let step = match from.setting {
                Number::Int(_) => Number::Int((step.abs().round().max(1.0) * step.signum()) as i128),
                Number::Float(_) => Number::Float(step),
            };
            let setting = dial.clamp(from.setting.minus(step));
            if setting == from.setting {
                break;
            }
            if setting == tried {
                continue;
            }
            if let Some(point) = self.try_setting(problem, dial, setting)? {
                return Continue(Some(point));
            }
        }
        Continue(None)
    }

    /// Flips each bit of the dial that leaves fewer bits of the sides different: for masks, shifts and xors.
    fn flip_bits(&mut self, problem: &Problem, dial: &Dial, mut best: Point) -> Progress<()> {
        let (DialKind::Int(width), Ordering::Equal, []) = (dial.kind, problem.way, problem.held) else {
            return Continue(());
        };
        for bit in 0..width.bits {
            let setting = Number::Int(width.wrap(best.setting.int() ^ 1 << bit));
            match self.try_setting(problem, dial, setting)? {
                Some(point) if wrong_bits(point) < wrong_bits(best) => best = point,
                _ => {}
            }
        }
        Continue(())
    }
}

impl Problem<'_> {
    /// How far the gap is from the nearest one that would do.
    fn miss(&self, point: Point) -> Number {
        let goal = match point.compared.gap {
            Number::Int(_) => Number::Int(self.way as i128),
            Number::Float(_) => Number::Float(f64::from(self.way as i8) / 1024.0),
        };
        point.compared.gap.minus(goal)
    }
}

/// The comparison that most likely turned a call off the path of an earlier one, and how it came out then.
fn upset(earlier: &[Compared], later: &[Compared]) -> Option<(Aim, Ordering)> {
    let shared = earlier.iter().zip(later).take_while(|(a, b)| a.aim == b.aim);
    let changed =
        shared.filter(|(a, b)| a.order() != b.order()).filter_map(|(a, _)| Some((a.aim, a.order()?)));
    changed.max_by_key(|(_, way)| way.is_eq())
}

fn wrong_bits(point: Point) -> u32 {
    match (point.compared.left, point.compared.right) {
        (Operand::Number(Number::Int(left)), Operand::Number(Number::Int(right))) => {
            (left ^ right).count_ones()
        }
        _ => 0,
    }
}

/// A number that gives `product` when it is multiplied by `factor` in a type of this width, if there is one.
fn wrapping_quotient(product: i128, factor: i128, width: Width) -> Option<i128> {
    if product.checked_rem(factor)? == 0 {
        return Some(product / factor);
    }
    let twos = factor.trailing_zeros();
    let odd = factor >> twos;
    // Each round of Newton's method doubles the number of low bits that are right.
    let inverse =
        (0..6).fold(odd, |guess, _| guess.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(guess))));
    (product.trailing_zeros() >= twos).then(|| width.wrap((product >> twos).wrapping_mul(inverse)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapping_quotient_is_found_exactly_when_there_is_one() {
        for (product, factor) in
            (0..=255u8).flat_map(|product| (1..=255u8).map(move |factor| (product, factor)))
        {
            let found = wrapping_quotient(product.into(), factor.into(), Width::BYTE);
            match found {
                Some(quotient) => assert_eq!((quotient as u8).wrapping_mul(factor), product),
                None => assert!((0..=255u8).all(|quotient| quotient.wrapping_mul(factor) != product)),
            }
        }
    }
}
