"""No pipeline shows a piece of a secret unasked, and few are stopped that show none."""

import pytest

from tests.oracle.settings_files import compare


@pytest.mark.long
def test_whatever_really_shows_a_secret_is_stopped():
    counts, misses, _ = compare(1, 400)
    assert misses == []
    assert counts["shows a secret", "stopped"] > 80
    assert (
        counts["harmless", "stopped"] < counts["harmless", "passed"] / 3
    )  # Stopping everything would miss nothing too.
