//! Any text gives a baseline or an error, and a baseline that is written again reads back the same.
#![no_main]

use cfgtest_gate::Baseline;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(baseline) = Baseline::parse(text) else { return };
    let written = baseline.to_string();
    assert_eq!(Baseline::parse(&written).unwrap().to_string(), written);
});
