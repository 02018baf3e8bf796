#!/usr/bin/env python3
"""Runs the commands of the nightly workflow and of action.yml on this machine, twice, and checks what they leave.

    .ci/nightly.py target/release/gepard

GitHub's own actions are played by copying folders. It needs PyYAML, and the LLVMs that the workflow would install.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
Step = dict[str, Any]
Context = dict[str, str]


def expand(value: object, context: Context) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)


def holds(condition: str, context: Context, *, failed: bool) -> bool:
    terms = condition.split(" && ") if condition else []
    if failed and "always()" not in terms:
        return False
    comparisons = [term.split(" == ") for term in terms if term != "always()"]
    return all(context[name] == literal.strip("'") for name, literal in comparisons)


@dataclass
class Job:
    """One job's folder, and the folders that outlive it."""

    workspace: Path
    artifacts: Path
    caches: Path
    environment: dict[str, str]

    def run(self, steps: list[Step], context: Context) -> bool:
        failed = False
        for step in steps:
            if holds(step.get("if", ""), context, failed=failed):
                failed |= not self.step(step, context)
        return not failed

    def step(self, step: Step, context: Context) -> bool:
        given = {name: expand(value, context) for name, value in step.get("with", {}).items()}
        path = self.workspace / given.get("path", "")
        match step.get("uses", "").split("@")[0]:
            case "":
                variables = {name: expand(value, context) for name, value in step.get("env", {}).items()}
                command = ["bash", "-eo", "pipefail", "-c", expand(step["run"], context)]
                return subprocess.run(command, cwd=self.workspace, env=self.environment | variables).returncode == 0
            case "./":
                action = yaml.safe_load((ROOT / "action.yml").read_text())
                inputs = {
                    f"inputs.{name}": given.get(name, it.get("default", "")) for name, it in action["inputs"].items()
                }
                return self.run(action["runs"]["steps"], context | inputs)
            case "actions/checkout":
                for name in [".github", "packaging"]:
                    (self.workspace / name).symlink_to(ROOT / name)
            case "actions/upload-artifact":
                shutil.copytree(path, self.artifacts / given["name"], ignore=shutil.ignore_patterns(".*"))
            case "actions/download-artifact":
                for artifact in self.artifacts.glob(given.get("pattern") or given["name"]):
                    shutil.copytree(artifact, path / artifact.name if "pattern" in given else path)
            case "actions/cache/save":
                shutil.copytree(path, self.caches / given["key"])
            case "actions/cache/restore":
                matches = [sorted(self.caches.glob(f"{key}*")) for key in given["restore-keys"].split()]
                for found in [found for found in matches if found][:1]:
                    shutil.copytree(found[-1], path)
            case other:
                sys.exit(f"error: cannot play {other}")
        return True


def night(scratch: Path, run_id: str, gepard: Path, skipped: list[str]) -> Path:
    """Runs the workflow, and returns the folder of its report."""
    artifacts, page = scratch / "artifacts", scratch / f"summary-{run_id}.md"
    environment = os.environ | {"GEPARD": str(gepard), "GITHUB_STEP_SUMMARY": str(page)}
    succeeded = {}
    for name, job in yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())["jobs"].items():
        for shard in job.get("strategy", {}).get("matrix", {}).get("shard", [""]) if name not in skipped else []:
            context = {
                "github.run_id": run_id,
                "github.run_attempt": "1",
                "inputs.time": "2s",
                "matrix.shard": str(shard),
            }
            runner = Job(Path(tempfile.mkdtemp(dir=scratch)), artifacts, scratch / "caches", environment)
            succeeded[f"{name}{shard}"] = runner.run(job["steps"], context)

    report = artifacts / "gepard-report"
    summary = json.loads((report / "summary.json").read_text())
    shards = [json.loads(path.read_text()) for path in artifacts.glob("shard-*/summary.json")]
    assert succeeded.pop("report") == (summary["new_findings"] == 0) and all(succeeded.values()), succeeded
    assert len(shards) == 4 and summary["cases"] == sum(shard["cases"] for shard in shards) and not summary["troubles"]
    assert (report / "summary.md").read_text() in page.read_text() and (report / "report.html").exists()
    return report


def main() -> None:
    gepard = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        first = {path.name for path in night(scratch, "1", gepard, []).glob("corpus/*.ll")}
        for artifact in [*scratch.glob("artifacts/shard-*"), scratch / "artifacts/gepard-report"]:
            shutil.rmtree(artifact)
        second = {path.name for path in night(scratch, "2", gepard, ["build"]).glob("corpus/*.ll")}
        assert first & second and second - first, "the second night should build on the corpus of the first"
    print("the nightly workflow's commands work")


if __name__ == "__main__":
    main()
