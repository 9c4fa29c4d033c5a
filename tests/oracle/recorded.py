"""Compares the commands that we follow through make or just with those that the real tool runs.

A case has `files` and a `command`. Its recipes only call `rec`, which records its directory and its arguments.
"""

import os
import random
import re
import shutil
from pathlib import Path

from safeshell.base.holes import is_known, pieces, show
from safeshell.world.effects import Unread
from tests.oracle import machine

FOLDER = "/srv/project"
LOG = "/tmp/recorded"
RECORDER = f"""#!/bin/sh
{{ printf '%s\\037' "$(pwd -P)" "$@"; printf '\\036'; }} >> {LOG}
"""


class Chooser:
    """A seeded generator of cases. In an undecidable one we may follow more commands than really run."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self._pick = self._random.choice
        self._is_undecidable = False

    def _sometimes(self, chance=0.3):
        return self._random.random() < chance

    def _some(self, choices, most):
        return self._random.sample(choices, self._random.randint(0, most))


def compare_all(cases):
    """Inside the sandbox. For each case: "agrees", "unknown", "fails" where the real tool does, or what differs."""
    os.makedirs("/tmp/bin", exist_ok=True)
    Path("/tmp/bin/rec").write_text(RECORDER)
    os.chmod("/tmp/bin/rec", 0o755)
    os.makedirs(machine.HOME, exist_ok=True)
    path = machine.current_tools().get("PATH", machine.ENVIRON["PATH"])
    return [_compare(case, {"PATH": f"/tmp/bin:{path}"}) for case in cases]


def _compare(case, env):
    shutil.rmtree(FOLDER, ignore_errors=True)
    for age, (name, text) in enumerate(case["files"].items()):  # Each file is newer than those before it.
        path = Path(FOLDER, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (1e9 + age, 1e9 + age))
    Path(LOG).write_text("")
    judged = machine.judge({"command": case["command"], "cwd": FOLDER, "env": env})
    calls = [call for call, at in judged.trace.calls if call.name == "rec" and not at.frame.probe]
    ours = [[call.cwd, *call.args] for call in calls]
    status = machine.run(case["command"], FOLDER, env)
    real = [record.split("\x1f")[:-1] for record in Path(LOG).read_text().split("\x1e")[:-1]]
    if any(finding.rule == "internal.error" for finding in judged.findings):
        return f"internal error: {judged.findings}"
    if status != 0:
        return "fails"
    if ours == real:
        return "agrees"
    is_unread = any(isinstance(effect, Unread) for effect in judged.trace.effects)
    has_holes = not all(is_known(word) for words in ours for word in words)
    if is_unread or ((has_holes or case.get("is_undecidable")) and _covers(ours, real)):
        return "unknown"
    return f"real {real}\nours {[[show(word) for word in words] for words in ours]}"


def _covers(ours, real):
    """Whether each command that really ran is one that we followed, where a hole may be any words."""
    patterns = [
        "".join(re.escape(part) if kind is None else ".*" for kind, part in pieces(" ".join(words))) for words in ours
    ]
    patterns = [pattern.replace(r"\ .*", ".*") for pattern in patterns]
    return all(any(re.fullmatch(pattern, " ".join(words), re.DOTALL) for pattern in patterns) for words in real)


def described(case, outcome):
    files = "".join(f"--- {name}\n{text}\n" for name, text in case["files"].items() if text)
    return f"{files}$ {case['command']}\n{outcome}\n"
