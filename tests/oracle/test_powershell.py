from collections import Counter

import pytest

from tests.oracle.hunt_powershell import hunt


@pytest.mark.long
def test_no_generated_nesting_is_allowed_a_loss():
    results = hunt(40, seed=1)
    if results is None:
        pytest.skip("pwsh is not installed: run `make tools`")
    assert [(command, what) for command, what in results if what.isupper()] == []
    counts = Counter(what for _, what in results)
    assert counts["stopped a loss"] > 10
    assert counts["allowed, and lost nothing"] > 10
