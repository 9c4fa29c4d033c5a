"""Compares the scripts that we follow with those that npm, pnpm, turbo and mise really run.

Every generated script is a call of `rec`, which only notes its directory and its arguments.
`python -m tests.oracle.task_runners TOOL [--seed N] [--count N]` prints each disagreement.
"""

import argparse
import json
import random
import shutil
from collections import Counter
from pathlib import Path

from safeshell.base.holes import is_known
from safeshell.world.effects import Unread
from tests.oracle import machine, mise_projects, workspaces
from tests.oracle.sandbox import each_inside

GENERATORS = {"npm": workspaces.npm, "pnpm": workspaces.pnpm, "turbo": workspaces.turbo, "mise": mise_projects.mise}
LOG = Path("/tmp/recorded")
RECORDER = f"""#!/bin/sh
line=$PWD; for word; do line="$line|$word"; done; echo "$line" >> {LOG}
"""
OFFLINE = {
    "pnpm_config_verify_deps_before_run": "false",
    "pnpm_config_pm_on_fail": "ignore",
    "pnpm_config_offline": "true",
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
    "TURBO_TELEMETRY_DISABLED": "1",
    "TURBO_NO_UPDATE_NOTIFIER": "1",
    "TURBO_ENV_MODE": "loose",
    "MISE_TRUSTED_CONFIG_PATHS": machine.HOME,
    "MISE_OFFLINE": "1",
    "MISE_EXPERIMENTAL": "1",
}
SAME = "same"
IDLE = "nothing ran"
UNKNOWN = "unknown"
WIDER = "followed more"
MISSED = "missed"


def observe(cases):
    return [_observe(case) for case in cases]


def _observe(case):
    machine.run(f"rm -rf {machine.HOME} {LOG}", cwd="/")
    cwd = Path(machine.PROJECT, case["cwd"])
    cwd.mkdir(parents=True)
    for name, text in (case["files"] | {f"{machine.HOME}/bin/rec": RECORDER}).items():
        path = Path(machine.PROJECT, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        path.chmod(0o755)
    search_path = (machine.ENVIRON | machine.current_tools())["PATH"]
    env = OFFLINE | {"PATH": f"{machine.HOME}/bin:{search_path}"}
    if not shutil.which(case["command"].split()[0], path=search_path):
        return None
    trace = machine.judge({"command": case["command"], "cwd": str(cwd), "env": env}).trace
    calls = [call for call, context in trace.calls if call.name == "rec" and not context.frame.probe]
    followed = {"|".join([call.cwd, *call.args]) for call in calls}
    status = machine.run(case["command"], str(cwd), env, seconds=3)
    return {
        "followed": sorted(followed),
        "unknown": any(isinstance(effect, Unread) for effect in trace.effects) or not all(map(is_known, followed)),
        "ran": sorted(set(LOG.read_text().splitlines())) if LOG.exists() else [],
        "failed": status != 0,
    }


def outcome(seen):
    """A tool that gives up leaves scripts unrun that we needn't know to leave out."""
    ran = set(seen["ran"])
    followed = set(seen["followed"])
    if seen["unknown"]:
        return UNKNOWN
    if ran - followed:
        return MISSED
    if followed - ran and not seen["failed"]:
        return WIDER
    return SAME if ran else IDLE


def compare(tool, seed, count):
    """Counts the outcomes, and describes each disagreement. Both are empty if the tool isn't installed."""
    cases = [GENERATORS[tool](random.Random(f"{seed} {index}")) for index in range(count)]
    counts = Counter()
    disagreements = []
    for case, seen in zip(cases, each_inside(observe, cases), strict=True):
        if seen is None:
            continue
        result = outcome(seen)
        counts[result] += 1
        if result in (MISSED, WIDER):
            missed = sorted(set(seen["ran"]) - set(seen["followed"]))
            extra = sorted(set(seen["followed"]) - set(seen["ran"]))
            disagreements.append({"outcome": result, "missed": missed, "extra": extra, **case})
    return counts, disagreements


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=GENERATORS)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="default: a fresh one")
    parser.add_argument("--count", type=int, default=500)
    options = parser.parse_args()
    print(f"seed {options.seed}", flush=True)
    counts, disagreements = compare(options.tool, options.seed, options.count)
    for disagreement in disagreements:
        print(json.dumps(disagreement))
    print(json.dumps(counts))
    return int(counts[MISSED] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
