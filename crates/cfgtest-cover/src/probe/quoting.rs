//! Macros that make text of their arguments, in which a probe would show.

use cfgtest_syntax::{Handover, MacroCall, Span, handovers, macro_calls};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Edits;

/// The macros of a project that hand code to `stringify!`, by whatever way.
///
/// ```
/// use cfgtest_cover::probe::QuotingMacros;
///
/// let text = "macro_rules! show { ($e:expr) => { stringify!($e) } } fn f() { show!(a && b); }";
/// let quotes = QuotingMacros::defined_in([text]).calls_in(text);
/// assert_eq!(quotes.macro_at(text.find("&&").unwrap() as u32), Some("show"));
/// assert_eq!(quotes.macro_at(0), None);
///
/// let quotes = QuotingMacros::defined_in([]).calls_in("assert_matches!(a, b if c)");
/// assert_eq!([17, 24].map(|offset| quotes.macro_at(offset)), [None, Some("assert_matches")]);
/// ```
#[derive(Debug)]
pub struct QuotingMacros(FxHashSet<String>);

/// The outermost calls of [`QuotingMacros`] in one file: their arguments and names, in order.
#[derive(Debug)]
pub struct Quotes(Vec<(Span, String)>);

impl QuotingMacros {
    /// Reads the definitions in `texts`.
    pub fn defined_in<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut callers: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        let definers = texts.into_iter().filter(|text| text.contains("macro_rules"));
        for Handover { from, to, is_alone } in definers.flat_map(handovers) {
            // An assertion with no message quotes its condition.
            let to =
                if is_alone && matches!(to, "assert" | "debug_assert" | "ensure") { "stringify" } else { to };
            callers.entry(to).or_default().push(from);
        }
        let (mut names, mut unvisited) = (FxHashSet::default(), vec!["stringify"]);
        while let Some(name) = unvisited.pop() {
            let found = callers.remove(name).unwrap_or_default();
            unvisited.extend(found.into_iter().filter(|&caller| names.insert(caller.to_owned())));
        }
        Self(names)
    }

    /// Where `text` calls one of them, or an `assert_matches!`, which quotes its pattern and guard.
    pub fn calls_in(&self, text: &str) -> Quotes {
        let may_call = !self.0.is_empty() || text.contains("assert_matches");
        let quoted = |MacroCall { name, arguments, first_end, .. }| match name {
            _ if self.0.contains(name) => Some((arguments, name.to_owned())),
            "assert_matches" | "debug_assert_matches" => {
                Some((Span { start: first_end + 1, ..arguments }, name.to_owned()))
            }
            _ => None,
        };
        let mut quotes: Vec<_> =
            may_call.then(|| macro_calls(text)).into_iter().flatten().filter_map(quoted).collect();
        quotes.sort_by_key(|(span, _)| span.start);
        quotes.dedup_by(|inner, outer| outer.0.contains(inner.0));
        Quotes(quotes)
    }
}

impl Quotes {
    /// The macro that would quote text which is added at `offset`.
    pub fn macro_at(&self, offset: u32) -> Option<&str> {
        let (arguments, name) =
            self.0.get(self.0.partition_point(|(arguments, _)| arguments.end < offset))?;
        (arguments.start <= offset).then_some(name)
    }

    /// A macro that would quote one of `edits`.
    pub fn macro_around(&self, edits: &Edits) -> Option<&str> {
        edits.offsets().find_map(|offset| self.macro_at(offset))
    }
}
