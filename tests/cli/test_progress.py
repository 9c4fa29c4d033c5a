import os
import sys

import pytest

from safeshell.cli import progress


def shown_on_a_terminal(monkeypatch):
    screen, terminal = os.openpty()
    with open(terminal, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        assert list(progress.progress("abc", "Working")) == ["a", "b", "c"]
        stream.write("end")
        stream.flush()
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(screen, 4096)
    os.close(screen)
    return shown.decode().removesuffix("end")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_only_slow_work_is_shown(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 3_600)
    assert shown_on_a_terminal(monkeypatch) == ""
    monkeypatch.setattr(progress, "PATIENCE", 0)
    shown = shown_on_a_terminal(monkeypatch)
    assert "Working" in shown
    assert "2/3" in shown
    assert shown.endswith("\n")


def test_nothing_is_shown_without_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    assert list(progress.progress("abc", "Working")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")
