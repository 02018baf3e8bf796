#!/usr/bin/env python3
"""Checks what `gepard prove` emits for a folder of rules against alive-tv and opt.

For each rule that gepard does not refute, alive-tv (from ALIVE_TV) judges the emitted proof at 4 and at 8 bits. For
every rule, opt runs instcombine on the emitted tests. It fails if alive-tv refutes a proof or opt rejects a test.
"""

import argparse
import collections
import csv
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

WIDTHS = (4, 8)


def run(*argv: object, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in argv], cwd=cwd, capture_output=True, text=True, timeout=120)


def peer_verdict(peer: str, proof: Path, flags: list[str], milliseconds: int) -> str:
    done = run(peer, proof, f"--smt-to={milliseconds}", *flags)
    text = done.stdout + done.stderr
    if "doesn't verify" in text:
        return "refuted"
    if "seems to be correct" in text:
        return "proved"
    return "timed out" if "Timeout" in text else "not read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", type=Path, help="a folder with a cases.tsv whose `command` column runs `prove`")
    parser.add_argument("--gepard", type=Path, default=Path("target/release/gepard"))
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--smt-to", type=int, default=1000, help="alive-tv's limit for one query, in milliseconds")
    args = parser.parse_args()
    peer = os.environ.get("ALIVE_TV") or sys.exit("set ALIVE_TV to the path of alive-tv")
    if run(peer, "--help").returncode != 0:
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
                emit = ["--quiet", "--time=400ms", "-j1", f"--width={width}", "--emit-proof", proof, "--emit-tests", tests]
                done = run(args.gepard.resolve(), *command, *emit, cwd=args.suite)
                if done.returncode not in (0, 1, 3):
                    sys.exit(f"{case['case']}: {done.stderr}")
                outcomes = ["tests run" if run(args.opt, "-passes=instcombine", "-S", tests).returncode == 0 else "tests fail"]
                if done.returncode != 1:
                    outcomes.append(f"i{width} proof {peer_verdict(peer, proof, command[2:], args.smt_to)}")
                counts.update(outcomes)
                for outcome in outcomes:
                    if outcome.endswith(("fail", "refuted", "not read")):
                        print(f"{case['case']} at {width} bits: {outcome}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:5} {outcome}")
    sys.exit(any(outcome.endswith(("fail", "refuted", "not read")) for outcome in counts))


if __name__ == "__main__":
    main()
