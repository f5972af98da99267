//! Finds the path that a list of outcomes, in the source's words, stands for.

use cfgtest_graph::{Edge, NodeId, Path, Side};
use cfgtest_syntax::{Function, NodeKind, TestKind};

/// Why a list of outcomes names no one path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MarkError {
    /// No test of the function has this outcome.
    #[error("it has no outcome `{0}`")]
    Unknown(String),
    /// No path has the second outcome straight after the first.
    #[error("`{1}` never comes straight after `{0}`; name the outcomes between them too")]
    NotInARow(String, String),
    /// Several paths have these outcomes. They start at these lines.
    #[error("these outcomes fit at lines {0} and {1}; name one more, or add ` (line N)` to one")]
    Ambiguous(u32, u32),
}

/// The path of `function` on which `outcomes` follow each other, worded as reports word them.
///
/// As in reports, arms that do not match can be left out. A ` (line N)` at the end of an outcome matters only
/// where the words fit several paths.
///
/// ```
/// use cfgtest_cover::infeasible_path;
/// use cfgtest_syntax::{Options, Wants, parse};
///
/// let text = "fn f(x: i32) { if x > 0 { up() } if x < 0 { down() } }";
/// let file = parse(text, &Options { wants: Wants::Words, ..Options::default() });
/// let path = infeasible_path(&file.functions[0], &["x > 0 is true", "x < 0 is true"])?;
/// assert_eq!(path.iter().map(|node| node.0).collect::<Vec<_>>(), [1, 2, 3, 4]);
/// # Ok::<(), cfgtest_cover::MarkError>(())
/// ```
pub fn infeasible_path(function: &Function, outcomes: &[impl AsRef<str>]) -> Result<Path, MarkError> {
    let outcomes: Vec<Outcome<'_>> = outcomes.iter().map(|text| Outcome::new(text.as_ref())).collect();
    let mut found: Vec<(Path, usize)> = Vec::new();
    for (index, outcome) in outcomes.iter().enumerate() {
        let mut edges = function.graph.edges().iter().filter(|edge| outcome.names(function, edge)).peekable();
        edges.peek().ok_or_else(|| MarkError::Unknown(outcome.text.to_owned()))?;
        found = match index {
            0 => edges.map(|edge| (vec![edge.from, edge.to], 0)).collect(),
            _ => found
                .into_iter()
                .filter_map(|(path, hits)| Some((extended(function, path, outcome)?, hits)))
                .collect(),
        };
        if found.is_empty() {
            return Err(MarkError::NotInARow(outcomes[index - 1].text.to_owned(), outcome.text.to_owned()));
        }
        for (path, hits) in &mut found {
            *hits += usize::from(outcome.line == Some(line(function, path[path.len() - 2])));
        }
    }
    let most = found.iter().map(|(_, hits)| *hits).max();
    let mut best = found.into_iter().filter(|(_, hits)| Some(*hits) == most).map(|(path, _)| path);
    match (best.next(), best.next()) {
        (Some(one), Some(other)) => {
            Err(MarkError::Ambiguous(line(function, one[0]), line(function, other[0])))
        }
        (only, _) => only.ok_or(MarkError::Unknown(String::new())),
    }
}

struct Outcome<'a> {
    text: &'a str,
    words: String,
    line: Option<u32>,
}

impl<'a> Outcome<'a> {
    fn new(text: &'a str) -> Self {
        let placed = text.trim().strip_suffix(')').and_then(|rest| rest.rsplit_once("(line "));
        let placed = placed.and_then(|(words, line)| Some((words, line.parse().ok()?)));
        Self {
            text,
            words: squeezed(placed.map_or(text, |(words, _)| words)),
            line: placed.map(|(_, line)| line),
        }
    }

    fn names(&self, function: &Function, edge: &Edge) -> bool {
        function.outcome(edge.from, edge.to).is_some_and(|outcome| squeezed(outcome) == self.words)
    }
}

/// `path`, carried on through blocks and arms that do not match, up to and with `outcome`.
fn extended(function: &Function, mut path: Path, outcome: &Outcome<'_>) -> Option<Path> {
    let is_later_arm = |node: NodeId| function.kinds[node.index()] == NodeKind::Test(TestKind::LaterArm);
    loop {
        let edges = function.graph.edges_from(*path.last()?);
        if let Some(edge) = edges.iter().find(|edge| outcome.names(function, edge)) {
            path.push(edge.to);
            return Some(path);
        }
        let is_unsaid =
            |edge: &&Edge| edge.when.is_none() || edge.when == Some(Side::False) && is_later_arm(edge.to);
        path.push(edges.iter().find(is_unsaid)?.to);
    }
}

fn line(function: &Function, node: NodeId) -> u32 {
    function.details.as_ref().map_or(0, |details| details.nodes[node.index()].line)
}

/// Formatting the source must not undo a mark.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
