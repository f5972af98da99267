//! Random inputs, and random changes to inputs.

use std::rc::Rc;

use crate::archive::Entry;
use crate::protocol::{Literal, Plan};
use crate::random::Random;
use crate::value::{to_char, Shape, ShapeId, Shapes, Value, Width};

/// Below this depth only first variants and empty lists are made, so that recursive types end.
const DEEPEST: usize = 7;
const MOST_WORDS: usize = 600;

pub(crate) struct Mutator<'a> {
    pub shapes: &'a Shapes,
    pub random: Random,
    /// Another input, from which parts are taken.
    pub donor: Option<Rc<Entry>>,
    /// Strings and lists that are this long grow no further, save by a word of the dictionary.
    pub longest: usize,
    pub ints: Vec<i128>,
    pub floats: Vec<f64>,
    pub words: Vec<Vec<u8>>,
}

impl<'a> Mutator<'a> {
    pub fn new(shapes: &'a Shapes, plan: &Plan) -> Self {
        let (random, ints, floats, words) = (Random(plan.seed), Vec::new(), Vec::new(), Vec::new());
        let mut mutator = Self { shapes, random, donor: None, longest: 8, ints, floats, words };
        plan.literals.iter().for_each(|literal| mutator.learn(literal.clone()));
        mutator
    }

    /// Adds a constant to the dictionary.
    pub fn learn(&mut self, literal: Literal) {
        fn add<T: PartialEq>(all: &mut Vec<T>, one: T) {
            if all.len() < MOST_WORDS && !all.contains(&one) {
                all.push(one);
            }
        }
        match literal {
            Literal::Int(number) => add(&mut self.ints, number),
            Literal::Float(number) => add(&mut self.floats, number),
            Literal::Bytes(word) if word.is_empty() => {}
            Literal::Bytes(word) => add(&mut self.words, word),
        }
    }

    /// Makes one change or a few.
    pub fn mutate(&mut self, input: &mut Value) {
        for _ in 0..[1, 1, 1, 1, 2, 2, 3, 5][self.random.below(8)] {
            if !self.random.one_in(6) || !self.copy_part(input) {
                self.change(0, input, 0);
            }
        }
    }

    /// Overwrites a part with another of its shape, from the same input or from the donor. This makes
    /// arguments equal, and crosses inputs.
    fn copy_part(&mut self, input: &mut Value) -> bool {
        let donor = self.donor.clone().filter(|_| self.random.one_in(2));
        let mut place = [0; DEEPEST * 2];
        let (depth, shape) = self.descend(input, &mut place, None);
        let source = donor.as_ref().map_or(&*input, |donor| &donor.input);
        for _ in 0..4 {
            let mut from = [0; DEEPEST * 2];
            let (from_depth, from_shape) = self.descend(source, &mut from, Some(shape));
            let part = source.at(&from[..from_depth]);
            // A tree that is copied into itself would grow without end.
            if from_shape == shape && (from_depth >= depth || part.size() < 16) {
                *input.at_mut(&place[..depth]) = part.clone();
                return true;
            }
        }
        false
    }

    /// Walks down to a random part, or to the first of the `wanted` shape, and gives its depth and shape.
    fn descend(
        &mut self,
        mut value: &Value,
        place: &mut [usize],
        wanted: Option<ShapeId>,
    ) -> (usize, ShapeId) {
        let (mut depth, mut shape) = (0, 0);
        while !value.children().is_empty() && depth < place.len() {
            let index = self.random.below(value.children().len());
            shape = self.shapes.child(shape, value, index);
            (place[depth], value) = (index, &value.children()[index]);
            depth += 1;
            if wanted.map_or_else(|| self.random.one_in(3), |wanted| wanted == shape) {
                break;
            }
        }
        (depth, shape)
    }

    fn change(&mut self, shape: ShapeId, value: &mut Value, depth: usize) {
        match (&self.shapes.0[shape], &mut *value) {
            (Shape::Int(width), Value::Int(number)) => *number = self.change_int(*width, *number),
            (Shape::Char, Value::Int(code)) => {
                *code = self.change_char(to_char(*code).unwrap_or('a')) as i128
            }
            (Shape::Float(single), Value::Float(number)) => {
                *number = narrow(self.change_float(*number), *single)
            }
            (_, Value::Text(text)) => self.change_text(text),
            (Shape::List(item, length), Value::List(items)) => {
                let index = self.random.below(items.len());
                if items.is_empty() || self.random.one_in(if length.is_some() { 6 } else { 2 }) {
                    self.change_list(*item, items, depth);
                    items.resize_with(length.unwrap_or(items.len()), || self.shapes.simplest(*item));
                } else {
                    self.change(*item, &mut items[index], depth + 1);
                }
            }
            (Shape::Choice(variants), Value::Variant(variant, parts)) => {
                if parts.is_empty() || (variants.len() > 1 && self.random.one_in(4)) {
                    *value = self.fresh(shape, depth);
                } else {
                    let index = self.random.below(parts.len());
                    self.change(variants[*variant][index], &mut parts[index], depth + 1);
                }
            }
            _ => {}
        }
    }

    fn change_list(&mut self, item: ShapeId, items: &mut Vec<Value>, depth: usize) {
        let at = self.random.below(items.len() + 1);
        let end = at + self.random.below(items.len() - at + 1);
        let may_grow = items.len() < self.longest && depth < DEEPEST;
        match self.random.below(10) {
            0..=2 if self.shapes.0[item] == Shape::Int(Width::BYTE) => {
                let word = self.word();
                let end =
                    if may_grow && self.random.one_in(2) { at } else { items.len().min(at + word.len()) };
                items.splice(at..end, word.iter().map(|&byte| Value::Int(byte.into())));
            }
            0..=4 if may_grow => {
                // Items may make sense only together, like an operand and its operator.
                let new: Vec<_> =
                    (0..[1, 1, 2, 3][self.random.below(4)]).map(|_| self.fresh(item, depth + 1)).collect();
                items.splice(at..at, new);
            }
            5 if may_grow => drop(items.splice(end..end, items[at..end].to_vec())),
            6 if self.random.one_in(2) => {
                items.sort_by(|a, b| a.int().cmp(&b.int()).then(a.float().total_cmp(&b.float())))
            }
            6 => items[at..end].reverse(),
            7 => drop(items.drain(at..end)),
            _ => drop(items.drain(at..items.len().min(at + 1))),
        }
    }

    /// A new value, likely to be small or to be one that the source mentions.
    pub fn fresh(&mut self, shape: ShapeId, depth: usize) -> Value {
        if depth >= DEEPEST && matches!(self.shapes.0[shape], Shape::List(..) | Shape::Choice(_)) {
            return self.shapes.simplest(shape);
        }
        match &self.shapes.0[shape] {
            Shape::Int(width) => Value::Int(width.wrap(self.int(*width))),
            Shape::Char => Value::Int(self.char() as i128),
            Shape::Float(single) => Value::Float(narrow(self.float(), *single)),
            Shape::Text => Value::Text((0..self.random.below(4)).map(|_| self.token()).collect()),
            _ => self.compound(shape, depth, 4, Self::fresh),
        }
    }

    /// A value drawn with no regard to the source.
    pub fn uniform(&mut self, shape: ShapeId, depth: usize) -> Value {
        match &self.shapes.0[shape] {
            _ if depth >= DEEPEST => self.shapes.simplest(shape),
            Shape::Int(width) => Value::Int(width.wrap(self.bits())),
            Shape::Char => Value::Int(self.printable() as i128),
            Shape::Float(single) => Value::Float(narrow(f64::from_bits(self.random.next()), *single)),
            Shape::Text => Value::Text((0..self.random.below(16)).map(|_| self.printable()).collect()),
            _ => self.compound(shape, depth, 16, Self::uniform),
        }
    }

    fn compound(
        &mut self,
        shape: ShapeId,
        depth: usize,
        items: usize,
        part: fn(&mut Self, ShapeId, usize) -> Value,
    ) -> Value {
        match &self.shapes.0[shape] {
            Shape::List(item, length) => {
                let length = length.unwrap_or_else(|| self.random.below(items));
                Value::List((0..length).map(|_| part(self, *item, depth + 1)).collect())
            }
            Shape::Choice(variants) => {
                let variant = self.random.below(variants.len());
                Value::Variant(
                    variant,
                    variants[variant].iter().map(|&shape| part(self, shape, depth + 1)).collect(),
                )
            }
            _ => self.shapes.simplest(shape),
        }
    }

    fn bits(&mut self) -> i128 {
        i128::from(self.random.next()) << 64 | i128::from(self.random.next())
    }

    /// 1 or -1.
    fn sign(&mut self) -> i128 {
        if self.random.one_in(2) {
            1
        } else {
            -1
        }
    }

    pub fn int(&mut self, width: Width) -> i128 {
        let sign = if width.signed && self.random.one_in(3) { -1 } else { 1 };
        let nudge = [0, 0, 1, -1][self.random.below(4)];
        match self.random.below(10) {
            0..=2 if !self.ints.is_empty() => {
                self.ints[self.random.below(self.ints.len())].wrapping_add(nudge).wrapping_mul(sign)
            }
            0..=4 => sign * self.random.below(10) as i128,
            5 => sign * self.random.below(256) as i128,
            6 => [width.min(), width.max(), -1, 0][self.random.below(4)].wrapping_add(nudge),
            7 => (1i128 << self.random.below(width.bits as usize)).wrapping_add(nudge).wrapping_mul(sign),
            _ => {
                self.bits() >> (127 - self.random.below(width.bits as usize))
                    & if sign < 0 { -1 } else { width.max() }
            }
        }
    }

    pub fn change_int(&mut self, width: Width, number: i128) -> i128 {
        let factor = [2, 10, 3, -1][self.random.below(4)];
        width.wrap(match self.random.below(10) {
            _ if width.bits == 1 => !number,
            0 | 1 => number.wrapping_add(self.sign()),
            2 => number.wrapping_add(self.sign() * self.random.below(40) as i128),
            3 => number ^ 1 << self.random.below(width.bits as usize),
            4 => number.wrapping_add(self.int(width).wrapping_mul(self.sign())),
            5 if self.random.one_in(2) => number.wrapping_mul(factor),
            5 => number.wrapping_div(factor),
            _ => self.int(width),
        })
    }

    pub fn float(&mut self) -> f64 {
        const EDGES: [f64; 8] =
            [0.0, f64::NAN, f64::INFINITY, f64::MAX, f64::MIN_POSITIVE, f64::EPSILON, f32::MAX as f64, 1e-40];
        let sign = if self.random.one_in(4) { -1.0 } else { 1.0 };
        sign * match self.random.below(8) {
            0 | 1 if !self.floats.is_empty() => self.floats[self.random.below(self.floats.len())],
            0..=3 => self.int(Width { bits: 32, signed: true }) as f64,
            4 => EDGES[self.random.below(EDGES.len())],
            5 => self.random.below(100) as f64 / 100.0,
            _ => self.random.below(1000) as f64 * 10f64.powi(self.random.below(16) as i32 - 9),
        }
    }

    fn change_float(&mut self, number: f64) -> f64 {
        let step = self.sign() as f64 * 0.5f64.powi(self.random.below(24) as i32);
        match self.random.below(8) {
            0 => number + self.sign() as f64,
            1 => number + step,
            2 | 3 => number * (1.0 + step),
            4 => [-number, number.round(), number * 10.0, number / 10.0][self.random.below(4)],
            _ => self.float(),
        }
    }
}

/// `number`, as near as an `f32` holds it if `single`.
pub(crate) fn narrow(number: f64, single: bool) -> f64 {
    match number {
        // A test can name only one NaN.
        _ if number.is_nan() => f64::NAN,
        _ if single => f64::from(number as f32),
        _ => number,
    }
}
