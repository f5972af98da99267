//! `// cfgtest:` comments.

use cfgtest_graph::Side;
use cfgtest_syntax::{Directive, Wants};

use crate::support::{details, function, functions, read};

#[test]
fn a_directive_holds_for_a_function_and_its_closures() {
    let text = "/// Docs.\n// cfgtest: max-complexity 25, a table\n#[inline]\nfn a() { || 1; fn b() {} }\n\
                #[inline]\n//cfgtest:ignore -- old\r\npub fn c() {}\nfn d() {}";
    let found: Vec<_> = functions(text).iter().map(|function| function.directive).collect();
    let ceiling = Some(Directive::MaxComplexity(25));
    assert_eq!(found, [ceiling, ceiling, None, Some(Directive::Ignore), None]);
}

#[test]
fn prose_and_strings_are_no_directives() {
    let text = "/// cfgtest: a tool\n// cfg: ignore\n// cfgtest reads this.\n// cfgtest::parse\nfn a() { \"\n// cfgtest: ignore\n\"; }\n\
                macro_rules! m { () => {\n// cfgtest: ignore\nfn b() {} } }";
    assert_eq!(functions(text)[0].directive, None);
}

#[test]
fn a_wrong_directive_is_an_error() {
    for (text, message) in [
        ("// cfgtest: ignor\nfn a() {}", "did you mean `ignore`?"),
        ("// cfgtest: max_complexity 3\nfn a() {}", "did you mean `max-complexity`?"),
        ("// cfgtest: skip\nfn a() {}", "expected `max-complexity N`"),
        ("// cfgtest: max-complexity\nfn a() {}", "needs a whole number"),
        ("// cfgtest: max-complexity 2.5\nfn a() {}", "needs a whole number"),
        ("// cfgtest: max-complexity 0\nfn a() {}", "needs a whole number"),
        ("// Cfgtest: ignore\nfn a() {}", "is written `// cfgtest: ignore`"),
        ("// cfgtset: ignore\nfn a() {}", "is written `// cfgtest: ignore`"),
        ("/// cfgtest: ignore\nfn a() {}", "is written `// cfgtest: ignore`"),
        ("// cfgtest-ignore\nfn a() {}", "is written `// cfgtest: ignore`"),
        ("// cfgtest: ignore\n// cfgtest: ignore\nfn a() {}", "already has a directive"),
        ("// cfgtest: ignore\nimpl A { fn a() {} }", "above a function"),
        ("fn a() {} // cfgtest: ignore\nfn b() {}", "above a function"),
        ("fn a() {\n// cfgtest: unreachable\n}", "in a branch"),
    ] {
        let file = read(text, Wants::Probes);
        assert!(
            file.errors.len() == 1 && file.errors[0].message.contains(message),
            "{text}: {:?}",
            file.errors
        );
    }
}

#[test]
fn a_mark_finds_its_branch() {
    for (body, want) in [
        ("if a { // MARK\n b() }", "a is true"),
        ("if a { b() } else {\n // MARK\n if c {} }", "a is false"),
        ("if a {\n b();\n c() // MARK\n }", "a is true"),
        ("b();\n // MARK\n if a { c() }", "a is true"),
        ("match a {\n // MARK\n 1 => b(),\n _ => c() }", "a matches 1"),
        ("match a {\n 1 => b(),\n _ => c()?, // MARK\n }", "a does not match 1"),
        ("let n = a()?; // MARK\n", "a()? fails"),
        ("let A = a else { return }; // MARK\n", "a does not match A"),
    ] {
        let function = function(&body.replace("MARK", "cfgtest: unreachable"));
        let details = details(&function);
        let words = |&(test, side): &(cfgtest_graph::NodeId, Side)| {
            details.nodes[test.index()].outcomes.as_ref().unwrap()[usize::from(side == Side::False)].as_str()
        };
        assert_eq!(details.probes.marked_unreachable.iter().map(words).collect::<Vec<_>>(), [want], "{body}");
    }
}
