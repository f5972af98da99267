"""Input search: calls a second, and the time to full edge coverage beside random inputs and cargo-fuzz.

Builds are left out. cfgtest's clock starts before its worker does, and stops at the last edge. The fuzzer's
starts at its first call, and stops once it has seen each kind of result, which asks no more than every edge does.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from statistics import geometric_mean

from harness import ROOT, Bench

BUDGET = 10
SEEDS = (1, 2, 3)
PUBLISHED = ("strsim@0.11.1", "semver@1.0.28", "humantime@2.4.0")
MANIFEST = '[package]\nname = "subjects"\nversion = "0.0.0"\nedition = "2024"\n\n[workspace]\n'
FUZZ_MANIFEST = """[package]
name = "fuzz"
version = "0.0.0"
edition = "2024"

[package.metadata]
cargo-fuzz = true

[dependencies]
libfuzzer-sys = "0.4"

[workspace]
"""
FUZZ_TARGET = """#![no_main]
#![allow(dead_code)]
include!("../src/lib.rs");

use std::sync::atomic::{{AtomicU32, Ordering::Relaxed}};
static SEEN: AtomicU32 = AtomicU32::new(0);
static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();

libfuzzer_sys::fuzz_target!(|input: {input}| {{
    let start = START.get_or_init(std::time::Instant::now);
    let kind: u32 = {kind};
    if (SEEN.fetch_or(1 << kind, Relaxed) | 1 << kind).count_ones() == {kinds} {{
        println!("{{}}", start.elapsed().as_secs_f64());
        std::process::exit(0);
    }}
}});
"""
# For each function: the fuzzer's input, the number of kinds of result, and the kind that an input gives.
HARNESSES = {
    "triangle": (
        "(u64, u64, u64)",
        4,
        "match triangle(input.0, input.1, input.2).as_bytes()[0] { b'n' => 0, b'e' => 1, b'i' => 2, _ => 3 }",
    ),
    "needle": ("(i64, i64)", 3, "needle(input.0, input.1).into()"),
    "setting": ("&str", 3, "setting(input).map_or(2, |(key, _)| key.into())"),
    "frame_length": (
        "&[u8]",
        4,
        "match frame_length(input) { Err(why) => (why.len() > 9).into(), Ok(0) if input.len() > 3 => 2, Ok(_) => 3 }",
    ),
    "apply": (
        "(f64, Vec<u32>, Option<(f64, u32)>, Option<u32>)",
        4,
        """{
        let order = input.2.map_or(Order::Cancel(input.3), |(price, amount)| Order::Buy { price, amount });
        2 * u32::from(input.2.is_some()) + u32::from(Account { cash: input.0, open: input.1 }.apply(order))
    }""",
    ),
}


def run(bench: Bench) -> None:
    crate = bench.scratch("generate")
    (crate / "src").mkdir()
    (crate / "Cargo.toml").write_text(MANIFEST)
    source = (ROOT / "fixtures/generate/subjects.rs").read_text()
    (crate / "src/lib.rs").write_text(re.sub(r"^//!.*", "", source))

    calls, seconds, _, _ = search(bench, crate, "triangle", "--seconds", "2")
    bench.target("triangle: calls a second", calls / seconds, "", least=500_000)

    fuzzers = build_fuzzers(bench, crate)
    ratios = []
    for name in HARNESSES:
        times = {
            "cfgtest": [time_to_all_edges(bench, crate, name, seed) for seed in SEEDS],
            "random inputs": [time_to_all_edges(bench, crate, name, seed, "--random-inputs") for seed in SEEDS[:1]],
            "cargo-fuzz": [fuzz(fuzzers / name, seed) for seed in SEEDS],
        }
        for tool, all in times.items():
            misses = f", {all.count(BUDGET)} of {len(all)} runs missed" if BUDGET in all else ""
            bench.show(f"{name}: {tool}{misses}", f"{geometric_mean(all) * 1000:,.1f} ms")
        ratios.append(geometric_mean(times["cargo-fuzz"]) / geometric_mean(times["cfgtest"]))
    bench.target("time to every edge: speed against cargo-fuzz", geometric_mean(ratios), "x", least=2)

    for spec in PUBLISHED:
        against_authors(bench, spec)


def search(bench: Bench, crate: Path, name: str, *options: str) -> tuple[int, float, float, bool]:
    """The calls, the time, the time of the last find, and whether every edge is covered."""
    words = [bench.binary, "generate", "--fn", name, "--format", "json", *options]
    done = subprocess.run(words, cwd=crate, capture_output=True, text=True, check=True)
    calls, seconds, last = re.search(r"(\d+) calls in (\S+) s, the last find after (\S+) s", done.stderr).groups()
    edges = json.loads(done.stdout)["functions"][0]["criteria"]["edge"]
    return int(calls), float(seconds), float(last), edges["covered"] == edges["count"]


def time_to_all_edges(bench: Bench, crate: Path, name: str, seed: int, *options: str) -> float:
    limits = ["--criterion", "edge", "--seed", str(seed), "--seconds", str(BUDGET)]
    _, _, last, is_complete = search(bench, crate, name, *limits, *options)
    return last if is_complete else BUDGET


def build_fuzzers(bench: Bench, crate: Path) -> Path:
    """The folder that holds a fuzzer for each function."""
    cargo_fuzz = shutil.which("cargo-fuzz") or bench.from_cargo("cargo-fuzz@0.13.2", "cargo-fuzz")
    # It stands apart from the crate, so that cfgtest does not find each function twice.
    copy = bench.scratch("generate-fuzz")
    shutil.copytree(crate, copy, ignore=shutil.ignore_patterns("target"), dirs_exist_ok=True)
    (copy / "fuzz").mkdir()
    targets = "".join(f'\n[[bin]]\nname = "{name}"\npath = "{name}.rs"\n' for name in HARNESSES)
    (copy / "fuzz/Cargo.toml").write_text(FUZZ_MANIFEST + targets)
    for name, (input, kinds, kind) in HARNESSES.items():
        (copy / f"fuzz/{name}.rs").write_text(FUZZ_TARGET.format(input=input, kinds=kinds, kind=kind))
    target = bench.cache / "fuzz-target"
    words = [cargo_fuzz, "fuzz", "build", "-s", "none", "--target-dir", target]
    subprocess.run(words, cwd=copy, env={**os.environ, "RUSTC_BOOTSTRAP": "1"}, check=True)
    return next(target.glob("*/release/triangle")).parent


def fuzz(fuzzer: Path, seed: int) -> float:
    words = [fuzzer, "-use_value_profile=1", f"-seed={seed}", f"-max_total_time={BUDGET}"]
    printed = subprocess.run(words, cwd=fuzzer.parent, capture_output=True, text=True).stdout.split()
    return float(printed[0]) if printed else BUDGET


def against_authors(bench: Bench, spec: str, seconds: float = 2) -> None:
    """Edges of the callable functions of a published crate: under its own tests, and under generated ones alone."""
    crate = bench.scratch(f"generate-{spec}") / "crate"
    shutil.copytree(bench.crate(spec), crate)
    manifest = crate / "Cargo.toml"
    # Benchmarks and their dependencies take long to build, and are no tests.
    manifest.write_text(without_tables(manifest.read_text(), r"\[\[bench\]\]|\[.*dev-dependencies\.criterion\]"))
    shutil.rmtree(crate / "benches", ignore_errors=True)
    theirs = functions(bench, crate, "cover")

    shutil.rmtree(crate / "tests", ignore_errors=True)
    text = without_tables(manifest.read_text(), r"\[\[test\]\]|\[.*dev-dependencies.*\]")
    manifest.write_text(without_tables(text, r"\[lib\]") + "\n[lib]\ndoctest = false\n")
    for file in crate.glob("src/*.rs"):
        file.write_text(re.sub(r"(?ms)^#\[cfg\(test\)\]\nmod tests? \{.*?^\}\n", "", file.read_text()))
    generated = functions(bench, crate, "generate", "--all", "--write", "--seconds", str(seconds))
    subprocess.run(["cargo", "test", "--quiet"], cwd=crate, stdout=subprocess.DEVNULL, check=True)
    ours = functions(bench, crate, "cover")

    callable = [name for name, function in generated.items() if "tests" in function and "refused" not in function]
    edges = lambda report, key: sum(report[name]["criteria"]["edge"][key] for name in callable)
    tests = sum(len(generated[name]["tests"]) for name in callable)
    what = f"{spec}: of {edges(ours, 'count')} edges in {len(callable)} functions"
    bench.show(f"{what}, its own tests", f"{edges(theirs, 'covered')}")
    bench.target(f"{what}, {tests} new tests", edges(ours, "covered"), "", least=edges(theirs, "covered"))


def functions(bench: Bench, crate: Path, *words: str) -> dict[tuple[str, str], dict]:
    done = subprocess.run([bench.binary, *words, "src", "--format", "json"], cwd=crate, stdout=subprocess.PIPE, check=True)
    return {(function["file"], function["path"]): function for function in json.loads(done.stdout)["functions"]}


def without_tables(manifest: str, header: str) -> str:
    return re.sub(rf"(?m)^(?:{header})\n(?:[^\[\n].*\n|\n)*", "", manifest)
