"""`safeshell config` and `safeshell trust`."""

import json
from collections.abc import Mapping
from difflib import unified_diff

import click

from safeshell import config as configuration
from safeshell.cli.inputs import Checker, with_checker
from safeshell.cli.output import paint, tell
from safeshell.config import files
from safeshell.config.document import read
from safeshell.config.schema import by_key
from safeshell.config.trust import pins_of_other_trees
from safeshell.host import Host, grants, state_files
from safeshell.known.redact import redact

DIFF_HEADING = 3  # lines: the two names, and the place of the first change
STATES: "dict[files.Authority, str]" = {
    "managed": "read, as the floor",
    "user": "read",
    "trusted project": "read",
    "untrusted project": "untrusted",
    "changed project": "untrusted, since it has changed",
}


@click.command()
@with_checker
def config(checker: Checker) -> None:
    """Show the settings in force, and the files that they come from.

    \b
    Example:
      safeshell config --cwd ~/work/app
    """
    settings = checker.config()
    for path, state in _files(checker).items():
        click.echo(tell(f"# {path}: {state}", dim=True))
    verdicts = {f"rules.{rule}": verdict for rule, verdict in settings.rules.items()}
    lines = _assignments(by_key(settings) | verdicts)
    for rule in settings.custom:
        lines += ["", "[[custom]]", *_assignments(vars(rule))]
    for entry in settings.allow:
        target = {"paths": entry.paths} if entry.paths else {"command": redact(entry.command), "cwd": entry.cwd or "."}
        lines += ["", "[[allow]]", *_assignments({"rule": entry.rule, **target})]
    if settings.locked:
        lines += ["", f"# Fixed by the managed configuration: {', '.join(settings.locked)}"]
    click.echo("\n".join(map(paint, lines)))


def _files(checker: Checker) -> dict[str, str]:
    """Each file that was looked for, and what became of it."""
    host = checker.host()
    usual = [configuration.MANAGED_FILE, configuration.user_file(host), configuration.project_file(host)]
    states = {path: "absent" for path in usual if path and not checker.file}
    for layer in files.find_layers(host, checker.file):
        states[layer.path] = STATES[layer.authority]
    return states


def _assignments(values: Mapping[str, object]) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]


@click.command()
@click.argument("directory", type=click.Path(exists=True, file_okay=False), default=".")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
def trust(directory: str, revoke: bool) -> None:
    """Let a project's .safeshell.toml loosen the policy.

    Until then it can only tighten. Trust covers the file as it is now, in all the repository's work trees, and lapses
    when it changes.

    \b
    Examples:
      safeshell trust
      safeshell trust --revoke ~/work/app
    """
    host = Host(directory, workspace=[] if directory == "." else [Host(directory).cwd])
    if not host.project:
        raise click.ClickException("Run this in a project: the home directory is never one.")
    path = configuration.project_file(host)
    pins = files.pins(host)
    others = pins_of_other_trees(host, pins)
    before = next((pins[one] for one in (path, *others) if one in pins), None)
    if revoke:
        pins = {one: text for one, text in pins.items() if one not in (path, *others)}
        lines = [f"{path} {'was not' if before is None else 'is no longer'} trusted. It can only tighten."]
    else:
        pins[path] = _valid_text(host, path)
        diff = list(unified_diff((before or "").splitlines(), pins[path].splitlines(), lineterm=""))
        lines = [*diff[DIFF_HEADING:], f"Trusted {path}, until it changes."]
    state_files.save(host, files.PINS, pins)
    if grants.load(host)["told"]:
        with grants.Changing(host) as consent:
            consent["told"] = []  # The next lapse is news again.
    click.echo("\n".join(map(paint, lines)))


def _valid_text(host: Host, path: str) -> str:
    if not host.kind(path):
        raise click.ClickException(tell(f"{path}: no such file, so there is nothing to trust."))
    text = files.text_of(host, path)
    _, problems = read(text)
    if problems or text is None:
        raise click.ClickException("\n".join(tell(f"{path}: {problem}") for problem in problems))
    return text
