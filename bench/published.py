"""Published crates, made ready to run their own tests."""

import re
import shutil
from pathlib import Path

from harness import Bench, Command, Word, call

BENCH_TABLES = re.compile(r"^(\[\[bench\]\]|\[.*dev-dependencies\.(criterion|bencher)\])\n(.+\n)*", re.MULTILINE)


def without_benches(bench: Bench, spec: str, folder: Path | None = None) -> Path:
    """A copy of `name@version`, less its benchmarks: their dependencies take longer to build than all else."""
    folder = folder or bench.scratch(spec)
    shutil.copytree(bench.crate(spec), folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("benches"))
    manifest = folder / "Cargo.toml"
    manifest.write_text(BENCH_TABLES.sub("", manifest.read_text()))
    call("cargo", "fetch", "--quiet", cwd=folder)
    return folder


def llvm_cov(bench: Bench, folder: Path, *args: Word) -> Command:
    """The version of llvm-tools must be that of rustc's LLVM."""
    program = bench.from_conda(["cargo-llvm-cov=0.8.5", "llvm-tools=22"], "cargo-llvm-cov")
    tools = {"LLVM_COV": str(program.with_name("llvm-cov")), "LLVM_PROFDATA": str(program.with_name("llvm-profdata"))}
    return Command([program, "llvm-cov", *args], cwd=folder, env=tools)
