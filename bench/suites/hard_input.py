"""Generated and hostile input: each ends in a result or a refusal, quickly and in bounded memory."""

from harness import Bench, Command

MILLION = 1_000_000
# Just inside the limit on chains, where the stack is deepest.
LONGEST = 99_990


def body(text: str) -> str:
    return f"fn f() {{ {text} }}\n"


def numbered(count: int, piece: str) -> str:
    return "".join(piece.replace("N", str(n)) + "\n" for n in range(count))


GENERATED = {
    "a match of 10,000 arms": body(f"match v {{ {numbered(10_000, 'N => a(N),')} _ => b() }}"),
    "5,000 else ifs": body(numbered(5_000, "if v == N { a(N) } else") + "{ b() }"),
    "5,000 ifs in a row": body(numbered(5_000, "if v == N { a(N) }")),
    "5,000 operands of &&": body(f"if {numbered(4_999, 'v != N &&')} w {{ a() }}"),
    "a loop around 2,000 guarded arms": body(f"while w {{ match v {{ {numbered(2_000, 'N if g(N) => a(N),')} _ => b() }} }}"),
    "200 nested loops": body(numbered(200, "while v > N { v -= 1;") + "}" * 200),
    "100,000 functions": numbered(100_000, "fn fN(v: u8) -> u8 { if v > 1 { v } else { N } }"),
}
GENERATED = {name: text.replace("fn f()", "fn f(mut v: u32, w: bool)") for name, text in GENERATED.items()}

# What stands before the chain, one link, how many the limit counts in a link, and what ends the chain.
CHAINS = [
    ("", "!", 1, "a"),
    ("", "||", 2, "a"),
    ("a", "||a", 2, ""),
    ("", "a=", 1, "a"),
    ("let a: ", "V<", 3, "u8;"),
    ("", "return ", 1, ""),
    ("", "a || return ", 3, ""),
    ("a", ".m()", 2, ""),
    ("a", "?", 1, ""),
    ("let ", "&", 1, "a = b;"),
    ("", "(", 1, ""),
]


def run(bench: Bench) -> None:
    folder = bench.scratch("hard-input")

    def measure(what: str, text: str, statuses: tuple[int, ...], *more: str) -> None:
        (folder / "f.rs").write_text(text)
        command = Command(["prlimit", f"--as={16 << 30}", bench.binary, "f.rs", *more], cwd=folder, statuses=statuses)
        bench.target(what, command.seconds(), "s", most=10)
        bench.target(f"{what}: memory", command.megabytes(), "MB", most=1024)

    for name, text in GENERATED.items():
        measure(name, text, (0,))
        measure(f"{name}, in detail", text, (0,), "--criterion", "edge,prime-path")
    for start, link, weight, end in CHAINS:
        for count in [LONGEST // weight, MILLION]:
            measure(f"{count:,} `{link.strip()}`", body(start + link * count + end), (0, 2), "--criterion", "edge")
