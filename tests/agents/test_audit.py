import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from safeshell import Finding, Result
from safeshell.agents import audit
from safeshell.config import Config
from safeshell.host import Host
from safeshell.known.redact import MASK


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path, {"HOME": str(tmp_path)})


def record(host, command="ls", tool="Bash", findings=(), **settings):
    config = Config()
    vars(config).update(settings)
    audit.record(host, config, "one", tool, command, Result(findings))


def entries(host):
    paths = [path for path in map(Path, audit.files(host)) if path.is_file()]
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def test_a_line(host):
    record(host, "TOKEN=abc rm -rf notes\n\udcff", findings=[Finding("files.unsaved", "ask", "", "", (0, 1))] * 2)
    [entry] = entries(host)
    assert entry.pop("time").endswith("Z")
    assert entry == {
        "v": 1,
        "session": "one",
        "cwd": host.cwd,
        "tool": "Bash",
        "command": f"TOKEN={MASK} rm -rf notes\n\udcff",
        "verdict": "ask",
        "rules": ["files.unsaved"],
    }


def test_it_is_private(host):
    log = Path(audit.files(host)[1])
    log.parent.mkdir(0o755, parents=True)
    record(host)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (log.parent, log)] == [0o700, 0o600]


def test_the_switches(host):
    record(host, "off", audit=False)
    record(host, "not asked for", tool="mcp__db__query")
    record(host, "asked for", tool="mcp__db__query", audit_mcp=True)
    assert [entry["command"] for entry in entries(host)] == ["asked for"]


def test_a_long_command_is_cut_between_words(host):
    record(host, "x" * (audit.TEXT_SIZE - 25) + " https://me:hunter2Hunter2hunter2@example.com")
    assert entries(host)[0]["command"].endswith("x [44 more characters]")


def test_its_size_is_bounded(host, monkeypatch):
    monkeypatch.setattr(audit, "FILE_SIZE", 1_000)
    for number in range(100):
        record(host, str(number))
    kept = [int(entry["command"]) for entry in entries(host)]
    assert 2 < len(kept) < 20
    assert kept == list(range(100 - len(kept), 100))


def test_parallel_writers_lose_nothing_across_a_rotation(host, monkeypatch):
    monkeypatch.setattr(audit, "FILE_SIZE", 800_000)
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda number: record(host, f"{number} {'x' * 3_000}"), range(400)))
    assert sorted(int(entry["command"].split()[0]) for entry in entries(host)) == list(range(400))


def test_a_full_disk_leaves_no_half_line(host, monkeypatch):
    record(host, "before")
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda descriptor, line, write=os.write: write(descriptor, line[:10]))
        record(host, "lost")
    record(host, "after")
    assert [entry["command"] for entry in entries(host)] == ["before", "after"]


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: os.symlink("other", path)])
def test_something_else_in_the_logs_place_is_left_alone(host, make):
    log = Path(audit.files(host)[1])
    log.parent.mkdir(parents=True)
    make(log)
    record(host)
    assert (entries(host), os.listdir(log.parent)) == ([], [log.name])
