"""PowerShell's text to a tree, as pwsh reads it."""

from __future__ import annotations

from safeshell.syntax.powershell.nodes import Script


def parse(text: str) -> Script:
    """Read a command or script. Bad syntax sets `Script.error`; too much size or nesting raises `LimitError`."""
    script = Script([])
    script.error = "PowerShell can't be read yet"
    return script
