"""The shells that clients run an entry in: sh, or on Windows PowerShell. There Claude Code prefers Git Bash."""

import os
import re
from pathlib import Path

from safeshell.known.client_record import Client
from safeshell.known.clients import CLAUDE
from safeshell.system import GIT, IS_WINDOWS

# To sh `\'` is a quote and `' <#'` a text. To PowerShell `''` is a text and `<#` starts a comment around sh's part.
FOR_BOTH = r"echo \'' <#' >/dev/null; "
POWERSHELL_OPTIONS = ("-NoProfile", "-NonInteractive", "-Command")
GIT_BASH_VARIABLE = "CLAUDE_CODE_GIT_BASH_PATH"


def for_both(sh: str, powershell: str) -> str:
    """One line, of which each shell runs its own part. To sh, the end of PowerShell's comment is the start of one."""
    return f"{FOR_BOTH}{sh} #> >$null; {powershell}"


def powershell_quoted(text: str) -> str:
    """PowerShell takes curly quotes for quotes too."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"


def running(command: str, client: Client) -> list[str]:
    """The words with which a client on this machine runs a command."""
    if not IS_WINDOWS:
        return ["/bin/sh", "-c", command]
    if client is CLAUDE and (bash := _git_bash()):
        return [bash, "-c", command]
    return [on_path("pwsh.exe") or on_path("powershell.exe") or "powershell.exe", *POWERSHELL_OPTIONS, command]


def on_path(name: str) -> str:
    """Empty if it is not there. Windows' own search would start in the current folder, which is the project's."""
    folders = [Path(folder) for folder in os.get_exec_path()]
    return next((str(folder / name) for folder in folders if folder.is_absolute() and (folder / name).is_file()), "")


def _git_bash() -> str:
    beside_git = [str(above / "bin/bash.exe") for above in Path(on_path(GIT)).parents[1:3]]
    return next(filter(os.path.isfile, [os.environ.get(GIT_BASH_VARIABLE, ""), *beside_git]), "")
