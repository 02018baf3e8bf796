#!/usr/bin/env python3
"""Measures the repairs and the generalizations of `gepard prove` on a folder of sound rules.

`repairs` removes each clause of each precondition in turn. If the rule then fails, a repair counts if it holds wherever
the whole precondition did. `generalize` takes one instance of each rule that has constants, and counts those that give
a rule. It prints that beside the original, since whether it covers the original has to be read.
"""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

from common import add_gepard_option, argument_parser, find_gepard, json_lines, run

PRECONDITION = re.compile(r"^Pre:(.*(?:(?:&&|\|\|)[ \t]*\n.*)*)\n", re.M)
CONSTANT = re.compile(r"\bC\d*\b")
SECONDS = 60


class Prover:
    def __init__(self, gepard: Path, folder: Path) -> None:
        self.gepard, self.folder = gepard, folder

    def prove(self, text: str, *flags: object, seconds: int = 8) -> list[dict[str, Any]]:
        (self.folder / "in").write_text(text)
        ran = run(
            [self.gepard, "prove", self.folder / "in", "--json", "-j", 1, "--time", f"{seconds}s", *flags], SECONDS
        )
        return [json.loads(line) for line in ran.stdout.splitlines()] or [{}]

    def implies(self, rule: str, clauses: list[str], repair: str) -> bool:
        """Whether the repair holds wherever the clauses do, up to 8 bits or the widths that the rule names."""
        # The failure of an analysis says nothing, so the inputs become constants, of which a predicate is exact.
        defined = re.findall(r"^\s*(%[\w.]+)\s*=", rule, re.M)
        widest = max([8, *map(int, re.findall(r"\bi(\d+)\b", rule))])
        narrow = [f"width({name}) u<= {widest}" for name in dict.fromkeys(defined + CONSTANT.findall(rule))]

        def never_holds(more: list[str]) -> bool:
            text = with_clauses(rule, [*narrow, *clauses, *more])
            exact = re.sub(r"%(?!u\s)([A-Za-z_][\w.]*)", lambda m: m[0] if m[0] in defined else f"C_{m[1]}", text)
            return "can never hold" in self.prove(exact, "--quiet", seconds=16)[0].get("error", "")

        return never_holds([f"!({repair})"]) and not never_holds([])


def clauses_of(rule: str) -> list[str]:
    """The conjuncts of its precondition that are outside all parentheses."""
    text = " ".join(" ".join(PRECONDITION.findall(rule)).split())
    outside = [
        m.start()
        for m in re.finditer(r"&&|\|\|", text)
        if text.count("(", 0, m.start()) == text.count(")", 0, m.start())
    ]
    if any(text[at] == "|" for at in outside):
        return [f"({text})"]
    return [
        text[start + 2 : end].strip() for start, end in zip([-2, *outside], [*outside, len(text)], strict=True) if text
    ]


def with_clauses(rule: str, clauses: list[str]) -> str:
    body = re.sub(r"^Name:.*\n", "", PRECONDITION.sub("", rule), flags=re.M)
    return (f"Pre: {' && '.join(clauses)}\n" if clauses else "") + body


def squeezed(text: str) -> str:
    return text.replace(" ", "").lower()


def repairs(prover: Prover, name: str, rule: str) -> list[bool]:
    outcomes, clauses = [], clauses_of(rule)
    for position, clause in enumerate(clauses):
        row = prover.prove(with_clauses(rule, clauses[:position] + clauses[position + 1 :]))[0]
        if row.get("verdict") != "incorrect":
            continue
        offered = [m[1] for advice in row["advice"] if (m := re.fullmatch("require `(.*)`", advice["text"]))]
        is_weak = any(squeezed(it) == squeezed(clause) or prover.implies(rule, clauses, it) for it in offered)
        print(f"{'ok  ' if is_weak else 'MISS'} {name}: {clause}  ->  {'; '.join(offered)}", flush=True)
        outcomes.append(is_weak)
    return outcomes


def instance(prover: Prover, rule: str) -> str | None:
    """A pair at 8 bits whose constants are ordinary numbers, with all that follows from them computed."""
    constants = sorted(set(CONSTANT.findall(rule)))
    unusual = [f"{it} != {number}" for it in constants for number in (0, 1, -1)]
    distinct = [f"{a} != {b}" for a in constants for b in constants if a < b]
    wishes = (with_clauses(rule, clauses_of(rule) + more) for more in (unusual + distinct, unusual))
    proof = next(filter(None, (prover.prove(it, "--quiet", "--emit-proof")[-1].get("proof") for it in wishes)), "")
    if not constants or not (source := re.search(r"define (\S+) @src(\(.*\))", proof)):
        return None
    pair = prover.folder / "pair.ll"
    pair.write_text(proof + f"define {source[1]} @none{source[2]} {{ ret {source[1]} poison }}")
    flags = ["--src-fn", "src", "--tgt-fn", "none", "--disable-undef-input", "--disable-poison-input", "--json"]
    inputs = (
        json_lines(run([prover.gepard, "check", pair, *flags]).stdout)[0].get("counterexample", {}).get("inputs", [])
    )
    given = {it["name"].split()[-1]: it["value"] for it in inputs}
    text = ""
    values: dict[str, str] = {}
    computed: dict[str, str] = {}
    for line in proof.splitlines():
        if name := re.match(r"define \S+ @(\w+)", line):
            trace = run([prover.gepard, "run", pair, "--func", name[1], "--trace", "--", *given.values()]).stdout
            computed = dict(re.findall(r"(%\S+) = .*; (-?\w+)$", trace, re.M))
            values = {name: value for name, value in given.items() if CONSTANT.fullmatch(name[1:])}
            line = re.sub(r"(, )?\w+ noundef %C\d*", "", line).replace("(, ", "(")
        line = "".join(values.get(part, part) for part in re.split(r"(%[\w.]+)", line))
        result = re.fullmatch(r" +(%\S+) = [^%]*", line)
        if result and result[1] in computed:
            values[result[1]] = computed[result[1]]
        elif "assume(i1 true)" not in line:
            text += line + "\n"
    is_fold = len(set(re.findall(r"\{\n(.*?)\}", re.sub(r"%[\w.]+", "%", text), re.S))) > 1
    return text if given and is_fold and "call void @llvm.assume" not in text else None


def generalization(prover: Prover, name: str, rule: str) -> list[bool]:
    if not (pair := instance(prover, rule)):
        return []
    row = prover.prove(pair, "--generalize")[0]
    best = None if "symbolic constants" in row["reason"] else row.get("best_rule")
    found = best["text"] if best else "nothing, of\n" + pair
    print(f"== {name}\n{with_clauses(rule, clauses_of(rule)).strip()}\n-- gives\n{found}", flush=True)
    return [best is not None]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("what", choices=["repairs", "generalize"])
    parser.add_argument("rules", type=Path, nargs="+", help="files with one rule each")
    add_gepard_option(parser)
    args = parser.parse_args()
    measure, outcomes = repairs if args.what == "repairs" else generalization, []
    with tempfile.TemporaryDirectory() as folder:
        prover = Prover(find_gepard(args.gepard), Path(folder))
        for path in args.rules:
            rule = path.read_text()
            if [row.get("verdict") for row in prover.prove(rule, "--quiet", seconds=2)] in (["correct"], ["bounded"]):
                outcomes += measure(prover, f"{path.parent.name}/{path.stem}", rule)
    print(f"{sum(outcomes)} of {len(outcomes)}")


if __name__ == "__main__":
    main()
