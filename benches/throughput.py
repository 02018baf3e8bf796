#!/usr/bin/env python3
"""Compares gepard's rate with alive-tv's on the same pairs, each on one core.

    ALIVE_TV=/path/to/alive-tv benches/throughput.py

gepard's time is that of a whole campaign: start-up, generation, LLVM and validation with undef inputs. alive-tv is
given only the pairs that LLVM changed, without undef inputs, and its start-up time is subtracted. Use an idle machine.
"""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from common import (
    DECIDED,
    add_gepard_option,
    argument_parser,
    find_gepard,
    find_peer,
    fuzz,
    peer_verdict,
    positive,
    progress,
    run,
)

PEER_FLAGS = ["--disable-undef-input", "--smt-to=1000"]
START_UP_RUNS = 15
SETTLED = [*DECIDED, "hang", "crash"]


@dataclass
class Measure:
    verdicts: Counter[str]
    seconds: float

    def rate(self) -> float:
        return self.verdicts.total() / self.seconds

    def row(self, name: str) -> str:
        pairs = self.verdicts.total()
        undecided = 1 - sum(self.verdicts[word] for word in SETTLED) / pairs
        words = ", ".join(f"{count} {word}" for word, count in self.verdicts.most_common() if count)
        return f"{name:9}{pairs:7}{self.seconds:9.2f}{self.rate():9.1f}{undecided:11.1%}  {words}"


def measure_gepard(options: argparse.Namespace, folder: Path) -> Measure:
    flags = [f"--cases={options.cases}", f"--seed={options.seed}", "--save-pairs", folder / "pairs", "--out", folder]
    flags += [f"--{flag}={value}" for flag in ["profile", "passes", "llvm"] for value in getattr(options, flag)]
    campaign = fuzz(find_gepard(options.gepard), "-j1", *flags)
    counts = {word: campaign.summary[word] for word in [*SETTLED, "unknown", "unsupported"]}
    return Measure(Counter(counts), campaign.seconds)


def start_up_time(peer: str, folder: Path) -> float:
    trivial = folder / "trivial.ll"
    trivial.write_text("define void @f() {\n  ret void\n}\n")
    runs = [run([peer, *PEER_FLAGS, trivial, trivial], 60) for _ in range(START_UP_RUNS)]
    if peer_verdict(runs[0]) != "correct":
        sys.exit(f"error: {peer} does not work as alive-tv does\n{runs[0].stderr}")
    return statistics.median(ran.seconds for ran in runs)


def measure_peer(peer: str, sources: list[Path], start_up: float, limit: float) -> Measure:
    measure = Measure(Counter(), 0)
    for done, source in enumerate(sources):
        progress(f"alive-tv: {done} of {len(sources)}")
        ran = run([peer, *PEER_FLAGS, source, source.with_name(source.name.replace(".src.", ".tgt."))], limit)
        measure.verdicts[peer_verdict(ran)] += 1
        measure.seconds += ran.seconds - start_up
    progress("")
    return measure


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--cases", type=positive, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    for flag in ["--profile", "--passes", "--llvm"]:
        parser.add_argument(flag, action="append", default=[], help="as for gepard fuzz")
    parser.add_argument(
        "--wall", type=positive, default=30, help="the seconds after which alive-tv is stopped on a pair"
    )
    add_gepard_option(parser)
    options, peer = parser.parse_args(), find_peer()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_up = start_up_time(peer, folder)
        ours = measure_gepard(options, folder)
        theirs = measure_peer(peer, sorted(folder.glob("pairs/*.src.ll")), start_up, options.wall)
    if theirs.seconds <= 0:
        sys.exit("error: too few pairs to measure; raise --cases")
    print(f"{options.cases} cases, seed {options.seed}")
    print(f"alive-tv's start-up of {start_up * 1000:.0f} ms a pair is subtracted")
    print(f"{'':9}{'pairs':>7}{'seconds':>9}{'pairs/s':>9}{'undecided':>11}")
    print(ours.row("gepard"), theirs.row("alive-tv"), f"ratio: {ours.rate() / theirs.rate():.2f}", sep="\n")


if __name__ == "__main__":
    main()
