//! The probes of a function's entry and exit.
//!
//! The recorder is the first local, and its destructor notes the exit. A future can also be dropped halfway, so in
//! async code the destructor notes an exit only once the call is past its last `.await`.

use cfgtest_syntax::{Function, Probes, Span};

use super::edits::{Edits, Layer};

/// The name of the local that holds the recorder.
pub(super) const RECORDER: &str = "__recorder";

const FINISH: &str = "__cfgtest::finishing((), &mut __recorder)";
const FINISH_AFTER: (&str, &str) = ("__cfgtest::finishing(", ", &mut __recorder)");
const MAY_CANCEL: &str = "__cfgtest::may_cancel(&mut __recorder)";

pub(super) struct Frame<'a> {
    function: &'a Function,
    probes: &'a Probes,
    text: &'a str,
    may_cancel: bool,
}

impl<'a> Frame<'a> {
    /// What goes around a macro call that may return but does not wait.
    pub const SUSPEND_CANCELLING: (&'static str, &'static str) =
        ("(__cfgtest::finishing((), &mut __recorder), ", ", __cfgtest::may_cancel(&mut __recorder)).1");

    pub fn new(function: &'a Function, probes: &'a Probes, text: &'a str) -> Self {
        Self { function, probes, text, may_cancel: probes.is_async && may_wait(text, function.body) }
    }

    pub fn may_cancel(&self) -> bool {
        self.may_cancel
    }

    /// `inside`, with the statements `start` before it and the probes of the exit.
    pub fn around(&self, start: &str, inside: &Edits) -> Edits {
        let mut edits = Edits::default();
        let start = if self.may_cancel { format!("{start} {MAY_CANCEL};") } else { start.to_owned() };
        match self.probes.start {
            Some(at) => edits.insert(at, format!(" {start} ")),
            // Without parentheses, `match x {} + 1` would be two statements.
            None => edits.wrap_in(Layer::Function, self.function.body, format!("{{ {start} ("), ") }"),
        }
        edits.extend(inside);
        if self.may_cancel {
            self.note_exits(&mut edits);
        }
        edits
    }

    fn note_exits(&self, edits: &mut Edits) {
        for &(whole, value) in &self.probes.returns {
            match value {
                Some(value) => self.finish_with(value, edits),
                None => edits.continue_expression(whole.end, format!(" {FINISH}")),
            }
        }
        match self.probes.tail.or(self.probes.start.is_none().then_some(self.function.body)) {
            Some(tail) => self.finish_with(tail, edits),
            None => edits.insert(self.function.body.end - 1, format!(" {FINISH}; ")),
        }
    }

    /// A call around `value` would hide from a closure the `impl Fn` that gives it its signature.
    fn finish_with(&self, value: Span, edits: &mut Edits) {
        let source = &self.text[value.range()];
        let is_closure =
            self.probes.returns_impl && source.trim_start_matches("move").trim_start().starts_with('|');
        if is_closure {
            edits.wrap_in(Layer::Tail, value, format!("{{ {FINISH}; "), " }");
        } else {
            edits.wrap_in(Layer::Tail, value, FINISH_AFTER.0, FINISH_AFTER.1);
        }
    }
}

/// Any macro may hold an `.await`.
fn may_wait(text: &str, span: Span) -> bool {
    let source = &text[span.range()];
    source.contains("await") || source.contains('!')
}
