"""The HTML report of tokio's source: the time to write it, its size, and the time until it can be used."""

import json
import subprocess

from harness import ROOT, Bench, call, crate_list


def run(bench: Bench) -> None:
    tokio = bench.crate(next(spec for spec in crate_list("corpus.txt") if spec.startswith("tokio@")))
    page = bench.scratch("html") / "tokio.html"
    write = bench.cfgtest("src", "--format", "html", "--output", page, cwd=tokio)
    bench.target("tokio as HTML: time to write", bench.race({"cfgtest": write})["cfgtest"], "s", most=3)
    bench.target("tokio as HTML: size", page.stat().st_size / 1e6, "MB", most=15)
    bench.show("tokio as HTML: memory", f"{write.megabytes():,.0f} MB")

    browser = ROOT / "tests/browser"
    call("npm", "install", "--no-audit", "--no-fund", "--loglevel=error", cwd=browser)
    times = json.loads(subprocess.check_output(["node", browser / "time-opening.js", page, str(bench.rounds)]))
    bench.target("tokio as HTML: from opening until the overview is drawn", times["overview"], "s", most=1)
    bench.target("tokio as HTML: from opening until any function can be opened", times["loaded"], "s", most=1)
    bench.show_times("tokio as HTML", {"filtering": times["filter"], "opening the most complex function": times["function"]})
