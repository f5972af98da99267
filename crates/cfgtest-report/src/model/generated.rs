//! What a search for inputs found.

use cfgtest_graph::Requirement;

/// The result of searching one function's inputs.
#[derive(Clone, Debug, Default)]
pub struct Generated {
    /// Why it gets no tests: it cannot be called, or it tried to leave the sandbox. A phrase with no full stop.
    pub refusal: Option<String>,
    /// The new tests.
    pub tests: Vec<GeneratedTest>,
    /// The tests in their module, ready to paste.
    pub module: String,
    /// The file that they were added to, if any.
    pub written_to: Option<String>,
    /// Inputs for which the function did not return.
    pub failures: Vec<Failure>,
    /// Missed requirements that have a tour with sidetrips, each with the call that makes it.
    pub sidetrips: Vec<(Requirement, String)>,
    /// Whole sentences on anything else that the user should know.
    pub notes: Vec<String>,
}

impl Generated {
    /// The call that tours `requirement` with sidetrips, if one was found.
    pub fn sidetrip(&self, requirement: &Requirement) -> Option<&str> {
        self.sidetrips.iter().find(|(missed, _)| missed == requirement).map(|(_, call)| call.as_str())
    }
}

/// One `#[test]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedTest {
    /// The name of the test function.
    pub name: String,
    /// Its source.
    pub code: String,
}

/// An input for which a function did not return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What happened.
    pub kind: FailureKind,
    /// The call, as Rust: `gcd(0, 1)`.
    pub call: String,
    /// The message of a panic, or what else is known. It may be empty.
    pub message: String,
}

/// How a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureKind {
    /// It panicked.
    Panic,
    /// Its arithmetic overflowed.
    Overflow,
    /// It ran out of time.
    Hang,
    /// It ran out of memory.
    Memory,
    /// It ended the process in some other way, such as an abort or a stack overflow.
    Crash,
}

impl FailureKind {
    /// A word for scripts, and what it says of a call.
    pub(crate) fn name_and_verb(self) -> (&'static str, &'static str) {
        match self {
            Self::Panic => ("panic", "panics"),
            Self::Overflow => ("overflow", "overflows"),
            Self::Hang => ("hang", "hangs"),
            Self::Memory => ("memory", "runs out of memory"),
            Self::Crash => ("crash", "ends the process"),
        }
    }
}
