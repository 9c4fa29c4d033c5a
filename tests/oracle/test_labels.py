"""The corpus's labels are what bash really does."""

import json

import pytest

from tests.oracle.labels import doubts, is_provable
from tests.world import CORPUS, read_cases

FILES = [path for path in sorted(CORPUS.glob("*.jsonl")) if any(map(is_provable, read_cases(path)))]


@pytest.mark.long
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_labels_hold(path):
    found = doubts(path)
    assert not found, "\n".join(found)


def test_wrong_labels_are_found(tmp_path):
    cases = [
        {"command": "rm -r notes", "expect": "pass"},
        {"command": "rm -r dist", "expect": "stop", "rules": ["files.unsaved"]},
        {"command": "rm notes/ideas.md", "expect": "pass", "unproven": "one named file may go"},
        {"command": "git push -f origin wip", "expect": "stop", "rules": ["git.push"]},
    ]
    path = tmp_path / "cases.jsonl"
    path.write_text("".join(json.dumps(case | {"family": "files"}) + "\n" for case in cases))
    assert [line.split(":")[1] for line in doubts(path)] == ["1", "2"]
