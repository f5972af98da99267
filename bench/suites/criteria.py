"""Each criterion against `edge` on the corpus, and `--plan fewest` on 100,000 requirements."""

from harness import Bench

CRITERIA = """
    edge node edge-pair prime-path simple-round-trip complete-round-trip basis simple-path all-paths
    condition multiple-condition mcdc
    all-defs all-uses all-p-uses all-c-uses all-p-uses-some-c all-c-uses-some-p all-du-paths
""".split()


def ifs(count: int) -> str:
    return "".join(f"if y > {n} {{ x += {n}; }}\n" for n in range(count))


# Each has more than 100,000 prime paths. Those of the last are five times as long as the others'.
BODIES = {
    "17 ifs in a row": ifs(17),
    "a loop around 13 ifs": f"while x < y {{\n{ifs(13)}}}\n",
    "13 loops in a row": "".join(f"while x < {n} {{\n{ifs(2)}}}\n{ifs(1)}" for n in range(13)),
    "a loop around 260 arms": "while x < y { match y {\n" + "".join(f"{n} => x += {n},\n" for n in range(260)) + "_ => {} } }\n",
}


def run(bench: Bench) -> None:
    corpus = bench.corpus()
    # The two formats have different default limits.
    for format in ("text", "json"):
        commands = {name: bench.cfgtest(corpus, "--criterion", name, "--format", format, cwd=corpus) for name in CRITERIA}
        times = bench.race(commands, min(bench.rounds, 3))
        edge = times.pop("edge")
        bench.show_times(f"corpus as {format}", {"edge": edge})
        for name, seconds in times.items():
            bench.target(f"corpus as {format}: {name} against edge", seconds / edge, "x", most=5)

    folder = bench.scratch("fewest")
    for what, body in BODIES.items():
        (folder / "lib.rs").write_text(f"fn f(mut x: u32, y: u32) {{\n{body}}}\n")
        words = ["lib.rs", "--criterion", "prime-path", "--plan", "fewest", "--limit", "100000", "--format", "json"]
        times = bench.race({what: bench.cfgtest(*words, cwd=folder)}, min(bench.rounds, 3))
        bench.target(f"fewest paths for 100,000 requirements: {what}", times[what], "s", most=2)
