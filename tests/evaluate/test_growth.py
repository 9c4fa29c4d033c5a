"""Ten times the commands cost at most twelve times as much, counted in lines of ours run and in memory held."""

import sys
import tracemalloc

import pytest

from corpus import hostile
from safeshell.base import limits, regex
from safeshell.evaluate import process
from safeshell.evaluate.state import SHELVES, VARIABLE, Names
from tests.world import World

FEW = 40


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("growth"))


def work(world, command):
    lines = 0

    def count(_frame, _event, _argument):
        nonlocal lines
        lines += 1
        return count

    outer = sys.gettrace()
    tracemalloc.start()
    sys.settrace(count)
    try:
        result = world.judge({"command": command})
    finally:
        sys.settrace(outer)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert result.findings == []
    return lines, peak


@pytest.mark.parametrize("kind", hostile.STEPS)
@pytest.mark.long
def test_work_grows_with_the_commands(world, kind):
    world.judge({"command": hostile.repeated(kind, 2)})  # It loads the modules.
    few_lines, few_bytes = work(world, hostile.repeated(kind, FEW))
    many_lines, many_bytes = work(world, hostile.repeated(kind, 10 * FEW))
    assert many_lines <= 12 * few_lines
    assert many_bytes <= 12 * few_bytes


@pytest.mark.parametrize("kind", hostile.READERS_STEPS)
@pytest.mark.long
def test_so_does_that_of_the_other_readers(world, kind):
    world.judge({"command": hostile.repeated_for_reader(kind, 2)})
    few_lines, _ = work(world, hostile.repeated_for_reader(kind, FEW))
    many_lines, _ = work(world, hostile.repeated_for_reader(kind, 10 * FEW))
    assert many_lines <= 12 * few_lines


@pytest.mark.parametrize("kind", ["pipelines", "conditionals", "functions"])
def test_many_names_bring_no_limit_nearer(world, kind):
    assert world.judge({"command": hostile.repeated(kind, 2_000)}).findings == []


def test_setting_a_name_copies_few_others():
    names = Names({}).updated({VARIABLE[f"v{number}"]: ("",) for number in range(100 * SHELVES)})
    tracemalloc.start()
    changed = names.updated({VARIABLE["v1"]: ("x",)})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert list(changed.differences(names)) == [VARIABLE["v1"]]
    assert peak < 100 * SHELVES * 2  # A copy of them all would take twenty times that.


def test_a_pattern_is_tried_from_every_place_of_a_line():
    line = "x" * 100_000
    assert regex.substitute("x*y", "", line, "") is None
    assert regex.substitute("^x*y", "", line, "") == regex.substitute(".*y", "", line, "") == (line, 0)
    assert regex.worst_case(".*y", True, line) < 2 * len(line)


def test_a_chain_that_is_piped_to_the_screen_is_followed_once(world):
    result = world.judge({"command": "{ make-a && make-b && make-c && make-d; } 2>&1 | tail -5"})
    assert [call.name for call, _ in result.trace.calls].count("make-a") == 1


def test_a_costly_command_s_outputs_are_taken_together(world, monkeypatch):
    command = "use $(python3 -c 'import os; os.remove(\"dist/a\")' && make-b && make-c)"
    names = [call.name for call, _ in world.judge({"command": command}).trace.calls]
    assert names.count("use") > names.count("python3") == 1
    monkeypatch.setattr(process, "COSTLY", 0)
    assert [call.name for call, _ in world.judge({"command": command}).trace.calls].count("use") < names.count("use")


@pytest.mark.parametrize(("then", "rules"), [("git add long.py; git commit -qm long", set()), ("", {"shell.limit"})])
def test_committed_programs_answer_for_their_own_length(world, monkeypatch, then, rules):
    monkeypatch.setitem(limits._FULL, "OPERATIONS", 200)
    setup = "echo 'import os' > long.py; for n in $(seq 200); do echo \"os.remove('dist/$n')\"; done >> long.py\n"
    setup += "echo 'python3 long.py; python3 long.py' > run.sh\n"
    result = world.judge({"command": "sh run.sh", "setup": setup + then})
    assert {finding.rule for finding in result.findings} == rules
