#!/usr/bin/env python3
"""Runs passes on real functions, and has gepard and alive-tv judge each result alone.

    ALIVE_TV=/path/to/alive-tv benches/real_code.py

The C is five files of zlib, as the libz-sys crate carries them, and the Rust is the adler2 crate. Cargo fetches both.
Needs clang-22, opt-22 and llvm-extract-22.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import (
    DECIDED,
    add_gepard_option,
    argument_parser,
    find_gepard,
    find_peer,
    output,
    peer_verdict,
    positive,
    run,
    verdicts,
)

CRATES = {"libz-sys": "=1.1.33", "adler2": "=2.0.1"}
ZLIB_FILES = ["adler32", "crc32", "trees", "deflate", "inftrees"]
PIPELINES = {
    "instcombine": "instcombine<no-verify-fixpoint>",
    "simplifycfg": "simplifycfg",
    "gvn": "gvn",
    "licm": "loop-mssa(licm)",
}


@dataclass
class Result:
    name: str
    has_loop: bool
    verdicts: dict[str, str]
    seconds: dict[str, float]


def fetch_crates(folder: Path) -> dict[str, Path]:
    dependencies = "".join(f'{name} = "{version}"\n' for name, version in CRATES.items())
    package = '[package]\nname = "sources"\nedition = "2021"\n[lib]\npath = "none.rs"\n[workspace]\n'
    (folder / "Cargo.toml").write_text(f"{package}[dependencies]\n{dependencies}")
    metadata = json.loads(
        output("cargo", "metadata", "-q", "--format-version=1", "--manifest-path", folder / "Cargo.toml")
    )
    return {package["name"]: Path(package["manifest_path"]).parent for package in metadata["packages"]}


def compile_sources(language: str, crates: dict[str, Path]) -> list[str]:
    """Each module as its compiler emits it for an optimizing build, after sroa."""
    if language == "c":
        clang = ["clang-22", "-O2", "-Xclang", "-disable-llvm-passes", "-DZ_SOLO", "-S", "-emit-llvm", "-o", "-"]
        modules = [output(*clang, crates["libz-sys"] / f"src/zlib/{name}.c") for name in ZLIB_FILES]
    else:
        rustc = ["rustc", "-O", "-Cno-prepopulate-passes", "--edition=2021", "--crate-type=lib", "--cap-lints=allow"]
        modules = [output(*rustc, "--emit=llvm-ir=-", crates["adler2"] / "src/lib.rs")]
    return [output("opt-22", "-passes=sroa", "-S", text=module) for module in modules]


def alone(module: str, name: str) -> str:
    """The function, exported, with the variables of its module and its callees as declarations."""
    variables = ["--rglob=."] if re.search(r"^@.* (global|constant) ", module, re.M) else []
    text = output("llvm-extract-22", "-S", f"--func={name}", *variables, text=module)
    return re.sub(r"^define (internal |hidden )+", "define ", text, flags=re.M)


def judge(options: argparse.Namespace, folder: Path, modules: tuple[str, str], name: str) -> Result:
    paths = [Path(tempfile.mkdtemp(dir=folder)) / "function.ll" for _ in modules]
    for path, module in zip(paths, modules, strict=True):
        path.write_text(alone(module, name))
    loops = run(["opt-22", "-passes=print<loops>", "-disable-output", paths[0]]).stderr
    ours = run([options.gepard, "check", "--json", "--quiet", "--llvm=22", *paths], options.wall)
    verdict = verdicts(ours).get(name, "timeout" if ours.code is None else "failed")
    theirs = run([options.peer, *paths], options.wall)
    both = {"gepard": verdict, "alive-tv": peer_verdict(theirs)}
    return Result(name, "Loop at depth" in loops, both, {"gepard": ours.seconds, "alive-tv": theirs.seconds})


def report(title: str, results: list[Result]) -> None:
    looping = [result for result in results if result.has_loop]
    proved = sum(result.verdicts["gepard"] == "correct" for result in looping)
    print(f"{title}: {len(results)} functions; gepard proves {proved} of the {len(looping)} with loops without a bound")
    for tool in ["gepard", "alive-tv"]:
        counts = Counter(result.verdicts[tool] for result in results)
        words = ", ".join(f"{count} {word}" for word, count in counts.most_common())
        seconds = sum(result.seconds[tool] for result in results)
        print(f"  {tool:9} decides {sum(counts[word] for word in DECIDED):3} in {seconds:4.0f} s: {words}")
    others = [f"{it.name} ({it.verdicts['gepard']})" for it in results if it.verdicts["gepard"] != "correct"]
    print(f"  not proved by gepard: {', '.join(others) or 'none'}", flush=True)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--language", action="append", choices=["c", "rust"], help="by default both")
    parser.add_argument("--passes", action="append", choices=list(PIPELINES), help="by default each")
    parser.add_argument(
        "--wall", type=positive, default=20, help="the seconds after which either tool is stopped on a function"
    )
    parser.add_argument("-j", "--jobs", type=positive, default=1)
    add_gepard_option(parser)
    options = parser.parse_args()
    options.peer, options.gepard = find_peer(), find_gepard(options.gepard)
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.jobs) as pool:
        folder = Path(name)
        crates = fetch_crates(folder)
        for language in options.language or ["c", "rust"]:
            sources = compile_sources(language, crates)
            for passes in options.passes or PIPELINES:
                pairs = [
                    (source, output("opt-22", f"-passes={PIPELINES[passes]}", "-S", text=source)) for source in sources
                ]
                names = [
                    (pair, name) for pair in pairs for name in re.findall(r'^define .*?@"?([\w$.]+)', pair[0], re.M)
                ]
                report(f"{language}, {passes}", list(pool.map(lambda case: judge(options, folder, *case), names)))


if __name__ == "__main__":
    main()
