//! Each rule of `docs/graph-rules.md`. The graphs are worked out from the rules, not recorded.

use cfgtest_syntax::{NodeKind, Options, TestKind, parse};

use crate::support::{details, function, functions, sketch};

#[track_caller]
fn check(body: &str, want: &str) {
    assert_eq!(sketch(&function(body)), want, "{body}");
}

#[track_caller]
fn check_tests(body: &str, want: usize) {
    assert_eq!(function(body).predicates(), want, "{body}");
}

#[test]
fn a_straight_run_is_one_block() {
    check("", "");
    check("a();; fn g() {} b()", "1 a(); b()>x");
    check("a(); loop { b(); break } 'c: { d() } e()", "1 a(); b(); break; d(); e()>x");
    check("let n = unsafe { a(); b() };", "1 let n = unsafe { a(); b() }>x");
}

#[test]
fn a_test_evaluates_its_own_condition() {
    check("if unsafe { a() } { b() }", "1 unsafe { a() }>2,x | 2 b()>x");
    check("match a() { 0 => b(), _ => c() }", "1 a() matches 0>2,3 | 2 b()>x | 3 c()>x");
}

#[test]
fn sides_that_would_meet_get_an_empty_block() {
    check("if a {}", "1 a>2,x | 2 >x");
    check("a()?;", "1 a()?>2,x | 2 >x");
}

#[test]
fn each_operand_is_a_test() {
    check("if a && (b || !c) { d() }", "1 a>2,x | 2 b>4,3 | 3 !c>4,x | 4 d()>x");
    check("if !(a && b) { c() }", "1 a>2,3 | 2 b>x,3 | 3 c()>x");
    check("if let A(n) = a && n > 0 { b() }", "1 let A(n) = a>2,x | 2 n > 0>3,x | 3 b()>x");
}

#[test]
fn the_last_operand_of_a_value_is_computed() {
    check("a && b", "1 a>2,x | 2 b>x");
    check("let n = !(a || b);", "1 a>3,2 | 2 b>3 | 3 let n = …>x");
    check("a || return; b()", "1 a>3,2 | 2 return>x | 3 b()>x");
}

#[test]
fn loops() {
    check("while a {}", "1 a>1,x");
    check("a(); for n in b { c() }", "1 a(); b>2 | 2 for n in b>3,x | 3 c()>2");
    check("loop { if a { break } b() } c()", "1 a>2,3 | 2 break; c()>x | 3 b()>1");
    check(
        "'o: while a { while b { if c { continue 'o } break 'o } }",
        "1 a>2,x | 2 b>3,1 | 3 c>4,5 | 4 continue 'o>1 | 5 break 'o>x",
    );
}

#[test]
fn only_a_loop_with_no_way_out_gets_a_never_edge() {
    let never = |body| function(body).graph.edges().iter().filter(|edge| edge.never).count();
    check("loop { a() }", "1 loop>2,x | 2 a()>1");
    assert_eq!(never("loop { a() }"), 1);
    assert_eq!(never("loop { if a { loop {} } }"), 1);
    assert_eq!(never("loop { if a { break } } loop {}"), 1);
    assert_eq!(never("loop { loop { if a { break } } }"), 1);
    assert_eq!(never("loop { a()?; }"), 0);
    assert_eq!(never("loop { if a { panic!() } }"), 0);
}

#[test]
fn a_foreign_macro_may_hide_a_break() {
    check("loop { step!() } a()", "1 loop>2,3 | 2 step!()>1 | 3 a()>x");
    check_tests("loop { step!(); if a { return } }", 1);
    check_tests("loop { step!(); if a { break } } b()", 1);
    check("loop { println!() } a()", "1 loop>2,x | 2 println!()>1");
}

#[test]
fn ways_out() {
    check("let A(n) = a else { return }; b()", "1 let A(n) = a>3,2 | 2 return>x | 3 b()>x");
    check("let A(n) = a else { die() }; b()", "1 let A(n) = a>3,2 | 2 die()>x | 3 b()>x");
    check("a(b?, c?)", "1 b?>2,x | 2 c?>3,x | 3 a(…, …)>x");
    check("if a { std::process::exit(1) } b()", "1 a>2,3 | 2 std::process::exit(1)>x | 3 b()>x");
    check("let n = try { a?; b() };", "1 a?>2,3 | 2 b()>3 | 3 let n = …>x");
    check("match a {} b()", "1 match a>x");
}

#[test]
fn the_right_of_an_assignment_runs_first() {
    check("a[b?] = c?;", "1 c?>2,x | 2 b?>3,x | 3 a[…] = …>x");
}

#[test]
fn control_flow_is_found_in_every_operand() {
    for body in [
        "[a?]",
        "[a?; 3]",
        "(a?,)",
        "S { f: a? }",
        "S { ..a? }",
        "a?..",
        "..a?",
        "&a?",
        "&mut a?",
        "&raw const a?",
        "-a?",
        "a? as u8",
        "a?.f",
        "a?.await",
        "a?[0]",
        "b[a?]",
        "a?()",
        "b.m(a?)",
        "b += a?",
        "(b, c[a?]) = d",
        "S { f: b[a?] } = d",
        "return a?",
        "yield a?",
    ] {
        check_tests(body, 1);
    }
}

#[test]
fn code_that_runs_at_compile_time_has_no_tests() {
    check_tests("[0; if N > 1 { 2 } else { 3 }]; const { if N > 1 { 2 } else { 3 } }", 0);
}

#[test]
fn a_pattern_that_cannot_fail_is_no_test() {
    for pattern in ["_", "n", "ref N", "n @ _", "(a, _)", "(..)", "&(a, &b)", "(n)"] {
        check_tests(&format!("match v {{ {pattern} if g => a(), _ => b() }}"), 1);
    }
    for pattern in ["None", "n @ 1", "(a, 0)", "S { a }", "[a]", "a | a"] {
        check_tests(&format!("match v {{ {pattern} if g => a(), _ => b() }}"), 2);
    }
}

/// Whether a false guard on `first` goes on to test `second`.
fn falls_to(first: &str, second: &str) -> bool {
    let function = function(&format!("match v {{ {first} if g => a(), {second} => b(), _ => c() }}"));
    let next = function.graph.successors(cfgtest_graph::NodeId(2))[1];
    function.kinds[next.index()] == NodeKind::Test(TestKind::LaterArm)
}

#[test]
fn a_false_guard_skips_the_arms_that_cannot_match() {
    let apart = [
        ("1", "2"),
        ("-1", "1"),
        ("\"a\"", "\"b\""),
        ("b\"a\"", "b\"b\""),
        ("true", "false"),
        ("'a'..='f'", "'g'"),
        ("0..5", "5.."),
        ("Some(n)", "None"),
        ("E::A", "E::B { .. }"),
        ("Some(1)", "Some(2)"),
        ("(A, n)", "(Bb, _)"),
        ("1 | 2", "3 | 4"),
        ("n @ 1", "&2"),
        ("[1, ..]", "[2]"),
    ];
    let overlapping = [
        ("16", "0x10"),
        ("b'a'", "97"),
        ("0..=5", "5"),
        ("..=MAX", "5"),
        ("Some(n)", "Option::Some(1)"),
        ("LOW", "HIGH"),
        ("1 | 2", "2 | 3"),
        ("(.., 1)", "(2, ..)"),
        ("[r @ .., 1]", "[_, 2, 1]"),
        ("Self(1)", "Name(1)"),
        ("1.0", "1.00"),
        ("m!()", "1"),
    ];
    for (first, second) in apart {
        assert!(!falls_to(first, second), "{first} and {second}");
    }
    for (first, second) in overlapping {
        assert!(falls_to(first, second), "{first} and {second}");
    }
}

#[test]
fn cfg_twins_are_both_alive() {
    check("#[cfg(a)] return b; #[cfg(not(a))] c()", "1 cfg(a)>2,3 | 2 return b>x | 3 c()>x");
    check("#[cfg(a)] #[cfg(b)] { c?; } d()", "1 cfg(all(a, b))>2,3 | 2 c?>3,x | 3 d()>x");
    check_tests("#[cfg(a)] b(); #[cfg(a)] let c = d;", 0);
    check_tests("#[cfg(a)] b = c?;", 2);
    check_tests("S { #[cfg(a)] f: 1, #[cfg(not(a))] f: todo!(), g: b? }", 2);
    check_tests("g([#[cfg(a)] todo!(), #[cfg(a)] 1]); if b {}", 2);
    check_tests("match v { #[cfg(a)] _ => b(), #[cfg(not(a))] _ => c() }", 1);
    let chain = "1 cfg(a)>2,3 | 2 b()>x | 3 cfg(c)>4,5 | 4 d()>x | 5 e()>x";
    check("cfg_if! { if #[cfg(a)] { b() } else if #[cfg(c)] { d() } else { e() } }", chain);
    check("cfg_select! { a => { b() } c => d(), _ => e() }", chain);
}

#[test]
fn dead_code_is_listed_and_keeps_its_closures() {
    let found = functions(
        "fn f() {\n return;\n a(|| b);\n if c {}\n}\nfn g() { match v {\n _ => a(),\n 1 => b() } }",
    );
    assert_eq!(details(&found[0]).unreachable, [[3, 4]]);
    assert_eq!((found[0].predicates(), found[1].path.as_str()), (0, "f::{closure#0}"));
    assert_eq!(details(&found[2]).unreachable, [[8, 8]]);
}

#[test]
fn macros_that_leave() {
    check("if a { bail!(\"{}\", b?) } c()", "1 a>2,4 | 2 b?>3,x | 3 bail!(\"{}\", …)>x | 4 c()>x");
    check("ensure!(a, \"{}\", b && c); d()", "1 ensure!(a, \"{}\", b && c)>2,x | 2 d()>x");
    check("ensure!(a && b); c()", "1 a>2,3 | 2 b>4,3 | 3 ensure!(a && b)>x | 4 c()>x");
    check_tests("ready!(a); r#try!(b); try!(c); ensure!(@odd); todo!(@odd); if d {}", 4);
}

#[test]
fn the_projects_own_macros_leave_once_named() {
    let text = "fn f() { tri!(a); if b { fail!() } c() }";
    let options = Options {
        returning_macros: vec!["fail".into()],
        checking_macros: vec!["tri".into()],
        ..Options::default()
    };
    let graph = &parse(text, &options).functions[0].graph;
    let exit = graph.finals()[0];
    assert_eq!(graph.edges().iter().filter(|edge| edge.to == exit).count(), 3);
    assert_eq!(functions(text)[0].predicates(), 1);
}

#[test]
fn arguments_that_do_not_always_run_have_no_tests() {
    check_tests("assert!(a && b); debug_assert_eq!(a || b, c); assert_eq!(a, b, \"{}\", c && d)", 0);
    check_tests("info!(target: \"t\", k = ?a, %b; \"{}\", c && d); warn!(@odd)", 0);
    check_tests("assert_eq!(a && b, c)", 1);
    check_tests("assert!(a && b?); info!(target: \"t\", \"{}\", c?)", 3);
    check_tests("matches!(a?, B if c && d)", 1);
    assert_eq!(functions("fn f() { assert!(v.iter().all(|n| a && b)) }")[1].predicates(), 1);
}

#[test]
fn other_macros_have_their_arguments_lowered() {
    check_tests("vec![a?; if b { 1 } else { 2 }]; format!(\"{n}\", n = c?); wrap! { let d = e?; d }", 4);
    check_tests("quote! { a? }; stringify!(a?); peek(Token![return]); if b {}", 1);
}

#[test]
fn a_jump_given_to_a_macro_kills_no_code() {
    let function = function("for n in v { skip_if!(n == 0, continue); odd!(@ a?); if n > 5 { a() } }");
    let opaque: Vec<&str> = details(&function).opaque.iter().map(|call| call.name.as_str()).collect();
    assert_eq!((function.predicates(), opaque), (2, vec!["skip_if", "odd"]));
}

#[test]
fn select_is_a_match_on_its_branches() {
    check(
        "select! { biased; n = a, if b => { c() } _ = d => e(), else => f() }",
        "1 n = a, if b>2,3 | 2 c()>x | 3 _ = d>4,5 | 4 e()>x | 5 f()>x",
    );
    check_tests("select! { recv(r) -> m => a(), default => b() }", 1);
    check_tests("select! { n = a => b() }", 0);
}

#[test]
fn a_known_macro_with_other_syntax_is_opaque() {
    for call in [
        "select! {}",
        "select! { a = b }",
        "select! { a = b, c => d }",
        "select! { a -> => b }",
        "select! { a = => b }",
        "select! { a => b, c }",
        "cfg_if! { if a {} }",
        "cfg_if! { if #[cfg] {} }",
        "cfg_if! { else }",
        "cfg_select! { a }",
        "cfg_select! { a => { + } }",
        "cfg_select! { a => + }",
        "assert!(a b)",
        "matches!(=)",
    ] {
        let function = function(call);
        assert_eq!((function.predicates(), details(&function).opaque.len()), (0, 1), "{call}");
    }
}

#[test]
fn edition_2015_is_read() {
    check_tests(
        "let async = try!(a); let dyn: Box<Fn(u8) -> Vec<u8> + Send> = b as &FnMut(); match dyn { 0...5 => await, _ => 0 }",
        2,
    );
    assert_eq!(functions("trait T { fn f(u8, n: u8) { n; } fn g(&self, u8); }").len(), 1);
}
