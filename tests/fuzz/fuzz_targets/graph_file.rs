//! Any text gives a graph or an error. Saving it otherwise changes nothing, and every criterion can be listed.
#![no_main]

use cfgtest_graph::{Complexity, Criterion, PlainGraph, Plan, Subject};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(plain) = PlainGraph::parse(text) else { return };
    let windows = PlainGraph::parse(&text.replace('\n', "\r\n")).unwrap();
    assert_eq!((windows.graph.edges(), &windows.names), (plain.graph.edges(), &plain.names));
    assert!(Complexity::of_graph(&plain.graph).agrees());
    // Counting is exponential on dense graphs, which would only slow the search.
    if plain.graph.edges().len() <= 14 {
        let subject = Subject::new(&plain.graph);
        for requirements in
            Criterion::ALL.iter().filter_map(|criterion| criterion.requirements(&subject).ok())
        {
            let listed = requirements.list(20);
            assert!(listed.len() == 20 || requirements.count() == listed.len().into());
            assert!(
                Plan::Fewest.test_paths(&subject, &listed).paths.len()
                    <= Plan::Short.test_paths(&subject, &listed).paths.len()
            );
        }
    }
});
