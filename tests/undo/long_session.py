"""Measures the store, and what a call costs, over a long session of small edits to copies of our own source.

python -m tests.undo.long_session CALLS
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import pytest

import safeshell
from safeshell.host import Host
from safeshell.undo.store import Store
from tests.undo.conftest import Desk, new_desk

FILES = 40
STAT_BLOCK = 512  # bytes


def measure(desk: Desk, calls: int) -> None:
    chance = random.Random(0)
    sources = chance.sample(sorted(Path(safeshell.__file__).parent.rglob("*.py")), FILES)
    paths = [desk.put(f"src/module{number}.py", source.read_text()) for number, source in enumerate(sources)]
    costs = []
    for number in range(calls):
        path = chance.choice(paths)
        lines = path.read_text().splitlines(keepends=True)
        lines.insert(chance.randrange(len(lines)), f"value{number} = {chance.random()}\n")
        start = time.process_time()
        with desk.running(tool="Edit", file_path=str(path), old_string=lines[0], new_string="x"):
            path.write_text("".join(lines))
        costs.append(time.process_time() - start)
    store = Store(Host())
    content = sum(len(chunk) for digest in store.archive.objects.names() for chunk in store.archive.read(digest))
    found = [path.stat() for path in desk.store.rglob("*")]
    print(f"{content:,} bytes of distinct content, in {len(store.archive.snapshots()):,} snapshots")
    print(f"apparent size: {sum(one.st_size for one in found) / content:.2f}x")
    print(f"disk blocks: {sum(one.st_blocks for one in found) * STAT_BLOCK / content:.2f}x")
    tenth = calls // 10
    for name, part in (("second", costs[tenth : 2 * tenth]), ("last", costs[-tenth:])):
        print(f"CPU for a call's two events, in the {name} tenth: {1000 * sum(part) / tenth:.1f} ms")
    for words in (["--list"], ["--diff"], ["--session", "--diff"]):
        start = time.process_time()
        desk.undo(*words)
        print(f"CPU for undo {' '.join(words)}: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
        measure(new_desk(Path(folder), monkeypatch), int(sys.argv[1]))
