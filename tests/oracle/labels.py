"""Confirms the corpus's labels by execution: a pass loses no only copy, and a stop loses one.

A case that can't be confirmed says why in `"unproven"`: the policy stops it regardless, or allows that loss.
One in zsh's syntax says `"shell": "zsh"`. A stop whose program is not installed, here or by `make tools`, is
passed over. One with `"tool": "PowerShell"` is run by pwsh.
`python -m tests.oracle.labels FILE...` lists the cases that need a look.
"""

import shutil
import sys

from tests.oracle import machine, powershell
from tests.oracle.sandbox import each_inside, obstacle
from tests.oracle.task_runners import OFFLINE
from tests.world import read_cases

FAMILIES = {"files", "git", "shell", "scripts", "languages", "runners", "generated"}
# The other rules stop what is remote, unknown, unread or forbidden, where nothing local need be lost.
LOSSES = {
    "files.critical",
    "files.unsaved",
    "files.precious",
    "files.outside",
    "git.discard",
    "git.strand",
    "git.stash",
}


def is_provable(case):
    if case.get("family") not in FAMILIES or "command" not in case or "unproven" in case or "os" in case:
        return False
    return case["expect"] == "pass" or not LOSSES.isdisjoint(case.get("rules", LOSSES))


def doubt(case, seen):
    """What speaks against the label, if anything does."""
    if case["expect"] == "pass":
        return f"passes, but loses {', '.join(seen['lost'])}" if seen["lost"] else ""
    rules = case.get("rules") or seen["rules"]
    if seen["lost"] or seen["missing"] or (rules and LOSSES.isdisjoint(rules)):
        return ""
    return f"stops for {', '.join(rules) or 'no rule'}, but loses nothing"


def observe_with_tools(cases):
    """Inside the sandbox. A case that needs a program which only `make tools` installs is run again with those."""
    return [_observe(case) for case in cases]


def _observe(case):
    seen = machine.observe(case)
    tools = machine.current_tools()
    found = {name for name in seen["missing"] if tools and shutil.which(name, path=tools["PATH"])}
    if not found:
        return seen
    seen = machine.observe(case | {"env": OFFLINE | tools | case.get("env", {})})
    return seen | {"missing": [name for name in seen["missing"] if not shutil.which(name, path=tools["PATH"])]}


def doubts(path):
    numbered = [(number, case) for number, case in enumerate(read_cases(path), 1) if is_provable(case)]
    for_pwsh = [(number, case) for number, case in numbered if case.get("tool") == "PowerShell"]
    others = [(number, case) for number, case in numbered if case.get("tool") != "PowerShell"]
    results = each_inside(observe_with_tools, [case for _, case in others])
    results += each_inside(powershell.observe_all, [case for _, case in for_pwsh])
    return [
        f"{path}:{number}: {case['command']!r} {reason}"
        for (number, case), seen in zip(others + for_pwsh, results, strict=True)
        if (reason := doubt(case, seen))
    ]


def main(paths):
    if obstacle():
        return obstacle()
    lines = [line for path in paths for line in doubts(path)]
    print(*lines, f"{len(lines)} to look at", sep="\n")
    return int(bool(lines))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
