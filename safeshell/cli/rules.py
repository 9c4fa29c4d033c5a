"""`safeshell rules`, which also writes the rule reference."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import click

from safeshell.cli.inputs import Checker, with_checker
from safeshell.cli.output import badge, paint
from safeshell.config import Config
from safeshell.known.rules import RULES

PREFACE = """\
# Rules

Every finding names one of these rules, and the strictest finding is the verdict. Most rules look at the disk and at
git, so an example stops only where it would lose something. To change a verdict or add a rule, see
[configuration](configuration.md).

This page is made by `safeshell rules --markdown > docs/rules.md`.

| Rule | Default | Stops | Example |
|---|---|---|---|"""


class Row(NamedTuple):
    """A built-in or custom rule. Its fields are those of `--json`."""

    id: str
    verdict: str
    default: str
    summary: str
    example: str


@click.command()
@click.argument("prefix", default="")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@click.option("--markdown", is_flag=True, help="Print the reference page, with the defaults.")
@with_checker
def rules(checker: Checker, prefix: str, as_json: bool, markdown: bool) -> None:
    """List the rules, each with its verdict and an example.

    \b
    Examples:
      safeshell rules
      safeshell rules git
    """
    config = Config() if markdown else checker.config()
    rows = [row for row in _rows(config) if row.id.startswith(prefix.lower())]
    if not rows:
        raise click.UsageError(f"No rule's id starts with {paint(prefix)}.")
    if as_json:
        click.echo(json.dumps([row._asdict() for row in rows], indent=2))
    elif markdown:
        click.echo("\n".join([PREFACE, *map(_markdown, rows)]))
    else:
        click.echo("\n".join(map(_text, rows)))


def _rows(config: Config) -> Iterator[Row]:
    for id, rule in RULES.items():
        default = rule.verdict_in(config.profile)
        yield Row(id, config.rules.get(id, default), default, rule.summary, rule.example)
    for custom in config.custom:
        example = " ".join([custom.program, *custom.subcommand, *custom.flags])
        yield Row(custom.id, custom.verdict, custom.verdict, custom.message, example)


def _text(row: Row) -> str:
    changed = f" (default: {row.default})" if row.verdict != row.default else ""
    heading = f"{badge(row.verdict, aligned=True)}  {paint(row.id, bold=True)}{changed}"
    example = [paint("$ " + row.example, dim=True)] if row.example else []
    return "\n       ".join([heading, paint(row.summary), *example])


def _markdown(row: Row) -> str:
    strict = RULES[row.id].strict
    default = row.default if strict == row.default else f"{row.default}; {strict} in `strict`"
    cells = (f"`{row.id}`", default, row.summary, row.example and f"`{row.example}`")
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
