"""The recipes that we follow are those that make would run."""

import os
import platform
import shutil
import subprocess
import sys
import tracemalloc

import pytest

from safeshell.api import judge
from safeshell.base.holes import show
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world.requests import ShellCommand

# A makefile that only echoes, the arguments, and what it prints.
CASES = [
    ("A = $(B)\nB = late\nC := $(D)x\nD = d\nall:\n\t@echo $(A) $(C)", "", "late x"),
    ("A = 1\nA += 2\nA ?= 3\nB ?= 4\nall:\n\t@echo $(A) $(B)", "", "1 2 4"),
    ("A = file\noverride B = file\nall:\n\t@echo $(A) $(B)", "A=given B=given", "given file"),
    ("DIR = out # note\nall:\n\t@echo $(DIR)/x", "", "out /x"),
    ("all: a b\n\t@echo $@ $< $^\na b:\n\t@echo $@", "", "a b all a a b"),
    ("all: a b\na: X = 1\na b:\n\t@echo $@$(X)", "", "a1 b"),
    ("all: X = 1\nall: a\na:\n\t@echo $(X)", "", "1"),
    ("ifeq (a,b)\nX = 1\nelse ifeq (a,a)\nX = 2\nelse\nX = 3\nendif\nall:\n\t@echo $(X)", "", "2"),
    ("ifdef NO\nifndef NO\nX = 1\nendif\nelse\nX = 2\nendif\nall:\n\t@echo $(X)", "", "2"),
    ("ifneq 'a' 'a'\nX = 1\nendif\nall:\n\t@echo x$(X)", "", "x"),
    ("define rule\n$(1):\n\t@echo made $(1)\nendef\n$(foreach n,a b,$(eval $(call rule,$(n))))", "b", "made b"),
    ("%.o: %.c\n\t@echo $* $<\nd.c:", "d.o", "d d.c"),
    ("x/a.o: %.o: %.c ; @echo $(@D) $(<F)\nx/a.c:", "", "x a.c"),
    (".DEFAULT_GOAL = b\na b:\n\t@echo $@", "", "b"),
    (".DEFAULT:\n\t@echo no $@", "such", "no such"),
    ("S = a.c b.h\nall:\n\t@echo $(S:.c=.o) $(filter-out %.c,$(S)) $(basename $(S))", "", "a.o b.h b.h a b"),
    ("all:\n\t@echo $(subst a,b,a,a) $(if ,x,y,z) $(addprefix -,a,b c)", "", "b,b y,z -a,b -c"),
    ("all:\n\t@echo $(addprefix -I ,a b) $(subst ,x,a)", "", "-I a -I b ax"),
    ("all:\n\t@echo $(foreach X,a,$(X))\nY := $(foreach X,a,$(X))\nX ?= b\nb:\n\t@echo $(X)", "b", "b"),
]


def calls_of(command, directory):
    host = Host(str(directory), {"HOME": str(directory.parent), "PATH": "/usr/bin:/bin"})
    return [[call.name, *map(show, call.args)] for call, _ in judge(ShellCommand(command), host, Config()).trace.calls]


def echoed(makefile, arguments, directory):
    (directory / "Makefile").write_text(makefile + "\n")
    return [word for name, *words in calls_of(f"make {arguments}", directory) if name == "echo" for word in words]


@pytest.mark.parametrize(("makefile", "arguments", "expected"), CASES)
def test_recipes_are_worked_out(makefile, arguments, expected, tmp_path):
    assert echoed(makefile, arguments, tmp_path) == expected.split()


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(("makefile", "arguments", "expected"), CASES)
def test_make_prints_the_same(makefile, arguments, expected, tmp_path):
    (tmp_path / "Makefile").write_text(makefile + "\n")
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    printed = subprocess.check_output(["make", "-s", *arguments.split()], cwd=tmp_path, env=environment, text=True)
    assert printed.split() == expected.split()


def test_both_branches_of_an_unknown_test_count(tmp_path):
    makefile = "all:\nifeq ($(shell some-tool),x)\n\techo a\nelse\n\techo b\nendif"
    assert echoed(makefile, "", tmp_path) == ["a", "b"]


@pytest.mark.parametrize(("source_time", "expected"), [(1, []), (3, ["again"])])
def test_only_what_is_out_of_date_is_made(source_time, expected, tmp_path):
    for name, time in {"in": source_time, "out": 2}.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time, time))
    assert echoed("out: in\n\techo again", "", tmp_path) == expected


def test_a_dry_run_runs_only_lines_marked_with_a_plus(tmp_path):
    assert echoed("all:\n\techo a\n\t@-+echo b\n\tg++ x", "-n", tmp_path) == ["b"]
    assert ["g++", "x"] not in calls_of("make -n", tmp_path)


def test_long_commands_that_start_alike_keep_their_own_output(tmp_path):
    start = "true " + "x" * 90
    (tmp_path / "Makefile").write_text(
        f"A := $(shell {start}; echo a)\nB := $(shell {start}; echo b)\nall:\n\tls $(A) $(B)"
    )
    assert ["ls", "a", "b"] in calls_of("make", tmp_path)


def verdict_of(command, directory):
    host = Host(str(directory), {"HOME": str(directory.parent), "PATH": "/usr/bin:/bin"})
    return judge(ShellCommand(command), host, Config()).verdict


def cost_of(command, directory):
    """The calls of functions that judging takes, its budgets, and the most memory that it holds."""
    calls = 0

    def count(*_event):
        nonlocal calls
        calls += 1

    host = Host(str(directory), {"HOME": str(directory.parent), "PATH": "/usr/bin:/bin"})
    text_before = host.budget.left["TEXT"]
    tracemalloc.start()
    sys.setprofile(count)
    try:
        judged = judge(ShellCommand(command), host, Config())
    finally:
        sys.setprofile(None)
        _, memory = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert judged.verdict == "allow"
    return {"calls": calls, "text": text_before - host.budget.left["TEXT"], "memory": memory}


def assert_linear(command, path, text_of):
    costs = []
    for size in (30, 30, 300):  # The first run loads the modules.
        path.write_text(text_of([f"{number:04}" for number in range(size)]))
        costs.append(cost_of(command, path.parent))
    _, small, large = costs
    assert {name: large[name] / small[name] for name in small if large[name] > 12 * small[name]} == {}


@pytest.mark.parametrize(
    "item",
    [
        "V{0} = value\nall: t{0}\nt{0}:\n\ttrue $(V{0})\n",
        "V{0} := value\nLIST += x{0}\nall: t{0}\nt{0}: OWN = $(V{0})\nt{0}:\n\ttrue $(OWN)\n",
        "all: a.t{0}\n%.t{0}: OWN = 1\n%.t{0}:\n\ttrue $(OWN)\n",
        "ifeq ($(shell some-tool),{0})\nV{0} = value\nendif\nall: t{0}\nt{0}:\n\ttrue $(V{0})\n",
        "V{0} != echo {0}\nall: t{0}\nt{0}:\n\ttrue $(V{0})\n",
    ],
)
@pytest.mark.long
def test_ten_times_the_makefile_costs_at_most_twelve_times_as_much(item, tmp_path):
    assert_linear("make", tmp_path / "Makefile", lambda names: "".join(map(item.format, names)))


@pytest.mark.parametrize(
    ("makefile", "expected"),
    [
        ("ifeq ($(shell some-tool),x)\nX = a\nelse\nX = b\nendif", ["a", "b"]),
        ("X = a\nifeq ($(shell some-tool),x)\nX += b\nendif", ["a", "a", "b"]),
        ("X = $(if $(shell some-tool),a,b)", ["a", "b"]),
        ("$(if $(shell some-tool),$(eval X = a),$(eval X = b))", ["a", "b"]),
        ("ifeq ($(shell some-tool),x)\n$(error no)\nendif\nX = a", ["a"]),
        ("ifndef X\n$(error no)\nendif", []),
        ("X = $(guile (code))", ["<$(guile)>"]),
        ("X = $(patsubst %.c,%.o,a.c $(shell some-tool))", ["a.o", "<$(patsubst)>"]),
        ("X := $(shell some-tool >/dev/null && printf a || printf b)", ["a", "b"]),
        ("$(eval $(shell some-tool))", ["<$(X)>"]),
        ("include made-by-configure.mk", ["<$(X)>"]),
        ("-include gen.mk\ngen.mk:\n\tprintf 'X = made' > $@", ["made"]),
    ],
)
def test_what_is_not_known_is_not_guessed(makefile, expected, tmp_path):
    assert echoed(f"{makefile}\nall:\n\techo $(X)", "all", tmp_path) == expected


def test_an_unknown_goal_may_be_any_target_that_fits(tmp_path):
    assert echoed("a-1 a-2 b-1:\n\techo $@", "a-$(some-tool)", tmp_path) == ["a-1", "a-2"]


@pytest.mark.parametrize(("command", "verdict"), [("make --not-yet-invented", "ask"), ("make --trace -j 2", "allow")])
def test_an_unlisted_option_is_not_skipped(command, verdict, tmp_path):
    (tmp_path / "Makefile").write_text("all:\n\ttrue\n")
    assert verdict_of(command, tmp_path) == verdict


@pytest.mark.parametrize(
    ("command", "expected"),
    [("uname", platform.system()), ("uname -s | tr A-Z a-z", platform.system().lower()), ("uname -sm", "<uname>")],
)
def test_the_name_of_the_system_is_known(command, expected, tmp_path):
    assert echoed(f"all:\n\techo $(shell {command})", "", tmp_path)[-1] == expected
