"""`safeshell doctor`."""

import click

from safeshell import config
from safeshell.base.verdict import printable
from safeshell.host import Host
from safeshell.install import git, protection
from safeshell.install.doctor import Line, examine, project_here
from safeshell.known.clients import CLIENTS
from safeshell.system import with_native_paths

COLOURS = {"ok": "green", "note": "yellow", "fail": "red"}


@click.command()
@click.option("--agent", type=click.Choice(list(CLIENTS)), help="Only this client.")
def doctor(agent: str | None) -> None:
    """Check that the hook really runs.

    Tries it as each client has it registered, and looks for what would switch it off.
    Checks that git can read this project, and says what the safety net covers
    in it and which protections are turned off.
    Exits 1 if anything is wrong, or if no client has the hook.

    \b
    Examples:
      safeshell doctor
      safeshell doctor --agent codex
    """
    loaded = config.load(Host())
    clients = [CLIENTS[agent]] if agent else CLIENTS.values()
    report = {client.title: lines for client in clients if (lines := examine(client, project_here()))}
    if not report:
        fix = f"safeshell install --agent {agent}" if agent else "safeshell install"
        report["Hook"] = [Line("fail", f"Not installed. Run `{fix}`.")]
    report["Configuration"] = [Line("fail", problem) for problem in loaded.problems] or [Line("ok", "loads")]
    health = git.examine(Host())
    report["Git"] = [Line("ok" if health.works else "fail", health.text)]
    report["Protections"] = protection.of_settings(Host(), loaded)
    report["Safety net"] = protection.of_net(Host(), loaded)
    for title, lines in report.items():
        click.secho(title, bold=True)
        for level, text in lines:
            click.echo(f"  {click.style(f'{level:4}', fg=COLOURS[level])}  {printable(with_native_paths(text))}")
    if any(line.level == "fail" for lines in report.values() for line in lines):
        raise SystemExit(1)
