//! Generated code is read, and input past a limit is refused with its place and cause. All of it runs on a
//! test thread's small stack.

use cfgtest_syntax::{MAX_BRACKET_DEPTH, MAX_CHAIN, MAX_NESTING, MAX_TEXT_BYTES, Wants};

use crate::support::{function, paths, read};

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn generated_code_is_read() {
    let arms = numbered(10_000, |n| format!("{n} => a(),"));
    let guarded = numbered(2_000, |n| format!("{n} if g => {{}}"));
    for (body, tests) in [
        (format!("match v {{ {arms} _ => b() }}"), 10_000),
        (format!("while c {{ match v {{ {guarded} _ => b() }} }}"), 4_001),
        ("if a.b(c) == 1 { d() } else ".repeat(5_000) + "{}", 5_000),
        ("if a { b() } ".repeat(5_000), 5_000),
        (format!("if {} b {{}}", "a && ".repeat(4_999)), 5_000),
        (format!("a{}", ".b()?".repeat(5_000)), 5_000),
        (format!("let a: {}u8{};", "V<".repeat(2_000), ">".repeat(2_000)), 0),
        ("while a {".repeat(200) + &"}".repeat(200), 200),
        ("{".repeat(MAX_BRACKET_DEPTH - 1) + &"}".repeat(MAX_BRACKET_DEPTH - 1), 0),
    ] {
        assert_eq!(function(&body).predicates(), tests);
    }
}

#[test]
fn a_long_list_is_no_chain() {
    assert_eq!(function(&format!("[{}]", "1 << 2,".repeat(MAX_CHAIN / 2))).predicates(), 0);
}

#[track_caller]
fn check_refused(body: &str, cause: &str) {
    let file = read(&format!("fn f() {{ {body} }}\nfn g() {{}}"), Wants::Graph);
    assert!(file.errors.len() == 1 && file.errors[0].message.contains(cause), "{:?}", file.errors);
    assert_eq!(paths(&file).last(), Some(&"g"));
}

#[test]
fn chains_past_the_limit_are_refused() {
    for link in ["!", "||", "a =", "V<", "V<A,", "|a, b|", "return ", ".m()"] {
        check_refused(&link.repeat(MAX_CHAIN + 1), "chained");
    }
    check_refused(&format!("({0}){0}", "a?".repeat(MAX_CHAIN * 2 / 3)), "chained");
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nest = |open: &str, close: &str, depth: usize| open.repeat(depth) + "1" + &close.repeat(depth);
    check_refused(&nest("(", ")", MAX_BRACKET_DEPTH), "brackets nest");
    check_refused(&nest("|| ", "", MAX_NESTING), "closures and macros nest");
    check_refused(&nest("m!(", ")", MAX_NESTING + 1), "closures and macros nest");
    check_refused(&nest("fn a() {", "}", MAX_NESTING), "closures and macros nest");
    let modules = read(&("mod a {".repeat(100_000) + &"}".repeat(100_000)), Wants::Graph);
    assert_eq!(modules.errors.len(), 1);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    assert_eq!(
        read(&" ".repeat(MAX_TEXT_BYTES + 1), Wants::Graph).errors[0].message,
        "the file is larger than 64 MB"
    );
}
