#!/usr/bin/env python3
"""Measures how gepard scales with workers and over time.

    benches/scaling.py workers | memory [--minutes 30] [-- FLAGS OF gepard fuzz]

Use an idle machine for the first.
"""

import argparse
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
)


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
    measures = {measure.__name__: measure for measure in [workers, memory]}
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
