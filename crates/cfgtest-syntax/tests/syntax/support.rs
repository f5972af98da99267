use cfgtest_graph::NodeId;
use cfgtest_syntax::{Details, Function, Options, ParsedFile, Wants, parse};

pub fn read(text: &str, wants: Wants) -> ParsedFile {
    parse(text, &Options { wants, ..Options::default() })
}

/// The functions of a text that has no errors.
#[track_caller]
pub fn functions(text: &str) -> Vec<Function> {
    let file = read(text, Wants::Probes);
    assert_eq!(file.errors, [], "{text}");
    file.functions
}

/// The function whose body is `body`.
#[track_caller]
pub fn function(body: &str) -> Function {
    functions(&format!("fn f() {{ {body} }}")).swap_remove(0)
}

pub fn details(function: &Function) -> &Details {
    function.details.as_ref().unwrap()
}

pub fn paths(file: &ParsedFile) -> Vec<&str> {
    file.functions.iter().map(|function| function.path.as_str()).collect()
}

/// Each node but the entry and the exit, as `id text>successors`. `x` stands for the exit.
pub fn sketch(function: &Function) -> String {
    let nodes = &details(function).nodes;
    let name = |node: &NodeId| if node.index() + 1 == nodes.len() { "x".into() } else { node.0.to_string() };
    let line = |id: usize| {
        let successors: Vec<String> = function.graph.successors(NodeId(id as u32)).iter().map(name).collect();
        format!("{id} {}>{}", nodes[id].text.replace('\n', "; "), successors.join(","))
    };
    (1..nodes.len() - 1).map(line).collect::<Vec<_>>().join(" | ")
}
