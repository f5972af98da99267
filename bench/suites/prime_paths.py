"""Counting and listing prime paths, beside GCC's path coverage."""

import json
import subprocess

from harness import Bench, Command


def rust_ifs(count: int, in_loop: bool = False) -> str:
    ifs = "".join(f"if bit({n}) {{ act({n}); }}\n" for n in range(count))
    return f"fn f() {{\nwhile more() {{\n{ifs}}}\n}}\n" if in_loop else f"fn f() {{\n{ifs}}}\n"


def run(bench: Bench) -> None:
    folder = bench.scratch("prime-paths")
    for count in [40, 150]:
        (folder / "loop.rs").write_text(rust_ifs(count, in_loop=True))
        command = bench.cfgtest("loop.rs", "--format", "json", cwd=folder)
        paths = json.loads(subprocess.check_output(command.words, cwd=folder))["functions"][0]["prime_paths"]
        assert paths is not None, "the count is not exact"
        what, milliseconds = f"count a loop around {count} ifs ({paths:.1e} paths)", 1000 * bench.race({"": command})[""]
        if count == 40:
            bench.target(what, milliseconds, "ms", most=50)
        else:
            bench.show(what, f"{milliseconds:,.1f} ms")

    def listing(count: int, *more: str) -> Command:
        (folder / f"{count}.rs").write_text(rust_ifs(count))
        return bench.cfgtest(f"{count}.rs", "--criterion", "prime-path", "--plan", "none", "--limit", "0", *more, cwd=folder)

    gcc = bench.from_conda(["gcc=15"], "gcc")
    ifs = "".join(f"if (bit({n})) act({n});\n" for n in range(17))
    (folder / "f.c").write_text(f"int bit(int); void act(int);\nvoid f(void) {{\n{ifs}}}\n")
    script = '"$0" --coverage -fpath-coverage -c f.c && "$1" --prime-paths --stdout f.c'
    times = bench.race({"cfgtest": listing(17), "GCC 15": Command(["sh", "-c", script, gcc, gcc.with_name("gcov")], cwd=folder)}, 3)
    bench.show_times("list 131,072 paths", times)
    bench.target("list 131,072 paths: speed against GCC 15", times["GCC 15"] / times["cfgtest"], "x", least=20)

    for name in ["text", "json"]:
        command = listing(22, "--format", name)
        bench.show_times("list 4,194,304 paths", bench.race({name: command}, 1))
        bench.target(f"list 4,194,304 paths: {name}, memory", command.megabytes(), "MB", most=50)
