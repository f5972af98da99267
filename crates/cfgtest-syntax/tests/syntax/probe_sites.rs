//! Where probes can stand. `cover`'s tests show that probes there work.

use cfgtest_syntax::{Landing, Operator, Probes, Site, Span, Unprobed};

use crate::support::{details, functions};

/// The probes of the first function, and a way to read their spans.
fn probes(text: &str) -> (Probes, impl Fn(Span) -> String) {
    (details(&functions(text)[0]).probes.clone(), |span: Span| text[span.range()].to_owned())
}

#[test]
fn a_condition_that_the_build_decides_has_its_predicate() {
    let (probes, _) =
        probes("fn f() { if cfg!(unix,) && !std::cfg!(a = \"b\") && true && !false && m!() && 1 == n {} }");
    let fixed = probes.sites.iter().map(|site| match site {
        Site::Condition { fixed, .. } => fixed.as_deref(),
        other => panic!("{other:?}"),
    });
    let want = [Some("unix"), Some("not(a = \"b\")"), Some("all()"), Some("not(any())"), None, None];
    assert_eq!(fixed.collect::<Vec<_>>(), want);
}

#[test]
fn comparisons_are_found_in_conditions_values_and_patterns() {
    let text = "fn f() { if a <= 1 && s.starts_with('x') && g(b >= 2) { c < d; } match e { MAX => 1, 3..=4 => 2, X(n) => 3, _ => 4 } }";
    let (probes, text) = probes(text);
    let found: Vec<_> =
        probes.comparisons.iter().map(|it| (text(it.left), text(it.right), it.operator.clone())).collect();
    let want = [
        ("a", "1", Operator::Binary("<=")),
        ("s", "'x'", Operator::Method("starts_with".into())),
        ("b", "2", Operator::Binary(">=")),
        ("c", "d", Operator::Binary("<")),
        ("e", "MAX", Operator::Pattern),
        ("e", "3..=4", Operator::Pattern),
    ];
    assert_eq!(found, want.map(|(left, right, operator)| (left.into(), right.into(), operator)));
}

#[test]
fn a_foreign_macro_lands_after_its_statement_or_around_its_value() {
    let source = "fn f() { let a = m!(); if b { return g(n!()); } o!() }";
    let (probes, text) = probes(source);
    let landings = probes.sites.iter().filter_map(|site| match *site {
        Site::Foreign { landing: Landing::Statement(at), .. } => Some(source[9..at as usize].to_owned()),
        Site::Foreign { landing: Landing::Value(value), .. } => Some(text(value)),
        _ => None,
    });
    assert_eq!(landings.collect::<Vec<_>>(), ["let a = m!();", "g(n!())", "o!()"]);
}

#[test]
fn a_first_statement_stands_after_inner_attributes_and_docs() {
    let source = "async fn f() -> impl T { #![allow(a)] //! Docs.\n b }";
    let (probes, text) = probes(source);
    assert_eq!((&source[probes.start.unwrap() as usize..], probes.tail.map(text)), ("b }", Some("b".into())));
    assert!(probes.is_async && probes.returns_impl);
}

#[test]
fn some_functions_take_no_probes() {
    assert_eq!(probes("const fn f() {}").0.unprobed, Some(Unprobed::Const));
    assert_eq!(probes("#[unsafe(naked)] fn f() {}").0.unprobed, Some(Unprobed::Naked));
}
