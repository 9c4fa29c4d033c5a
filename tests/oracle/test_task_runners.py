"""Seeded runs of the comparison with npm, pnpm, turbo and mise."""

import json

import pytest

from tests.oracle import task_runners
from tests.oracle.task_runners import MISSED, SAME, UNKNOWN, WIDER

RUNS = [("npm", 10), ("pnpm", 40), ("turbo", 20), ("mise", 40)]
LONG_RUNS = [pytest.param(tool, 15 * count, marks=pytest.mark.long) for tool, count in RUNS]


@pytest.mark.parametrize(("tool", "count"), RUNS + LONG_RUNS)
def test_we_follow_what_really_runs(tool, count):
    counts, disagreements = task_runners.compare(tool, seed=1, count=count)
    if not counts:
        pytest.skip(f"{tool} is not installed: run `make tools`")
    report = "\n".join(map(json.dumps, disagreements))
    assert not counts[MISSED], report
    assert counts[WIDER] + counts[UNKNOWN] <= count / 8, report
    assert counts[SAME] >= count / 3, counts


@pytest.mark.parametrize(
    ("ran", "followed", "expected"),
    [(["/a|x"], ["/a|x"], SAME), (["/a|x"], ["/b|x"], MISSED), (["/a|x"], ["/a|x", "/b|x"], WIDER)],
)
def test_a_difference_is_noticed(ran, followed, expected):
    assert task_runners.outcome({"ran": ran, "followed": followed, "unknown": False, "failed": False}) == expected
