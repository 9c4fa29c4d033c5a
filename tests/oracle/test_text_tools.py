"""What we take a text tool to print is what it prints, or we say that it is unknown."""

import pytest

from tests.oracle.text_tools import compare


@pytest.mark.parametrize("count", [400, pytest.param(8_000, marks=pytest.mark.long)])
def test_we_agree_or_say_unknown(count):
    counts, disagreements = compare(1, count)
    assert disagreements == []
    same = sum(number for (_, kind), number in counts.items() if kind == "same")
    assert same > count / 3  # Saying unknown to everything would agree too.
