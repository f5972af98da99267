use cfgtest_graph::{NodeId, PlainGraph, parse_paths, parse_test_paths};

use crate::random::for_seeds;

const CLEAN: &str = "initial: a\nfinal: c\na b\nb c\nc a\n";

#[test]
fn a_graph_reads_the_same_however_it_is_saved() {
    let clean = format!("{:?}", PlainGraph::parse(CLEAN).unwrap());
    for text in [
        "\u{feff}Initial: a\r\nFINAL:c\r\n\r\na\tb\r\n  b -> c # on\r\nc,a",
        "initial : [a]\rfinal: {c}\ra->b;\rb --> c\rc\u{a0}→ a\r",
        "\"a\",\"b\"\n(b, c),\n[c, a]\na b\n,\nfinal: c, c\ninitial: a",
    ] {
        assert_eq!(format!("{:?}", PlainGraph::parse(text).unwrap()), clean, "{text:?}");
    }
}

#[test]
fn names_are_any_words() {
    let plain = PlainGraph::parse("State::Idle -> Some(x)\nSome(x) 8:30\n8:30 開始\n開始 final").unwrap();
    assert_eq!(plain.names, ["State::Idle", "Some(x)", "8:30", "開始", "final"]);
    assert_eq!((plain.graph.initial(), plain.graph.finals()), (&[NodeId(0)][..], &[NodeId(4)][..]));
    assert_eq!(PlainGraph::parse("10 2\n2 1").unwrap().names, ["1", "2", "10"]);
}

#[test]
fn a_mistake_in_a_graph_has_its_place_and_cause() {
    for (text, expected) in [
        ("1 2\n3", "2:1: an edge joins two nodes, but this line names only `3`"),
        ("é 2 3", "1:5: an edge joins two nodes, but this line names 3"),
        ("start: 1\n1 2", "1:1: expected `initial:`, `final:` or an edge, found `start:`"),
        ("1 2\nfinal:", "2:1: `final:` names no node"),
        ("1 2\nfinal: 22", "2:8: no edge starts or ends at `22`"),
        ("1 2\n2 1", "1:1: every node has an edge in, so none is initial"),
        ("# nothing", "1:1: the graph is empty"),
        ("1 2\n2\u{200b} 3", "2:2: this line holds the invisible character U+200B"),
    ] {
        let error = PlainGraph::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn paths_must_be_paths_of_the_graph() {
    let PlainGraph { graph, names } = PlainGraph::parse(CLEAN).unwrap();
    assert_eq!(parse_paths("[b, c]\r\n\r\nb c", &graph, &names).unwrap(), [[NodeId(1), NodeId(2)]; 2]);
    for (text, expected) in [
        ("a b c\na b a", "2:3: the graph has no edge b -> a"),
        ("a z", "1:3: the graph has no node `z`"),
        ("b c", "1:1: a test path must start at an initial node, and `b` is not one (`a` is)"),
        ("a b", "1:3: a test path must end at a final node, and `b` is not one (`c` is)"),
    ] {
        assert_eq!(parse_test_paths(text, &graph, &names).unwrap_err().to_string(), expected);
    }
}

#[test]
fn any_text_is_a_graph_with_ends_or_an_error_on_one_of_its_lines() {
    let pieces = [
        "a", "é", "1", " ", " ", "\n", "\n", "->", "-", ":", "initial:", "final:", "[", "]", "#", ",",
        "\u{feff}",
    ];
    for_seeds(5000, |rng| {
        let text: String = (0..rng.u32(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        match PlainGraph::parse(&text) {
            Ok(plain) => assert!(!plain.graph.initial().is_empty() && !plain.graph.finals().is_empty()),
            Err(error) => assert!(error.line as usize <= text.lines().count().max(1)),
        }
    });
}
