//! What each node does to variables.

use cfgtest_graph::AccessKind;
use cfgtest_syntax::Function;

use crate::support::{details, functions};

/// The accesses as `node:` and then `=x` defined, `~x` maybe defined, `@x` bound, `x` used and `-x` killed.
/// A shadowing variable has a `'`.
fn accesses(function: &Function) -> String {
    let details = details(function);
    let (mut words, mut last) = (Vec::new(), None);
    for access in details.accesses.iter().filter(|access| access.kind != AccessKind::Declare) {
        if last.replace(access.node) != Some(access.node) {
            words.push(format!("{}:", access.node.0));
        }
        let (earlier, name) = (
            &details.variables[..access.variable.0 as usize],
            &details.variables[access.variable.0 as usize].name,
        );
        let sign = match access.kind {
            AccessKind::Define => "=",
            AccessKind::MayDefine => "~",
            AccessKind::Bind => "@",
            AccessKind::Kill => "-",
            AccessKind::Use | AccessKind::Declare => "",
        };
        words.push(format!(
            "{sign}{name}{}",
            "'".repeat(earlier.iter().filter(|other| other.name == *name).count())
        ));
    }
    words.join(" ")
}

#[track_caller]
fn check(text: &str, want: &[&str]) {
    assert_eq!(functions(text).iter().map(accesses).collect::<Vec<_>>(), want, "{text}");
}

#[test]
fn gcd() {
    check(
        "fn gcd(mut x: u32, mut y: u32) { while x != y { if x > y { x -= y } else { y -= x } } x }",
        &["0: =x =y 1: x y 2: x y 3: y x =x 4: x y =y 5: x"],
    );
}

#[test]
fn scopes_are_lexical() {
    check("fn f(x: u8) { let x = x; { let x; x = 1; } x }", &["0: =x 1: x =x' =x'' x'"]);
    check("fn f(x: u8) { if let A(x) = x { x } else { x } }", &["0: =x 1: x @x' 2: x' 3: x"]);
    check("fn f(&self, (a, S { b, .. }): T) { g(self, a, b, c, m::a) }", &["0: =self =a =b 1: self a b"]);
}

#[test]
fn some_writes_only_may_define() {
    check(
        "fn f(mut a: A, b: B) { a.m(); b.m(); g(&mut b.f); b.f = 1; *b = 1; b[a] += 1; }",
        &["0: =a =b 1: a ~a b b ~b ~b b ~b b a ~b"],
    );
    check(
        "fn f(a: A, b: B) { (a, [b]) = g(); drop(a); mem::drop(b); other::drop(b) }",
        &["0: =a =b 1: =a =b -a -b b"],
    );
}

#[test]
fn patterns_bind_at_their_test() {
    check(
        "fn f(v: V) { match v { A(n) | B(n) => n, C => 0, D(m) => m } }",
        &["0: =v 1: v @n @m 2: n 3: v 5: m"],
    );
    check("fn f(v: V) { match g(v) { A => 0, B => 1, _ => 2 } }", &["0: =v 1: v"]);
    check(
        "fn f(v: V) { for n in v { let A(m) = n else { break }; m; } }",
        &["0: =v 1: v 2: @n 3: n @m 5: m"],
    );
}

#[test]
fn a_read_counts_where_its_value_is_consumed() {
    check("fn f(a: A, b: B) { let c = a + b?; if unsafe { c } {} }", &["0: =a =b 1: b 2: a =c 3: c"]);
}

#[test]
fn macros_use_what_they_name() {
    check("fn f(a: A, b: B, s: S) { quote_spanned!(s => b #(#a)*) }", &["0: =a =b =s 1: s a"]);
    check("fn f(a: A) { macro_rules! m { () => { a } } m!() }", &["0: =a 1: a"]);
    check("fn f(a: A, b: B, w: W) { println!(\"{a:0w$} {{b}} {b}\", b = 1); }", &["0: =a =b =w 1: a w"]);
    check(
        "fn f(a: A, b: B) { assert!(a && b); odd!(@ (x.a) 0..b \"{a}\"); matches!(1, _ if b) }",
        &["0: =a =b 1: a b b a b"],
    );
}

#[test]
fn a_macro_may_set_what_was_only_declared() {
    check("fn f() { let a; braced!(a in b); g(a) }", &["1: =a a"]);
}

#[test]
fn cfg_twins_are_one_variable() {
    check("fn f() { #[cfg(a)] let n = 1; #[cfg(not(a))] let n: u8 = 2; n }", &["1: =n ~n n"]);
}

#[test]
fn a_closure_uses_what_it_captures() {
    check(
        "fn f(a: A, mut b: B) { g(|n| || { b = a + n; a }) }",
        &["0: =a =b 1: a b ~b", "0: =n =a =b 1: a n b ~b", "0: =a =n =b 1: a n ~b a"],
    );
}
