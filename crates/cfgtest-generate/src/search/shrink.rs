//! Makes an input as simple as it can be while it still does what it is kept for.

use std::collections::BTreeSet;

use cfgtest_search::{Part, Shape, ShapeId, Shapes, Value};

/// Tells whether an input still does it. `None` ends the shrinking.
pub type Holds<'a> = &'a mut dyn FnMut(&Value) -> Option<bool>;

/// The simplest input found, in at most `tries` calls of `holds`.
pub fn shrink(shapes: &Shapes, input: Value, tries: usize, holds: Holds) -> Value {
    let mut shrinker = Shrinker { shapes, weight: weight(shapes, 0, &input), best: input, tries, holds };
    loop {
        let before = shrinker.weight;
        shrinker.simplify_parts();
        shrinker.simplify_together();
        if shrinker.weight == before {
            return shrinker.best;
        }
    }
}

/// What makes an input hard to read: first how many parts it has, and then how large or odd they are.
pub type Weight = (usize, f64);

pub fn weight(shapes: &Shapes, shape: ShapeId, value: &Value) -> Weight {
    let own = match (value, &shapes.0[shape]) {
        (_, Shape::Char) => (1, oddness(value.char())),
        // A number that its type cannot hold is never the simpler one.
        (Value::Int(number), Shape::Int(width)) if width.wrap(*number) != *number => (1 << 30, 0.0),
        (Value::Int(number), Shape::Int(width)) if !width.signed => (1, magnitude(*number as u128 as f64)),
        (Value::Int(number), _) => (1, magnitude(*number as f64)),
        (Value::Float(number), _) if !number.is_finite() => (1, 1e4),
        (Value::Float(number), _) => {
            let fraction = if number.fract() == 0.0 { 0.0 } else { 4.0 };
            (1, magnitude(*number) + fraction + 8.0 * format!("{number:?}").len() as f64)
        }
        (Value::Text(text), _) => {
            let numbers = numerals(text)
                .filter_map(|digits| digits.parse().ok())
                .map(|number| magnitude(number).min(99.0) / 100.0);
            (1 + text.chars().count(), text.chars().map(oddness).chain(numbers).sum())
        }
        _ => (1, value.variant() as f64),
    };
    let children = value.children().iter().enumerate();
    let children = children.map(|(at, child)| weight(shapes, shapes.child(shape, value, at), child));
    children.fold(own, |sum, child| (sum.0 + child.0, sum.1 + child.1))
}

fn magnitude(number: f64) -> f64 {
    number.abs().ln_1p() + if number.is_sign_negative() { 1.5 } else { 0.0 }
}

fn numerals(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty())
}

/// The characters that others are replaced by, the plainest first.
const PLAIN: [char; 13] = ['a', 'b', 'c', '0', '1', 'A', ' ', '-', '!', 'é', 'ü', '€', '😀'];

fn oddness(letter: char) -> f64 {
    let class = match letter {
        'a'..='z' => 0,
        // Digits weigh as the numbers that they make.
        '0'..='9' => return 1.3,
        'A'..='Z' => 2,
        ' ' | '-' => 3,
        '!'..='~' | '\n' | '\t' => 4,
        _ if PLAIN.contains(&letter) => 5,
        _ => 6,
    };
    f64::from(class) + f64::from(u32::from(letter)).ln_1p() / 16.0
}

struct Shrinker<'a> {
    shapes: &'a Shapes,
    best: Value,
    weight: Weight,
    tries: usize,
    holds: Holds<'a>,
}

impl Shrinker<'_> {
    /// Takes `input` if it is simpler and still holds.
    fn offer(&mut self, input: Value) -> bool {
        let weight = weight(self.shapes, 0, &input);
        if self.tries == 0 || weight >= self.weight {
            return false;
        }
        let verdict = (self.holds)(&input);
        self.tries = if verdict.is_some() { self.tries - 1 } else { 0 };
        if verdict == Some(true) {
            (self.best, self.weight) = (input, weight);
        }
        verdict == Some(true)
    }

    fn offer_at(&mut self, place: &[usize], part: Value) -> bool {
        self.tries > 0 && self.offer(self.best.with(place, part))
    }

    fn simplify_parts(&mut self) {
        let mut pending = vec![(Vec::new(), 0)];
        while let Some((place, shape)) = pending.pop().filter(|_| self.tries > 0) {
            if !self.offer_at(&place, self.shapes.simplest(shape)) {
                self.simplify(&place, shape);
            }
            let value = self.best.at(&place);
            let child = |at| ([&place[..], &[at]].concat(), self.shapes.child(shape, value, at));
            pending.extend((0..value.children().len()).rev().map(child));
        }
    }

    fn simplify(&mut self, place: &[usize], shape: ShapeId) {
        match (self.best.at(place).clone(), &self.shapes.0[shape]) {
            (value, Shape::Char) => {
                PLAIN
                    .iter()
                    .filter(|&&plain| plain != value.char())
                    .any(|&plain| self.offer_at(place, Value::Int(plain as i128)));
            }
            (Value::Int(_), _) => self.lower(&[place]),
            (Value::Float(number), Shape::Float(single)) => self.round(place, number, *single),
            (Value::Text(text), _) => self.simplify_text(place, text),
            (Value::List(items), Shape::List(item, length)) => {
                self.offer_at(place, Value::List(vec![self.shapes.simplest(*item); items.len()]));
                if length.is_none() {
                    self.shorten(place, self.best.at(place).children().to_vec(), Value::List);
                }
            }
            (value, Shape::Choice(variants)) => self.simplify_choice(place, shape, &value, variants.len()),
            _ => {}
        }
    }

    /// Tries the other variants, and each part of a tree in the place of the whole.
    fn simplify_choice(&mut self, place: &[usize], shape: ShapeId, value: &Value, variants: usize) {
        let parts = self.shapes.parts(&self.best, 8);
        let within = parts.iter().filter(|part| part.shape == shape && part.place.starts_with(place));
        let subtrees: Vec<_> = within.map(|part| self.best.at(&part.place).clone()).collect();
        let shapes = self.shapes;
        let others = (0..variants).filter(|&variant| variant != value.variant()).flat_map(|variant| {
            let fits = shapes.fields(shape, variant) == shapes.fields(shape, value.variant());
            [shapes.simplest_variant(shape, variant)]
                .into_iter()
                .chain(fits.then(|| Value::Variant(variant, value.children().to_vec())))
        });
        others.chain(subtrees).any(|other| self.offer_at(place, other));
    }

    /// Takes out ever shorter stretches of a list or a string, and gives what is left.
    fn shorten<T: Clone>(
        &mut self,
        place: &[usize],
        mut items: Vec<T>,
        make: impl Fn(Vec<T>) -> Value,
    ) -> Vec<T> {
        let halves = std::iter::successors(Some(items.len() / 2), |length| Some(length / 2));
        for length in halves.take_while(|&length| length > 3).chain([3, 2, 1]) {
            let (mut at, mut misses) = (0, 0);
            // Where the length itself matters, no stretch can go.
            while at + length <= items.len() && misses < 48 {
                let rest = [&items[..at], &items[at + length..]].concat();
                if self.offer_at(place, make(rest.clone())) {
                    items = rest;
                } else {
                    (at, misses) = (at + if length > 3 { length } else { 1 }, misses + 1);
                }
            }
        }
        items
    }

    fn simplify_text(&mut self, place: &[usize], text: String) {
        let make = |letters: Vec<char>| Value::Text(letters.into_iter().collect());
        let mut letters = self.shorten(place, text.chars().collect(), make);
        if PLAIN.iter().take(4).any(|&plain| self.offer_at(place, make(vec![plain; letters.len()]))) {
            return;
        }
        for at in 0..letters.len() {
            let with = |plain| [&letters[..at], &[plain], &letters[at + 1..]].concat();
            if let Some(plain) = PLAIN.into_iter().find(|&plain| self.offer_at(place, make(with(plain)))) {
                letters[at] = plain;
            }
        }
        // A number in a string is lowered as a whole, so that a limit is passed by just one.
        let text: String = letters.into_iter().collect();
        let digits = numerals(&text).max_by_key(|run| run.trim_start_matches('0').len()).unwrap_or_default();
        if let Ok(number @ 2..) = digits.parse::<u128>() {
            let spell =
                |number| Value::Text(text.replacen(digits, &format!("{number:00$}", digits.len()), 1));
            descend(number, |by| self.offer_at(place, spell(number - by)));
        }
    }

    /// Brings the integers at `places` nearer to 0, all by the same amount.
    fn lower(&mut self, places: &[&[usize]]) {
        let start = self.best.clone();
        let is_signed = |place: &[usize]| matches!(self.shapes.0[shape_at(self.shapes, &start, place)], Shape::Int(width) if width.signed);
        let signs: Vec<i128> = places
            .iter()
            .map(|place| if is_signed(place) && start.at(place).int() < 0 { -1 } else { 1 })
            .collect();
        let sizes =
            places.iter().zip(&signs).map(|(place, sign)| start.at(place).int().wrapping_mul(*sign) as u128);
        let room = sizes.min().unwrap_or(0);
        let lowered = |by: u128, flip: i128| {
            places.iter().zip(&signs).fold(start.clone(), |input, (place, sign)| {
                let number = start.at(place).int().wrapping_sub((by as i128).wrapping_mul(*sign));
                input.with(place, Value::Int(if *sign < 0 { number.wrapping_mul(flip) } else { number }))
            })
        };
        let small = (0..=4).chain([10, 100, 1000]).filter(|&small| small < room);
        let mut jumps = small.flat_map(|small| [(room - small, -1), (room - small, 1)]).chain([(0, -1)]);
        if !jumps.any(|(by, flip)| self.offer(lowered(by, flip))) {
            descend(room, |by| self.offer(lowered(by, 1)));
        }
    }

    fn round(&mut self, place: &[usize], number: f64, single: bool) {
        let digits = (0..17).flat_map(|digits| {
            let rounded: f64 = format!("{number:.digits$e}").parse().unwrap_or(number);
            let unit = 10f64.powf(number.abs().log10().floor() - digits as f64);
            [rounded, rounded + unit, rounded - unit]
                .map(|near| format!("{near:.digits$e}").parse().unwrap_or(number))
        });
        let powers =
            (1..20).chain([38, 100, 308]).flat_map(|power| [power, -power]).map(|power| format!("1e{power}"));
        let powers = powers.filter_map(|power| power.parse().ok()).map(|power: f64| power.copysign(number));
        let nearby = [1.0, -1.0, 2.0, 0.5, -number, number.trunc()].into_iter().chain(powers).chain(digits);
        let mut nearby = nearby.map(|near| if single { f64::from(near as f32) } else { near });
        nearby.any(|near| self.offer_at(place, Value::Float(near)));
    }

    /// Changes parts that depend on each other: equal ones, a difference, a sum, and a length with its list.
    fn simplify_together(&mut self) {
        let parts = self.shapes.parts(&self.best, 16);
        let of_kind = |is_it: fn(&Shape) -> bool| -> Vec<&Part> {
            parts.iter().filter(|part| is_it(&self.shapes.0[part.shape])).collect()
        };
        let is_number = |shape: &Shape| matches!(shape, Shape::Int(width) if width.bits > 1);
        let (numbers, texts) = (of_kind(is_number), of_kind(|shape| *shape == Shape::Text));
        let lists = of_kind(|shape| matches!(shape, Shape::List(_, None)));
        self.scale(&numbers);
        let numbers: Vec<_> =
            numbers.into_iter().filter(|part| self.best.at(&part.place).int() != 0).take(8).collect();
        for (at, first) in numbers.iter().enumerate() {
            let equal =
                numbers.iter().filter(|other| self.best.at(&other.place) == self.best.at(&first.place));
            let equal: Vec<_> = equal.map(|part| &part.place[..]).collect();
            if equal.len() > 2 {
                self.lower(&equal);
            }
            for second in &numbers[at + 1..] {
                self.lower(&[&first.place, &second.place]);
                self.pour(first, second);
            }
        }
        self.simplify_texts(&texts);
        // This comes last, since it moves parts.
        lists.iter().any(|list| numbers.iter().any(|count| self.drop_counted(&list.place, &count.place)));
    }

    /// Divides all the numbers, or gives them small ones in the same order.
    fn scale(&mut self, numbers: &[&Part]) {
        let start = self.best.clone();
        let mapped = |map: &dyn Fn(i128) -> i128| {
            numbers.iter().fold(start.clone(), |input, part| {
                input.with(&part.place, Value::Int(map(start.at(&part.place).int())))
            })
        };
        let values: BTreeSet<_> = numbers.iter().map(|part| start.at(&part.place).int()).collect();
        let ranked = [0, 1].map(|least| mapped(&|number| least + values.range(..number).count() as i128));
        let divided = [32, 16, 8, 4, 2, 1].map(|shift| mapped(&|number| number >> shift));
        ranked.into_iter().chain(divided).any(|input| numbers.len() > 1 && self.offer(input));
    }

    /// Moves the smaller of two numbers into the larger, which keeps their sum.
    fn pour(&mut self, first: &Part, second: &Part) {
        let Shape::Int(width) = self.shapes.0[second.shape] else { return };
        let (from, to) = (self.best.at(&first.place).int(), self.best.at(&second.place).int());
        let poured = |left: i128| (left, width.wrap(to.wrapping_add(from).wrapping_sub(left)));
        [0, 1].map(poured).into_iter().any(|(left, sum)| {
            self.offer(self.best.with(&first.place, Value::Int(left)).with(&second.place, Value::Int(sum)))
        });
    }

    /// Changes one character wherever it stands in any string, which keeps strings and characters equal.
    fn simplify_texts(&mut self, texts: &[&Part]) {
        let mut letters: Vec<_> =
            texts.iter().flat_map(|part| self.best.at(&part.place).text().chars()).collect();
        letters.sort_unstable();
        letters.dedup();
        let changed = |input: &Value, change: &dyn Fn(&str) -> String| {
            texts.iter().fold(input.clone(), |new, part| {
                new.with(&part.place, Value::Text(change(input.at(&part.place).text())))
            })
        };
        let cuts: [fn(&str) -> String; 2] = [
            |text| text.chars().skip(1).collect(),
            |text| text.chars().take(text.chars().count().saturating_sub(1)).collect(),
        ];
        for cut in cuts.iter().filter(|_| texts.len() > 1) {
            while self.offer(changed(&self.best, cut)) {}
        }
        for letter in letters {
            let mut plain = [String::new()].into_iter().chain("abcdef01A".chars().map(String::from));
            plain.any(|plain| self.offer(changed(&self.best, &|text| text.replace(letter, &plain))));
        }
    }

    /// Takes the last item off a list, and one off a number that may count its items.
    fn drop_counted(&mut self, list: &[usize], count: &[usize]) -> bool {
        let mut dropped = false;
        while let Some((_, rest)) = self.best.at(list).children().split_last()
            && self.best.at(count).int() > 0
            && !(count.starts_with(list) && count[list.len()] == rest.len())
        {
            let length = rest.len();
            let mut input = self.best.with(count, Value::Int(self.best.at(count).int() - 1));
            *input.at_mut(list) = Value::List(input.at(list).children()[..length].to_vec());
            if !self.offer(input) {
                break;
            }
            dropped = true;
        }
        dropped
    }
}

/// Finds by halving the most of `room` that can be taken away. `take` tries an amount.
fn descend(room: u128, mut take: impl FnMut(u128) -> bool) {
    let (half, little) = (room / 2, (room >> 32).max(1));
    let (mut taken, mut too_much) = match room {
        0 | 1 => return,
        _ if take(half) => (half, room),
        _ if little < half && take(little) => (little, half),
        // Halving would only waste calls.
        _ => return,
    };
    while too_much - taken > 1 {
        let middle = taken + (too_much - taken) / 2;
        if take(middle) { taken = middle } else { too_much = middle }
    }
}

fn shape_at(shapes: &Shapes, input: &Value, place: &[usize]) -> ShapeId {
    (0..place.len()).fold(0, |shape, depth| shapes.child(shape, input.at(&place[..depth]), place[depth]))
}

#[cfg(test)]
mod tests {
    use cfgtest_search::Width;

    use super::*;

    fn shrunk(shape: Shape, parts: Vec<Value>, holds: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let shapes = Shapes(vec![Shape::Choice(vec![vec![1; parts.len()]]), shape]);
        shrink(&shapes, Value::Variant(0, parts), 2_000, &mut |input| Some(holds(input.children())))
            .children()
            .to_vec()
    }

    fn ints(numbers: &[i128]) -> Vec<Value> {
        numbers.iter().map(|&number| Value::Int(number)).collect()
    }

    #[test]
    fn numbers_end_just_past_their_limits_and_within_their_types() {
        let small = Shape::Int(Width { bits: 8, signed: true });
        assert_eq!(shrunk(small, ints(&[-128]), |it| (it[0].int() as i8) < -100), ints(&[-101]));
        let large = Shape::Int(Width { bits: 64, signed: false });
        let are_equal = |it: &[Value]| it[0].int() >= 1000 && it[0] == it[1] && it[1] == it[2];
        assert_eq!(shrunk(large, ints(&[987_654_321; 3]), are_equal), ints(&[1000; 3]));
    }

    #[test]
    fn a_number_in_a_string_is_shrunk_as_a_number() {
        let is_over = |it: &[Value]| {
            it[0].text().split_once('=').is_some_and(|(_, n)| n.parse().is_ok_and(|n: u32| n > 4096))
        };
        assert_eq!(
            shrunk(Shape::Text, vec![Value::Text("é?=8675309".into())], is_over),
            [Value::Text("=4097".into())]
        );
    }
}
