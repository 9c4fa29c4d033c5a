"""A short seeded run of random programs against real Python and Node."""

import shutil

import pytest

from safeshell.base.holes import unknown
from tests.oracle import interpretation, machine
from tests.oracle.interpretation import DIFFERENT, ELSEWHERE, REORDERED, SAME, UNKNOWN, WIDER, outcome

# Items in an unknown order are followed in one, so a value that one round hands to the next may be missed.
KNOWN_GAP = "): s, t = t, s"


@pytest.mark.parametrize("count", [300, pytest.param(3000, marks=pytest.mark.long)])
@pytest.mark.parametrize("language", interpretation.PARSERS)
def test_we_agree_or_say_unknown(language, count):
    if language == "javascript" and not shutil.which("node", path=machine.ENVIRON["PATH"]):
        pytest.skip("needs node")
    counts, disagreements = interpretation.compare(language, seed=1, count=count)
    unexplained = [text for text in disagreements if KNOWN_GAP not in text]
    assert not unexplained, "\n".join(unexplained)
    assert counts[SAME] > count / 4, counts  # To say unknown to everything is no way to agree.
    assert counts[ELSEWHERE] + counts[REORDERED] < count / 100, counts


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        ({"/a/b"}, SAME),
        ({"/a/b", "/c"}, WIDER),
        ({"/a/" + unknown("a name")}, UNKNOWN),
        ({"/c/" + unknown("a name")}, ELSEWHERE),
        ({"/c" + unknown("an ending")}, DIFFERENT),
        ({"/a/c"}, DIFFERENT),
        (set(), DIFFERENT),
    ],
)
def test_each_outcome_is_told_apart(ours, expected):
    assert outcome(ours, "", {"targets": ["/a/b"], "output": "", "failed": False}) == expected
