"""The gate: on a whole codebase beside the summary, and on a small change in a large repository."""

from harness import Bench, call

BRANCH = "\npub fn added(n: u8) -> u8 {\n    if n > 1 { n } else { 1 }\n}\n"


def run(bench: Bench) -> None:
    corpus = bench.corpus()
    git = lambda *words: call("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", *words, cwd=corpus)
    check = lambda *words, status=0: bench.cfgtest("check", *words, cwd=corpus, statuses=(status,))
    git("init", "--quiet")
    check("--update-baseline", "--baseline", "old.jsonl").seconds()
    git("add", ".")
    git("commit", "--quiet", "--message", "Corpus")

    times = bench.race({
        "summary": bench.cfgtest(cwd=corpus),
        "check": check(status=1),
        "check with a baseline": check("--baseline", "old.jsonl"),
    })
    bench.show_times("corpus", times)
    for name in ["check", "check with a baseline"]:
        bench.target(f"corpus: {name}, speed against the summary", times["summary"] / times[name], "x", least=1)

    # People change big files more often than small ones, so these are spread over the bigger half.
    files = sorted(corpus.rglob("*.rs"), key=lambda path: (path.stat().st_size, path))
    changed = [files[len(files) * percent // 100] for percent in (55, 65, 75, 85, 95)]
    for path in changed:
        path.write_bytes(path.read_bytes() + BRANCH.encode())
    git("add", ".")
    bench.show("five changed files", f"{sum(path.stat().st_size for path in changed) / 1000:,.0f} kB")
    times = bench.race({
        "--staged": check("--staged", "--baseline", "old.jsonl"),
        "--since": check("--since", "HEAD"),
        "--since, as Markdown": check("--since", "HEAD", "--format", "markdown"),
    }, 3 * bench.rounds)
    for name, seconds in times.items():
        bench.target(f"five changed files: check {name}", seconds * 1000, "ms", most=50)
