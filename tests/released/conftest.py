from pathlib import Path

import pytest

from tests.released.machine import Machine


@pytest.fixture
def machine(tmp_path):
    """With today's code installed where the release was."""
    return Machine(tmp_path, Path(__file__).resolve().parents[2])
