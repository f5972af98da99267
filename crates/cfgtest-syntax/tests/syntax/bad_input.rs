//! A mistake is reported where it is, and costs no more than the function that holds it.

use cfgtest_syntax::Wants;
use fastrand::Rng;

use crate::support::{paths, read};

/// Reads `bad` on line 2, between two good functions.
#[track_caller]
fn check(bad: &str, column: u32, message: &str) {
    let file = read(&format!("fn a() {{}}\n{bad}\nfn z() {{}}\n"), Wants::Probes);
    let errors: Vec<_> =
        file.errors.iter().map(|error| (error.place.column, error.message.as_str())).collect();
    assert_eq!((errors, paths(&file)), (vec![(column, message)], vec!["a", "z"]), "{bad}");
}

#[test]
fn a_body_that_does_not_parse() {
    check("fn b() { let é = 1 let y = 2; }", 20, "expected `;`");
    check("fn b() { try!(a); let x = ; }", 27, "expected an expression");
    check("const B: u8 = |n| ;", 15, "unexpected end of input, expected an expression");
    check("fn b() { “c” }", 10, "unexpected character '“'");
    check("fn b() { ' }", 10, "this character literal is never closed");
}

#[test]
fn stray_text_between_items() {
    check("fnn b() {}", 1, "expected an item, found `fnn`");
    check("let b = 1;", 1, "expected an item, found `let`");
    check("<<<<<<< HEAD", 1, "expected an item, found a merge conflict marker");
    check("fn () {}", 4, "expected a name, found `(`");
    check("fn b {}", 6, "expected `(`, found `{`");
    check("impl B;", 7, "expected `{`, found `;`");
    check("mod b c;", 7, "expected `;` or `{`, found `c`");
    check("b! 1", 4, "expected `(`, `[` or `{`, found `1`");
}

#[test]
fn an_unfinished_item_does_not_swallow_the_next() {
    check("use b::c", 1, "expected `;`, found `fn`");
    check("const B: u8 = 1", 1, "expected `;`, found `fn`");
    check("struct B", 1, "expected `;` or `{`, found `fn`");
    check("fn b<T() {}", 1, "expected `>`, found `fn`");
    assert_eq!(paths(&read("use a::b\nimpl C { fn d() {} }\nuse e;", Wants::Graph)), ["C::d"]);
    assert_eq!(
        read("fn a() {} #[inline]", Wants::Graph).errors[0].message,
        "expected an item, found nothing"
    );
}

#[test]
fn brackets_that_do_not_pair() {
    check("fn b() { c(1; }", 11, "this `(` is never closed");
    check("fn b() { c) }", 11, "this `)` closes nothing");
    check("fn b() {\n    if c {\n}", 8, "this `{` is never closed");
    check("}", 1, "this `}` closes nothing");
}

#[test]
fn lines_that_end_in_cr_alone_are_refused() {
    assert!(read("// A comment.\rfn a() {}\r", Wants::Graph).errors[0].message.contains("CR alone"));
}

#[test]
fn what_never_ends_is_one_error() {
    for (rest, message) in [
        ("\"c }", "this string is never closed"),
        ("r#\"c\" }", "this string is never closed"),
        ("/* /* */ }", "this comment is never closed"),
    ] {
        let file = read(&format!("fn a() {{}}\nfn b() {{\n {rest}"), Wants::Graph);
        let errors: Vec<_> =
            file.errors.iter().map(|error| (error.place.line, error.message.as_str())).collect();
        assert_eq!((errors, paths(&file)), (vec![(3, message)], vec!["a"]));
    }
}

#[test]
fn damage_never_hides_a_function_quietly() {
    let pieces = [
        "fn", "f", "(", ")", "{", "}", "[", "]", "<", ">", ";", ",", "#", "!", "impl", "mod", "const", "=",
        "|", "'", "\"", "é", "\n", "use",
    ];
    let good = "use a ; fn one ( ) { b ( ) } impl < T > C < T > { fn two ( ) { } } const D : u8 = 1 ; fn three ( ) { }";
    for seed in 0..5000 {
        let mut rng = Rng::with_seed(seed);
        let mut words: Vec<&str> = good.split(' ').collect();
        words.insert(rng.usize(..=words.len()), rng.choice(pieces).unwrap());
        let text = words.join(" ");
        let file = read(&text, Wants::Probes);
        let found = ["one", "two", "three"]
            .iter()
            .all(|name| file.functions.iter().any(|function| function.name == *name));
        assert!(found || !file.errors.is_empty() || !file.opaque.is_empty(), "{text}");
    }
}
