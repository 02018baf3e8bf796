"""Buries a reproducer's function in generated code that shares its values.

Generated pieces run before the function's own code and before its first `ret`. They take its parameters and its
results as operands; where the bug survives it, they also feed its parameters and are mixed into its result.
"""

import random
import re
from dataclasses import dataclass, field

DEFINITION = re.compile(r"^define ([^\n]*?)(@[\w.]+)\((.*?)\)([^()\n]*)\{\n(.*?)^\}", re.M | re.S)
LABEL = re.compile(r"^([\w.]+):", re.M)
INTEGER = re.compile(r"i\d+")

Value = tuple[str, str]
"""A type and a name."""


@dataclass
class Piece:
    """A generated function of integers, to be inlined."""

    declarations: list[str]
    params: list[Value]
    result_type: str
    body: str


def count_instructions(module: str) -> int:
    return len(re.findall(r"^ +(?:%|[a-z]+\b(?!\d))(?<!to)", module, re.M))


def split_params(text: str) -> list[Value]:
    return [(words[0], words[-1]) for words in map(str.split, re.split(r",\s*(?![^(<]*[)>])", text)) if words]


def as_piece(module: str) -> Piece | None:
    """Refuses what could make the whole function UB or slow to solve, which would measure the solvers instead."""
    match = DEFINITION.search(module)
    if not match or re.search(
        r"assume|unreachable|div |rem |mul|undef\b(?<!noundef)|poison|@get|<\d|[{[] ?\w+[, x]+i", module
    ):
        return None
    params, result_type = split_params(match[3]), match[1].split()[-1]
    if module.count(" ret ") != 1 or not all(INTEGER.fullmatch(ty) for ty in [result_type, *(ty for ty, _ in params)]):
        return None
    declarations = [
        re.sub(r"\)[^)]*$|\) [a-z].*$", ")", line) for line in module.splitlines() if line.startswith("declare")
    ]
    return Piece(declarations, params, result_type, match[5])


@dataclass
class Filler:
    """Lines of inlined pieces, and the integers that they may use."""

    rng: random.Random
    values: list[Value]
    lines: list[str] = field(default_factory=list)
    declarations: set[str] = field(default_factory=set)
    new_params: list[Value] = field(default_factory=list)
    count: int = 0

    def emit(self, ty: str, expression: str) -> str:
        self.count += 1
        self.lines.append(f"  %fill{self.count} = {expression}")
        self.values.append((ty, f"%fill{self.count}"))
        return f"%fill{self.count}"

    def operand(self, ty: str) -> str:
        if not self.values or self.rng.random() < 0.25:
            self.new_params.append((ty, f"%extra{len(self.new_params)}"))
            return self.new_params[-1][1]
        return self.resized(self.rng.choice(self.values), ty)

    def resized(self, value: Value, ty: str) -> str:
        have, name = value
        if have == ty:
            return name
        cast = "ptrtoint" if have == "ptr" else "trunc" if int(have[1:]) > int(ty[1:]) else "zext"
        return self.emit(ty, f"{cast} {have} {name} to {ty}")

    def inline(self, piece: Piece) -> None:
        arguments = {name: self.operand(ty) for ty, name in piece.params}
        self.count += 1
        prefix = f"p{self.count}."
        body = re.sub(r"%(\w+)", lambda name: arguments.get(name[0], f"%{prefix}{name[1]}"), piece.body)
        body, result = LABEL.sub(rf"{prefix}\1:", body).rsplit("  ret ", 1)
        self.lines += [f"  br label %{prefix}entry", body.rstrip()]
        # Frozen, so that one piece's poison does not become the next one's branch.
        frozen = self.emit(piece.result_type, f"freeze {result.strip()}")
        self.lines.append(f"  call void @use.{piece.result_type}({piece.result_type} {frozen})")
        self.declarations |= {*piece.declarations, f"declare void @use.{piece.result_type}({piece.result_type})"}

    def fill(self, pieces: list[Piece], instructions: int) -> None:
        while count_instructions("\n".join(self.lines)) < instructions:
            self.inline(self.rng.choice(pieces))

    def mixed(self, ty: str, name: str) -> str:
        return self.emit(ty, f"xor {ty} {name}, {self.resized(self.values[-1], ty)}")

    def take(self) -> str:
        text, self.lines = "\n".join(self.lines) + "\n", []
        return text


def bury(module: str, pieces: list[Piece], instructions: int, seed: int, *, entangles: bool) -> str | None:
    """None if the module has not exactly one function."""
    matches = list(DEFINITION.finditer(module))
    if len(matches) != 1:
        return None
    head, name, param_text, tail, body = matches[0].groups()
    params = [(ty, name) for ty, name in split_params(param_text) if ty == "ptr" or INTEGER.fullmatch(ty)]
    filler = Filler(random.Random(seed), list(params))
    ret = re.search(r"^  ret (\S+)(.*)\n", body, re.M)
    allocas = re.findall(r"^  %\S+ = alloca .*\n", body, re.M)

    filler.fill(pieces, instructions // 2 if ret else instructions)
    renamed = {name: filler.mixed(ty, name) for ty, name in params if entangles and ty != "ptr"}
    before = "".join(allocas) + filler.take()
    body = re.sub(r"%[\w.]+", lambda name: renamed.get(name[0], name[0]), body)
    if ret := re.search(r"^  ret (\S+)(.*)\n", body, re.M):
        ty, result = ret[1], ret[2].strip()
        if result.startswith("%") and (ty == "ptr" or INTEGER.fullmatch(ty)):
            filler.emit(ty, f"freeze {ty} {result}")
        filler.fill(pieces, instructions // 2)
        ending = f"  ret {ty} {filler.mixed(ty, result)}\n" if entangles and INTEGER.fullmatch(ty) else ret[0]
        body = body[: ret.start()] + filler.take() + ending + body[ret.end() :]
    for alloca in allocas:
        body = body.replace(alloca, "")
    first = LABEL.match(body)
    start = f"  br label %{first[1]}\n" if first else "  br label %own\nown:\n"

    all_params = ", ".join([param_text] * bool(param_text) + [f"{ty} noundef {name}" for ty, name in filler.new_params])
    function = f"define {head}{name}({all_params}){tail}{{\nfiller:\n{before}{start}{body}}}"
    declared = set(re.findall(r"^declare .*?(@[\w.]+)", module, re.M))
    declarations = sorted(line for line in filler.declarations if not declared & set(re.findall(r"@[\w.]+", line)))
    return module[: matches[0].start()] + function + module[matches[0].end() :] + "\n" + "\n".join(declarations) + "\n"
