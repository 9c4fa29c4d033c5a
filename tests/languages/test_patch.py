"""The text that a patch leaves. tests/clients/test_patches.py holds the reader to the real programs."""

import pytest

from safeshell.api import judge
from safeshell.base.limits import Budget
from safeshell.config import Config
from safeshell.host import Host
from safeshell.languages.patch import hunks
from safeshell.world.requests import Patch, ShellCommand


def judged(folder, request):
    return judge(request, Host(folder, {"HOME": str(folder / "home")}), Config())


def patch_of(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


@pytest.mark.parametrize(
    ("before", "body", "texts"),
    [
        ("a\nb\na\n", ["@@", "-a", "+c"], ["c\nb\na\n"]),
        ("a\nb\na\n", ["@@ b", "-a", "+c"], ["a\nb\nc\n"]),
        ("a\r\nb\r\n", ["@@", "-b", "+c"], ["a\r\nc\n", "a\nc\n"]),
        ("\ufeffa \u2013 b", ["@@", "-a - b", "+c"], ["c\n"]),
        ("a\n", ["@@", "-missing", "+c"], [None]),
        # Where clients differ, each one's result counts.
        ("a\nb\na\n", ["@@", "-a", "+c", "*** End of File"], ["c\nb\na\n", "a\nb\nc\n"]),
        ("a\nb\n", ["@@ a", "+c"], ["a\nc\nb\n", "a\nb\nc\n"]),
        (" a\na\n", ["@@", "-a"], ["a\n", " a\n"]),
    ],
)
def test_an_update(tmp_path, before, body, texts):
    (tmp_path / "a.txt").write_bytes(before.encode())
    effects = judged(tmp_path, Patch(patch_of("*** Update File: a.txt", *body))).trace.effects
    assert [effect.text for effect in effects] == texts


@pytest.mark.parametrize("request_of", [Patch, lambda text: ShellCommand(f"apply_patch '{text}'")])
def test_an_update_keeps_content_and_an_add_does_not(tmp_path, request_of):
    (tmp_path / "a.txt").write_text("a\n")
    assert not judged(tmp_path, request_of(patch_of("*** Update File: a.txt", "@@", "-a", "+b"))).may_lose()
    assert judged(tmp_path, request_of(patch_of("*** Add File: a.txt", "+b"))).may_lose()


def test_a_finding_points_at_its_header(tmp_path):
    (tmp_path / "app.db").write_text("rows")
    text = patch_of("*** Add File: a.txt", "+a", "*** Delete File: app.db")
    (finding,) = judge(Patch(text), Host(tmp_path, {"HOME": str(tmp_path)}), Config(protected_paths=["*.db"])).findings
    assert text[slice(*finding.span)] == "*** Delete File: app.db"


def test_hunks_that_fit_only_loosely_cost_no_search_to_the_end():
    def work(lines):
        text = "".join(f" line {number}\n" for number in range(lines))
        body = [line for number in range(lines) for line in ("@@", f"-line {number}")]
        budget = Budget()
        assert hunks.updated(text, body, "codex", budget) == ""
        return Budget().left["TEXT"] - budget.left["TEXT"]

    assert 0 < work(1_000) <= 12 * work(100)
