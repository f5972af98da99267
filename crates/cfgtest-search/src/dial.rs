//! The numbers in an input that the solver can turn: its own, and those that its strings and lists hold.

use crate::mutate::narrow;
use crate::operand::Number;
use crate::text::run_around;
use crate::value::{to_char, Part, Shape, ShapeId, Shapes, Value, Width};

/// The greatest length to which a string or a list is stretched.
const LONGEST: i128 = 5_000;
/// How many items of a list, or characters of a string, are dials.
pub(crate) const MOST_PER_LIST: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dial {
    pub place: Vec<usize>,
    pub kind: DialKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DialKind {
    Int(Width),
    Char,
    Float(bool),
    /// The length of a list of items of this shape.
    Length(ShapeId),
    /// How often the character at this offset of a string stands there.
    Repeats(usize),
    /// The character at this offset of a string.
    Letter(usize),
    /// The decimal number that starts at this offset of a string.
    Numeral(usize),
}

/// Every dial of an input.
pub(crate) fn dials_of(shapes: &Shapes, input: &Value) -> Vec<Dial> {
    let mut dials = Vec::new();
    for Part { place, shape } in shapes.parts(input, MOST_PER_LIST) {
        let kinds = match shapes.0[shape] {
            Shape::Int(width) => vec![DialKind::Int(width)],
            Shape::Char => vec![DialKind::Char],
            Shape::Float(single) => vec![DialKind::Float(single)],
            Shape::List(item, None) => vec![DialKind::Length(item)],
            Shape::Text => text_dials(input.at(&place).text()),
            _ => continue,
        };
        dials.extend(kinds.into_iter().map(|kind| Dial { place: place.clone(), kind }));
    }
    dials
}

fn text_dials(text: &str) -> Vec<DialKind> {
    let last = text.char_indices().last().map_or(0, |(at, _)| at);
    let mut kinds = vec![DialKind::Repeats(last)];
    for (at, letter) in text.char_indices().take(MOST_PER_LIST) {
        kinds.push(DialKind::Letter(at));
        if letter.is_ascii_alphanumeric() && run_around(text, at).start == at {
            kinds.extend(letter.is_ascii_digit().then_some(DialKind::Numeral(at)));
            kinds.extend((at != last).then_some(DialKind::Repeats(at)));
        }
    }
    kinds
}

impl Dial {
    /// Whether turning `other` could undo a turn of this one.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_of_text =
            matches!(other.kind, DialKind::Repeats(_) | DialKind::Letter(_) | DialKind::Numeral(_));
        self.place == other.place
            && (self.kind == other.kind || !(is_of_text || matches!(other.kind, DialKind::Length(_))))
    }

    pub fn get(&self, input: &Value) -> Number {
        let value = input.at(&self.place);
        let text = value.text();
        Number::Int(match self.kind {
            DialKind::Float(_) => return Number::Float(value.float()),
            DialKind::Int(_) | DialKind::Char => value.int(),
            DialKind::Length(_) => value.children().len() as i128,
            DialKind::Repeats(_) => (!text.is_empty()).into(),
            DialKind::Letter(at) => text[at..].chars().next().map_or(0, |letter| letter as i128),
            DialKind::Numeral(at) => text[run_around(text, at)].parse().unwrap_or(0),
        })
    }

    /// The setting nearest to `number` that the dial has.
    pub fn clamp(&self, number: Number) -> Number {
        let (least, most) = match self.kind {
            DialKind::Float(single) => return Number::Float(narrow(number.float(), single)),
            DialKind::Int(width) => (width.min(), width.max()),
            DialKind::Char | DialKind::Letter(_) => (0, char::MAX as i128),
            DialKind::Length(_) | DialKind::Repeats(_) => (0, LONGEST),
            DialKind::Numeral(_) => (0, i128::MAX),
        };
        Number::Int(number.int().clamp(least, most))
    }

    /// A copy of the input from which the dial was taken, with the dial at a setting that it has.
    pub fn set(&self, shapes: &Shapes, input: &Value, number: Number) -> Value {
        let letter = to_char(number.int()).unwrap_or(char::REPLACEMENT_CHARACTER);
        let mut input = input.clone();
        match (self.kind, input.at_mut(&self.place)) {
            (DialKind::Length(item), Value::List(items)) => {
                let filler = items.last().cloned().unwrap_or_else(|| shapes.simplest(item));
                let most = items.len().max(8 * LONGEST as usize / filler.size());
                items.resize(most.min(number.int() as usize), filler);
            }
            (DialKind::Repeats(at), Value::Text(text)) => {
                let old = if text.is_empty() { 'a' } else { text.remove(at) };
                text.insert_str(at, &old.to_string().repeat(number.int() as usize));
            }
            (DialKind::Letter(at), Value::Text(text)) => {
                text.remove(at);
                text.insert(at, letter);
            }
            (DialKind::Numeral(at), Value::Text(text)) => {
                // Fields of a fixed width keep it.
                let run = run_around(text, at);
                text.replace_range(run.clone(), &format!("{:01$}", number.int(), run.len()));
            }
            (DialKind::Char, value) => *value = Value::Int(letter as i128),
            (DialKind::Float(_), value) => *value = Value::Float(number.float()),
            (_, value) => *value = Value::Int(number.int()),
        }
        input
    }
}
