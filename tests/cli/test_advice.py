"""The setting that is suggested lets the command through, and its neighbour not."""

import pytest

from safeshell.cli.advice import narrowest
from safeshell.cli.inputs import Checker


def advice(command):
    result = Checker(".", None, None, None).judge(command)
    return narrowest(result.findings[0].rule, result.findings, result.trace, "config.toml")


@pytest.mark.parametrize(
    ("command", "neighbour"),
    [("rm -r notes", "rm -r src/notes"), ("rm -r 'n[o]tes'", "rm -r notes"), ('dropdb "shop"', "dropdb billing")],
)
def test_the_entry_is_narrow(run, project, command, neighbour):
    for folder in ("src/notes", "n[o]tes"):
        (project / folder).mkdir()
        (project / folder / "plan.md").write_text(f"only in {folder}")
    lines = advice(command)
    start = lines.index("  [[allow]]")
    file = project.parent / "config.toml"
    file.write_text("\n".join(lines[start : start + 3]))
    assert [run("check", "--config", file, one).exit_code for one in (command, neighbour)] == [0, 1]


def test_no_entry_for_a_deny_or_with_a_secret():
    assert advice("rm -rf ~") == ["This can't be allowed: files.critical is a deny."]
    assert len(advice("PGPASSWORD=hunter2 dropdb shop")) == 1
