"""A command is followed once for each value that it may use. What is inside it is not followed again in vain."""

import pytest

from safeshell.api import judge
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world.effects import Delete, Write
from safeshell.world.requests import ShellCommand

PRINTS_EITHER = "{ once >/dev/null; if test -t 1; then echo a; else echo b; fi; }"


@pytest.fixture
def follow(tmp_path):
    return lambda command: judge(ShellCommand(command), Host(tmp_path, {"HOME": str(tmp_path)}), Config()).trace


def deleted(trace):
    return {effect.path.rpartition("/")[2] for effect in trace.effects if isinstance(effect, Delete)}


@pytest.mark.parametrize(
    "command",
    [
        f"rm $({PRINTS_EITHER})",
        f"{PRINTS_EITHER} | xargs rm",
        "v=a; test -t 1 && v=b; case $v in a|b) once; rm $v;; esac",
        "test -t 1 && set -x; f() { once; rm a b; }; f",
        "test -t 1 && IFS=:; f() { once; rm $1 b; }; v=a; f $v",
    ],
)
def test_each_value_is_judged_and_the_rest_is_followed_once(follow, command):
    trace = follow(command)
    assert [call.name for call, _ in trace.calls].count("once") == 1
    assert deleted(trace) == {"a", "b"}


def test_a_file_is_judged_with_each_text_that_it_may_get(follow):
    trace = follow(f"{PRINTS_EITHER} > list")
    assert [call.name for call, _ in trace.calls].count("once") == 1
    writes = [effect for effect in trace.effects if isinstance(effect, Write)]
    assert sorted(write.text for write in writes) == ["a\n", "b\n"]
    assert all(write.is_named and write.at is writes[0].at for write in writes)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("v=a; test -t 1 && v=b; case $v in a) rm $v;; b) rm x$v;; esac", {"a", "xb"}),
        ("test -t 1 && IFS=:; v=a:b; rm $v", {"a", "b", "a:b"}),
        ("i=0; rm {a,b}$((i += 1))$(echo $i)", {"a11", "b22"}),
        ("v=a; test -t 1 && v=b; rm $v$(echo $v)", {"aa", "bb"}),
    ],
)
def test_readings_that_differ_are_kept_apart(follow, command, names):
    assert deleted(follow(command)) == names


@pytest.mark.parametrize(
    ("step", "count"), [("echo {n} > same", 1_100), ("test -t {n} && mv a b; test -t {n} && mv b a", 20)]
)
def test_many_changes_of_one_file_stay_within_the_look_ups(follow, tmp_path, step, count):
    (tmp_path / "a").touch()
    assert follow("\n".join(step.format(n=number) for number in range(count))).parsed
