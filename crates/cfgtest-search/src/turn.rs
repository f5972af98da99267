//! Turns one dial until a comparison comes out as it should. The gap between its sides is a function of the dial.

use std::cmp::Ordering;
use std::ops::ControlFlow::Continue;

use crate::compared::Compared;
use crate::dial::{Dial, DialKind};
use crate::modular::{quotient, wrapping_quotient};
use crate::operand::{Number, Operand};
use crate::search::Search;
use crate::solve::{Problem, Progress};
use crate::value::Width;

/// The changes with which a dial is tried. The large ones get past divisions and shifts.
const NUDGES: [i128; 7] = [1, -1, 12, -300, 1 << 12, 1 << 28, 1 << 52];
/// The most constants of the source that are tried as a modulus, and as a shift.
const MOST_CONSTANTS: usize = 6;

/// A setting of a dial, and what came of it.
#[derive(Clone, Copy)]
struct Point {
    setting: Number,
    compared: Compared,
}

impl Search<'_> {
    fn try_setting(&mut self, problem: &Problem, dial: &Dial, setting: Number) -> Progress<Option<Point>> {
        if self.fuel == 0 {
            return Continue(None);
        }
        let input = dial.set(self.mutator.shapes, problem.input, setting);
        let compared =
            self.attempt(problem, input, dial)?.filter(|compared| compared.gap.float().is_finite());
        Continue(compared.map(|compared| Point { setting, compared }))
    }

    /// `compared` is how the comparison comes out with the dial as it is.
    pub fn turn(&mut self, problem: &Problem, dial: &Dial, compared: Compared) -> Progress<()> {
        let start = Point { setting: dial.get(problem.input), compared };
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
                return self.unscramble(problem, dial, start);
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

    /// Tries what undoes remainders, shifts and masks. That takes many calls, so it is not done for mending.
    fn unscramble(&mut self, problem: &Problem, dial: &Dial, start: Point) -> Progress<()> {
        let (DialKind::Int(width), Ordering::Equal, []) = (dial.kind, problem.way, problem.held) else {
            return Continue(());
        };
        let Operand::Number(Number::Int(left)) = start.compared.left else { return Continue(()) };
        let mut constants = |fitting: std::ops::Range<i128>| {
            let mut all: Vec<_> =
                self.mutator.ints.iter().copied().filter(|number| fitting.contains(number)).collect();
            self.mutator.random.sample(&mut all, MOST_CONSTANTS);
            all
        };
        let moduli = constants(left.saturating_abs().saturating_add(1).max(2)..1 << 63)
            .into_iter()
            .map(|modulus| (1, modulus));
        let shifts = constants(1..width.bits.min(64).into()).into_iter();
        // Steps of 2ⁿ leave the bits alone that a shift by n drops.
        let shifts = shifts.map(|shift| (1 << shift, 1 << (i128::from(width.bits.min(64)) - shift)));
        moduli
            .chain(shifts)
            .try_for_each(|(stride, modulus)| self.invert_modulo(problem, dial, start, stride, modulus))?;
        self.flip_bits(problem, dial, start, width)
    }

    /// Solves a gap that is linear in the dial's steps of `stride`, modulo `modulus`.
    fn invert_modulo(
        &mut self,
        problem: &Problem,
        dial: &Dial,
        start: Point,
        stride: i128,
        modulus: i128,
    ) -> Progress<()> {
        // Starting low leaves room above, and keeps a product from wrapping where it is not meant to.
        let low = Some(start.setting.int()).filter(|low| low.unsigned_abs() < 1 << 24);
        let low = low.unwrap_or(start.setting.int().rem_euclid(stride.max(1 << 16)));
        let wrap = |number| {
            Number::Int(if let DialKind::Int(width) = dial.kind { width.wrap(number) } else { number })
        };
        let first = self.try_setting(problem, dial, wrap(low))?;
        let Some((first, second)) = first.zip(self.try_setting(problem, dial, wrap(low + stride))?) else {
            return Continue(());
        };
        let (gap, slope) = (first.compared.gap.int(), second.compared.gap.minus(first.compared.gap).int());
        if let Some(turns) = quotient(gap.wrapping_neg(), slope, modulus) {
            self.try_setting(problem, dial, wrap(low + turns * stride))?;
        }
        Continue(())
    }

    /// Flips each bit of the dial that leaves fewer bits of the sides different: for masks, rotations and xors.
    fn flip_bits(&mut self, problem: &Problem, dial: &Dial, mut best: Point, width: Width) -> Progress<()> {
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

fn wrong_bits(point: Point) -> u32 {
    match (point.compared.left, point.compared.right) {
        (Operand::Number(Number::Int(left)), Operand::Number(Number::Int(right))) => {
            (left ^ right).count_ones()
        }
        _ => 0,
    }
}
