#!/usr/bin/env python3
"""Measures how gepard scales with workers, with the length of a function, and over time.

    benches/scaling.py workers | length | memory [--minutes 30] [-- FLAGS OF gepard fuzz]

Use an idle machine for the first two.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from common import (
    DECIDED,
    ROOT,
    add_gepard_option,
    argument_parser,
    find_gepard,
    fuzz,
    positive,
    run,
    verdicts,
)

# Each turns %x into %r, in a way that instcombine rewrites.
FOLDS = [
    "%a = mul i32 %x, 8\n%b = sub i32 %a, 5\n%r = xor i32 %b, %y",
    "%a = or i32 %x, %y\n%b = and i32 %x, %y\n%c = add i32 %a, %b\n%r = mul i32 %c, %z",
    "%a = lshr i32 %x, 3\n%b = sdiv i32 %a, 4\n%r = add i32 %b, %z",
    "%a = icmp sge i32 %x, %y\n%b = select i1 %a, i32 %x, i32 %y\n%r = xor i32 %b, %z",
    "%a = xor i32 %x, -1\n%b = add i32 %a, 1\n%r = mul i32 %b, %y",
]
FOLDS_PER_BLOCK = 4


def long_function(blocks: int) -> str:
    """One chain of values runs through all blocks. Each also loads, and stores under a condition."""
    dice = random.Random(1)
    lines = ["define i32 @f(i32 noundef %v0, i32 noundef %y, ptr noundef %p) {"]
    count = 0
    for block in range(blocks):
        lines += [
            f"%q{block} = getelementptr inbounds i32, ptr %p, i32 {block}",
            f"%z{block} = load i32, ptr %q{block}",
        ]
        for fold in dice.sample(FOLDS, FOLDS_PER_BLOCK):
            names = {"%x": f"%v{count}", "%z": f"%z{block}", "%r": f"%v{count + 1}"} | {
                f"%{it}": f"%{it}{count}" for it in "abc"
            }
            for old, new in names.items():
                fold = fold.replace(old, new)
            lines.append(fold)
            count += 1
        lines += [f"%t{block} = icmp uge i32 %v{count}, %y", f"br i1 %t{block}, label %then{block}, label %join{block}"]
        lines += [f"then{block}:", f"store i32 %v{count}, ptr %q{block}", f"br label %join{block}", f"join{block}:"]
    return "\n".join([*lines, f"ret i32 %v{count}", "}", ""])


def length(options: argparse.Namespace, folder: Path) -> None:
    seconds = []
    for blocks in [20, 200]:
        text = long_function(blocks)
        path = folder / "long.ll"
        path.write_text(text)
        ran = run([options.gepard, "check", "--json", "--passes=instcombine", "--max-iterations=1", path])
        seconds.append(ran.seconds)
        verdict = verdicts(ran).get("f") or sys.exit(f"error: gepard gave no verdict\n{ran.stderr}")
        print(f"{len(text.splitlines())} lines: {verdict} in {ran.seconds:.2f} s")
    print(f"ratio: {seconds[1] / seconds[0]:.1f}")


def workers(options: argparse.Namespace, folder: Path) -> None:
    seconds = []
    for jobs in [1, 2]:
        out = folder / str(jobs)
        campaign = fuzz(options.gepard, "--cases=1500", "--seed=1", f"-j{jobs}", "--out", out, *options.flags)
        seconds.append(campaign.seconds)
        counts = ", ".join(f"{campaign.summary[word]} {word}" for word in [*DECIDED, "unknown"])
        print(f"-j{jobs}: {campaign.summary['cases']} cases in {campaign.seconds:.1f} s: {counts}")
    print(f"ratio: {seconds[0] / seconds[1]:.2f}")


def memory(options: argparse.Namespace, folder: Path) -> None:
    out = [] if "--out" in options.flags else ["--out", folder]
    campaign = [options.gepard, "fuzz", "-j1", f"--time={options.minutes}m", *out, *options.flags]
    subprocess.run([sys.executable, ROOT / "benches/memory.py", *map(str, campaign)])


def main() -> None:
    measures = {measure.__name__: measure for measure in [workers, length, memory]}
    parser = argument_parser(__doc__)
    parser.add_argument("measure", choices=list(measures))
    parser.add_argument("--minutes", type=positive, default=30, help="the length of the campaign for `memory`")
    add_gepard_option(parser)
    own = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:own])
    options.flags = sys.argv[own + 1 :]
    options.gepard = find_gepard(options.gepard)
    with tempfile.TemporaryDirectory() as name:
        measures[options.measure](options, Path(name))


if __name__ == "__main__":
    main()
