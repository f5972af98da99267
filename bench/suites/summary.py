"""The summary as JSON, beside the complexity tools."""

from pathlib import Path

from harness import Bench, Command


def run(bench: Bench) -> None:
    bca = bench.from_pypi("big-code-analysis-cli==2.4.0", "bca")
    crap = bench.from_cargo("cargo-crap@0.9.0", "cargo-crap")

    def race(what: str, folder: Path, ratios: tuple[float, float], rounds: int) -> None:
        commands = {
            "cfgtest": bench.cfgtest(folder, "--format", "json", cwd=folder),
            "big-code-analysis": Command([bca, "metrics", "--metrics", "cyclomatic", "--no-skip-generated", "-O", "json", folder], cwd=folder),
            "cargo-crap": Command([crap, "--path", folder, "--no-cache", "--no-default-excludes", "--format", "json"], cwd=folder),
        }
        times = bench.race(commands, rounds)
        bench.show_times(what, times)
        for peer, least in zip(["big-code-analysis", "cargo-crap"], ratios):
            bench.target(f"{what}: speed against {peer}", times[peer] / times["cfgtest"], "x", least=least)
        bench.target(f"{what}: memory", commands["cfgtest"].megabytes(), "MB", most=100)

    corpus = bench.corpus()
    race("corpus", corpus, (3, 2.75), bench.rounds)
    race("other crates", bench.corpus("other-crates"), (3, 2.75), bench.rounds)

    small = bench.scratch("small")
    nearest = min(sorted(corpus.rglob("*.rs")), key=lambda path: abs(path.read_bytes().count(b"\n") - 300))
    (small / "lib.rs").write_bytes(nearest.read_bytes())
    race("a 300-line file", small, (1, 1), 5 * bench.rounds)
