"""The suites of published crates pass with probes as without, and their branches agree with LLVM's."""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path

from harness import Bench
from published import llvm_cov, without_benches

CRATES = [
    "strsim@0.11.1",
    "smallvec@1.16.8",
    "semver@1.0.28",
    "humantime@2.4.0",
    "httparse@1.10.1",
    "futures-lite@2.7.0",
    "glob@0.3.4",
    "roxmltree@0.21.3",
    "shlex@2.0.1",
]
WORKSPACE = ["nanoserde@0.2.1", "nanoserde-derive@0.2.1"]
COMPARED = ["strsim@0.11.1", "semver@1.0.28"]
RESULT = re.compile(r"^test (.+?) \.\.\. (ok|FAILED|ignored)", re.MULTILINE)


def run(bench: Bench) -> None:
    for spec in CRATES:
        check_suite(bench, spec, without_benches(bench, spec))
    check_suite(bench, "nanoserde's workspace", workspace(bench))
    for spec in COMPARED:
        compare_branches(bench, spec)


def workspace(bench: Bench) -> Path:
    root = bench.scratch("workspace")
    names = [without_benches(bench, spec, root / spec.split("@")[0]).name for spec in WORKSPACE]
    patches = "".join(f'{name} = {{ path = "{name}" }}\n' for name in names)
    (root / "Cargo.toml").write_text(f'[workspace]\nresolver = "2"\nmembers = {json.dumps(names)}\n[patch.crates-io]\n{patches}')
    return root


def check_suite(bench: Bench, what: str, folder: Path) -> None:
    plain = subprocess.run(["cargo", "test", "--no-fail-fast"], cwd=folder, capture_output=True, text=True)
    probed = subprocess.run([bench.binary, "cover", "--format=json", "--limit=1"], cwd=folder, capture_output=True, text=True)
    without, with_probes = Counter(RESULT.findall(plain.stdout)), Counter(RESULT.findall(probed.stderr))
    differences = (without - with_probes) + (with_probes - without)
    bench.target(f"{what}: tests run", without.total(), "", least=1)
    bench.target(f"{what}: tests with another result", differences.total(), "", most=0)
    reasons = Counter(function.get("reason") for function in json.loads(probed.stdout)["functions"])
    compiled = sum(reasons[reason] for reason in [None, "probes-broke", "quoted"])
    bench.target(f"{what}: measured, of {compiled} functions", 100 * reasons[None] / compiled, "%", least=99)


def compare_branches(bench: Bench, spec: str) -> None:
    """Compares the lines on which both tools see the same number of boolean conditions."""
    folder = without_benches(bench, spec)
    peer = llvm_cov(bench, folder, "--tests", "--branch", "--json", "--output-path", folder / "llvm.json")
    peer.env = {**peer.env, "RUSTC_BOOTSTRAP": "1"}
    peer.seconds()
    theirs: dict[tuple[str, int], dict[int, tuple[bool, bool]]] = {}
    for file in json.loads((folder / "llvm.json").read_text())["data"][0]["files"]:
        for line, column, _, _, when_true, when_false, *_ in file["branches"]:
            sides = theirs.setdefault((str(Path(file["filename"]).relative_to(folder)), line), {})
            was_true, was_false = sides.get(column, (False, False))
            sides[column] = (was_true or when_true > 0, was_false or when_false > 0)

    bench.cfgtest("cover", "--criterion=edge", "--format=json", "--limit=0", "-o", "ours.json", "--", "--tests", cwd=folder).seconds()
    ours: dict[tuple[str, int], list[tuple[bool, bool]]] = {}
    for function in json.loads((folder / "ours.json").read_text())["functions"]:
        if function["measured"]:
            covered = {tuple(edge["path"]) for edge in function["criteria"]["edge"]["requirements"] if edge["covered"]}
            taken = {(edge["from"], edge["when"]) for edge in function["graph"]["edges"] if (edge["from"], edge["to"]) in covered}
            for node in function["graph"]["nodes"]:
                if node["kind"] == "test":
                    ours.setdefault((function["file"], node["line"]), []).append(((node["id"], True) in taken, (node["id"], False) in taken))

    shared = [place for place in theirs if len(ours.get(place, [])) == len(theirs[place])]
    differing = [place for place in shared if sorted(ours[place]) != sorted(theirs[place].values())]
    unpaired = [place for place in theirs if place in ours and place not in shared]
    bench.target(f"{spec}: conditions compared with LLVM", sum(len(ours[place]) for place in shared), "", least=1)
    bench.target(f"{spec}: lines that differ {differing or ''}", len(differing), "", most=0)
    contained = [place for place in unpaired if not Counter(theirs[place].values()) - Counter(ours[place])]
    bench.show(f"{spec}: lines with tests that only one tool sees", f"{len(contained)} of {len(unpaired)} fit")
