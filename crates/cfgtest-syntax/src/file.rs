//! What is asked of a file, and what is found in it.

use std::ops::Range;

use crate::Function;

/// How to read a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The project's own macros that always leave the function, like `bail!`, by their last name.
    pub returning_macros: Vec<String>,
    /// The project's own macros that may leave it, like `ensure!`, by their last name.
    pub checking_macros: Vec<String>,
    /// What to record beside the graphs.
    pub wants: Wants,
}

/// How much to record of each function. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wants {
    /// The graph and the kinds of its nodes.
    #[default]
    Graph,
    /// Also [`Function::details`]: the source's words for each node, and the decisions.
    Words,
    /// Also the variables, and what each node does to them.
    DataFlow,
    /// Also where probes can stand.
    Probes,
}

/// What a file holds.
#[derive(Debug, Default)]
pub struct ParsedFile {
    /// Sorted by where each starts, so a function comes before those inside it.
    pub functions: Vec<Function>,
    /// What could not be read, in source order. Everything else is still in `functions`.
    pub errors: Vec<SyntaxError>,
    /// Item macros that may hide functions.
    pub opaque: Vec<OpaqueMacro>,
    /// The `mod name;` items.
    pub modules: Vec<ModuleFile>,
    /// The file starts with `#![cfg(test)]`.
    pub test: bool,
    /// Its leading comments, other than the documentation of an item, say `@generated`.
    pub generated: bool,
}

/// A stretch of the text given to [`parse`](crate::parse), in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub(crate) fn of(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// Whether all of `other` lies in this span.
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both from 1. Columns count characters, and a BOM is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// Text that is not Rust, a misspelt directive, or input past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The text at fault.
    pub span: Span,
    /// Where `span` starts.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// The fault is in a `// cfgtest:` comment, and so hides no code.
    pub is_directive: bool,
}

/// A macro call whose arguments could not be read as code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpaqueMacro {
    /// Its last name, with no `!`.
    pub name: String,
    /// The line of the name.
    pub line: u32,
}

/// A module whose items are in a file of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleFile {
    /// The inline modules around it, outermost first, each by its `#[path]` or else its name.
    pub folders: Vec<String>,
    /// Its name, with no `r#`.
    pub name: String,
    /// The values of its `#[path]` and `#[cfg_attr(…, path)]` attributes.
    pub paths: Vec<String>,
    /// The `#[cfg]` predicates on it and on the items around it.
    pub cfgs: Vec<String>,
    /// It is compiled for tests only.
    pub test: bool,
}
