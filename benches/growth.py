#!/usr/bin/env python3
"""Measures what ten times the size costs, for each way in which a program can be large.

    benches/growth.py [SHAPE...]

Each shape is a pair as a pass would make it, judged at two sizes. The time and memory of a trivial pair are
subtracted, and a cost below what can be measured counts as that floor.
Exits 1 if a ratio is over 15 or a pair is not proved.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from common import add_gepard_option, argument_parser, find_gepard, json_lines, positive

MOST = 15
RUNS = 3
FLOOR_SECONDS = 0.01
FLOOR_MIB = 2.0


class Side(IntEnum):
    SOURCE = 0
    TARGET = 1


Shape = Callable[[int, Side], str]
"""The source of some size, or its target."""

# Each turns X into R, before and after instcombine.
FOLDS = [
    ("A = mul i32 X, 8\nB = sub i32 A, 5\nR = xor i32 B, %y", "A = shl i32 X, 3\nB = add i32 A, -5\nR = xor i32 B, %y"),
    (
        "A = or i32 X, %y\nB = and i32 X, %y\nC = add i32 A, B\nR = mul i32 C, %z",
        "C = add i32 X, %y\nR = mul i32 C, %z",
    ),
    ("A = lshr i32 X, 3\nB = sdiv i32 A, 4\nR = add i32 B, %z", "B = lshr i32 X, 5\nR = add i32 B, %z"),
    (
        "A = icmp sge i32 X, %y\nB = select i1 A, i32 X, i32 %y\nR = xor i32 B, %z",
        "B = call i32 @llvm.smax.i32(i32 X, i32 %y)\nR = xor i32 B, %z",
    ),
    ("A = xor i32 X, -1\nB = add i32 A, 1\nR = mul i32 B, %y", "B = sub i32 0, X\nR = mul i32 %y, B"),
]


def function(size: int, step: Callable[[int], str], before: str = "") -> str:
    """Step N turns `%vN` into the next value."""
    head = "define i32 @f(i32 noundef %v0, i32 noundef %y, i32 noundef %z, ptr noundef %p) {"
    return "\n".join([head, before, *map(step, range(size)), f"ret i32 %v{size}", "}", ""])


def instructions(size: int, side: Side) -> str:
    def fold(n: int) -> str:
        names = {"X": f"%v{n}", "R": f"%v{n + 1}", "A": f"%a{n}", "B": f"%b{n}", "C": f"%c{n}"}
        return random.Random(n).choice(FOLDS)[side].translate(str.maketrans(names))

    return function(size, fold)


def blocks(size: int, side: Side) -> str:
    def diamond(n: int) -> str:
        test = f"ugt i32 %v{n}, {1000 * n + 6}" if side is Side.TARGET else f"uge i32 %v{n}, {1000 * n + 7}"
        return f"""%t{n} = icmp {test}
            br i1 %t{n}, label %then{n}, label %join{n}
            then{n}: %s{n} = {f"add i32 %v{n}, -3" if side is Side.TARGET else f"sub i32 %v{n}, 3"}
            %x{n} = xor i32 %s{n}, %y
            br label %join{n}
            join{n}: %v{n + 1} = phi i32 [ %x{n}, %then{n} ], [ %v{n}, %join{n - 1} ]"""

    return function(size, diamond, "join-1:")


def globals_(size: int, side: Side) -> str:
    def update(n: int) -> str:
        return f"""%l{n} = load i32, ptr @g{n}
            %m{n} = {f"shl i32 %l{n}, 2" if side is Side.TARGET else f"mul i32 %l{n}, 4"}
            store i32 %m{n}, ptr @g{n}
            %v{n + 1} = lshr i32 %v{n}, %y"""

    return "".join(f"@g{n} = global i32 {n}\n" for n in range(size)) + function(size, update)


def loads(size: int, side: Side) -> str:
    """The result depends on all of them, and each may be undef."""

    def accumulate(n: int) -> str:
        return f"""%q{n} = getelementptr inbounds i32, ptr %p, i64 {n}
            %l{n} = load i32, ptr %q{n}
            %m{n} = {f"shl i32 %v{n}, 1" if side is Side.TARGET else f"mul i32 %v{n}, 2"}
            %v{n + 1} = xor i32 %l{n}, %m{n}"""

    return function(size, accumulate)


def allocas(size: int, side: Side) -> str:
    def through_slot(n: int) -> str:
        return f"store i32 %v{n}, ptr %s{n}\n%l{n} = load i32, ptr %s{n}\n%v{n + 1} = ashr i32 %l{n}, %y"

    if side is Side.TARGET:
        return function(size, lambda n: f"%v{n + 1} = ashr i32 %v{n}, %y")
    return function(size, through_slot, "\n".join(f"%s{n} = alloca i32" for n in range(size)))


def stores(size: int, side: Side) -> str:
    def twice(n: int) -> str:
        return f"""%q{n} = getelementptr inbounds i32, ptr %p, i64 {n}
            {"" if side is Side.TARGET else f"store i32 %y, ptr %q{n}"}
            store i32 %v{n}, ptr %q{n}
            %v{n + 1} = add i32 %v{n}, %z"""

    return function(size, twice)


def lanes(size: int, side: Side) -> str:
    source = "%a = or T %x, %y\n%b = and T %x, %y\n%c = add T %a, %b\n%r = mul nsw T %c, splat (i32 8)"
    target = "%c = add T %x, %y\n%r = shl nsw T %c, splat (i32 3)"
    text = f"define T @f(T %x, T %y) {{\n{target if side is Side.TARGET else source}\nret T %r\n}}"
    return text.replace("T", f"<{size} x i32>")


def initializers(size: int, side: Side) -> str:
    dice = random.Random(1)
    elements = ", ".join(f"i32 {dice.randrange(1000)}" for _ in range(size))
    return f"""@table = constant [{size} x i32] [{elements}]
        define i32 @f(i32 noundef %i) {{
        %q = getelementptr inbounds [{size} x i32], ptr @table, i32 0, i32 %i
        %l = load i32, ptr %q
        %r = {"shl i32 %l, 3" if side is Side.TARGET else "mul i32 %l, 8"}
        ret i32 %r
        }}"""


# With the smaller size.
SHAPES: dict[str, tuple[Shape, int]] = {
    "instructions": (instructions, 100),
    "blocks": (blocks, 100),
    "globals": (globals_, 50),
    "loads": (loads, 50),
    "allocas": (allocas, 50),
    "stores": (stores, 50),
    "lanes": (lanes, 32),
    "initializers": (initializers, 400),
}


@dataclass
class Cost:
    verdict: str
    seconds: float
    mib: float


def measure(gepard: Path, shape: Shape, size: int, wall: int) -> Cost:
    """The CPU time of all processes and the memory of the largest, each at its least over a few runs."""
    costs: list[Cost] = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ["source.ll", "target.ll"]]
        for side, path in zip(Side, paths, strict=True):
            path.write_text(shape(size, side))
        command: list[str | Path] = [gepard, "check", "--json", "-j1", f"--time={wall}s", *paths]
        while len(costs) < RUNS and sum(cost.seconds for cost in costs) < 2:
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
                lines = json_lines(child.stdout.read() if child.stdout else "")
                usage = os.wait4(child.pid, 0)[2]
            verdict = next((line["verdict"] for line in lines if line.get("name") == "f"), "none")
            costs.append(Cost(verdict, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return Cost(costs[0].verdict, min(cost.seconds for cost in costs), min(cost.mib for cost in costs))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)}; by default all")
    parser.add_argument("--wall", type=positive, default=20, help="the seconds after which a check is stopped")
    add_gepard_option(parser)
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    gepard = find_gepard(options.gepard)
    base, holds = measure(gepard, instructions, 1, options.wall), True
    print(f"{'':13}{'size':>6}{'seconds':>16}{'ratio':>7}{'MiB':>14}{'ratio':>7}")
    for name in options.shapes or SHAPES:
        shape, size = SHAPES[name]
        costs = [measure(gepard, shape, it, options.wall) for it in [size, 10 * size]]
        seconds = [max(cost.seconds - base.seconds, FLOOR_SECONDS) for cost in costs]
        mib = [max(cost.mib - base.mib, FLOOR_MIB) for cost in costs]
        ratios = [seconds[1] / seconds[0], mib[1] / mib[0]]
        holds &= max(ratios) <= MOST and all(cost.verdict == "correct" for cost in costs)
        print(f"{name:13}{size:6}{seconds[0]:8.2f}{seconds[1]:8.2f}{ratios[0]:7.1f}", end="")
        print(f"{mib[0]:7.0f}{mib[1]:7.0f}{ratios[1]:7.1f}  {costs[0].verdict}, {costs[1].verdict}", flush=True)
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
