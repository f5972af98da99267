//! Users' text, made safe to show and cut to size.

use std::borrow::Cow;

/// Users' text with each character that would steer a terminal written as an escape, like `\u{1b}`.
///
/// ```
/// assert_eq!(cfgtest_report::printable("a\x1b[2Jb"), r"a\u{1b}[2Jb");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}

/// The length in bytes of up to `most` characters of `rest`, as far as its line goes. It may run backwards.
pub(crate) fn rest_of_line(rest: impl Iterator<Item = char>, most: usize) -> usize {
    rest.take_while(|&c| is_in_line(c)).take(most).map(char::len_utf8).sum()
}

/// Whether `c` is part of a line, as a line end and a byte order mark are not.
pub(crate) fn is_in_line(c: char) -> bool {
    !matches!(c, '\n' | '\r' | '\u{feff}')
}
