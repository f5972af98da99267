//! Any text gives functions or errors. The graphs are sound, probes can be planned, and nothing is lost quietly.
#![no_main]

use cfgtest_cover::probe::{Plan, QuotingMacros, Style};
use cfgtest_graph::{Complexity, anomalies};
use cfgtest_syntax::{Options, Wants, macro_calls, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let plain = parse(text, &Options::default());
    let file = parse(text, &Options { wants: Wants::Probes, ..Options::default() });
    assert_eq!(plain.functions.len(), file.functions.len());
    assert!(file.errors.iter().all(|error| text.get(error.span.range()).is_some()));
    for (function, plain) in file.functions.iter().zip(&plain.functions) {
        assert_eq!(function.graph.edges(), plain.graph.edges());
        assert!(Complexity::of_function(&function.graph, function.predicates()).agrees());
        let details = function.details.as_ref().unwrap();
        assert!(
            details.nodes.iter().flat_map(|node| &node.spans).all(|span| text.get(span.range()).is_some())
        );
        anomalies(&function.subject());
        if let Ok(plan) = Plan::new(function, text, 1, Style::Inline) {
            let probed = plan.edits().clone().apply(text).text;
            assert_eq!(probed.lines().count(), text.lines().count());
        }
    }
    QuotingMacros::defined_in([text]).calls_in(text);
    assert!(macro_calls(text).iter().all(|call| text.get(call.arguments.range()).is_some()));
    if file.errors.is_empty()
        && let Ok(tree) = syn::parse_file(text)
    {
        for item in tree.items {
            if let syn::Item::Fn(item) = item {
                assert!(file.functions.iter().any(|function| item.sig.ident == function.name));
            }
        }
    }
});
