"""What the suites share: fetching crates and peers, timing commands in turns, and printing the results."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Word = str | Path


def call(*words: Word, cwd: Path | None = None) -> None:
    """Runs a step of set-up, with its output out of the way of the results."""
    subprocess.run([str(word) for word in words], cwd=cwd, stdout=sys.stderr, check=True)


def crate_list(name: str) -> list[str]:
    lines = (ROOT / "bench" / name).read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@dataclass
class Command:
    words: Sequence[Word]
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    statuses: Sequence[int] = (0,)
    before: Callable[[], object] | None = None
    """Runs before each round, untimed."""

    def seconds(self, prefix: Sequence[Word] = ()) -> float:
        if self.before:
            self.before()
        words = [str(word) for word in (*prefix, *self.words)]
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            status = subprocess.call(words, cwd=self.cwd, env={**os.environ, **self.env}, stdout=subprocess.DEVNULL, stderr=errors)
            elapsed = time.perf_counter() - start
            if status not in self.statuses:
                errors.seek(0)
                sys.exit(f"{' '.join(words)} ended with status {status}\n{errors.read()[-2000:].decode(errors='replace')}")
        return elapsed

    def megabytes(self) -> float:
        """Its peak memory. A child of this process would count Python's too, so GNU time measures it."""
        with tempfile.NamedTemporaryFile("r") as report:
            self.seconds(["time", "--format=%M", "--output", report.name])
            return int(report.read().split()[-1]) / 1024


@dataclass
class Bench:
    binary: Path
    cache: Path
    rounds: int
    missed: list[str] = field(default_factory=list)

    def cfgtest(self, *words: Word, cwd: Path | None = None, statuses: Sequence[int] = (0,)) -> Command:
        return Command([self.binary, *words], cwd=cwd, statuses=statuses)

    def race(self, commands: Mapping[str, Command], rounds: int | None = None) -> dict[str, float]:
        """The best time of each command. They take turns, so that a busy moment slows them all."""
        turns = [{name: command.seconds() for name, command in commands.items()} for _ in range(rounds or self.rounds)]
        return {name: min(turn[name] for turn in turns) for name in commands}

    def show(self, what: str, figure: str) -> None:
        print(f"{what:<66} {figure:>14}", flush=True)

    def show_times(self, what: str, times: Mapping[str, float]) -> None:
        for name, seconds in times.items():
            self.show(f"{what}: {name}", f"{seconds * 1000:,.1f} ms")

    def target(self, what: str, value: float, unit: str, *, least: float | None = None, most: float | None = None) -> None:
        holds = (least is None or value >= least) and (most is None or value <= most)
        bound = f"at least {least:,g}" if least is not None else f"at most {most:,g}"
        print(f"{what:<66} {f'{value:,.2f} {unit}':>14}   {'ok' if holds else 'MISSED'}, {bound}", flush=True)
        if not holds:
            self.missed.append(what)

    def scratch(self, name: str) -> Path:
        """An empty folder, outside any git repository or cargo workspace."""
        folder = Path(tempfile.gettempdir()) / f"cfgtest-bench-{os.getuid()}" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def crate(self, spec: str) -> Path:
        """The published source of `name@version`. Copy it before building in it."""
        name = spec.replace("@", "-")
        folder = self.cache / "crates" / name
        if not folder.exists():
            subprocess.run(["cargo", "info", "--quiet", spec], cwd=tempfile.gettempdir(), stdout=subprocess.DEVNULL, check=True)
            home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
            shutil.copytree(next(home.glob(f"registry/src/*/{name}")), folder)
        return folder

    def corpus(self, name: str = "corpus") -> Path:
        """A fresh folder with the `src` of each crate that bench/NAME.txt lists."""
        folder = self.scratch(name)
        for spec in crate_list(f"{name}.txt"):
            crate = self.crate(spec)
            shutil.copytree(crate / "src", folder / crate.name / "src")
        return folder

    def from_cargo(self, spec: str, program: str) -> Path:
        return self._peer(spec, program, lambda prefix: call("cargo", "install", "--locked", "--root", prefix, spec))

    def from_conda(self, specs: Sequence[str], program: str) -> Path:
        install = lambda prefix: call("micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", *specs)
        return self._peer(specs[0], program, install)

    def from_pypi(self, spec: str, program: str, python: Word = sys.executable) -> Path:
        def install(prefix: Path) -> None:
            call(python, "-m", "venv", prefix)
            call(prefix / "bin/pip", "install", "--quiet", spec)

        return self._peer(spec, program, install)

    def _peer(self, spec: str, program: str, install: Callable[[Path], object]) -> Path:
        prefix = self.cache / "peers" / spec.replace("=", "-").replace("@", "-")
        if not (prefix / "bin" / program).exists():
            install(prefix)
        return prefix / "bin" / program
