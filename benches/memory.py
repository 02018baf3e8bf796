#!/usr/bin/env python3
"""Runs a command, and prints the resident memory that it and all its descendants held together.

    benches/memory.py [--every MILLISECONDS] [--periods N] COMMAND...

The figures go to standard error, and the exit code is the command's. They are sums of RSS, so a page that two
processes share counts twice, and a peak between two samples is missed. It needs Linux.
"""

import argparse
import ctypes
import os
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from common import (
    argument_parser,
    positive,
)

PR_SET_CHILD_SUBREAPER = 36
MEBIBYTES_PER_PAGE = os.sysconf("SC_PAGE_SIZE") / 2**20


def read_words(path: str) -> list[str]:
    """Nothing, if the process or thread has ended meanwhile."""
    try:
        return Path(path).read_text().split()
    except (FileNotFoundError, ProcessLookupError):
        return []


def descendants(process: int) -> set[int]:
    try:
        threads = os.listdir(f"/proc/{process}/task")
    except (FileNotFoundError, ProcessLookupError):
        return set()
    children = {int(child) for thread in threads for child in read_words(f"/proc/{process}/task/{thread}/children")}
    return children.union(*map(descendants, children))


def resident_mebibytes(process: int) -> float:
    pages = read_words(f"/proc/{process}/statm")
    return int(pages[1]) * MEBIBYTES_PER_PAGE if pages else 0


def adopt_orphans() -> None:
    """Else a process whose parent ends would leave the tree, and no longer be counted."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit(f"error: cannot adopt orphans: {os.strerror(ctypes.get_errno())}")


def sample(command: subprocess.Popen[bytes], seconds_between: float) -> list[float]:
    samples: list[float] = []
    while not samples or command.poll() is None:
        samples.append(sum(map(resident_mebibytes, descendants(os.getpid()))))
        time.sleep(seconds_between)
    return samples


def report(samples: list[float], periods: int, seconds: float) -> str:
    size = -(-len(samples) // periods)
    parts = [samples[start : start + size] for start in range(0, len(samples), size)]
    over_time = "  ".join(f"{statistics.median(part):.0f}/{max(part):.0f}" for part in parts)
    return (
        f"peak: {max(samples):.0f} MiB, in {len(samples)} samples over {seconds:.1f} s\n"
        f"MiB in each of {len(parts)} periods, median/peak: {over_time}"
    )


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--every", type=positive, default=5, help="the milliseconds between samples")
    parser.add_argument("--periods", type=positive, default=6, help="into how many parts the run is divided")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    words = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not words:
        parser.error("give a command")
    if not Path(f"/proc/self/task/{os.getpid()}/children").exists():
        sys.exit("error: this kernel does not list a process's children in /proc")
    adopt_orphans()
    start = time.monotonic()
    try:
        command = subprocess.Popen(words)
    except OSError as error:
        print(f"error: cannot run {words[0]}: {error.strerror}", file=sys.stderr)
        return 127
    # Ctrl-C reaches the command by itself, and the figures are still wanted.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, _: command.send_signal(number))
    samples = sample(command, options.every / 1000)
    print(report(samples, options.periods, time.monotonic() - start), file=sys.stderr)
    # As a shell reports a command that a signal ended.
    return command.returncode if command.returncode >= 0 else 128 - command.returncode


if __name__ == "__main__":
    sys.exit(main())
