//! Which functions a file has, what they are called, and what is known of them.

use cfgtest_syntax::{FunctionKind, Place, Wants, parse_modules};

use crate::support::{details, functions, paths, read, sketch};

#[track_caller]
fn check(text: &str, want: &[&str]) {
    let file = read(text, Wants::Graph);
    assert_eq!(file.errors, []);
    assert_eq!(paths(&file), want);
}

#[test]
fn an_impl_is_named_without_its_own_parameters() {
    for (header, name) in [
        ("<'a> Lexer<'a>", "Lexer"),
        (
            "<'a, T: Into<u8>, const N: usize> Iterator for &'a mut Lexer<'a, T, N> where T: for<'b> X<'b>",
            "<&mut Lexer as Iterator>",
        ),
        ("<T> From<Vec<T>> for Pair<u8, T,>", "<Pair<u8, T> as From<Vec<T>>>"),
        ("<'a> From<Cow<'a, str>> for Wrap<Ref<'a>>", "<Wrap<Ref> as From<Cow<str>>>"),
        (" dyn Any + Send + 'static", "<dyn Any + Send>"),
        (" fmt::Display for (A, B,)", "<(A, B) as fmt::Display>"),
        ("<F: Fn(u8) -> u8> X for [F; 3]", "<[F; 3] as X>"),
        (" X for for<'a> fn(&'a u8) -> u8", "<fn(&u8) -> u8 as X>"),
        (" !", "!"),
        (" X for &mut !", "<&mut ! as X>"),
        (" <T as X>::Out", "<T as X>::Out"),
        (" X for m! { a }", "<m!{a} as X>"),
    ] {
        check(&format!("impl{header} {{ fn f() {{}} }}"), &[&format!("{name}::f")]);
    }
}

#[test]
fn every_kind_of_item_is_known() {
    let text = r#"#!/usr/bin/env run
        #![allow(unused)]
        extern crate a as b;
        pub(in crate::m) use a::{b, c};
        struct A; struct B(fn(u8)) where u8: X; struct C<const N: usize = { 1 }> { a: u8 }
        enum D { E = 1 | 2 } union U { a: u8 } type T = impl X; trait Alias = X;
        unsafe extern "C" { pub safe fn e(); static S: u8; }
        pub unsafe auto trait M { type A; const C: u8; fn d(); default fn a() -> Foo<{ 1 }> where u8: X {} }
        impl !Send for A {}
        macro_rules! m { () => { fn hidden() {} } }
        pub macro n($a:expr) { fn hidden() {} }
        const MASK: u8 = A | B;
        mod r#mod { #![allow(unused)] pub const async unsafe extern "C" fn r#fn() -> ! { '"'; r"\"; "\\"; /* /* } */ */ } }
    "#;
    check(text, &["M::a", "r#mod::r#fn"]);
}

#[test]
fn bodies_inside_bodies_are_functions() {
    let found = functions(
        "fn f() { let a = || async { || 1 }; let b = move |n| n; impl S { fn g() { fn h() {} } } }",
    );
    let tree: Vec<_> =
        found.iter().map(|function| (function.path.as_str(), function.kind, function.parent)).collect();
    let want = [
        ("f", FunctionKind::Fn, None),
        ("f::{closure#0}", FunctionKind::Closure, Some(0)),
        ("f::{closure#0}::{async#0}", FunctionKind::Async, Some(1)),
        ("f::{closure#0}::{async#0}::{closure#0}", FunctionKind::Closure, Some(2)),
        ("f::{closure#1}", FunctionKind::Closure, Some(0)),
        ("f::S::g", FunctionKind::Fn, Some(0)),
        ("f::S::g::h", FunctionKind::Fn, Some(5)),
    ];
    assert_eq!(tree, want);
}

#[test]
fn constants_may_hold_functions() {
    check("enum E { A = { const fn a() {} 1 } } struct S([u8; { const fn b() {} 1 }]);", &["E::a", "S::b"]);
    check(
        "static mut A: Lazy<u8>= Lazy::new(|| 1); const _: () = { fn f() {} };",
        &["A::{closure#0}", "_::f"],
    );
    check(
        "lazy_static! { static ref A: u8 = g(|n| n); } thread_local!(static B: u8 = g(move || 1));",
        &["A::{closure#0}", "B::{closure#0}"],
    );
}

#[test]
fn item_macros_are_read_or_named() {
    let text = "cfg_if::cfg_if! { if #[cfg(a)] { fn f() {} } else { fn f() {} } }
        cfg_select! { test => { fn g() {} }, _ => { fn g() {} } }
        ::wrap! { inner!(fn h() {}); }
        odd! { fn lost() {} => 1 }
        odd_body! { fn lost() { #a } fn kept() {} }
        no_function!(u8, fn(u8));
        cfg_if! { fn lost() {} }
        fn k() { odd!(@ fn lost() {}); }";
    let file = read(text, Wants::Graph);
    assert_eq!((paths(&file), file.errors.len()), (vec!["f", "f", "g", "g", "h", "kept", "k"], 0));
    let opaque: Vec<_> = file.opaque.iter().map(|call| (call.name.as_str(), call.line)).collect();
    assert_eq!(opaque, [("odd", 4), ("odd_body", 5), ("cfg_if", 7), ("odd", 8)]);
    assert_eq!([&file.functions[0].cfgs[..], &file.functions[1].cfgs], [["a"], ["not(any(a))"]]);
    assert_eq!([file.functions[2].test, file.functions[3].test], [true, false]);
    assert_eq!(file.functions[4].wrapper.as_deref(), Some("inner"));
}

#[test]
fn test_code_is_told_from_the_rest() {
    let is_test = |attribute: &str| {
        functions(&format!("#[{attribute}] mod m {{ fn f() {{ || 1; }} }}"))
            .iter()
            .all(|function| function.test)
    };
    for attribute in [
        "test",
        "tokio::test(flavor = \"a\")",
        "wasm_bindgen_test",
        "cfg(test)",
        "cfg(all(a, test))",
        "cfg(any(test, doctest))",
        "cfg_attr(a, test)",
    ] {
        assert!(is_test(attribute), "{attribute}");
    }
    for attribute in [
        "cfg(not(test))",
        "cfg(any(test, a))",
        "cfg(feature = \"test\")",
        "cfg_attr(test, inline)",
        "latest",
        "cfg(any())",
    ] {
        assert!(!is_test(attribute), "{attribute}");
    }
    assert!(read("#![cfg(test)] fn f() {}", Wants::Graph).test);
}

#[test]
fn module_files_are_listed_without_reading_bodies() {
    let file = parse_modules(
        "// @generated\nmod r#a; #[path = \"x\"] mod b { #[cfg(test)] #[cfg_attr(c, path = \"d.rs\")] mod e; } fn f() { ) }",
    );
    let modules: Vec<_> = file
        .modules
        .iter()
        .map(|module| (module.folders.join("/"), module.name.as_str(), module.paths.join(" "), module.test))
        .collect();
    assert_eq!(modules, [(String::new(), "a", String::new(), false), ("x".into(), "e", "d.rs".into(), true)]);
    assert!(file.generated && file.functions.is_empty());
    assert!(!parse_modules("fn f() {} // @generated").generated);
    assert!(!parse_modules("/// Whether a file says @generated.\nfn f() {}").generated);
}

#[test]
fn what_a_known_macro_holds_is_found_or_named() {
    for call in [
        "matches!(x, Some(v) if v.any(|y| y.a && y.b))",
        "assert_matches!(x, None, \"{}\", v.any(|y| y))",
        "assert_matches!(x, Some(v) => v.any(|y| y))",
        "info!(target: err.t(), { a = 1, b = %v.any(|y| y) }, \"text\")",
        "info!(a:? = v, b:err, c:% = w; \"{}\", v.any(|y| y))",
        "info!(target: \"t\", a.b = ?v.any(|y| y), %c, d.e, \"text\")",
    ] {
        let file = read(&format!("fn f() {{ {call}; }}"), Wants::Words);
        assert_eq!(
            (paths(&file), file.functions[0].predicates()),
            (vec!["f", "f::{closure#0}"], 0),
            "{call}"
        );
    }
    for name in ["bail", "ensure", "warn"] {
        let file = read(&format!("fn f() {{ {name}!(x => {{ fn hidden() {{}} }}); }}"), Wants::Graph);
        assert_eq!(Vec::from_iter(file.opaque.iter().map(|call| &call.name)), [name]);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "fn größe(é: u8) {\n    if \"🦀\n x\" == é {\n        a()\n    }\n}\n";
    let view = |text: &str| {
        let function = functions(text).swap_remove(0);
        let lines: Vec<u32> = details(&function).nodes.iter().map(|node| node.line).collect();
        (sketch(&function), lines, function.place, function.end_line)
    };
    assert_eq!(
        view(clean),
        ("1 \"🦀 x\" == é>2,x | 2 a()>x".into(), vec![1, 2, 4, 6], Place { line: 1, column: 4 }, 6)
    );
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace("    ", "\t"),
        clean.trim_end().into(),
    ] {
        assert_eq!(view(&saved), view(clean));
    }
}
