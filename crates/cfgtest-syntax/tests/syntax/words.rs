//! Nodes, outcomes and decisions in the source's words.

use cfgtest_graph::{Condition, Next, NodeId};

use crate::support::{details, function, functions};

#[test]
fn each_kind_of_test_tells_its_outcomes() {
    for (body, yes, no) in [
        ("if x > y {}", "x > y is true", "x > y is false"),
        ("if !done {}", "done is false", "done is true"),
        ("s.parse()?", "s.parse()? succeeds", "s.parse()? fails"),
        (
            "match token { Token::Comma => 1, _ => 2 }",
            "token matches Token::Comma",
            "token does not match Token::Comma",
        ),
        ("let Some(n): Option<u8> = v else { return };", "v matches Some(n)", "v does not match Some(n)"),
        ("for line in lines {}", "for line in lines has an item", "for line in lines has no more items"),
        ("ready!(poll())", "ready!(poll()) is ready", "ready!(poll()) is pending"),
        ("loop {}", "loop goes on", "loop ends"),
        ("#[cfg(unix)] return;", "cfg(unix) is on", "cfg(unix) is off"),
        ("select! { n = a => 1, _ = b => 2 }", "n = a is selected", "n = a is not selected"),
    ] {
        let function = function(body);
        let outcomes = details(&function).nodes.iter().find_map(|node| node.outcomes.clone());
        assert_eq!(outcomes, Some([yes.into(), no.into()]));
    }
}

#[test]
fn every_kind_of_expression_knows_its_ends() {
    let statements = "[a]¦[a; 2]¦a = b¦async move {}¦a.await¦a + b¦a()¦a as Vec<u8>¦for<'a> |a| b¦async move |a| b¦move || a¦|a| -> u8 { b }¦const {}¦a.0¦\
        a[0]¦_¦1¦m::n!(a)¦a.b::<u8>()¦(a)¦::a::b::<u8>¦<A as B>::c¦a..¦..=b¦..¦&raw mut a¦&a¦&&a¦S { a }¦()¦-a¦yield¦yield a¦return¦return a¦break¦break 'a¦break a¦continue¦continue 'a";
    for statement in statements.split('¦') {
        assert_eq!(details(&function(&format!("{statement};"))).nodes[1].text, statement);
    }
    for value in [
        "'a: {}",
        "'a: for a in b {}",
        "'a: loop { break }",
        "'a: while a {}",
        "if a {}",
        "if a {} else {}",
        "match a { _ => b }",
        "try {}",
        "unsafe { a? }",
    ] {
        assert!(
            details(&function(&format!("g({value}, 1)")))
                .nodes
                .iter()
                .any(|node| node.text.ends_with("g(…, 1)")),
            "{value}"
        );
    }
}

#[test]
fn rewrapping_and_comments_change_no_text() {
    let wrapped = function("if a\n .b( // why\n c,\n d,\n )\n /* so */ == 1 {}");
    assert_eq!(details(&wrapped).nodes[1].text, "a.b(c, d) == 1");
}

#[test]
fn long_text_loses_its_middle() {
    let function = function(&format!("if first({} last) {{}}", "between, ".repeat(1000)));
    let text = &details(&function).nodes[1].text;
    assert!(
        text.starts_with("first(between")
            && text.contains(" … ")
            && text.ends_with("last)")
            && text.chars().count() <= 160,
        "{text}"
    );
}

#[test]
fn a_node_knows_its_line_and_its_spans() {
    let text = "fn f() {\n let n = a\n .b()?\n .c();\n}";
    let found = functions(text);
    let view = |id: usize| {
        let node = &details(&found[0]).nodes[id];
        (node.line, node.spans.iter().map(|span| &text[span.range()]).collect::<Vec<_>>())
    };
    assert_eq!([view(1), view(2)], [(3, vec!["a\n .b()?"]), (2, vec!["let n =", ".c()"])]);
}

#[test]
fn what_ensure_tests_is_a_decision() {
    let want =
        Condition { test: Some(NodeId(1)), on_true: Next::Outcome(true), on_false: Next::Outcome(false) };
    assert_eq!(details(&function("ensure!(a > 1, \"small\"); b()")).decisions[0].conditions, [want]);
}

#[test]
fn a_decision_knows_how_it_is_evaluated() {
    let function = function("!(a || b) && g(c && d)");
    let details = details(&function);
    let condition =
        |test: Option<u32>, on_true, on_false| Condition { test: test.map(NodeId), on_true, on_false };
    let want = [
        condition(Some(1), Next::Outcome(false), Next::Condition(1)),
        condition(Some(2), Next::Outcome(false), Next::Condition(2)),
        condition(None, Next::Outcome(true), Next::Outcome(false)),
    ];
    assert_eq!(details.decisions[0].conditions, want);
    let texts: Vec<_> = details.decision_sources.iter().map(|source| source.conditions.join(" / ")).collect();
    assert_eq!(texts, ["a / b / g(c && d)", "c / d"]);
}
