"""What the comparisons with alive-tv share: building gepard, and running the peer that ALIVE_TV names."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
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


def run(command: list[str | Path], limit: float | None = None) -> Ran:
    """The command gets a process group, so that ending it also ends what a wrapper script started."""
    start, pipe = time.monotonic(), subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, errors="replace", start_new_session=True) as child:
        try:
            return Ran(*child.communicate(timeout=limit), time.monotonic() - start, child.returncode)
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as reason:
            os.killpg(child.pid, signal.SIGKILL)
            if isinstance(reason, KeyboardInterrupt):
                raise
            return Ran(*child.communicate(), time.monotonic() - start, None)


def build(*target: str) -> Path:
    """Builds one executable for release, and returns its path."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *target]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if built.returncode != 0:
        sys.exit("error: the build failed")
    return Path([path for line in built.stdout.splitlines() if (path := json.loads(line).get("executable"))][-1])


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
