"""`cfgtest cover` beside plain `cargo test`, `-C instrument-coverage`, cargo-llvm-cov and supercov."""

import math
import os
import shutil
from pathlib import Path

from harness import ROOT, Bench, Command
from published import llvm_cov, without_benches

HEAVY_TESTS = ["tight_loop", "tokenizer", "recursion"]
SMALL_CRATES = ["semver@1.0.28", "strsim@0.11.1"]


def run(bench: Bench) -> None:
    heavy_tests(bench)
    httparse(bench)
    many_paths(bench)
    for spec in SMALL_CRATES:
        end_to_end(bench, spec)


def heavy_tests(bench: Bench) -> None:
    folder = bench.scratch("heavy-tests")
    shutil.copytree(ROOT / "bench/heavy-tests", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("target"))
    programs = test_programs(bench, folder, ["--lib"])
    ratios = [race_programs(bench, test, programs, folder, [test]) for test in HEAVY_TESTS]
    mean = math.prod(ratios) ** (1 / len(ratios))
    bench.target("heavy tests: speed against instrument-coverage, geometric mean", mean, "x", least=2)


def httparse(bench: Bench) -> None:
    """One of its tests tries every character in a path, which takes most of a minute."""
    folder = without_benches(bench, "httparse@1.10.1")
    race_programs(bench, "httparse's unit tests", test_programs(bench, folder, ["--lib"]), folder, [], rounds=1)


def test_programs(bench: Bench, folder: Path, args: list[str]) -> dict[str, Path]:
    """Builds one test program in each of three ways."""
    cargo = ["cargo", "test", "--no-run", *args]
    Command(cargo, cwd=folder).seconds()
    Command([*cargo, "--target-dir=target/llvm"], cwd=folder, env={"RUSTFLAGS": "-Cinstrument-coverage"}).seconds()
    bench.cfgtest("cover", "--", *args, "--", "--list", cwd=folder).seconds()
    name = folder.name.rsplit("@")[0].replace("-", "_")
    homes = {"plain": "target", "instrument-coverage": "target/llvm", "cfgtest": "target/cfgtest/cover"}
    return {way: next(path for path in (folder / home).glob(f"debug/deps/{name}-*") if not path.suffix) for way, home in homes.items()}


def race_programs(bench: Bench, what: str, programs: dict[str, Path], folder: Path, args: list[str], rounds: int | None = None) -> float:
    times = bench.race({way: Command([program, *args], cwd=folder) for way, program in programs.items()}, rounds)
    bench.show_times(what, times)
    ratio = times["instrument-coverage"] / times["cfgtest"]
    bench.show(f"{what}: speed against instrument-coverage", f"{ratio:.2f} x")
    return ratio


def many_paths(bench: Bench) -> None:
    folder = bench.scratch("many-paths")
    (folder / "src").mkdir()
    (folder / "Cargo.toml").write_text('[package]\nname = "many-paths"\nedition = "2021"\n')
    ifs = "".join(f"if bits >> {bit + 20} & 1 == 1 {{ sum += {bit + 1}; }}\n" for bit in range(30))
    (folder / "src/lib.rs").write_text(
        "pub fn churn(rounds: u32) -> u64 {\nlet (mut bits, mut sum) = (1_u64, 0);\nfor _ in 0..rounds {\n"
        f"bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);\n{ifs}}}\nsum\n}}\n"
        "#[test]\nfn churns() { assert!(churn(1_000_000) > 0); }\n"
    )
    programs = test_programs(bench, folder, ["--lib"])
    plain, probed = (Command([programs[way]]).megabytes() for way in ["plain", "cfgtest"])
    bench.target("a loop around 30 ifs: memory added to the test", probed - plain, "MB", most=100)
    command = bench.cfgtest("cover", "--", "--lib", cwd=folder)
    bench.target("a loop around 30 ifs: memory of the largest process", command.megabytes(), "MB", most=100)


def end_to_end(bench: Bench, spec: str) -> None:
    """cargo-llvm-cov cannot run doc tests on stable Rust, so the peers race on `--tests`."""
    folder = without_benches(bench, spec)
    supercov = bench.from_pypi("supercov-cli==4.20.3", "supercov", os.environ.get("PYTHON312", "python3.12"))
    commands = {
        "cfgtest": bench.cfgtest("cover", "--", "--tests", cwd=folder),
        "cargo-llvm-cov": llvm_cov(bench, folder, "--tests"),
        "supercov": Command([supercov, "--", "cargo", "test", "--tests"], cwd=folder),
    }
    bench.race(commands, 1)
    times = bench.race(commands, 3)
    bench.show_times(f"{spec}, again", times)
    for peer in ["cargo-llvm-cov", "supercov"]:
        bench.target(f"{spec}, again: speed against {peer}", times[peer] / times["cfgtest"], "x", least=2)
    whole = {"cargo test": Command(["cargo", "test"], cwd=folder), "cfgtest": bench.cfgtest("cover", cwd=folder)}
    bench.show_times(f"{spec}, again with doc tests", bench.race(whole, 3))

    for command in whole.values():
        command.before = lambda: shutil.rmtree(folder / "target", ignore_errors=True)
    times = bench.race(whole)
    bench.show_times(f"{spec}, first run", times)
    bench.target(f"{spec}, first run: time against cargo test", times["cfgtest"] / times["cargo test"], "x", most=1.3)
