"""Files with a command on each JSON line, as `check --batch` and `test` read them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

import click

from safeshell.cli.output import paint
from safeshell.world.call import without_mark
from safeshell.world.requests import shell_of

if TYPE_CHECKING:
    from safeshell.world.requests import ShellName


@dataclass(frozen=True)
class Case:
    """One JSON line."""

    place: str  # as `file:line`
    command: str
    cwd: str
    fields: Mapping[str, object]  # all of them, unchecked

    def shell(self, default: "ShellName" = "bash") -> "ShellName":
        return shell_of(self.fields["tool"]) if "tool" in self.fields else default


def read_cases(file: IO[str]) -> Iterator[Case]:
    """Each as soon as it arrives. Blank lines are skipped."""
    for number, line in enumerate(file, 1):
        if line.strip():
            yield _case(paint(f"{getattr(file, 'name', '<stdin>')}:{number}"), line)


def _case(place: str, line: str) -> Case:
    try:
        fields = json.loads(without_mark(line))  # Joined files have a byte order mark in the middle.
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "Too deep or too long"
        raise click.ClickException(f"{place}: {cause}. Each line must be one JSON object, in UTF-8.") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("command"), str):
        raise click.ClickException(f'{place}: needs a "command" that is text, as in {{"command": "ls"}}.')
    cwd = fields.get("cwd") or ""
    if not isinstance(cwd, str):
        raise click.ClickException(f'{place}: "cwd" must be a path.')
    return Case(place, fields["command"], cwd, fields)
