//! Graphs and paths written as plain text.

mod lines;

use lines::{Line, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Edge, FlowGraph, NodeId, Path};

/// A graph whose nodes have names.
#[derive(Clone, Debug)]
pub struct PlainGraph {
    /// The graph.
    pub graph: FlowGraph,
    /// The name of each node. Nodes stand in the order in which edges first name them or, if every name is
    /// a number, in the order of those.
    pub names: Vec<String>,
}

/// A mistake in a graph or paths file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    /// Its line, from 1.
    pub line: u32,
    /// Its column, in characters from 1.
    pub column: u32,
    /// Its cause.
    pub message: String,
}

impl PlainGraph {
    /// Reads an edge from each line, and the ends from `initial:` and `final:` lines. Without those, the
    /// initial nodes are the ones with no edge in, and the final nodes the ones with no edge out.
    ///
    /// ```
    /// use cfgtest_graph::PlainGraph;
    ///
    /// let door = PlainGraph::parse("initial: shut\nfinal: shut\nshut -> open\nopen -> shut")?;
    /// assert_eq!(door.names, ["shut", "open"]);
    /// # Ok::<(), cfgtest_graph::ParseError>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut file = GraphFile::default();
        lines::read(text).try_for_each(|line| file.add(line?))?;
        file.check_lone_nodes()?;
        let names = file.names();
        let ids = ids(names.iter().copied());
        let mut seen = FxHashSet::default();
        let edges = file.edges.iter().map(|[from, to]| Edge::plain(ids[from.text], ids[to.text]));
        let edges: Vec<_> = edges.filter(|&edge| seen.insert(edge)).collect();
        let initial = ends(&file.initial, &ids, edges.iter().map(|edge| edge.to), ["initial", "in"])?;
        let finals = ends(&file.finals, &ids, edges.iter().map(|edge| edge.from), ["final", "out"])?;
        let graph = FlowGraph::new(names.len(), edges, &initial, &finals);
        Ok(Self { graph, names: names.into_iter().map(str::to_owned).collect() })
    }
}

/// Reads a path of `graph` from each line. `names` has the name of each node.
pub fn parse_paths(text: &str, graph: &FlowGraph, names: &[String]) -> Result<Vec<Path>, ParseError> {
    let ids = ids(names.iter().map(String::as_str));
    lines::read(text).map(|line| path(&line?, graph, &ids)).collect()
}

/// Like [`parse_paths`], but each must run from an initial node to a final one.
pub fn parse_test_paths(text: &str, graph: &FlowGraph, names: &[String]) -> Result<Vec<Path>, ParseError> {
    let ids = ids(names.iter().map(String::as_str));
    let test_path = |line: Line<'_>| {
        let path = path(&line, graph, &ids)?;
        let ends =
            [(0, graph.initial(), "start at an initial"), (path.len() - 1, graph.finals(), "end at a final")];
        for (at, allowed, rule) in ends {
            if allowed.binary_search(&path[at]).is_err() {
                let word = line.words[at];
                let hint = if let [only] = allowed {
                    format!(" (`{}` is)", names[only.index()])
                } else {
                    String::new()
                };
                return Err(
                    word.error(format!("a test path must {rule} node, and `{}` is not one{hint}", word.text))
                );
            }
        }
        Ok(path)
    };
    lines::read(text).map(|line| test_path(line?)).collect()
}

type Ids<'a> = FxHashMap<&'a str, NodeId>;

fn ids<'a>(names: impl Iterator<Item = &'a str>) -> Ids<'a> {
    names.zip((0..).map(NodeId)).collect()
}

fn path(line: &Line<'_>, graph: &FlowGraph, ids: &Ids<'_>) -> Result<Path, ParseError> {
    if let Some(label) = line.label {
        return Err(label.error(format!("expected a path such as `1 2 4`, found `{}:`", label.text)));
    }
    let mut path = Path::new();
    for (index, word) in line.words.iter().enumerate() {
        let &node =
            ids.get(word.text).ok_or_else(|| word.error(format!("the graph has no node `{}`", word.text)))?;
        if path.last().is_some_and(|&from| graph.edge(from, node).is_none()) {
            let from = line.words[index - 1];
            return Err(from.error(format!("the graph has no edge {} -> {}", from.text, word.text)));
        }
        path.push(node);
    }
    Ok(path)
}

/// The nodes that were `named` or, failing that, those that are not `inner`.
fn ends(
    named: &[Word<'_>],
    ids: &Ids<'_>,
    inner: impl Iterator<Item = NodeId>,
    [label, direction]: [&str; 2],
) -> Result<Vec<NodeId>, ParseError> {
    let mut is_end = vec![named.is_empty(); ids.len()];
    inner.for_each(|node| is_end[node.index()] = false);
    named.iter().for_each(|word| is_end[ids[word.text].index()] = true);
    let ends: Vec<_> =
        (0..).map(NodeId).zip(is_end).filter_map(|(node, is_end)| is_end.then_some(node)).collect();
    let message = match (ends.is_empty(), ids.is_empty()) {
        (false, _) => return Ok(ends),
        (true, true) => "the graph is empty: write an edge on each line, such as `1 -> 2`".to_owned(),
        (true, false) => {
            format!("every node has an edge {direction}, so none is {label}: add a line `{label}: NODE`")
        }
    };
    Err(ParseError { line: 1, column: 1, message })
}

#[derive(Default)]
struct GraphFile<'a> {
    edges: Vec<[Word<'a>; 2]>,
    initial: Vec<Word<'a>>,
    finals: Vec<Word<'a>>,
}

impl<'a> GraphFile<'a> {
    fn add(&mut self, line: Line<'a>) -> Result<(), ParseError> {
        let Some(label) = line.label else { return self.add_edge(&line.words) };
        let list = match label.text.to_ascii_lowercase().as_str() {
            "initial" => &mut self.initial,
            "final" => &mut self.finals,
            _ => {
                return Err(
                    label.error(format!("expected `initial:`, `final:` or an edge, found `{}:`", label.text))
                );
            }
        };
        if line.words.is_empty() {
            return Err(label.error(format!("`{}:` names no node", label.text)));
        }
        list.extend(line.words);
        Ok(())
    }

    fn add_edge(&mut self, words: &[Word<'a>]) -> Result<(), ParseError> {
        match *words {
            [] => {}
            [from, to] => self.edges.push([from, to]),
            [only] => {
                return Err(
                    only.error(format!("an edge joins two nodes, but this line names only `{}`", only.text))
                );
            }
            [_, _, third, ..] => {
                let message = format!(
                    "an edge joins two nodes, but this line names {}: write one edge on each line",
                    words.len()
                );
                return Err(third.error(message));
            }
        }
        Ok(())
    }

    /// A node with no edge can only be a whole test path. Anything else is likely to be a slip of the pen.
    fn check_lone_nodes(&self) -> Result<(), ParseError> {
        let on_edges: FxHashSet<_> = self.edges.iter().flatten().map(|word| word.text).collect();
        for (these, those) in [(&self.initial, &self.finals), (&self.finals, &self.initial)] {
            let those: FxHashSet<_> = those.iter().map(|word| word.text).collect();
            let is_stray = |word: &&Word<'_>| !on_edges.contains(word.text) && !those.contains(word.text);
            if let Some(word) = these.iter().find(is_stray).filter(|_| !on_edges.is_empty()) {
                return Err(word.error(format!("no edge starts or ends at `{}`", word.text)));
            }
        }
        Ok(())
    }

    fn names(&self) -> Vec<&'a str> {
        let mut seen = FxHashSet::default();
        let words = self.edges.iter().flatten().chain(&self.initial).chain(&self.finals);
        let mut names: Vec<_> = words.map(|word| word.text).filter(|&name| seen.insert(name)).collect();
        if names.iter().all(|name| name.parse::<u64>().is_ok()) {
            names.sort_by_cached_key(|name| name.parse::<u64>().ok());
        }
        names
    }
}
