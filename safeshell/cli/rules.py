"""`safeshell rules`, which also writes the rule reference."""

import json
from collections.abc import Iterator

import click

from safeshell.cli.inputs import Guard, with_guard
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


@click.command()
@click.argument("prefix", default="")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@click.option("--markdown", is_flag=True, help="Print the reference page, with the defaults.")
@with_guard
def rules(guard: Guard, prefix: str, as_json: bool, markdown: bool) -> None:
    """List the rules, each with its verdict and an example.

    \b
    Examples:
      safeshell rules
      safeshell rules git
    """
    rows = [row for row in _rows(Config() if markdown else guard.config()) if row["id"].startswith(prefix.lower())]
    if not rows:
        raise click.UsageError(f"No rule's id starts with {paint(prefix)}.")
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif markdown:
        click.echo("\n".join([PREFACE, *map(_markdown, rows)]))
    else:
        click.echo("\n".join(map(_text, rows)))


def _rows(config: Config) -> Iterator[dict[str, str]]:
    for id, rule in RULES.items():
        yield _row(id, config.rules.get(id, rule.verdict), rule.verdict, rule.summary, rule.example)
    for custom in config.custom:
        example = " ".join([custom.program, *custom.subcommand, *custom.flags])
        yield _row(custom.id, custom.verdict, custom.verdict, custom.message, example)


def _row(id: str, verdict: str, default: str, summary: str, example: str) -> dict[str, str]:
    return {"id": id, "verdict": verdict, "default": default, "summary": summary, "example": example}


def _text(row: dict[str, str]) -> str:
    changed = f" (default: {row['default']})" if row["verdict"] != row["default"] else ""
    heading = f"{badge(row['verdict'], 5)}  {paint(row['id'], bold=True)}{changed}"
    example = [paint("$ " + row["example"], dim=True)] if row["example"] else []
    return "\n       ".join([heading, paint(row["summary"]), *example])


def _markdown(row: dict[str, str]) -> str:
    cells = (f"`{row['id']}`", row["default"], row["summary"], row["example"] and f"`{row['example']}`")
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
