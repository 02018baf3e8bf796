#!/usr/bin/env python3
"""Compares the ways to steer a campaign by the distinct faults that each finds in equal time, over several seeds.

Known-unsound folds are not counted. Only one campaign runs at a time.
"""

from pathlib import Path

from common import add_gepard_option, argument_parser, find_gepard, json_lines, run

WAYS = {"feedback": ["--no-coverage"], "feedback and coverage": ["--coverage"], "neither": ["--no-feedback"]}


def main() -> None:
    parser = argument_parser(__doc__)
    add_gepard_option(parser)
    parser.add_argument("--llvm", default="23")
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    parser.add_argument("--seconds", type=int, default=80, help="for each campaign")
    parser.add_argument("--out", type=Path, default=Path("gepard-out/steering"))
    args = parser.parse_args()
    gepard = find_gepard(args.gepard)
    counts: dict[str, list[int]] = {way: [] for way in WAYS}
    for seed in range(1, args.seeds + 1):
        for number, (way, flags) in enumerate(WAYS.items()):
            limits = ["--seed", seed, "--time", f"{args.seconds}s", "-j", 1, "--out", args.out / f"{number}-{seed}"]
            ran = run([gepard, "fuzz", "--json", "--no-config", "--llvm", args.llvm, *limits, *flags], 3 * args.seconds)
            summary = json_lines(ran.stdout)[-1]["summary"]
            counts[way].append(summary["findings"])
            print(f"seed {seed}, {way}: {summary['findings']} faults in {summary['cases']} cases", flush=True)
    for way, found in counts.items():
        print(f"{way}: {sum(found)} ({', '.join(map(str, found))})")


if __name__ == "__main__":
    main()
