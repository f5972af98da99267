//! Random characters and words, and random changes to strings.

use std::ops::Range;

use crate::mutate::Mutator;
use crate::value::{to_char, Width};

/// One of each class that code tends to tell apart.
const ODD_CHARS: [char; 14] =
    [' ', '\t', '\n', '\r', '\0', '\x7F', 'é', 'É', 'ß', '€', '中', '٣', '😀', '\u{A0}'];
/// What the standard library's parsers and splitters look for.
const STOCK_WORDS: [&str; 10] = ["true", "false", "-1", "0.5", "1e9", "NaN", "\r\n", "1.2.3.4", "::1", "+1"];

impl Mutator<'_> {
    pub fn printable(&mut self) -> char {
        char::from(b' ' + self.random.below(95) as u8)
    }

    pub fn char(&mut self) -> char {
        match self.random.below(8) {
            0 | 1 => char::from(b'0' + self.random.below(10) as u8),
            2 => char::from(b'a' + self.random.below(3) as u8),
            3 => ODD_CHARS[self.random.below(ODD_CHARS.len())],
            4 | 5 => {
                let word = String::from_utf8(self.word()).unwrap_or_default();
                word.chars().nth(self.random.below(word.len())).unwrap_or(' ')
            }
            _ => self.printable(),
        }
    }

    pub fn change_char(&mut self, letter: char) -> char {
        let near = letter as i128 + [1, -1, 32, -32][self.random.below(4)];
        to_char(near).filter(|_| self.random.one_in(3)).unwrap_or_else(|| self.char())
    }

    /// Bytes from the dictionary: a word, or a number in either byte order.
    pub fn word(&mut self) -> Vec<u8> {
        if let Some(word) = self.random.pick(&self.words).filter(|_| !self.random.one_in(4)) {
            return word.clone();
        }
        let number = self.random.pick(&self.ints).copied().unwrap_or(b'a'.into());
        let length = (16 - number.leading_zeros() as usize / 8).next_power_of_two();
        let mut bytes = number.to_le_bytes()[..length].to_vec();
        if self.random.one_in(2) {
            bytes.reverse();
        }
        bytes
    }

    /// A word, a number or a character.
    pub fn token(&mut self) -> String {
        match self.random.below(16) {
            0..=6 => String::from_utf8(self.word()).unwrap_or_default(),
            7..=9 => self.numeral(),
            10 if self.random.one_in(2) => STOCK_WORDS[self.random.below(STOCK_WORDS.len())].into(),
            10 => self.float().to_string().chars().take(24).collect(),
            _ => self.char().into(),
        }
    }

    /// A few tokens, each after the same separator.
    fn fields(&mut self) -> String {
        let marks = self
            .words
            .iter()
            .filter_map(|word| word.first().filter(|mark| word.len() == 1 && mark.is_ascii_punctuation()));
        let marks: Vec<u8> = marks.copied().chain([b' ']).collect();
        let separator = char::from(marks[self.random.below(marks.len())]);
        (0..=self.random.below(3)).map(|_| format!("{separator}{}", self.token())).collect()
    }

    fn numeral(&mut self) -> String {
        let width = Width { bits: [8, 16, 32, 64, 64][self.random.below(5)], signed: self.random.one_in(8) };
        // One past the end of a type's range is where parsers overflow.
        let number = width.wrap(self.int(width)) + i128::from(self.random.one_in(8));
        if self.random.one_in(16) {
            format!("{number:x}")
        } else {
            number.to_string()
        }
    }

    pub fn change_text(&mut self, text: &mut String) {
        let at = self.boundary(text);
        let next = text[at..].chars().next();
        let one = at..at + next.map_or(0, char::len_utf8);
        let stretch = at..at + self.boundary(&text[at..]);
        if text.len() < self.longest * 4 && self.random.below(16) < 7 {
            let (at, new) = self.growth(text, stretch);
            return text.insert_str(at, &new);
        }
        let (range, new): (Range<usize>, String) = match self.random.below(8) {
            0 => (run_around(text, at), self.token()),
            1 => {
                let token = self.token();
                (
                    at..(at + token.len()..text.len())
                        .find(|&end| text.is_char_boundary(end))
                        .unwrap_or(text.len()),
                    token,
                )
            }
            2 => (stretch, String::new()),
            3 => (one, String::new()),
            4 => self.rework(text, run_around(text, at)),
            _ => (one, self.change_char(next.unwrap_or('a')).into()),
        };
        text.replace_range(range, &new);
    }

    /// Something to insert at or near the start of `stretch`, and where.
    fn growth(&mut self, text: &str, stretch: Range<usize>) -> (usize, String) {
        let at = stretch.start;
        match self.random.below(8) {
            0..=2 => (at, self.token()),
            3 => (text.len(), self.token()),
            4 => (at, text[stretch].repeat(1 + self.random.below(2))),
            5 => (at, self.borrowed_text()),
            6 => (text.len(), self.fields()),
            _ => (run_around(text, at).end, self.fields()),
        }
    }

    /// Changes a number in a string by arithmetic, and anything else as a whole.
    fn rework(&mut self, text: &str, run: Range<usize>) -> (Range<usize>, String) {
        let old = &text[run.clone()];
        if let Ok(number) = old.parse() {
            let number = self.change_int(Width { bits: 64, signed: false }, number);
            return (run, format!("{number:0width$}", width = old.len()));
        }
        match self.random.below(3) {
            0 => (run, old.to_uppercase()),
            1 => (run, old.to_lowercase()),
            _ => (run, old.chars().rev().collect()),
        }
    }

    /// A stretch of some string of the donor.
    fn borrowed_text(&mut self) -> String {
        let Some(donor) = self.donor.clone() else { return String::new() };
        let mut part = &donor.input;
        while let Some(child) = self.random.pick(part.children()) {
            part = child;
        }
        let text = part.text();
        let rest = &text[if self.random.one_in(2) { 0 } else { self.boundary(text) }..];
        rest[..if self.random.one_in(2) { rest.len() } else { self.boundary(rest) }].into()
    }

    fn boundary(&mut self, text: &str) -> usize {
        (0..=self.random.below(text.len() + 1)).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
    }
}

/// The run of digits or of letters that holds the byte at `at`. It is empty if that is neither.
pub(crate) fn run_around(text: &str, at: usize) -> Range<usize> {
    let bytes = text.as_bytes();
    let alike = if bytes.get(at).is_some_and(u8::is_ascii_digit) {
        u8::is_ascii_digit
    } else {
        u8::is_ascii_alphabetic
    };
    let before = bytes[..at].iter().rev().take_while(|byte| alike(byte)).count();
    at - before..at + bytes[at..].iter().take_while(|byte| alike(byte)).count()
}
