//! A comment that starts with `cfgtest:` is obeyed or is an error, never ignored.
#![no_main]

use cfgtest_syntax::{Options, Wants, parse};

libfuzzer_sys::fuzz_target!(|rest: &str| {
    let options = Options { wants: Wants::Probes, ..Options::default() };
    let rest = rest.replace('\n', " ");
    let above = parse(&format!("// cfgtest{rest}\nfn f() {{}}"), &options);
    let inside = parse(&format!("fn f() {{ if a {{ // cfgtest{rest}\n }} }}"), &options);
    if rest.starts_with(':') && !rest.starts_with("::") {
        assert!(above.functions[0].directive.is_some() == above.errors.is_empty());
        let marked = &inside.functions[0].details.as_ref().unwrap().probes.marked_unreachable;
        assert!(marked.is_empty() != inside.errors.is_empty());
    }
});
