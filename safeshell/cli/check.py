"""`safeshell check`."""

import sys
from typing import IO, TYPE_CHECKING

import click

from safeshell.base.verdict import SEVERITY, Result
from safeshell.cli.inputs import JSON_LINES, Checker, TakesCommand, command_text, shell_option, with_checker
from safeshell.cli.output import allowed_lines, show_result, warn

if TYPE_CHECKING:
    from safeshell.world.requests import ShellName


@click.command(cls=TakesCommand)
@click.argument("command", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--batch", type=JSON_LINES, help='Judge JSON lines that have a "command", and print an object for each.')
@shell_option
@with_checker
def check(checker: Checker, command: str | None, as_json: bool, batch: IO[str] | None, shell: "ShellName") -> None:
    """Judge a command without running it.

    Quote COMMAND as one argument, or give - to read it from standard input.
    Exits 0 for allow, 1 for ask, 2 for deny, and 3 for bad usage or configuration.

    \b
    Examples:
      safeshell check 'cd src && git checkout .'
      safeshell check --shell powershell 'Remove-Item notes -Recurse'
      safeshell check --json - < deploy.sh
      safeshell check --batch commands.jsonl
    """
    if batch and command is None:
        _check_each(checker, batch, shell)
        return
    if batch or command is None:
        raise click.UsageError("Give either a COMMAND or --batch FILE.")
    command = command_text(command)
    result = checker.judge(command, shell=shell)
    if as_json:
        _show_as_json(result)
    else:
        show_result(command, result)
        warn(allowed_lines(result))
    sys.exit(SEVERITY[result.verdict])


def _check_each(checker: Checker, batch: IO[str], shell: "ShellName") -> None:
    from safeshell.cli.json_lines import read_cases  # lazy

    checker.check_config()
    for case in read_cases(batch):
        _show_as_json(checker.judge(case.command, checker.host(case.cwd), case.shell(shell)))


def _show_as_json(result: Result) -> None:
    import json  # lazy

    click.echo(json.dumps(result.as_dict()))
