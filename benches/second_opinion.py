#!/usr/bin/env python3
"""Has gepard and alive-tv judge the same real pass output, half of it with a planted fault.

    ALIVE_TV=/path/to/alive-tv benches/second_opinion.py --pairs 5000

Stop it at any time: the same command goes on where it was. After a change to gepard, --again judges every pair anew
and keeps alive-tv's answers. Exits 1 if one tool refutes a pair that the other accepts.
"""

import argparse
import hashlib
import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from common import (
    ROOT,
    argument_parser,
    build,
    find_peer,
    json_lines,
    peer_verdict,
    positive,
    progress,
    run,
)

BATCH = 20
ORDER = ["correct", "bounded", "incorrect", "known", "unknown", "unsupported", "attributes", "timeout", "failed"]


@dataclass
class Result:
    number: int
    ours: str
    report: str
    """What gepard said."""
    about: str
    theirs: str = ""
    question: str = ""
    """The name of the file that holds what alive-tv said."""

    def disagrees(self) -> bool:
        both = {self.ours, self.theirs}
        return bool(both & {"correct", "bounded"} and both & {"incorrect", "known"})


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.peer = options, find_peer()
        self.judge: Path = options.judge or build("-p", "gepard-harness", "--example", "pairs")
        self.undef = "undef" if options.undef else "no-undef"
        self.folder: Path = options.out / f"seed-{options.seed}-{self.undef}"
        self.flags = [f"--smt-to={options.smt_to}", f"--src-unroll={options.unroll}", f"--tgt-unroll={options.unroll}"]
        self.flags += [] if options.undef else ["--disable-undef-input"]
        self.log = self.folder / f"results-{options.smt_to}ms-unroll-{options.unroll}.jsonl"
        for name in ["pairs", "alive-tv"]:
            (self.folder / name).mkdir(parents=True, exist_ok=True)

    def files(self, number: int) -> list[Path]:
        return [self.folder / "pairs" / f"{number}.{side}.ll" for side in ["src", "tgt"]]

    def earlier_results(self) -> dict[int, Result]:
        rows = json_lines(self.log.read_text()) if self.log.exists() and not self.options.again else []
        self.log.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return {row["number"]: Result(**row) for row in rows}

    def ask_gepard(self, numbers: list[int]) -> Iterator[Result]:
        while numbers:
            batch = numbers[:BATCH]
            ran = run([self.judge, self.folder / "pairs", self.options.seed, self.undef, *batch], self.options.wall)
            rows = json_lines(ran.stdout)
            for number, row in zip(batch, rows, strict=False):
                about = "; ".join(row[key] for key in ["profile", "passes", "known", "fault"] if row[key])
                yield Result(number, "known" if row["known"] else row["verdict"], row["report"], about)
            # A pair that ended its batch comes first in the next one, so it gets the whole time before it is blamed.
            if not rows:
                if not self.files(batch[0])[1].exists():
                    sys.exit(f"error: pair {batch[0]} was not made\n{ran.stderr}")
                yield Result(batch[0], "timeout" if ran.code is None else "failed", ran.stderr, "")
            numbers = numbers[max(len(rows), 1) :]

    def ask_peer(self, result: Result) -> None:
        files = self.files(result.number)
        question = [self.peer, *self.flags, str(self.options.wall), *(path.read_text() for path in files)]
        result.question = hashlib.sha256("\0".join(question).encode()).hexdigest()[:24]
        answer = self.folder / "alive-tv" / result.question
        if not answer.exists():
            ran = run([self.peer, *self.flags, *files], self.options.wall)
            partial = answer.with_suffix(".partial")
            partial.write_text(f"{peer_verdict(ran)}\n{ran.stdout}{ran.stderr}")
            partial.replace(answer)
        verdict, _, said = answer.read_text().partition("\n")
        # It refuses an added attribute on sight, without asking whether the source already implies it.
        result.theirs = "attributes" if "attributes not refined" in said else verdict

    def complete(self) -> list[Result]:
        results, wanted = self.earlier_results(), range(self.options.pairs)
        try:
            with self.log.open("a", buffering=1) as log:
                for result in self.ask_gepard([number for number in wanted if number not in results]):
                    self.ask_peer(result)
                    log.write(json.dumps(asdict(result)) + "\n")
                    results[result.number] = result
                    progress(f"{len(results)} of {len(wanted)} pairs")
        except KeyboardInterrupt:
            print("\ninterrupted; the same command goes on from here", file=sys.stderr)
        progress("")
        return [results[number] for number in wanted if number in results]

    def keep(self, result: Result) -> Path:
        folder = self.folder / "disagreements" / str(result.number)
        folder.mkdir(parents=True, exist_ok=True)
        for path, name in zip(self.files(result.number), ["src.ll", "tgt.ll"], strict=True):
            shutil.copy(path, folder / name)
        shutil.copy(self.folder / "alive-tv" / result.question, folder / "alive-tv.txt")
        (folder / "gepard.txt").write_text(result.report)
        return folder


def table(results: list[Result]) -> str:
    counts = Counter((result.ours, result.theirs) for result in results)
    rows, columns = ([word for word in ORDER if any(key[side] == word for key in counts)] for side in (0, 1))
    lines = [["gepard \\ alive-tv", *columns], *([row, *(str(counts[row, it]) for it in columns)] for row in rows)]
    return "\n".join(f"{line[0]:18}" + "".join(f"{cell:>13}" for cell in line[1:]) for line in lines)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--pairs", type=positive, default=5000)
    parser.add_argument("--seed", type=positive, default=1)
    parser.add_argument("--undef", action="store_true", help="allow undef inputs, on both sides")
    parser.add_argument("--smt-to", type=positive, default=500, help="alive-tv's milliseconds for one query")
    parser.add_argument("--unroll", type=positive, default=3, help="how often alive-tv unrolls loops")
    parser.add_argument("--wall", type=positive, default=10, help="the seconds after which a tool is stopped on a pair")
    parser.add_argument("--again", action="store_true", help="forget gepard's earlier verdicts")
    parser.add_argument("--out", type=Path, default=ROOT / "gepard-out" / "second-opinion")
    parser.add_argument("--judge", type=Path, help="the harness's `pairs` example; by default a release build is made")
    comparison = Comparison(parser.parse_args())
    results = comparison.complete()
    if results and all(result.theirs == "failed" for result in results):
        sys.exit(f"error: alive-tv gave no verdict; see {comparison.folder / 'alive-tv'}")
    disagreements = [result for result in results if result.disagrees()]
    shutil.rmtree(comparison.folder / "disagreements", ignore_errors=True)
    for result in disagreements:
        print(f"{comparison.keep(result)}: gepard {result.ours}, alive-tv {result.theirs} ({result.about})")
    print(f"\n{table(results)}\n\n{len(results)} pairs, {len(disagreements)} disagreements")
    return int(bool(disagreements))


if __name__ == "__main__":
    sys.exit(main())
