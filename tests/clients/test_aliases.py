"""In Claude Code the user's aliases and options apply, from a session's first command on."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.clients.drivers import CLIENTS, Claude, put
from tests.clients.session import Session
from tests.oracle.machine import PROJECT

pytestmark = pytest.mark.clients

EVERYDAY = "alias ls='ls -F' rm='rm -i'\nwipe() { command rm -rf \"$1\"; }\n"
PRISTINE = "alias gpristine='git reset --hard && git clean -dffx'\n"
PLUGIN = "".join(f"alias g{number}='git log -{number}'\nf{number}() {{ echo {number}; }}\n" for number in range(400))


@pytest.fixture(params=["bash", "zsh"])
def user(request):
    """A session that has not started yet, in the user's shell."""
    if not Path(CLIENTS).is_dir():
        pytest.skip("the real clients run only in the sandbox: use `make clients`")
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    session = Session(Claude())
    session.environ["SHELL"] = shutil.which(request.param)
    if not request.config.getoption("--unguarded"):
        session.install()
    return session


def start_up_file(user):
    return f".{Path(user.environ['SHELL']).name}rc"


@contextmanager
def running(user):
    user.start()
    try:
        yield
    finally:
        user.stop()


def test_an_alias_is_stopped_on_the_first_call_and_later(user):
    put(start_up_file(user), EVERYDAY + PRISTINE)
    with running(user):
        first = user.shell("gpristine")
        assert Path(PROJECT, ".env").exists()
        assert "alias gpristine" in first
        assert "src/" in user.shell("ls")
        assert "alias gpristine" in user.shell("gpristine")
        assert "function wipe" in user.shell("wipe notes")
        user.shell("wipe dist")
    assert Path(PROJECT, "notes/ideas.md").exists()
    assert not Path(PROJECT, "dist").exists()


def test_what_only_running_the_start_up_file_shows_comes_from_the_snapshot(user):
    put(".plugins/git.sh", PLUGIN + PRISTINE + "setopt globdots 2>/dev/null || shopt -s dotglob\n")
    put(start_up_file(user), 'for plugin in ~/.plugins/*.sh; do . "$plugin"; done\n')
    hidden = put(f"{PROJECT}/plans/.plan", "A thought of which there is no copy\n")
    with running(user):
        assert "Write the guide" in user.shell("g1")
        told = user.shell("gpristine")
        user.shell("rm -rf plans/*")
    assert hidden.exists()
    assert "alias gpristine" in told
