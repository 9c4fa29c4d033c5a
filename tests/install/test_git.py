"""Which git the guard runs."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from safeshell.host import Host, programs
from safeshell.host.agent_signs import AGENT_VARIABLES
from tests.oracle import machine
from tests.oracle.sandbox import TOOLS, inside

USUAL = shutil.which("git", path=":".join(programs.PROGRAM_FOLDERS))


@pytest.fixture
def own_git(world, monkeypatch):
    """Puts a git first on PATH, which leaves a mark if it is run."""
    for name in AGENT_VARIABLES:
        monkeypatch.delenv(name, raising=False)

    def put(folder, on_path=None):
        monkeypatch.setenv("PATH", f"{folder if on_path is None else on_path}:{os.environ['PATH']}")
        return world.put(folder / "git", f'#!/bin/sh\n: > "$HOME/ran"\nexec {USUAL} "$@"\n')

    return put


def in_use():
    return next(folder + "/git" for folder in programs.search_path(Host()) if programs.has_git(folder))


def test_git_of_the_install_is_used_until_it_is_gone(world, own_git):
    program = own_git(world.home / "tools")
    assert in_use() == USUAL
    world.cli("install", "--dry-run")
    assert in_use() == USUAL
    world.cli("install")
    (world.home / "ran").unlink()
    assert world.decision(world.hook(world.event("rm -rf notes"), PATH="/usr/bin").stdout) == "ask"
    assert (world.home / "ran").exists()
    assert f"{program} (git version" in world.cli("doctor").output
    assert str(program.parent) not in world.settings.read_text()
    program.unlink()
    assert in_use() == USUAL


def test_helpers_come_along_but_not_the_projects(world, own_git, monkeypatch):
    ours, theirs = world.home / "lfs", world.project / "bin"
    for folder in (ours, theirs):
        world.put(folder / "git-lfs", "#!/bin/sh")
    monkeypatch.setenv("PATH", f"{theirs}:{ours}:/usr/bin")
    world.cli("install")
    folders = programs.search_path(Host())
    assert (str(ours) in folders, str(theirs) in folders) == (True, False)


@pytest.mark.parametrize(
    "where", ["project", "relative", "empty", "temp", "writable", "link", "other repository", "packages", "agent"]
)
def test_nobody_else_chooses_it(world, own_git, monkeypatch, where):
    tools = world.home / "tools"
    if where == "project":
        own_git(world.project / "bin")
    elif where == "relative":
        own_git(tools, on_path="../tools")
    elif where == "empty":
        own_git(world.project, on_path="")
    elif where == "temp":
        own_git(world.home.parent / "elsewhere")
    elif where == "writable":
        own_git(tools).parent.chmod(0o777)
    elif where == "link":
        tools.mkdir()
        (tools / "git").symlink_to(own_git(world.project / "bin", on_path=tools))
    elif where == "other repository":
        world.put(tools / ".git/HEAD")
        own_git(tools / "bin")
    elif where == "packages":
        own_git(world.home / "node_modules/.bin")
    else:
        own_git(tools)
        monkeypatch.setenv("CLAUDECODE", "1")
    output = world.cli("install").output
    assert "won't run" in output or "can't choose" in output
    assert os.path.samefile(in_use(), USUAL)
    assert not (world.home / "ran").exists()


def test_noted_git_is_not_used_for_the_project_that_holds_it(world, own_git, monkeypatch):
    program = own_git(world.home / "plain/bin")
    world.cli("install")
    assert in_use() == str(program)
    monkeypatch.chdir(world.home / "plain")
    assert in_use() == USUAL


def test_shim_is_looked_through(world, own_git):
    own_git(world.home / "manager/shims")
    world.cli("install")
    assert in_use().endswith("/git-core/git")


@pytest.mark.parametrize("has_tools", [True, False])
def test_apples_stub_is_never_the_git(world, monkeypatch, has_tools):
    with_git = ["/usr/bin", *programs.APPLE_TOOLS[:has_tools]]
    monkeypatch.setattr(programs, "has_git", with_git.__contains__)
    monkeypatch.setattr(Host, "bsd", True)
    assert list(filter(programs.has_git, programs.search_path(Host())))[:1] == with_git[1:]


def with_reftable():
    """What the command line says before and after `install`; None unless the system's git is too old for reftable."""
    setup = "git refs migrate --ref-format=reftable"
    if not machine.try_setup(setup, machine.current_tools()) or machine.run("git status") == 0:
        return None
    ours = {name: os.environ[name] for name in ("PYTHONPATH", "LD_LIBRARY_PATH")}

    def safeshell(*words, **environ):
        argv = [sys.executable, "-m", "safeshell", *words]
        env = machine.ENVIRON | ours | environ
        return subprocess.run(argv, cwd=machine.PROJECT, env=env, capture_output=True, text=True).stdout

    def state():
        commands = ("git reset --hard", "rm -rf notes", "rm -rf tests")
        results = [json.loads(safeshell("check", "--json", command)) for command in commands]
        rules = [sorted({finding["rule"] for finding in result["findings"]}) for result in results]
        return {"rules": rules, "doctor": safeshell("doctor").partition("Git\n")[2]}

    before = state()
    safeshell("install", **machine.current_tools())
    return before, state()


def test_repository_that_only_the_users_git_can_read():
    states = inside(with_reftable)
    if states is None:
        pytest.skip("needs `make tools`, and a system git from before reftable")
    before, after = states
    assert before["rules"] == [["files.unknown"]] * 3
    assert before["doctor"].startswith("  fail") and "run `safeshell install`" in before["doctor"]
    assert after["rules"] == [["git.discard"], ["files.unsaved"], []]
    assert after["doctor"].startswith(f"  ok    {TOOLS}/bin/git (git version")
