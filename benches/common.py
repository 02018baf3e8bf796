"""What the measurements share: their arguments, building and running gepard, and the peer that ALIVE_TV names."""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DECIDED = ["correct", "bounded", "incorrect"]
# The lines of the peer's summary, the one that matters most first.
PEER_COUNTS = {
    "incorrect": "incorrect transformations",
    "unsupported": "Alive2 errors",
    "unknown": "failed-to-prove transformations",
    "correct": "correct transformations",
}


@dataclass
class Ran:
    stdout: str
    stderr: str
    seconds: float
    code: int | None
    """None if the wall limit ended it."""


def run(
    command: Sequence[object],
    limit: float | None = None,
    *,
    text: str | None = None,
    cwd: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Ran:
    """The command reads `text`. It gets a process group, so that ending it also ends what a wrapper script started."""
    start = time.monotonic()
    with subprocess.Popen(
        [str(word) for word in command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=cwd,
        env={**os.environ, **(variables or {})},
        text=True,
        errors="replace",
        start_new_session=True,
    ) as child:
        try:
            stdout, stderr = child.communicate(text, timeout=limit)
            return Ran(stdout, stderr, time.monotonic() - start, child.returncode)
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as reason:
            os.killpg(child.pid, signal.SIGKILL)
            if isinstance(reason, KeyboardInterrupt):
                raise
            stdout, stderr = child.communicate()
            return Ran(stdout, stderr, time.monotonic() - start, None)


def output(*command: object, text: str | None = None) -> str:
    """What a command prints that has to succeed."""
    ran = run(command, text=text)
    if ran.code != 0:
        sys.exit(f"error: {command[0]} failed\n{ran.stderr}")
    return ran.stdout


def json_lines(text: str) -> list[dict[str, Any]]:
    """What follows the last line end was cut short, and is left out."""
    return [json.loads(line) for line in text.split("\n")[:-1]]


@dataclass
class Campaign:
    summary: dict[str, Any]
    seconds: float


def fuzz(gepard: Path, *flags: object) -> Campaign:
    """Runs a campaign that reduces nothing."""
    ran = run([gepard, "fuzz", "--json", "--no-reduce", *flags])
    if ran.code not in (0, 1):
        sys.exit(ran.stderr or "error: gepard died")
    return Campaign(json_lines(ran.stdout)[-1]["summary"], ran.seconds)


def build(*target: str) -> Path:
    """Builds one executable for release, and returns its path."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *target]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if built.returncode != 0:
        sys.exit("error: the build failed")
    return Path([path for line in json_lines(built.stdout) if (path := line.get("executable"))][-1])


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)


def add_gepard_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gepard", type=Path, help="the binary to measure; by default a release build is made")


def find_gepard(given: Path | None) -> Path:
    if given is None:
        return build("--bin", "gepard")
    return Path(shutil.which(given.resolve()) or shutil.which(given) or sys.exit(f"error: {given} is no executable"))


def find_peer() -> str:
    return shutil.which(os.environ.get("ALIVE_TV", "")) or sys.exit("error: set ALIVE_TV to the path of alive-tv")


def peer_verdict(ran: Ran) -> str:
    """The peer's summary in gepard's words, or `timeout` or `failed` if it gave none."""
    if ran.code is None:
        return "timeout"
    found = (word for word, line in PEER_COUNTS.items() if re.search(rf"^\s*[1-9]\d* {line}$", ran.stdout, re.M))
    return next(found, "failed")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
