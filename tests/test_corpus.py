"""Every labelled case gets its verdict, for its reasons."""

import pytest

from tests.world import ACCEPTED, CORPUS, World, read_cases, rules_of, setup_of

CASES = sorted(
    (
        (f"{path.stem}:{number}", case)
        for path in CORPUS.glob("*.jsonl")
        for number, case in enumerate(read_cases(path), 1)
    ),
    key=lambda pair: (setup_of(pair[1]), pair[0]),
)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("corpus"))


@pytest.mark.parametrize("case", [case for _, case in CASES], ids=[name for name, _ in CASES])
def test_case(world, case):
    result = world.judge(case)
    assert result.verdict in ACCEPTED[case["expect"]], result.findings
    assert rules_of(result) == case.get("rules", []), result.findings
