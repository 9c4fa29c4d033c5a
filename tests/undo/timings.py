"""Times the `undo` commands on small and large losses, each beside `cp -r` of the same files.

    python -m tests.undo.timings [small|many|large|history]...

The figures are seconds of CPU, git's included. The losses are made by this script, in a temporary folder.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from safeshell.net import checkpoint, watch
from tests.undo.conftest import Desk, new_desk

SAFESHELL = (sys.executable, "-c", "from safeshell.cli import main; main()")
COMMANDS = ("undo --list", "undo --diff", "undo --yes", "redo --yes", "undo --yes --session", "redo --yes")
WORDS = "alpha beta gamma delta epsilon zeta eta theta iota kappa\n".split(" ")


def small(desk: Desk) -> None:
    desk.put("notes/plan.md")


def many(desk: Desk) -> None:
    """20,000 files of about 2 KB."""
    desk.configure("undo_max_files = 30000")
    chance = random.Random(0)
    for number in range(20_000):
        desk.put(f"notes/{number % 200}/{number}.md", " ".join(chance.choices(WORDS, k=400)))


def large(desk: Desk) -> None:
    """One file of 200 MB."""
    with desk.put("notes/film.mov").open("wb") as file:
        file.writelines(os.urandom(1_000_000) for _ in range(200))


def history(desk: Desk) -> None:
    """2,000 snapshots of edits to 40 files."""
    chance = random.Random(0)
    paths = [desk.put(f"src/{number}.py", " ".join(chance.choices(WORDS, k=1_000))) for number in range(40)]
    for number in range(2_000):
        path = chance.choice(paths)
        with desk.running(tool="Edit", file_path=str(path), old_string="alpha", new_string="x"):
            path.write_text(f"{path.read_text()}line{number}\n")


def lose_notes(desk: Desk) -> None:
    """A program deletes them. Enough calls follow for their copies to be bundled."""
    with desk.running("some-tool"):
        shutil.rmtree("notes")
    for _ in range(12):
        (desk.store / "v2/lock").write_text("0 0 1000")
        desk.prompt()


def seconds_of(*argv: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(argv, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def prepare(name: str, folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    desk = new_desk(folder, monkeypatch)
    for module in (checkpoint, watch):  # All is saved at once, not over several calls.
        monkeypatch.setattr(module, "SECONDS", 600)
    {"small": small, "many": many, "large": large, "history": history}[name](desk)
    print(f"{name}\n  {seconds_of('cp', '-r', 'notes', str(folder / 'copy')):6.2f}  cp -r")
    lose_notes(desk)


def measure() -> None:
    for command in ("--version", *COMMANDS):
        print(f"  {seconds_of(*SAFESHELL, *command.split()):6.2f}  {command}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("small", "many", "large", "history"):
        with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
            prepare(name, Path(folder), monkeypatch)
            measure()
