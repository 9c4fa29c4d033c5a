"""A file of settings, such as `.env`, that a task runner loads. Where we can't read it all, it may set any variable.

A committed script's own unknowns pass, but these are the file's. So a line that rests on one counts as written there.
"""

from __future__ import annotations

import re

from safeshell.base.holes import DECODED, labels, unknown
from safeshell.known.secrets import is_secret_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

LABEL = "the setting "
USED = re.compile(r"\$\{?([A-Za-z_]\w*)(:?[-=])?")  # a variable of the shell, and the start of its default
SET_BY_SHELL = ("PWD", "OLDPWD", "RANDOM", "UID", "EUID", "PPID", "BASH_SOURCE", "SECONDS", "OSTYPE", "PATH", "SHELL")
SET_IN_TEXT = re.compile(r"\b(\w+)\+?=|\b(?:for|read|local|mapfile)[ \t]([\w \t-]+)")


class SettingsFile:
    def __init__(self, path: str) -> None:
        self.path = path

    @staticmethod
    def value(name: str) -> str:
        """For a variable that nothing else defines. Of this kind, a hole outlasts any function."""
        return unknown(LABEL + name, DECODED)

    def variables(self, text: str, defined: Iterable[str]) -> dict[str, str]:
        """Holes for the variables that shell code would get from nowhere else."""
        own = {name for found in SET_IN_TEXT.findall(text) for name in " ".join(found).split()}
        others = {*defined, *SET_BY_SHELL}
        holes: dict[str, str] = {}
        for name, default in USED.findall(text):
            if name in others or is_secret_variable(name):  # A secret's name already stands for a secret in the shell.
                continue
            if default or name in own:
                holes.setdefault(name, unknown(f"${name}"))
            else:
                holes[name] = self.value(name)
        return holes

    @staticmethod
    def is_behind(text: str, env: Mapping[str, str | None]) -> bool:
        """Whether shell code holds one of the file's values, or uses a variable that does."""
        values = [env.get(name) or "" for name, _ in USED.findall(text)]
        return any(label.startswith(LABEL) for label in labels("".join([text, *values]), DECODED))
