"""What the corpus can't say of other tools: odd arguments, wording, and what a call loads."""

import subprocess
import sys
from random import Random

import pytest

from safeshell.api import judge
from safeshell.config import Config
from safeshell.host import Host
from safeshell.known import tool_words
from safeshell.world.requests import OtherTool
from tests.world import CORPUS, read_cases

ODD_VALUES = [None, True, -1, 1.5, "", " ", "\0", "\ud800", "\U0010f001", "a", [], [None], [[1]], ["", {}], {"a": [1]}]
KEYS = sorted({key for name, keys in vars(tool_words).items() if name.endswith("_KEYS") for key in keys})


def judged(folder, name, arguments):
    return judge(OtherTool(name, arguments), Host(folder, {"HOME": str(folder / "home")}), Config())


def test_arguments_of_any_shape(tmp_path):
    random = Random(0)
    calls = [case for case in read_cases(CORPUS / "doors.jsonl") if case.get("tool", "apply_patch") != "apply_patch"]
    for case in calls * 3:
        keys = [random.choice([*case["input"], "cwd"]), random.choice([*KEYS, "env", "flags", "edits"])]
        arguments = case["input"] | {key: random.choice(ODD_VALUES) for key in keys}
        findings = judged(tmp_path, case["tool"], arguments).findings
        assert "internal.error" not in [finding.rule for finding in findings], (case["tool"], arguments, findings)


@pytest.mark.parametrize("name", ["", "_", "mcp__", "mcp_", "MCP:", "mcp__a__", "kubectl", "delete", "é" * 10_000])
def test_a_name_that_says_nothing_passes(tmp_path, name):
    assert judged(tmp_path, name, {}).findings == []


def test_a_finding_names_the_tool_and_its_target_but_no_token(tmp_path):
    (finding,) = judged(tmp_path, "neon-delete_project", {"token": "hush", "projectId": "shop"}).findings
    assert finding.reason == "neon-delete_project → By its name, destroys something for good: shop"
    assert finding.span == (0, 0)


def test_only_a_named_edit_keeps_content(tmp_path):
    (tmp_path / "a.txt").write_text("one\n")
    edit = judged(tmp_path, "fs_edit_file", {"path": "a.txt", "edits": [{"oldText": "one", "newText": "two"}]})
    assert [effect.text for effect in edit.trace.effects] == ["two\n"]
    assert not edit.may_lose()
    assert judged(tmp_path, "desk_run_command", {"command": "sed -i d a.txt"}).may_lose()


def test_a_search_loads_no_reader(tmp_path):
    code = """
import sys
from safeshell.api import Host, OtherTool, judge
from safeshell.config import Config
judge(OtherTool("mcp__docs__search", {"query": "DROP TABLE users"}), Host(sys.argv[1], {}), Config())
print(*[name for name in sys.modules if name.startswith(("safeshell.languages", "safeshell.programs"))])
"""
    done = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
