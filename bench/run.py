#!/usr/bin/env python3
"""Runs cfgtest beside its peers and prints times and ratios.

Crates and peers are fetched on first use, into target/bench. It needs Linux, GNU time, cargo and pip, and
micromamba for the peers that come from conda-forge.
"""

import argparse
import importlib
import sys
from pathlib import Path

from harness import ROOT, Bench, call

SUITES = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("[a-z]*.py"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--binary", type=Path, help="the cfgtest to time (default: build one)")
    parser.add_argument("--cache", type=Path, default=ROOT / "target/bench", help="where crates and peers are kept")
    parser.add_argument("--rounds", type=int, default=7, help="how often each command runs; the best time counts")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if not args.binary:
        call("cargo", "build", "--release", "--package", "cfgtest", cwd=ROOT)
    bench = Bench((args.binary or ROOT / "target/release/cfgtest").resolve(), args.cache.resolve(), args.rounds)
    for name in args.suites or SUITES:
        print(f"\n# {name}")
        importlib.import_module(f"suites.{name}").run(bench)
    print(f"\n{len(bench.missed)} targets missed" + "".join(f"\n  {target}" for target in bench.missed))
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
