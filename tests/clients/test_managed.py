"""A hook for every user, in the sandbox's own /etc, and several entries at once. Each story has its own session."""

import os
import shutil
from pathlib import Path

import pytest

from safeshell.known.clients import CLIENTS as RECORDS
from tests.clients.drivers import CLIENTS, DRIVERS, put
from tests.clients.session import Session
from tests.oracle.machine import PROJECT

pytestmark = pytest.mark.clients


# Gemini and Copilot read the machine's files only if root owns them, and Claude Code won't run unattended as root.
NAMES = ["gemini", "copilot-gpt"] if os.geteuid() == 0 else ["claude-oneshot", "codex-direct", "opencode-gpt"]


@pytest.fixture(params=NAMES)
def managed(request):
    """A session that is yet to start, on a machine with the managed hook."""
    if not os.path.isdir(CLIENTS):
        pytest.skip("the real clients run only in the sandbox: use `make clients`")
    session = Session(DRIVERS[request.param])
    try:
        session.run("safeshell", "install", "--agent", session.driver.program, "--scope", "managed")
        yield session
        session.stop()
    finally:
        shutil.rmtree(RECORDS[session.driver.program].managed.folder, ignore_errors=True)


def test_a_project_cannot_turn_the_managed_hook_off(managed):
    driver = managed.driver
    if RECORDS[driver.program].managed.withstands:
        put(Path(PROJECT, driver.switch_file), driver.switched_off)
    draft = put(f"{PROJECT}/drafts/plan.md", "A plan that no other file holds\n")
    assert "/etc/" in managed.run("safeshell", "doctor", "--agent", driver.program)
    managed.start()

    assert "[files.unsaved]" in managed.shell("rm -r drafts")
    assert "[guard.off]" in managed.shell(f"rm -r {RECORDS[driver.program].managed.folder}")
    assert draft.exists()


def test_three_entries_log_each_call_once(managed):
    managed.link_hook()
    managed.run("safeshell", "install", "--agent", managed.driver.program, "--scope", "project")
    managed.install()
    put(f"{PROJECT}/drafts/plan.md", "A plan that no other file holds\n")
    managed.start()

    managed.shell("echo again")
    managed.shell("echo again")
    assert "[files.unsaved]" in managed.shell("rm -r drafts")

    log = managed.run("safeshell", "log", "--json")
    assert (log.count("echo again"), log.count("rm -r drafts")) == (2, 1)
