//! Any text gives a run or an error. A run reads back the same, merges with itself and can be judged.
#![no_main]

use cfgtest_cover::{Judge, Run, Scope, SourceFile};
use cfgtest_graph::Criterion;
use cfgtest_syntax::{Options, Wants, parse};

const SOURCE: &str = include_str!("../../../fixtures/gcd/src/lib.rs");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut run) = Run::parse(text) else { return };
    let mut written = Vec::new();
    run.write(&mut written).unwrap();
    let again = Run::parse(std::str::from_utf8(&written).unwrap()).unwrap();
    assert_eq!(again, run);
    run.merge(again).unwrap();

    let file = SourceFile {
        path: "src/lib.rs".into(),
        name: "src/lib.rs".into(),
        text: SOURCE.into(),
        functions: Vec::new(),
    };
    for function in parse(SOURCE, &Options { wants: Wants::Probes, ..Options::default() }).functions {
        if let Ok(Ok(seen)) = run.take(&file, &function) {
            let judge = Judge::new(function.into(), seen, &Scope::default());
            for criterion in
                [Criterion::Edge, Criterion::PrimePath, Criterion::Basis, Criterion::Mcdc, Criterion::AllUses]
            {
                judge.tally(criterion);
            }
        }
    }
});
