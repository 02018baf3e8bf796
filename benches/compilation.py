#!/usr/bin/env python3
"""Validates real projects with `gepard cc`, and compares its CPU time with the compiler's.

    benches/compilation.py [PROJECT...] [-- FLAGS OF gepard cc]

Cargo fetches the sources, as crates carry them. Needs clang-22.
"""

import json
import os
import resource
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from common import add_gepard_option, argument_parser, find_gepard, json_lines, output, run

RESHAPE_LOOPS = {
    "loop-rotate",
    "loop-unroll",
    "loop-unroll-full",
    "loop-vectorize",
    "loop-deletion",
    "loop-idiom",
    "simple-loop-unswitch",
}
FREQUENT = 20


@dataclass
class Project:
    crate: str
    version: str
    sources: str
    compiler: list[str]


PROJECTS = {
    "zlib": Project("libz-sys", "1.1.33", "src/zlib/*.c", ["clang-22", "-O2", "-DHAVE_UNISTD_H", "-c"]),
    "meshoptimizer": Project("meshopt", "0.4.1", "vendor/src/v*.cpp", ["clang++-22", "-O2", "-c"]),
    "semver": Project(
        "semver", "1.0.26", "src/lib.rs", ["rustc", "-O", "--edition=2018", "--crate-type=lib", "-Awarnings"]
    ),
}


def fetch(project: Project, folder: Path) -> list[Path]:
    package = '[package]\nname = "sources"\nedition = "2021"\n[lib]\npath = "none.rs"\n[workspace]\n'
    (folder / "Cargo.toml").write_text(f'{package}[dependencies]\n{project.crate} = "={project.version}"\n')
    packages = json.loads(output("cargo", "metadata", "-q", "--format-version=1"))["packages"]
    root = next(Path(it["manifest_path"]).parent for it in packages if it["name"] == project.crate)
    return sorted(root.glob(project.sources))


def cpu_seconds(prefix: Sequence[object], sources: list[Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for source in sources:
        output(*prefix, source)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name: str, gepard: Path, flags: list[str], folder: Path) -> None:
    project = PROJECTS[name]
    os.chdir(folder)
    os.environ["GEPARD_CACHE"] = str(folder / "cache")
    sources, wrapped = fetch(project, folder), [str(gepard), "cc", "--memory=2G", *flags, *project.compiler]
    plain, first, again = (cpu_seconds(prefix, sources) for prefix in [project.compiler, wrapped, wrapped])
    rows = json_lines(run([gepard, "report", "--json", "gepard-out", "--out=report"]).stdout)
    passes = {name: counts for name, counts in rows[-1]["build"]["passes"].items() if name not in RESHAPE_LOOPS}
    total = sum(map(Counter[str], passes.values()), Counter[str]())
    print(f"{name}: {len(sources)} files, {rows[-1]['build']['steps']} steps; without the passes that reshape loops:")
    print(f"  {dict(total)}, {total['proved'] / total['steps']:.1%} proved")
    shares = {name: it["proved"] / it["steps"] for name, it in passes.items() if it["steps"] >= FREQUENT}
    print("  under 90%:", ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share < 0.9) or "none")
    print(f"  CPU time: {plain:.2f} s alone, {first / plain:.0f} times that validated, {again / plain:.1f} repeated")
    for fault in (row["fault"] for row in rows if "fault" in row):
        print(f"  wrong: run {fault['run']}, {fault['pass']} on {fault['function']}: {fault['reason']}")
    sys.stdout.flush()


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help=f"of {', '.join(PROJECTS)}; by default all")
    add_gepard_option(parser)
    own = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:own])
    if unknown := set(options.projects) - set(PROJECTS):
        parser.error(f"no such project: {', '.join(sorted(unknown))}")
    gepard = find_gepard(options.gepard)
    for name in options.projects or PROJECTS:
        with tempfile.TemporaryDirectory() as folder:
            measure(name, gepard, sys.argv[own + 1 :], Path(folder))


if __name__ == "__main__":
    main()
