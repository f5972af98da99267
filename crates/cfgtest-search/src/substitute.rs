//! Guesses that put one side of a comparison where the other stands in the input.

use crate::dial::MOST_PER_LIST;
use crate::mutate::narrow;
use crate::protocol::{Literal, Mode};
use crate::value::{to_char, Part, Shape, Shapes, Value};

/// The most places in one string at which a stretch is replaced.
const MOST_PLACES: usize = 12;

/// The parts that could be replaced, each with its new value, so that `sides` come out equal.
pub(crate) fn guesses(
    shapes: &Shapes,
    input: &Value,
    sides: &[Literal; 2],
    mode: Mode,
) -> Vec<(Vec<usize>, Value)> {
    let mut guesses = Vec::new();
    let pairs = [(&sides[0], &sides[1], mode), (&sides[1], &sides[0], Mode::Whole)];
    let swaps: Vec<_> = pairs.iter().flat_map(|&(old, new, mode)| swaps(old, new, mode)).collect();
    for Part { place, shape } in shapes.parts(input, MOST_PER_LIST) {
        let value = input.at(&place);
        let values: Vec<Value> = match &shapes.0[shape] {
            Shape::Text => {
                let texts =
                    rewrite(value.text().as_bytes(), &swaps, sides).into_iter().map(String::from_utf8);
                texts.flatten().map(Value::Text).collect()
            }
            Shape::List(_, length) if shapes.is_bytes(shape) => {
                let bytes: Vec<_> = value.children().iter().map(|byte| byte.int() as u8).collect();
                let fitting = rewrite(&bytes, &swaps, sides)
                    .into_iter()
                    .filter(|new| length.is_none_or(|n| n == new.len()));
                fitting.map(|new| Value::of_bytes(&new)).collect()
            }
            shape => pairs.iter().filter_map(|(old, new, _)| scalar(shape, value, old, new)).collect(),
        };
        guesses.extend(values.into_iter().filter(|new| new != value).map(|new| (place.clone(), new)));
    }
    guesses
}

fn scalar(shape: &Shape, value: &Value, old: &Literal, new: &Literal) -> Option<Value> {
    match (shape, old, new) {
        (Shape::Int(width), &Literal::Int(old), &Literal::Int(new)) if width.wrap(old) == value.int() => {
            Some(Value::Int(width.wrap(new)))
        }
        (Shape::Char, &Literal::Int(old), &Literal::Int(new)) if old == value.int() => {
            to_char(new).map(|_| Value::Int(new))
        }
        (Shape::Float(single), &Literal::Float(old), &Literal::Float(new)) if old == value.float() => {
            Some(Value::Float(narrow(new, *single)))
        }
        _ => None,
    }
}

/// The ways in which `old` may be spelt in a string or in bytes, each with what is to replace it.
fn swaps(old: &Literal, new: &Literal, mode: Mode) -> Vec<[Vec<u8>; 2]> {
    let spelt = |old: String, new: String| [old.into_bytes(), new.into_bytes()];
    let reversed = |pair: &[Vec<u8>; 2]| pair.clone().map(|bytes| bytes.into_iter().rev().collect());
    match (old, new) {
        (&Literal::Int(old), &Literal::Int(new)) => {
            let mut swaps =
                vec![spelt(old.to_string(), new.to_string()), spelt(format!("{old:x}"), format!("{new:x}"))];
            swaps.extend(to_char(old).zip(to_char(new)).map(|(old, new)| spelt(old.into(), new.into())));
            for length in [1, 2, 3, 4, 8] {
                if [old, new].iter().all(|number| matches!(number >> (8 * length), 0 | -1)) {
                    let little = [old, new].map(|number| number.to_le_bytes()[..length].to_vec());
                    swaps.extend([reversed(&little), little]);
                }
            }
            swaps.dedup();
            swaps
        }
        (Literal::Float(old), Literal::Float(new)) => vec![spelt(old.to_string(), new.to_string())],
        (Literal::Bytes(old), Literal::Bytes(new)) => {
            let spare = old.len().saturating_sub(new.len());
            let (overwritten_start, overwritten_end) =
                ([new, &old[old.len() - spare..]], [&old[..spare], new]);
            let news = match mode {
                Mode::Whole => {
                    return vec![[old.clone(), new.clone()], reversed(&[old.clone(), new.clone()])]
                }
                Mode::Prefix => [[new, &old[..]], overwritten_start],
                Mode::Suffix => [[&old[..], new], overwritten_end],
                Mode::Within => [[new, &old[..]], [&old[..], new]],
            };
            news.iter().map(|parts| [old.clone(), parts.concat()]).collect()
        }
        _ => Vec::new(),
    }
}

fn rewrite(bytes: &[u8], swaps: &[[Vec<u8>; 2]], sides: &[Literal; 2]) -> Vec<Vec<u8>> {
    let mut rewritten = Vec::new();
    for [old, new] in swaps {
        let holds =
            |&at: &usize| bytes.get(at..at + old.len()).is_some_and(|part| part.eq_ignore_ascii_case(old));
        // What a parser has yet to read is at the end, so that is tried first.
        let places = (0..=bytes.len()).rev().filter(holds);
        let (last, first) =
            (places.clone().take(MOST_PLACES / 2), places.skip(MOST_PLACES / 2).collect::<Vec<_>>());
        let places = last.chain(first.into_iter().rev().take(MOST_PLACES / 2));
        rewritten.extend(places.map(|at| [&bytes[..at], new, &bytes[at + old.len()..]].concat()));
    }
    // A side of the same length may be the input, shifted or masked byte by byte.
    if let [Literal::Bytes(left), Literal::Bytes(right)] = sides {
        if left.len() == bytes.len() && right.len() == bytes.len() {
            let undo: [fn(u8, u8, u8) -> u8; 3] = [
                |byte, left, right| byte ^ left ^ right,
                |byte, left, right| byte.wrapping_sub(left).wrapping_add(right),
                |byte, left, right| byte.wrapping_add(left).wrapping_sub(right),
            ];
            rewritten.extend(
                undo.map(|undo| (0..bytes.len()).map(|at| undo(bytes[at], left[at], right[at])).collect()),
            );
        }
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Width;

    fn guessed(shape: Shape, value: Value, sides: [Literal; 2], mode: Mode) -> Vec<Value> {
        let shapes = Shapes(vec![Shape::Choice(vec![vec![1]]), shape, Shape::Int(Width::BYTE)]);
        let guesses = guesses(&shapes, &Value::Variant(0, vec![value]), &sides, mode);
        guesses.into_iter().map(|(_, value)| value).collect()
    }

    #[test]
    fn a_number_is_found_as_digits_and_as_bytes() {
        let sides = [Literal::Int(258), Literal::Int(0xBEEF)];
        let texts = guessed(Shape::Text, Value::Text("n=258;".into()), sides.clone(), Mode::Whole);
        assert_eq!(texts, [Value::Text("n=48879;".into())]);
        let lists = guessed(Shape::List(2, None), Value::of_bytes(&[9, 1, 2]), sides, Mode::Whole);
        assert!(lists.contains(&Value::of_bytes(&[9, 0xBE, 0xEF])));
    }

    #[test]
    fn a_prefix_goes_in_front_of_what_was_left() {
        let sides = [Literal::Bytes(b"rest".into()), Literal::Bytes(b"--".into())];
        let texts = guessed(Shape::Text, Value::Text("a rest".into()), sides, Mode::Prefix);
        assert_eq!(texts, ["a --rest", "a --st"].map(|text| Value::Text(text.into())));
    }
}
