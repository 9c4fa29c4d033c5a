"""PowerShell's text to a tree, as pwsh reads it. What few commands need loads on first use."""

from __future__ import annotations

from safeshell.base.limits import check_length
from safeshell.syntax.powershell.commands import Parser
from safeshell.syntax.powershell.nodes import Script
from safeshell.syntax.tokens import ParseError

__all__ = ["parse"]


def parse(text: str) -> Script:
    """Read a command or script. Bad syntax sets `Script.error`; too much size or nesting raises `LimitError`.

    Runs such as `1 + 2 + 3` and `$a.b.c` are no nesting, so the tree may be as deep on its left as the text is long.
    """
    check_length(text)
    try:
        script = Parser(text).script()
    except ParseError as error:
        script = Script([])
        script.error = error.message
        script.error_at = error.at
    script.end = len(text)
    return script
