"""The shortcut for imports never runs code other than the source's."""

import os
import sys

import pytest

from safeshell.install import compiling, entries

SCRIPT = """
import sys
sys.path.insert(0, sys.argv[1])
from safeshell.agents import bytecode
bytecode.install()
from safeshell.base import limits
print(limits.NESTING, "Python" if limits.__spec__ else "shortcut", limits.__file__)
"""


@pytest.fixture(params=["beside the source", "under a prefix"])
def load(request, world, copy, tmp_path):
    prefix = ["-X", f"pycache_prefix={tmp_path}/cache"] if request.param == "under a prefix" else []
    return lambda: world.run([sys.executable, "-I", "-S", *prefix, "-c", SCRIPT, copy], "").stdout.split()


def test_it_is_taken_once_the_bytecode_is_cached(load, copy):
    source = str(copy / "safeshell/base/limits.py")
    assert load() == ["64", "Python", source]
    assert load() == ["64", "shortcut", source]


@pytest.mark.parametrize(("nesting", "later"), [("65", 5), ("640", 0)])
def test_it_stands_aside_for_a_source_of_another_time_or_size(load, copy, nesting, later):
    load()
    source = copy / "safeshell/base/limits.py"
    time = source.stat().st_mtime + later
    source.write_text(source.read_text().replace("NESTING = 64", f"NESTING = {nesting}"))
    os.utime(source, (time, time))
    assert load()[:2] == [nesting, "Python"]


def test_it_stands_aside_for_another_pythons_bytecode(load, tmp_path):
    load()
    (cache,) = tmp_path.rglob("limits.*.pyc")
    cache.write_bytes(b"\0\0" + cache.read_bytes()[2:])
    assert load()[:2] == ["64", "Python"]


def test_the_bundle_serves_until_a_source_changes(world, copy):
    def load():
        script = SCRIPT + "print(limits.__doc__ is None)"
        nesting, *_, is_stripped = world.run([sys.executable, "-I", "-S", "-c", script, copy], "").stdout.split()
        return nesting, is_stripped

    compiling.prepare()
    assert load() == ("64", "True")
    source = copy / "safeshell/base/limits.py"
    source.write_text(source.read_text().replace("NESTING = 64", "NESTING = 640"))
    assert load() == ("640", "False")
    (bundle,) = copy.rglob("*.bundle")
    bundle.write_bytes(bundle.read_bytes()[:100])
    assert load() == ("640", "False")


@pytest.mark.long
@pytest.mark.parametrize("is_writable", [True, False])
def test_no_call_compiles_anything_after_install(world, copy, monkeypatch, tmp_path, is_writable):
    if not is_writable:
        monkeypatch.setattr(entries, "bytecode_folder", lambda: str(tmp_path / "cache"))
    assert world.cli("install").exit_code == 0
    compiled = set(tmp_path.rglob("*.pyc"))
    for command in ("rm -r notes", "psql -c 'DROP TABLE t'", "python3 -c 'import re; print(1)'", "grep -E 'a+' .env"):
        assert world.run(world.registered()["command"], world.event(command)).returncode == 0
    assert set(tmp_path.rglob("*.pyc")) == compiled
