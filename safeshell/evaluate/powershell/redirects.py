"""Redirections to files and to `$null`."""

from __future__ import annotations

from safeshell.evaluate.powershell.expressions import evaluate
from safeshell.evaluate.powershell.values import text_of
from safeshell.evaluate.state import NOWHERE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.state import Outcome
    from safeshell.syntax.powershell.nodes import Redirect
    from safeshell.world.effects import Write

DEVICES = ("", "/dev/null", "nul")


def redirected(ps: Session, redirects: Sequence[Redirect], follow: Callable[[], Outcome]) -> Outcome:
    """A file is emptied before the command starts, and gets its output afterwards."""
    outputs: list[Write] = []
    takes_output = False
    outer = ps.fds
    fds = outer.copy()
    for redirect in redirects:
        if redirect.target:
            writes = _open(ps, text_of(evaluate(ps, redirect.target)), redirect.append)
            if redirect.stream in ("1", "*"):
                takes_output = True
                outputs += writes
            if redirect.stream in ("2", "*"):
                fds["2"] = NOWHERE
    ps.fds = fds
    try:
        if not takes_output:
            return follow()
        text = ps.shown(ps.capture(follow, is_only_shown=not outputs))
    finally:
        ps.fds = outer
    for write in outputs:
        from safeshell.evaluate.changes import write_file  # lazy

        write.text = text
        write_file(ps, write.path, text, "append")
    return ps.by_status()


def _open(ps: Session, word: str, appends: bool) -> list[Write]:
    if word.lower() in DEVICES:
        return []
    from safeshell.evaluate.powershell.paths import open_for_writing  # lazy

    ps.words = []
    return open_for_writing(ps, word, appends)
