"""`safeshell config` and `safeshell trust`."""

import json
from difflib import unified_diff

import click

from safeshell import config as configuration
from safeshell.cli.inputs import Guard, with_guard
from safeshell.cli.output import paint
from safeshell.config.document import read
from safeshell.config.schema import SETTINGS
from safeshell.host import Host, locations


@click.command()
@with_guard
def config(guard: Guard) -> None:
    """Show the settings in force, and the files that they come from.

    \b
    Example:
      safeshell config --cwd ~/work/app
    """
    host, settings = guard.host(), guard.config()
    states = {path: "read" if trusted else "untrusted" for path, _, trusted in configuration.sources(host, guard.file)}
    for path in states if guard.file else configuration.files(host):
        click.echo(paint(f"# {path}: {states.get(path, 'absent')}", dim=True))
    values = {key: getattr(settings, key) for key in SETTINGS}
    lines = _assignments(values | {f"rules.{id}": verdict for id, verdict in settings.rules.items()})
    for rule in settings.custom:
        lines += ["", "[[custom]]", *_assignments(vars(rule))]
    click.echo("\n".join(map(paint, lines)))


def _assignments(values: dict[str, object]) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]


@click.command()
@click.argument("directory", type=click.Path(exists=True, file_okay=False), default=".")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
def trust(directory: str, revoke: bool) -> None:
    """Let a project's .safeshell.toml loosen the policy.

    Until then it can only tighten. Trust covers the file as it is now, and lapses when it changes.

    \b
    Examples:
      safeshell trust
      safeshell trust --revoke ~/work/app
    """
    host = Host(directory, workspace=[] if directory == "." else [Host(directory).cwd])
    if not host.project:
        raise click.ClickException("Run this in a project: the home directory is never one.")
    path, pins = configuration.files(host)[-1], configuration.pins(host)
    before = pins.pop(path, None)
    if revoke:
        lines = [f"{path} {'was not' if before is None else 'is no longer'} trusted. It can only tighten."]
    else:
        pins[path] = _valid_text(host, path)
        changes = list(unified_diff((before or "").splitlines(), pins[path].splitlines(), lineterm=""))[3:]
        lines = [*changes, f"Trusted {path}, until it changes."]
    locations.write_state(host, configuration.PINS, json.dumps(pins))
    click.echo("\n".join(map(paint, lines)))


def _valid_text(host: Host, path: str) -> str:
    text = host.read(path, configuration.SIZE + 1)
    problems = read(text)[1] if host.kind(path) else ["no such file, so there is nothing to trust."]
    if problems or text is None:
        raise click.ClickException("\n".join(paint(f"{path}: {problem}") for problem in problems))
    return text
