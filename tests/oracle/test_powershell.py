from collections import Counter

import pytest

from tests.oracle import machine, powershell
from tests.oracle.hunt_powershell import hunt
from tests.oracle.sandbox import inside

SETUP = 'mkdir "it\'s [1]"; echo ONLY-COPY odd name > "it\'s [1]/a.md"'
STOPPED = [
    "Remove-Item notes -Recurse",
    "Remove-Item .env, data -Recurse -Force",
    "Remove-Item it* -Recurse",
    "Remove-Item ~/Documents -Recurse",
    "'' > .env",
    "git reset --hard",
    "git stash clear",
    "git branch -D wip",
]


@pytest.mark.long
def test_no_generated_nesting_is_allowed_a_loss():
    results = hunt(40, seed=1)
    if results is None:
        pytest.skip("pwsh is not installed: run `make tools`")
    assert [(command, what) for command, what in results if what.isupper()] == []
    counts = Counter(what for _, what in results)
    assert counts["stopped a loss"] > 10
    assert counts["allowed, and lost nothing"] > 10


def after_hints(commands):
    """In the sandbox: what each command still loses once its hint has been followed."""
    if not powershell.is_installed():
        return None
    machine.reset(SETUP)
    hints = [powershell.judge({"command": command}).findings[-1].hint.partition(": ")[2] for command in commands]
    followed = [hint if "Move-Item" in hint else f"{hint}; {one}" for hint, one in zip(hints, commands, strict=True)]
    failing = "; if (-not $? -or $Error.Count) { Remove-Item ~/Downloads -Recurse }"
    return powershell.observe_all([{"command": command + failing, "setup": SETUP} for command in followed])


@pytest.mark.long
def test_hints_run_in_pwsh_and_keep_what_would_be_lost():
    seen = inside(after_hints, STOPPED)
    if seen is None:
        pytest.skip("pwsh is not installed: run `make tools`")
    assert {command: one["lost"] for command, one in zip(STOPPED, seen, strict=True) if one["lost"]} == {}
