#!/usr/bin/env python3
"""Checks what `gepard prove` emits for a folder of rules against alive-tv and opt.

For each rule that gepard does not refute, alive-tv (from ALIVE_TV) judges the emitted proof at 4 and at 8 bits. For
every rule, opt runs instcombine on the emitted tests. It fails if alive-tv refutes a proof or opt rejects a test.
"""

import collections
import csv
import shlex
import sys
import tempfile
from pathlib import Path

from common import add_gepard_option, argument_parser, find_gepard, find_peer, peer_verdict, run

WIDTHS = (4, 8)
WALL_SECONDS = 120
FAILURES = ("fail", "refuted", "not read")


def peer_opinion(peer: str, proof: Path, flags: list[str], milliseconds: int) -> str:
    ran = run([peer, proof, f"--smt-to={milliseconds}", *flags], WALL_SECONDS)
    match peer_verdict(ran):
        case "incorrect":
            return "refuted"
        case "correct":
            return "proved"
        case verdict:
            return "timed out" if verdict == "timeout" or "Timeout" in ran.stdout + ran.stderr else "not read"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("suite", type=Path, help="a folder with a cases.tsv whose `command` column runs `prove`")
    add_gepard_option(parser)
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--smt-to", type=int, default=1000, help="alive-tv's limit for one query, in milliseconds")
    args = parser.parse_args()
    peer = find_peer()
    gepard = find_gepard(args.gepard)
    if run([peer, "--help"], WALL_SECONDS).code != 0:
        sys.exit(f"{peer} does not run")
    with open(args.suite / "cases.tsv", newline="") as table:
        cases = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        proof, tests = Path(folder, "proof.ll"), Path(folder, "tests.ll")
        for case in cases:
            command = shlex.split(case["command"])
            for width in WIDTHS:
                # The narrowest types come first, so a short proof is enough to tell the wrong rules apart.
                emit = [
                    "--quiet",
                    "--time=400ms",
                    "-j1",
                    f"--width={width}",
                    "--emit-proof",
                    proof,
                    "--emit-tests",
                    tests,
                ]
                done = run([gepard, *command, *emit], WALL_SECONDS, cwd=args.suite)
                if done.code not in (0, 1, 3):
                    sys.exit(f"{case['case']}: {done.stderr}")
                tested = run([args.opt, "-passes=instcombine", "-S", tests], WALL_SECONDS)
                outcomes = ["tests run" if tested.code == 0 else "tests fail"]
                if done.code != 1:
                    outcomes.append(f"i{width} proof {peer_opinion(peer, proof, command[2:], args.smt_to)}")
                counts.update(outcomes)
                for outcome in outcomes:
                    if outcome.endswith(FAILURES):
                        print(f"{case['case']} at {width} bits: {outcome}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:5} {outcome}")
    sys.exit(any(outcome.endswith(FAILURES) for outcome in counts))


if __name__ == "__main__":
    main()
