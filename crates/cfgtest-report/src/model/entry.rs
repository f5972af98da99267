//! One function, or one plain graph, of a report.

use std::borrow::Cow;
use std::sync::Arc;

use cfgtest_graph::{Anomaly, Complexity, Count, FlowGraph, NodeId, PlainGraph, Subject, count_prime_paths};
use cfgtest_syntax::{Details, Function, FunctionKind, Place};

use crate::{Coverage, Generated, Measurement, Problem, Words};

/// A function or a plain graph, with its numbers.
#[derive(Debug)]
pub struct Entry {
    /// The file, as the user would name it.
    pub file: Arc<str>,
    /// Its name within the file, like `Lexer::next`.
    pub path: String,
    /// The last part of `path`.
    pub name: String,
    /// The line of the name.
    pub line: u32,
    /// The line of its last token.
    pub end_line: u32,
    /// What it is.
    pub kind: Kind,
    /// It is test code.
    pub test: bool,
    /// Its cyclomatic complexity, three ways.
    pub complexity: Complexity,
    /// How many prime paths it has.
    pub prime_paths: Count,
    /// Its graph, and what that was made from. A summary keeps none.
    pub source: Option<Source>,
    /// What the tests ran, if they were run.
    pub measurement: Option<Box<Measurement>>,
    /// What a search for inputs found, if there was one.
    pub generated: Option<Box<Generated>>,
}

/// What an [`Entry`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A body of Rust code.
    Rust(FunctionKind),
    /// A graph file.
    Graph,
}

/// A graph, and what it was made from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A function, read with [`Wants::Words`](cfgtest_syntax::Wants::Words) or more.
    Rust {
        /// The function.
        function: Arc<Function>,
        /// The whole text of its file, which its spans index.
        text: Arc<str>,
    },
    /// A graph file.
    Plain(Arc<PlainGraph>),
}

impl Entry {
    /// The numbers of `function` alone.
    pub fn summary(file: &Arc<str>, function: &Function) -> Self {
        Self {
            file: Arc::clone(file),
            path: function.path.clone(),
            name: function.name.clone(),
            line: function.place.line,
            end_line: function.end_line,
            kind: Kind::Rust(function.kind),
            test: function.test,
            complexity: Complexity::of_function(&function.graph, function.predicates()),
            prime_paths: count_prime_paths(&function.graph),
            source: None,
            measurement: None,
            generated: None,
        }
    }

    /// `function` with its graph. `text` is the whole of its file.
    pub fn detailed(file: &Arc<str>, text: &Arc<str>, function: impl Into<Arc<Function>>) -> Self {
        let function = function.into();
        let summary = Self::summary(file, &function);
        Self { source: Some(Source::Rust { function, text: Arc::clone(text) }), ..summary }
    }

    /// The graph that `file`, of `lines` lines, describes.
    pub fn plain(file: &str, lines: usize, graph: PlainGraph) -> Self {
        let stem = std::path::Path::new(file).file_stem();
        let name = stem.map_or(file.into(), |stem| stem.to_string_lossy()).into_owned();
        Self {
            file: file.into(),
            path: name.clone(),
            name,
            line: 1,
            end_line: lines.max(1) as u32,
            kind: Kind::Graph,
            test: false,
            complexity: Complexity::of_graph(&graph.graph),
            prime_paths: count_prime_paths(&graph.graph),
            source: Some(Source::Plain(Arc::new(graph))),
            measurement: None,
            generated: None,
        }
    }

    /// A bug in cfgtest: the three ways to the complexity have given different numbers.
    pub fn disagreement(&self) -> Option<Problem> {
        let Complexity { regions, edges_nodes, predicates, .. } = self.complexity;
        (!self.complexity.agrees()).then(|| {
            let message = format!(
                "this is a bug in cfgtest, please report it: the complexity of `{}` is {regions} by regions, \
                 {edges_nodes} by edges and nodes, and {predicates} by predicates",
                self.path
            );
            Problem::placed(&*self.file, Place { line: self.line, column: 1 }, message)
        })
    }

    /// What the tests ran, if it was measured.
    pub fn coverage(&self) -> Option<&Coverage> {
        match self.measurement.as_deref()? {
            Measurement::Measured(coverage) => Some(coverage),
            Measurement::Unmeasured { .. } => None,
        }
    }
}

impl Kind {
    /// `fn`, `closure`, `async` or `graph`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust(FunctionKind::Fn) => "fn",
            Self::Rust(FunctionKind::Closure) => "closure",
            Self::Rust(FunctionKind::Async) => "async",
            Self::Graph => "graph",
        }
    }
}

impl Source {
    /// The control flow.
    pub fn graph(&self) -> &FlowGraph {
        match self {
            Self::Rust { function, .. } => &function.graph,
            Self::Plain(plain) => &plain.graph,
        }
    }

    /// The function, unless this is a plain graph.
    pub fn function(&self) -> Option<&Function> {
        match self {
            Self::Rust { function, .. } => Some(function),
            Self::Plain(_) => None,
        }
    }

    /// What ties a function's graph to its source.
    pub fn details(&self) -> Option<&Details> {
        self.function()?.details.as_deref()
    }

    /// What users call `node`: its number or, in a plain graph, its name.
    pub fn node_name(&self, node: NodeId) -> Cow<'_, str> {
        match self {
            Self::Rust { .. } => node.0.to_string().into(),
            Self::Plain(plain) => plain.names[node.index()].as_str().into(),
        }
    }

    /// [`node_name`](Self::node_name) for each node.
    pub fn node_names(&self) -> Vec<String> {
        self.graph().nodes().map(|node| self.node_name(node).into_owned()).collect()
    }

    /// Tells paths and requirements in the source's words. A plain graph has none.
    pub fn words(&self) -> Option<Words<'_>> {
        Words::of(self.function()?)
    }

    /// The data-flow anomalies, the certain ones first, but for those of variables whose names say that they need no use.
    pub fn anomalies(&self) -> Vec<Anomaly> {
        let Some(details) = self.details() else { return Vec::new() };
        let mut anomalies = cfgtest_graph::anomalies(&self.subject());
        anomalies.retain(|anomaly| {
            let name = &details.variables[anomaly.variable.0 as usize].name;
            name != "self" && !name.starts_with('_')
        });
        anomalies.sort_by_key(|anomaly| !anomaly.always);
        anomalies
    }

    /// The graph with its decisions and accesses, for criteria to be applied to.
    pub fn subject(&self) -> Subject<'_> {
        match self {
            Self::Rust { function, .. } => function.subject(),
            _ => Subject::new(self.graph()),
        }
    }
}
