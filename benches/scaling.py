#!/usr/bin/env python3
"""Measures how gepard scales with workers, with the length of a function, and over time.

    benches/scaling.py workers | length | memory [--minutes 30] [-- FLAGS OF gepard fuzz]

Use an idle machine for the first two.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from common import build, positive, run  # noqa: E402

# Each turns %x into %r, in a way that instcombine respells.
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
    dice, lines, count = random.Random(1), ["define i32 @f(i32 noundef %v0, i32 noundef %y, ptr noundef %p) {"], 0
    for block in range(blocks):
        lines += [f"%q{block} = getelementptr inbounds i32, ptr %p, i32 {block}", f"%z{block} = load i32, ptr %q{block}"]
        for fold in dice.sample(FOLDS, FOLDS_PER_BLOCK):
            names = {"%x": f"%v{count}", "%z": f"%z{block}", "%r": f"%v{count + 1}"} | {f"%{it}": f"%{it}{count}" for it in "abc"}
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
        (path := folder / "long.ll").write_text(text := long_function(blocks))
        ran = run([options.gepard, "check", "--json", "--passes=instcombine", "--max-iterations=1", path])
        seconds.append(ran.seconds)
        print(f"{text.count(chr(10))} lines: {json.loads(ran.stdout.splitlines()[0])['verdict']} in {ran.seconds:.2f} s")
    print(f"ratio: {seconds[1] / seconds[0]:.1f}")


def workers(options: argparse.Namespace, folder: Path) -> None:
    seconds = []
    for jobs in [1, 2]:
        flags = ["--cases=1500", "--seed=1", "--no-reduce", f"-j{jobs}", "--out", folder / str(jobs), *options.flags]
        ran = run([options.gepard, "fuzz", "--json", *flags])
        summary = json.loads(ran.stdout.splitlines()[-1])["summary"]
        seconds.append(ran.seconds)
        counts = ", ".join(f"{summary[word]} {word}" for word in ["correct", "bounded", "unknown", "incorrect"])
        print(f"-j{jobs}: {summary['cases']} cases in {ran.seconds:.1f} s: {counts}")
    print(f"ratio: {seconds[0] / seconds[1]:.2f}")


def resident_mebibytes(root: int) -> float:
    """Of a process and all below it."""
    try:
        tasks = list(Path(f"/proc/{root}/task").iterdir())
        children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
        pages = int(Path(f"/proc/{root}/statm").read_text().split()[1])
    except OSError:
        return 0
    return pages / 256 + sum(map(resident_mebibytes, children))


def memory(options: argparse.Namespace, folder: Path) -> None:
    out = [] if "--out" in options.flags else ["--out", folder]
    with subprocess.Popen([options.gepard, "fuzz", "-j1", f"--time={options.minutes}m", *out, *options.flags]) as campaign:
        samples = []
        while campaign.poll() is None:
            samples.append(resident_mebibytes(campaign.pid))
            time.sleep(2)
    size = -(-len(samples) // 6)
    sixths = [sorted(samples[start : start + size]) for start in range(0, len(samples), size)]
    print("MiB in each sixth, median/peak:", "  ".join(f"{it[len(it) // 2]:.0f}/{it[-1]:.0f}" for it in sixths))


def main() -> None:
    measures = {measure.__name__: measure for measure in [workers, length, memory]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=list(measures))
    parser.add_argument("--minutes", type=positive, default=30, help="the length of the campaign for `memory`")
    parser.add_argument("--gepard", type=Path, help="the binary to measure; by default a release build is made")
    own = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:own])
    options.flags, options.gepard = sys.argv[own + 1 :], options.gepard or build("--bin", "gepard")
    with tempfile.TemporaryDirectory() as name:
        measures[options.measure](options, Path(name))


if __name__ == "__main__":
    main()
