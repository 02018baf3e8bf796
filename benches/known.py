#!/usr/bin/env python3
"""Writes the table by which campaigns recognize known faults, from docs/findings.md.

    benches/known.py 19 22 23

Each reproducer is run and reduced on each of these releases, as a campaign would.
"""

import json
import re
import tempfile
from typing import Any

from common import ROOT, add_gepard_option, argument_parser, find_gepard, json_lines, progress, run

TABLE = ROOT / "harness" / "src" / "store" / "known.jsonl"
ROW = re.compile(r"^\| [^|]+ \| (.+?) \| \[[^]]+\]\(\.\./(corpus/\S+\.ll)\) \|(.*)", re.M)


def main() -> None:
    parser = argument_parser(__doc__)
    add_gepard_option(parser)
    parser.add_argument("releases", nargs="+", type=int, metavar="RELEASE")
    args = parser.parse_args()
    gepard = find_gepard(args.gepard)
    rows: dict[str, list[int]] = {}
    for title, path, rest in ROW.findall((ROOT / "docs" / "findings.md").read_text()):
        link = next(iter(re.findall(r"\((https://[^)]+)\)", rest)), None)
        for release in args.releases:
            progress(f"{path} on {release}")
            with tempfile.TemporaryDirectory() as out:
                flags = ["--llvm", release, "--seeds", ROOT / path, "--cases", 1, "--out", out, "--no-config"]
                lines = json_lines(run([gepard, "fuzz", "--json", "-j", 1, "--pass-time", "100ms", *flags]).stdout)
            for finding in (line["finding"] for line in lines if "finding" in line):
                signature: dict[str, Any] | None = finding.get("signature")
                shape = signature and {key: signature[key] for key in ["removed", "added", "way"]}
                fault = {"title": title.replace("\\|", "|"), "link": link, "reproducer": path}
                if finding["reduced"] and not finding["result"].get("known"):
                    row = json.dumps(fault | {"cause": finding["cause"], "signature": shape})
                    rows.setdefault(row, []).append(release)
    TABLE.write_text("".join(json.dumps(json.loads(row) | {"releases": it}) + "\n" for row, it in rows.items()))


if __name__ == "__main__":
    main()
