//! Cutting a graph or paths file into lines of names.

use super::ParseError;

/// Beside white space. `-->` stands before `->`, which is part of it.
const SEPARATORS: [&str; 8] = ["-->", "->", "→", ",", "，", ";", "\"", "\u{feff}"];

/// A name, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    line: u32,
    /// All of its line that comes before it.
    before: &'a str,
}

impl Word<'_> {
    pub(super) fn error(&self, message: String) -> ParseError {
        ParseError { line: self.line, column: self.before.chars().count() as u32 + 1, message }
    }
}

/// A line that has a label or a word.
pub(super) struct Line<'a> {
    /// What stands before the colon in `initial: 1 2`.
    pub(super) label: Option<Word<'a>>,
    pub(super) words: Vec<Word<'a>>,
}

pub(super) fn read(text: &str) -> impl Iterator<Item = Result<Line<'_>, ParseError>> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..);
    let is_blank = |line: &Line<'_>| line.label.is_none() && line.words.is_empty();
    lines.map(|(text, number)| line(text, number)).filter(move |line| !line.as_ref().is_ok_and(is_blank))
}

fn line(text: &str, number: u32) -> Result<Line<'_>, ParseError> {
    let text = text.split_once('#').map_or(text, |(code, _)| code).trim_end();
    let word =
        |start: usize, end: usize| Word { text: &text[start..end], line: number, before: &text[..start] };
    if let Some((at, odd)) = text.char_indices().find(|&(_, c)| is_unseen(c)) {
        let message = format!("this line holds the invisible character U+{:04X}", u32::from(odd));
        return Err(word(at, at).error(message));
    }
    let indent = text.len() - text.trim_start().len();
    let colon = label_colon(text);
    let label = colon.map(|colon| word(indent, text[..colon].trim_end().len()));
    let (mut start, end) = inside_brackets(text, colon.map_or(0, |colon| colon + 1));
    let mut words = Vec::new();
    while start < end {
        let rest = &text[start..end];
        let found = rest.char_indices().find_map(|(at, _)| Some((at, separator(&rest[at..])?)));
        let (length, gap) = found.unwrap_or((rest.len(), 0));
        if length > 0 {
            words.push(word(start, start + length));
        }
        start += length + gap;
    }
    Ok(Line { label, words })
}

/// Such a character would make two names of what looks like one.
fn is_unseen(c: char) -> bool {
    c.is_control() && !c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{202a}'..='\u{202e}')
}

/// Where the colon of a label stands. `State::Idle` and `8:30` are names.
fn label_colon(text: &str) -> Option<usize> {
    let (before, after) = text.split_once(':')?;
    let label = before.trim();
    let is_word = !label.is_empty() && !label.contains(char::is_whitespace);
    let is_keyword = ["initial", "final"].iter().any(|keyword| label.eq_ignore_ascii_case(keyword));
    let stands_apart = after.chars().next().is_none_or(char::is_whitespace);
    (is_word && !after.starts_with(':') && (is_keyword || stands_apart)).then_some(before.len())
}

/// The range of `text` from `start` on, less one pair of brackets around it all.
fn inside_brackets(text: &str, start: usize) -> (usize, usize) {
    let start = text.len() - text[start..].trim_start().len();
    let list = text[start..].trim_end_matches([',', ';']);
    let inside = [('[', ']'), ('(', ')'), ('{', '}')].into_iter().find_map(|(open, close)| {
        list.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    });
    inside.map_or((start, text.len()), |inside| (start + 1, start + 1 + inside.len()))
}

/// The length of the separator with which `text` starts.
fn separator(text: &str) -> Option<usize> {
    let space = text.chars().next().filter(|c| c.is_whitespace()).map(char::len_utf8);
    space.or_else(|| {
        SEPARATORS.iter().find(|separator| text.starts_with(**separator)).map(|found| found.len())
    })
}
