//! The `// cfgtest:` comments of a file, and which of them have found what they speak of.

use crate::tokens::{Fault, Tokens};
use crate::{Directive, Span};

pub struct Directives {
    comments: Vec<Comment>,
    faults: Vec<Fault>,
}

struct Comment {
    span: Span,
    says: Says,
    /// Nothing but white space precedes it on its line.
    stands_alone: bool,
    claimed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Says {
    OfFunction(Directive),
    Unreachable,
}

const WORDS: [&str; 3] = ["max-complexity", "ignore", "unreachable"];

impl Directives {
    pub fn read(tokens: &Tokens) -> Self {
        let mut directives = Self { comments: Vec::new(), faults: Vec::new() };
        for &span in &tokens.remarks {
            let text = tokens.text[span.range()].trim_end();
            let span = Span { start: span.start, end: span.start + text.len() as u32 };
            let before = tokens.text[..span.start as usize].trim_end_matches([' ', '\t', '\u{feff}']);
            let stands_alone = before.is_empty() || before.ends_with('\n');
            match interpret(text) {
                Ok(Some(says)) => {
                    directives.comments.push(Comment { span, says, stands_alone, claimed: false })
                }
                Ok(None) => {}
                Err(message) => directives.faults.push(Fault { span, message }),
            }
        }
        directives
    }

    /// Claims the directive that stands in `lead`, the text between an item's name and what precedes the item.
    pub fn claim_for_function(&mut self, lead: Span) -> Option<Directive> {
        let mut found = None;
        for comment in within(&mut self.comments, lead).filter(|comment| comment.stands_alone) {
            let Says::OfFunction(directive) = comment.says else { continue };
            let is_new = !std::mem::replace(&mut comment.claimed, true);
            if found.replace(directive).is_some() && is_new {
                self.faults.push(Fault::new(comment.span, "this function already has a directive"));
            }
        }
        found
    }

    /// The `unreachable` marks in `body` that are still free, each with whether it has a line to itself.
    pub fn free_marks(&mut self, body: Span) -> Vec<(Span, bool)> {
        let marks = within(&mut self.comments, body)
            .filter(|comment| comment.says == Says::Unreachable && !comment.claimed);
        marks.map(|comment| (comment.span, comment.stands_alone)).collect()
    }

    /// Claims every directive in `span`: one that has been placed, or those in text that is not read as code.
    pub fn claim_all(&mut self, span: Span) {
        within(&mut self.comments, span).for_each(|comment| comment.claimed = true);
    }

    /// The directives that are misspelt or misplaced. Marks are only placed along with probes.
    pub fn into_faults(mut self, marks_were_placed: bool) -> Vec<Fault> {
        for comment in self.comments.iter().filter(|comment| !comment.claimed) {
            let message = match comment.says {
                Says::OfFunction(_) => "this directive must stand on a line of its own, above a function",
                Says::Unreachable if marks_were_placed => {
                    "this directive must stand in a branch, or above a match arm"
                }
                Says::Unreachable => continue,
            };
            self.faults.push(Fault::new(comment.span, message));
        }
        self.faults
    }
}

fn within(comments: &mut [Comment], span: Span) -> impl Iterator<Item = &mut Comment> {
    let first = comments.partition_point(|comment| comment.span.start < span.start);
    comments[first..].iter_mut().take_while(move |comment| comment.span.start < span.end)
}

/// Reads a comment that may be a directive. Prose about cfgtest says nothing.
fn interpret(comment: &str) -> Result<Option<Says>, String> {
    let words = comment.trim_start_matches(['/', '!']).trim_start();
    let (tool, rest) = words.split_at(words.find(|c: char| !c.is_alphabetic()).unwrap_or(words.len()));
    let is_exact = tool == "cfgtest" && !comment[2..].starts_with(['/', '!']);
    let Some(rest) = rest.trim_start().strip_prefix(':').filter(|rest| is_exact && !rest.starts_with(':'))
    else {
        let (word, _) = first_word(rest.trim_start_matches(['-', '_', ':', '=', ' ']));
        return if WORDS.contains(&word) && strsim::osa_distance(&tool.to_lowercase(), "cfgtest") <= 1 {
            Err(format!("a directive is written `// cfgtest: {word}`"))
        } else {
            Ok(None)
        };
    };
    match first_word(rest) {
        ("ignore", _) => Ok(Some(Says::OfFunction(Directive::Ignore))),
        ("unreachable", _) => Ok(Some(Says::Unreachable)),
        ("max-complexity", rest) => {
            ceiling(rest).map(|limit| Some(Says::OfFunction(Directive::MaxComplexity(limit))))
        }
        (word, _) => Err(unknown(word)),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').unwrap_or(text.len()))
}

fn ceiling(text: &str) -> Result<u32, String> {
    let (number, rest) = first_word(text.trim_start().trim_start_matches('='));
    let goes_on =
        rest.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let limit = number.parse().ok().filter(|&limit| limit > 0 && !goes_on);
    limit.ok_or_else(|| {
        "`max-complexity` needs a whole number from 1 up, as in `// cfgtest: max-complexity 25`".into()
    })
}

fn unknown(word: &str) -> String {
    let lowered = word.to_lowercase();
    match WORDS.iter().find(|known| strsim::jaro(known, &lowered) > 0.8) {
        Some(known) => format!("unknown directive `{word}`; did you mean `{known}`?"),
        None => format!("unknown directive `{word}`; expected `max-complexity N`, `ignore` or `unreachable`"),
    }
}
