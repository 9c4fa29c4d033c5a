"""The shortcut for imports never runs code other than the source's."""

import os
import sys

import pytest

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
