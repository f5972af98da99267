//! Any text gives paths of the graph or an error.
#![no_main]

use cfgtest_graph::{PlainGraph, parse_paths, parse_test_paths};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let PlainGraph { graph, names } = PlainGraph::parse("1 2\n2 2\n2 é\né 2\né end\n1 end").unwrap();
    for path in parse_paths(text, &graph, &names).unwrap_or_default() {
        assert!(!path.is_empty() && path.windows(2).all(|step| graph.successors(step[0]).contains(&step[1])));
    }
    for path in parse_test_paths(text, &graph, &names).unwrap_or_default() {
        assert!(graph.initial().contains(&path[0]) && graph.finals().contains(&path[path.len() - 1]));
    }
});
