//! Marks for paths that no input can take.

use cfgtest_syntax::LineIndex;
use serde::Deserialize;
use toml::Spanned;

use crate::config::explain;

/// An `[[infeasible]]` table: outcomes that no one call can have in this order.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct InfeasibleMark {
    /// The function's file, if its name is not enough.
    pub file: Option<String>,
    /// The function, as `--fn` takes it.
    pub function: String,
    /// The outcomes, in the source's words.
    pub outcomes: Vec<String>,
    /// Why they cannot happen.
    pub reason: String,
    /// The line on which the table starts.
    #[serde(skip)]
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    infeasible: Vec<Spanned<InfeasibleMark>>,
}

/// Reads a file of `[[infeasible]]` tables, or says what is wrong with it.
pub fn parse_infeasible(text: &str) -> Result<Vec<InfeasibleMark>, String> {
    let document: Document = toml::from_str(text).map_err(|error| explain(&error, text))?;
    checked(document.infeasible, text)
}

pub(crate) fn checked(
    tables: Vec<Spanned<InfeasibleMark>>,
    text: &str,
) -> Result<Vec<InfeasibleMark>, String> {
    let lines = LineIndex::new(text);
    let check = |table: Spanned<InfeasibleMark>| {
        let line = lines.line(table.span().start as u32) as usize;
        let mark = InfeasibleMark { line, ..table.into_inner() };
        let keys =
            [("function", &mark.function), ("outcomes", &mark.outcomes.concat()), ("reason", &mark.reason)];
        let empty = keys.iter().find(|(_, value)| value.trim().is_empty()).map(|(key, _)| *key);
        empty.map_or(Ok(mark), |key| Err(format!("line {line}: `{key}` is empty")))
    };
    tables.into_iter().map(check).collect()
}
