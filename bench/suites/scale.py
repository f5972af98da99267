"""Every format and criterion on a small file and on unfamiliar crates, and how time and memory grow tenfold."""

import shutil
from pathlib import Path

from harness import ROOT, Bench

# Fixed costs and caches blur the factor of ten a little.
MOST_GROWTH = 12

ON_THE_CORPUS = {
    "summary": [],
    "summary as JSON": ["--format", "json"],
    "check": ["check", "--max-complexity", "1000"],
}
# These write a page or a picture for each function, so they are given less.
ON_ONE_CRATE = {
    **{f"{name} in detail": ["--criterion", "edge,prime-path", "--format", name] for name in ["text", "json", "markdown"]},
    **{name: ["--format", name] for name in ["dot", "mermaid", "svg", "html"]},
    **{f"check as {name}": ["check", "--max-complexity", "1", "--format", name] for name in ["github", "sarif", "gitlab", "rdjson", "markdown"]},
}
CRITERIA = """node edge edge-pair prime-path simple-round-trip complete-round-trip basis simple-path all-paths condition
multiple-condition mcdc all-defs all-uses all-p-uses all-c-uses all-p-uses-some-c all-c-uses-some-p all-du-paths""".split()


def run(bench: Bench) -> None:
    small = ROOT / "fixtures/rust/gcd.rs"
    everything = {**ON_THE_CORPUS, **ON_ONE_CRATE, **{name: ["--criterion", name] for name in CRITERIA}}
    times = bench.race({name: bench.cfgtest(*words, small, statuses=(0, 1)) for name, words in everything.items()})
    slowest = max(times, key=times.__getitem__)
    bench.show(f"a small file: the slowest of {len(times)} calls, {slowest}", f"{times[slowest] * 1000:.1f} ms")

    others = bench.corpus("other-crates")
    times = bench.race({name: bench.cfgtest("--criterion", name, cwd=others) for name in CRITERIA}, 1)
    slowest = max(times, key=times.__getitem__)
    bench.show_times("other crates", {name: times[name] for name in ["edge", slowest]})

    grow(bench, "corpus", bench.corpus(), ON_THE_CORPUS)
    grow(bench, "hyper", next(others.glob("hyper-*")), ON_ONE_CRATE)


def grow(bench: Bench, what: str, once: Path, calls: dict[str, list[str]]) -> None:
    tenfold = bench.scratch("tenfold")
    for copy in range(10):
        shutil.copytree(once, tenfold / str(copy))
    for name, words in calls.items():
        one, ten = (bench.cfgtest(*words, cwd=folder, statuses=(0, 1)) for folder in (once, tenfold))
        times, memory = bench.race({"one": one, "ten": ten}, 2), ten.megabytes()
        figures = f"{times['one'] * 1000:,.0f} ms; tenfold {times['ten'] * 1000:,.0f} ms, {memory:,.0f} MB"
        bench.target(f"{what}, {name}: {figures}", max(times["ten"] / times["one"], memory / one.megabytes()), "x", most=MOST_GROWTH)
