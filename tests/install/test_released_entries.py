"""The files that version 0.1.0 wrote, with marks in place of the machine's paths, are still ours."""

import json
import sys
from pathlib import Path

import pytest

from safeshell.install import entries

RELEASED = [json.loads(line) for line in Path(__file__).with_name("released_entries.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("released", RELEASED, ids=lambda released: f"{released['agent']} {released['options']}")
@pytest.mark.long
def test_is_recognised_and_works(world, tmp_path, monkeypatch, released):
    home = tmp_path.resolve() / "home"  # one that needs no quoting
    (home / "app/.git").mkdir(parents=True)
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/safeshell-hook").symlink_to(entries.SCRIPT)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(home / "app")
    launch = entries.launch()
    libraries = launch[launch.index(entries.LAUNCHER) + 1]
    marks = {"PYTHON": launch[0], "LAUNCHER": entries.LAUNCHER, "LIBRARIES": libraries, "PREFIX": sys.prefix}
    for name, text in released["files"].items():
        for mark, value in (marks | {"HOME": str(home)}).items():
            text = text.replace(f"@{mark}@", value)
        world.put(home / name, text)

    agent, options = ("--agent", released["agent"]), released["options"].split()
    assert "stops a harmful event" in world.cli("doctor", *agent).output
    assert world.cli("install", *agent, *options).exit_code == 0
    assert "Already installed" in world.cli("install", *agent, *options).output
    assert "Removed" in world.cli("uninstall", *agent, *(options if "--scope" in options else ())).output
    assert not any("safeshell" in (home / name).read_text() for name in released["files"] if (home / name).exists())
