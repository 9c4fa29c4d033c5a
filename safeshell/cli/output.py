"""What people see. All text passes through `paint`, so that none of it can steer the terminal."""

import os
from collections.abc import Iterable
from unicodedata import combining, east_asian_width

import click

from safeshell.base.holes import show
from safeshell.base.verdict import Finding, Result, printable
from safeshell.system import with_native_paths

COLOURS = {"allow": "green", "ask": "yellow", "deny": "red"}
ALIKE = 3  # findings shown of one rule in one place
BRIEF = 120  # characters shown of a long text
MARGIN = 60  # characters of a long line shown on each side of a finding


def paint(text: object, *, fg: str | None = None, bold: bool | None = None, dim: bool | None = None) -> str:
    plain = printable(show(str(text)))
    if os.environ.get("NO_COLOR") or not (fg or bold or dim):
        return plain
    return click.style(plain, fg=fg, bold=bold, dim=dim)


def tell(text: object, *, fg: str | None = None, dim: bool | None = None) -> str:
    """As `paint`, for a path or for words of ours that may name one. A command or a file's content stays as it is."""
    return paint(with_native_paths(str(text)), fg=fg, dim=dim)


def badge(verdict: str, *, aligned: bool = False) -> str:
    """If `aligned`, it is as wide as the longest verdict."""
    width = max(map(len, COLOURS)) if aligned else 0
    return paint(verdict.ljust(width), fg=COLOURS.get(verdict), bold=True)


def brief(text: str, size: int = BRIEF) -> str:
    return paint(text if len(text) <= size else text[:size] + "…")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(tell(line, dim=True), err=True)


def show_result(command: str, result: Result) -> None:
    """A glob can meet one rule many times in one place, and the first few say it all."""
    alike: dict[tuple[str, tuple[int, int]], list[Finding]] = {}
    for finding in result.findings:
        alike.setdefault((finding.rule, finding.span), []).append(finding)
    blocks = []
    for findings in alike.values():
        blocks += [describe(command, finding) for finding in findings[:ALIKE]]
        if rest := findings[ALIKE:]:
            blocks[-1] += f"\n  And {len(rest):,} more like this."
    click.echo("\n\n".join(blocks) or badge("allow"))


def allowed_lines(result: Result) -> list[str]:
    """What would have been asked, and what lets it through."""
    return [f"Let through by {', '.join(one.allowed_by)}: {one.reason} [{one.rule}]" for one in result.allowed]


def describe(command: str, finding: Finding, place: str = "") -> str:
    """The verdict and the rule, the line with its part underlined, the reason, and the way forward."""
    heading = f"{paint(place)}{badge(finding.verdict)}  {paint(finding.rule, bold=True)}"
    lines = [*_underlined(command, finding), tell(finding.reason), finding.hint and tell(finding.hint, dim=True)]
    return "\n  ".join([heading, *filter(None, lines)])


def _underlined(command: str, finding: Finding) -> list[str]:
    """The line in which the finding starts, and a line of carets below its part."""
    start, end = finding.span
    before = command[:start].rpartition("\n")[2].lstrip()
    rest = command[start:].partition("\n")[0].rstrip()
    if not rest:
        return [brief(before)]
    left = paint(before if len(before) <= MARGIN else "…" + before[-MARGIN:])
    marked = brief(rest[: end - start])
    carets = paint("^" * max(_width(marked), 1), fg=COLOURS[finding.verdict])
    right = brief(rest[end - start :], MARGIN)
    return [left + marked + right, " " * _width(left) + carets]


def _width(text: str) -> int:
    """In a terminal's columns, of which a wide or full-width character takes two."""
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))
