#!/usr/bin/env python3
"""Measures how many wrong folds `fuzz --patch` finds on one core, and whether it blames their repaired twins.

    benches/patches.py [--given tests|code|seeds] [--repaired] [FOLD...]

The folds are those of benches/folds, as a plugin for LLVM 22. Each gets a diff with its C++ and its test, or with its
C++ alone. With `--given seeds` there is no diff, and its test goes to `--seeds`.
It needs LLVM 22's headers and a C++ compiler.
"""

import difflib
import re
import tempfile
from pathlib import Path

from common import ROOT, add_gepard_option, argument_parser, find_gepard, json_lines, output, positive, run

FOLDS = ROOT / "benches" / "folds"


def added(path: str, text: str) -> str:
    lines = difflib.unified_diff([], text.splitlines(keepends=True), "/dev/null", f"b/{path}")
    return f"diff --git a/{path} b/{path}\nnew file mode 100644\n" + "".join(lines)


def main() -> None:
    parser = argument_parser(__doc__)
    add_gepard_option(parser)
    parser.add_argument("--given", choices=["tests", "code", "seeds"], default="tests")
    parser.add_argument("--repaired", action="store_true", help="run the repaired twins")
    parser.add_argument("--seconds", type=positive, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plugin", type=Path, help="the plugin, if it is built already")
    parser.add_argument("folds", nargs="*", metavar="FOLD")
    args = parser.parse_args()
    gepard = find_gepard(args.gepard)
    codes = dict(re.findall(r"^// ([a-z-]+): .*?\n(.*?^}\n)", (FOLDS / "Folds.cpp").read_text(), re.M | re.S))
    tests = re.findall(r"^(define \S+ @([a-z-]+).*?^}\n)", (FOLDS / "folds.ll").read_text(), re.M | re.S)
    chosen = [(test, name) for test, name in tests if name in args.folds or not args.folds]
    red = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        plugin = args.plugin or scratch / "Folds.so"
        if not args.plugin:
            flags = output("llvm-config-22", "--cxxflags").split()
            output("c++", *flags, "-shared", "-fPIC", FOLDS / "Folds.cpp", "-o", plugin)
        for function, name in chosen:
            passes = f"{name}-repaired" if args.repaired else name
            test, diff, seed = f"; RUN: opt -passes={passes} -S %s\n{function}", scratch / "diff", scratch / "seed.ll"
            diff.write_text(added("Folds.cpp", codes[name]) + (added("test.ll", test) if args.given == "tests" else ""))
            seed.write_text(test)
            aim = {
                "tests": ["--patch", diff],
                "code": ["--patch", diff, "--passes", passes],
                "seeds": ["--seeds", seed],
            }
            common = ["--llvm", 22, "--load-pass-plugin", plugin, "--baseline", 22, "-j", 1, "--seed", args.seed]
            limits = ["--time", args.seconds, "--max-findings", 1, "--no-reduce", "--out", scratch / name]
            ran = run([gepard, "fuzz", "--json", *aim[args.given], *common, *limits])
            summary = json_lines(ran.stdout)[-1]["summary"] if ran.stdout else {}
            red += ran.code == 1
            result = {0: "green", 1: "red", 3: "not reached"}.get(ran.code or 0, ran.stderr.strip())
            counts = f"{summary.get('cases', 0):6} inputs, {summary.get('reached', 0):5} reached"
            print(f"{name:22} {ran.seconds:5.1f} s {counts}  {result}", flush=True)
    print(f"{red} of {len(chosen)} are red")


if __name__ == "__main__":
    main()
