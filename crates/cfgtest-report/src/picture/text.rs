//! Source text, made to fit in a node.

use cfgtest_syntax::shortened;

use crate::user_text::printable;

/// The most characters in a row.
const COLUMNS: usize = 42;
/// Where a row that is too long breaks, at the latest. Narrow nodes keep branches side by side on a screen,
/// and no row is left with a lone `)`.
const BREAK: usize = 36;
/// The most statements of a block that are shown.
const STATEMENTS: usize = 3;
const CONTINUATION: &str = "  ";

/// The rows of a node whose `text` has a line for each statement. There is at least one.
///
/// A long block keeps its last statement, which is its jump or its value.
pub(super) fn rows(text: &str) -> Vec<String> {
    match &text.lines().collect::<Vec<_>>()[..] {
        [] => vec!["{}".to_owned()],
        [only] => wrapped(only, 3),
        [first, between @ .., last] if between.len() + 2 > STATEMENTS => {
            [wrapped(first, 2), vec![format!("… {} more", between.len())], wrapped(last, 2)].concat()
        }
        all => all.iter().flat_map(|statement| wrapped(statement, 2)).collect(),
    }
}

/// `text` made printable and, if it is longer than `most` characters, cut in the middle: the end has the `?`.
pub(super) fn clipped(text: &str, most: usize) -> String {
    shortened(safe(text), most).into_owned()
}

fn safe(text: &str) -> String {
    // XML has no way to write these two.
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn wrapped(statement: &str, most_rows: usize) -> Vec<String> {
    let mut rows = Vec::new();
    let mut rest = safe(statement);
    while let Some(at) = break_in(&rest).filter(|_| rows.len() + 1 < most_rows) {
        rows.push(rest[..at].trim_end().to_owned());
        rest = format!("{CONTINUATION}{}", rest[at..].trim_start());
    }
    rows.push(clipped(&rest, COLUMNS));
    rows
}

/// Where to break `text`, if it is too long for a row: as late as it can be between words, or else anywhere.
fn break_in(text: &str) -> Option<usize> {
    let (end, _) = text.char_indices().nth(COLUMNS)?;
    let (limit, _) = text.char_indices().nth(BREAK)?;
    let is_gap = |&at: &usize| {
        text.split_at_checked(at).is_some_and(|(before, after)| {
            let opens = before.ends_with(['(', '[']) && !after.starts_with([')', ']']);
            let calls = after.starts_with('.') && !after.starts_with("..") && !before.ends_with('.');
            opens || calls || after.starts_with(' ') || before.ends_with("::")
        })
    };
    let early = (CONTINUATION.len() + 1..=limit).rev();
    Some(early.chain(limit..=end).find(is_gap).unwrap_or(limit))
}

#[cfg(test)]
mod tests {
    use super::rows;

    #[test]
    fn a_long_statement_breaks_between_words() {
        assert_eq!(
            rows("return Err(self.error(ErrorCode::InvalidNumber))"),
            ["return Err(self.error(ErrorCode::", "  InvalidNumber))"]
        );
    }

    #[test]
    fn a_word_that_fits_in_a_row_stays_whole() {
        assert_eq!(
            rows("let mut exponent_after_decimal_point = 0"),
            ["let mut exponent_after_decimal_point = 0"]
        );
        assert_eq!(
            rows("let a_name_of_thirty_four_characters_x = 1000"),
            ["let", "  a_name_of_thirty_four_characters_x", "  = 1000"]
        );
    }

    #[test]
    fn what_is_cut_keeps_its_end() {
        assert_eq!(rows("a\nb\nc\nreturn d"), ["a", "… 2 more", "return d"]);
        let long = rows(&format!("{}?", "é".repeat(200)));
        assert_eq!(long.iter().map(|row| row.chars().count()).collect::<Vec<_>>(), [36, 36, 42]);
        assert!(long[2].contains('…') && long[2].ends_with('?'));
    }
}
