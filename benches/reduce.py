#!/usr/bin/env python3
"""Buries the corpus's bugs in generated code, and reduces each with gepard and with llvm-reduce.

    ALIVE_TV=/path/to/alive-tv benches/reduce.py

Needs opt-N and llvm-reduce-N for each failing version N. gepard is not told which version has the fix.
"""

import re
import shlex
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from burying import Piece, as_piece, bury, count_instructions
from common import ROOT, Ran, add_gepard_option, argument_parser, find_gepard, find_peer, output, run

FILLER_INSTRUCTIONS = 310
BURIAL_ATTEMPTS = 6
PIECES = 24


@dataclass
class Bug:
    name: str
    text: str
    passes: str
    expect: str
    failing: str
    clean: str | None


@dataclass
class Result:
    instructions: int
    seconds: float
    keeps_bug: bool
    capped: bool


def header(text: str, key: str) -> str:
    match = re.search(rf"^; {key}:(.*)$", text, re.M)
    return match[1].strip() if match else ""


def read_bug(path: Path) -> Bug:
    """Takes the newest version that fails, and the newest that is clean."""
    text = path.read_text()
    failing, clean = header(text, "fails-on").split(), header(text, "clean-on").split()
    return Bug(
        path.stem, text, header(text, "passes"), header(text, "expect"), failing[-1], clean[-1] if clean else None
    )


class Bench:
    def __init__(self, gepard: Path, folder: Path, cap: float) -> None:
        self.gepard, self.folder, self.cap = gepard, folder, cap
        self.pieces: dict[tuple[str, str], list[Piece]] = {}

    def verdict(self, module: str, passes: str, version: str) -> str:
        flags = ["--passes", passes, "--llvm", version, "--quiet", "--max-iterations=1", "--smt-to=2000"]
        ran = run([self.gepard, "check", "-", *flags], text=module)
        match ran.code:
            case 0:
                return "clean"
            case 1:
                marks = {"(known": "known", ": hang": "hang", ": crash": "crash"}
                return next((word for mark, word in marks.items() if mark in ran.stdout), "miscompile")
            case 3:
                return "undecided"
            case _:
                return "error"

    def keeps(self, bug: Bug, module: str, on_clean: tuple[str, ...] = ("clean",)) -> bool:
        fails = self.verdict(module, bug.passes, bug.failing) == bug.expect
        return fails and (bug.clean is None or self.verdict(module, bug.passes, bug.clean) in on_clean)

    def pieces_for(self, bug: Bug) -> list[Piece]:
        """Generated code that every version reads and that this pass gets right, so that there is one bug."""
        pieces, seed = self.pieces.setdefault((bug.passes, bug.failing), []), 0
        while len(pieces) < PIECES and seed < 100 * PIECES:
            seed += 1
            module = output(self.gepard, "gen", "--seed", seed, "--llvm", 15)
            if (piece := as_piece(module)) and self.verdict(module, bug.passes, bug.failing) == "clean":
                pieces.append(piece)
        return pieces

    def buried(self, bug: Bug) -> Path | None:
        path = self.folder / f"{bug.name}.ll"
        for attempt in range(0 if path.exists() else BURIAL_ATTEMPTS):
            entangles = attempt < BURIAL_ATTEMPTS // 2
            module = bury(bug.text, self.pieces_for(bug), FILLER_INSTRUCTIONS, attempt, entangles=entangles)
            if module and self.keeps(bug, module, ("clean", "undecided")):
                path.write_text(module)
                break
        return path if path.exists() else None

    def result(self, bug: Bug, reduced: Path, ran: Ran) -> Result:
        module = reduced.read_text()
        return Result(count_instructions(module), ran.seconds, self.keeps(bug, module), capped=ran.code is None)

    def with_gepard(self, bug: Bug, path: Path) -> Result:
        reduced = path.with_suffix(".gepard.ll")
        ran = run([self.gepard, "reduce", path, "--llvm", bug.failing, "-o", reduced])
        if ran.code != 0:
            sys.exit(f"gepard reduce {path}: {ran.stderr}")
        return self.result(bug, reduced, ran)

    def with_llvm_reduce(self, bug: Bug, path: Path, alive_tv: str) -> Result | None:
        """None if the script does not see the bug in the input."""
        passes = (
            bug.passes
            if int(bug.failing) < 19
            else bug.passes.replace("instcombine", "instcombine<no-verify-fixpoint>")
        )
        opt = f'opt-{bug.failing} -passes={shlex.quote(passes)} -S "$1" -o "$1.out"'
        alive = f'{shlex.quote(alive_tv)} --disable-undef-input --smt-to=1000 "$1" "$1.out"'
        hangs = f"timeout 1 {opt}; test $? = 124"
        miscompiles = f'timeout 1 {opt} && {alive} | grep -q "doesn\'t verify"'
        script, reduced = path.with_suffix(".sh"), path.with_suffix(".llvm-reduce.ll")
        script.write_text(f"#!/bin/sh\n{hangs if bug.expect == 'hang' else miscompiles}\n")
        script.chmod(0o755)
        if run([script, path]).code != 0:
            return None
        reduced.write_text(path.read_text())
        command = [f"llvm-reduce-{bug.failing}", f"--test={script}", path, "-o", reduced]
        return self.result(bug, reduced, run(command, self.cap, variables={"TMPDIR": str(self.folder)}))


def cells(result: Result | None) -> str:
    if not result:
        return "not run | | "
    return (
        f"{result.instructions} | {'over ' * result.capped}{result.seconds:.1f} | {'yes' if result.keeps_bug else 'NO'}"
    )


def summarize(rows: list[tuple[Result, Result | None]]) -> None:
    ours = [row[0] for row in rows]
    print(f"\n{sum(result.keeps_bug for result in ours)} of {len(ours)} results keep the bug.")
    print(f"The median result has {statistics.median(result.instructions for result in ours)} instructions.")
    if both := [(ours, theirs) for ours, theirs in rows if theirs]:
        kept = [ours.instructions <= theirs.instructions for ours, theirs in both if theirs.keeps_bug]
        print(f"No larger than llvm-reduce's on {sum(kept)} of the {len(kept)} where that keeps the bug.")
        our_time = sum(ours.seconds for ours, _ in both)
        their_time = sum(theirs.seconds for _, theirs in both)
        capped = sum(theirs.capped for _, theirs in both)
        times = f"gepard took {our_time:.1f} s and llvm-reduce {their_time:.1f} s"
        print(f"On {len(both)} inputs {times}: {their_time / our_time:.1f} times as fast.")
        if capped:
            print(f"llvm-reduce was stopped on {capped}: its times are lower bounds, and its sizes upper bounds.")


def main() -> None:
    parser = argument_parser(__doc__)
    add_gepard_option(parser)
    parser.add_argument("--cap", type=float, default=30, help="seconds that llvm-reduce gets for each input")
    parser.add_argument("--only", default="", help="a pattern that the inputs' names must contain")
    parser.add_argument("--keep", type=Path, help="a folder for the buried and reduced modules; buried ones are reused")
    parser.add_argument("--no-peer", action="store_true", help="run only gepard")
    args = parser.parse_args()
    peer = None if args.no_peer else find_peer()
    gepard = find_gepard(args.gepard)

    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(gepard, (args.keep or Path(temporary)).resolve(), args.cap)
        bench.folder.mkdir(parents=True, exist_ok=True)
        print("| Input | LLVM | Buried | gepard | s | Same bug | llvm-reduce | s | Same bug |\n" + "|---" * 9 + "|")
        rows, left_out = [], []
        for path in sorted([*ROOT.glob("corpus/function/*.ll"), *ROOT.glob("corpus/hang/*.ll")]):
            bug = read_bug(path)
            if not re.search(args.only, bug.name):
                continue
            if not (bench.keeps(bug, bug.text) and (buried := bench.buried(bug))):
                left_out.append(bug.name)
                continue
            ours = bench.with_gepard(bug, buried)
            theirs = bench.with_llvm_reduce(bug, buried, peer) if peer else None
            rows.append((ours, theirs))
            size = count_instructions(buried.read_text())
            print(f"| {bug.name} | {bug.failing} | {size} | {cells(ours)} | {cells(theirs)} |", flush=True)
        if rows:
            summarize(rows)
        print("Left out, as a known-unsound class or because burying lost the bug:", ", ".join(left_out) or "none")


if __name__ == "__main__":
    main()
