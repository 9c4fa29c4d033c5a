"""Whatever a real client makes of a patch, we have foreseen it."""

import os
import subprocess
from pathlib import Path
from random import Random

import pytest

from tests.clients.drivers import CLIENTS, DRIVERS
from tests.clients.session import Session
from tests.oracle import patches
from tests.oracle.machine import PROJECT

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(not os.path.isdir(CLIENTS), reason="the real clients run only in the sandbox"),
]


def check(count, folder, apply, may_be_unknown=False):
    random = Random(count)
    results = [patches.compare(folder, *patches.generate(random), apply, may_be_unknown) for _ in range(count)]
    surprises = [surprise for _, found in results for surprise in found]
    assert not surprises, "\n".join(surprises[:10])
    assert sum(has_changed for has_changed, _ in results) > count / 4


def test_codex(tmp_path):
    """Under this name, its program only applies a patch."""
    program = tmp_path / "apply_patch"
    program.symlink_to(next(Path(CLIENTS).glob("node_modules/@openai/codex-*/vendor/*/bin/codex")))
    check(1000, tmp_path, lambda patch: subprocess.run([program, patch], cwd=tmp_path, capture_output=True))


@pytest.mark.parametrize("name", ["copilot-gpt", "opencode-gpt"])
def test_through_a_model(name):
    session = Session(DRIVERS[name])
    session.start()
    try:
        check(
            150, PROJECT, lambda patch: session.make(session.driver.patch(patch)), may_be_unknown=name == "copilot-gpt"
        )
    finally:
        session.stop()
