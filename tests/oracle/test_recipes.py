"""Through a makefile or a justfile we follow the commands that the real tool runs, or say that we don't know."""

import shutil

import pytest

from tests.oracle import machine, recipes
from tests.oracle.sandbox import inside


@pytest.mark.parametrize(("seed", "count"), [(1, 60), pytest.param(2, 600, marks=pytest.mark.long)])
@pytest.mark.parametrize("tool", recipes.GENERATORS)
def test_we_follow_what_the_real_tool_runs(tool, seed, count):
    if reason := recipes.missing(tool):
        pytest.skip(reason)
    counts, differences = recipes.compare(tool, seed, count)
    assert not differences, f"{len(differences)} differ, such as:\n{differences[0]}"
    assert counts["agrees"] >= 0.7 * count, counts
    assert counts["unknown"] <= 0.1 * count, counts


SOURCES = """
mkdir -p lib; echo 'int main(void) { return 0; }' > main.c; echo 'int f(void) { return 0; }' > lib/f.c
"""
AUTOMAKE = """
echo 'AC_INIT([app],[1]) AM_INIT_AUTOMAKE([foreign]) AC_PROG_CC AC_PROG_RANLIB AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile lib/Makefile]) AC_OUTPUT' | sed 's/) /)\\n/g' > configure.ac
printf 'SUBDIRS = lib\\nbin_PROGRAMS = app\\napp_SOURCES = main.c\\nTESTS = app\\n' > Makefile.am
printf 'noinst_LIBRARIES = libf.a\\nlibf_a_SOURCES = f.c\\n' > lib/Makefile.am
git rm -q Makefile; autoreconf -i; git add -A . ':!notes' ':!src'; git commit -qm automake
mkdir -p build; cd build; ../configure
"""
CMAKE = """
printf 'cmake_minimum_required(VERSION 3.10)\\nproject(app C)\\nadd_library(f lib/f.c)\\nadd_executable(app main.c)
enable_testing()\\nadd_test(NAME app COMMAND app)\\n' > CMakeLists.txt
git add -A . ':!notes' ':!src'; git commit -qm cmake; cmake -B build
"""


def stops_in_generated(setup, commands):
    """Inside the sandbox: the findings on each command, before a build and after one."""
    machine.reset(SOURCES + setup)
    found = {}
    for state in ("configured", "built"):
        for command in commands:
            judged = machine.judge({"command": command, "cwd": f"{machine.PROJECT}/build"})
            found[f"{state}: {command}"] = [finding.reason for finding in judged.findings]
            if command == "make" and state == "configured":
                assert any(call.name in ("gcc", "cc") for call, _ in judged.trace.calls), "no compiler was followed"
        assert machine.run("make", f"{machine.PROJECT}/build", seconds=60) == 0
    return found


@pytest.mark.long
@pytest.mark.parametrize(
    ("program", "setup", "test"),
    [("automake", AUTOMAKE, "make check"), ("cmake", CMAKE, "make test")],
    ids=["automake", "cmake"],
)
def test_generated_makefiles_give_no_prompt(program, setup, test):
    if not shutil.which(program) or not shutil.which("cc"):
        pytest.skip(f"needs {program} and a C compiler")
    found = inside(stops_in_generated, setup, ["make", "make -j4", test, "make clean", "make clean all"])
    assert {command: reasons for command, reasons in found.items() if reasons} == {}
