"""`install` and `uninstall`."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

import click

from safeshell.base.verdict import printable
from safeshell.host import FileError, Host, locations, state_files
from safeshell.host.moves import remember_move
from safeshell.install import compiling, entries, git, link, managed, origin, settings
from safeshell.install.doctor import NOT_ON_WINDOWS, installed, project_here
from safeshell.install.probes import trial
from safeshell.install.registration import Change, Registration, hook_file
from safeshell.known.clients import CLAUDE, CLIENTS
from safeshell.system import IS_WINDOWS, native, with_native_paths
from safeshell.undo.holdings import what_is_kept

if TYPE_CHECKING:
    from safeshell.known.client_record import Scope

agent_option = click.option("--agent", type=click.Choice(list(CLIENTS)), default=CLAUDE.name, show_default=True)
scope_option = click.option(
    "--scope",
    type=click.Choice(["user", "project", "local", "managed"]),
    default="user",
    show_default=True,
    help="You in every project, everyone in this one, you in this one, or every user of this machine.",
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change without making it.")


@click.command()
@agent_option
@scope_option
@click.option("--resident", is_flag=True, help="Keep the guard in memory, as an MCP server that Claude Code starts.")
@click.option("--source", metavar="URL", default="", help="What the entry tells those who lack safeshell to install.")
@dry_run_option
def install(agent: str, scope: Scope, resident: bool, source: str, dry_run: bool) -> None:
    """Register the hook with a coding agent.

    \b
    Examples:
      safeshell install
      safeshell install --scope project --source git+https://example.com/safeshell.git
      sudo /opt/safeshell/bin/safeshell install --scope managed
      safeshell install --agent codex --dry-run
    """
    registration = _registration(agent, scope, resident, source)
    client = registration.client
    if IS_WINDOWS:
        _refuse_what_windows_lacks(registration)
    if scope == "managed":
        _prepare_for_all(dry_run)
    elif not dry_run:
        _prepare(registration)
    if not dry_run and (problem := trial(registration)):
        raise click.ClickException(printable(f"Nothing was installed. {problem}"))
    changed = _apply(registration, install=True, dry_run=dry_run)
    left_to_do = f"Restart {client.title} to start the server." if resident else client.after_install
    if scope == "managed":
        left_to_do = f"Every user has it from their next start of {client.title}."
    if not changed:
        click.echo(printable(f"Already installed in {registration.path}"))
    elif left_to_do and not dry_run:
        click.echo(left_to_do)
    if changed and scope == "project" and not registration.commands.source:
        click.echo("The entry can't tell teammates where to get safeshell. Give its address with --source.")


def _refuse_what_windows_lacks(registration: Registration) -> None:
    if not registration.client.runs_on_windows:
        raise click.ClickException(f"Nothing was installed. {NOT_ON_WINDOWS.format(client=registration.client.title)}")
    if registration.resident:
        raise click.UsageError("--resident is not available on Windows. Install without it.")


@click.command()
@agent_option
@scope_option
@dry_run_option
def uninstall(agent: str, scope: Scope, dry_run: bool) -> None:
    """Take the hook out of a coding agent's settings.

    \b
    Examples:
      safeshell uninstall
      safeshell uninstall --agent gemini --scope project
    """
    registration = _registration(agent, scope)
    if not _apply(registration, install=False, dry_run=dry_run):
        click.echo(printable(f"Not installed in {registration.path}"))
    if dry_run:
        return
    remaining = [other for client in CLIENTS.values() for other in installed(client, project_here())]
    for other in remaining:  # Of every client: any one of them refuses each call once the package is gone.
        command = f"safeshell uninstall --agent {other.client.name} --scope {other.scope}"
        is_usual = other.path == hook_file(other.client, other.scope, other.project)
        way = f"`{command}` takes it out." if is_usual else "Take it out by hand."
        click.echo(printable(f"Still installed in {other.path}. {way}"))
    if scope != "managed":
        _remove_link()
        _tell_what_is_kept()


def _remove_link() -> None:
    try:
        if link.remove_if_unused():
            way_back = "In another project with an entry, `safeshell install --scope project` makes it again."
            click.echo(printable(f"Removed the link {entries.LINK.expanduser()}. {way_back}"))
    except (OSError, FileError) as error:
        click.echo(printable(f"The link {entries.LINK} is left: {error}"), err=True)


def _tell_what_is_kept() -> None:
    host = Host()
    try:
        copies = what_is_kept(host)
    except OSError as error:
        copies = f"Copies of your files may be kept: {error}. `safeshell undo --purge` deletes them."
    if copies:
        click.echo(printable(copies))
    folders = {
        "The log and other state are": native(locations.state_dir(host)),
        "Your configuration is": native(locations.config_dir(host)),
    }
    for content, folder in folders.items():
        if os.path.isdir(folder):
            click.echo(printable(f"{content} kept in {folder}. Once no client has the hook, you can delete it."))


def _registration(agent: str, scope: Scope, resident: bool = False, source: str = "") -> Registration:
    client = CLIENTS[agent]
    host = Host()
    if scope not in client.files and not (scope == "managed" and client.managed):
        raise click.UsageError(f"{client.title} has no {scope} scope.")
    if scope == "managed" and IS_WINDOWS:
        raise click.UsageError("--scope managed is not available on Windows: we can't tell who may change this copy.")
    if scope in ("project", "local") and not host.project:
        raise click.UsageError(f"--scope {scope} needs a project: run it inside one.")
    if source and not origin.is_shareable(source):
        raise click.UsageError("--source takes an address such as git+https://HOST/PATH, with no password or token.")
    registration = Registration(client, scope, project_here(), resident, origin.for_pip(source))
    if resident and not registration.can_be_resident:
        raise click.UsageError("--resident is for Claude Code, in the user scope.")
    return registration


def _apply(registration: Registration, install: bool, dry_run: bool) -> bool:
    """Makes or shows the changes, and says whether there were any."""
    try:
        changes = registration.changes(install=install)
        for change in changes:
            if dry_run:
                _show(change)
            else:
                with _umask(managed.OPEN_TO_ALL) if registration.scope == "managed" else nullcontext():
                    settings.write(change.path, change.new)
                verb = "Installed in" if install else "Removed from"
                click.echo(printable(f"{verb if change.path == registration.path else 'Updated'} {change.path}"))
    except settings.SettingsError as error:
        raise click.ClickException(printable(f"{error}. Nothing was changed.")) from None
    except OSError as error:
        raise click.ClickException(printable(f"Can't write the settings: {error}")) from None
    return bool(changes)


def _show(change: Change) -> None:
    """With no context lines, since settings files hold tokens."""
    name = str(change.path)
    lines = difflib.unified_diff(change.old.splitlines(), change.new.splitlines(), name, name, n=0, lineterm="")
    click.echo("\n".join(map(printable, lines)))


@contextmanager
def _umask(mask: int) -> Iterator[None]:
    earlier = os.umask(mask)
    try:
        yield
    finally:
        os.umask(earlier)


def _prepare_for_all(dry_run: bool) -> None:
    """Readies the bytecode, which users can't write, and refuses a copy that is not fit to share."""
    if not dry_run and os.access(entries.PACKAGE, os.W_OK):
        with _umask(managed.OPEN_TO_ALL):
            compiling.prepare(is_shared=True)
    if fault := managed.unfitness(os.geteuid()):
        raise click.ClickException(printable(f"Nothing was installed. {fault}"))


def _prepare(registration: Registration) -> None:
    """Notes a moved folder and the user's git, readies the bytecode, and lets a project's entry find this copy."""
    try:
        remember_move(Host(), registration.client.folder)
        if entries.bytecode_folder():
            state_files.make_private(locations.state_dir(Host()))
        compiling.prepare()
        if registration.scope == "project" and link.make_for(registration.path):
            click.echo(printable(f"Linked {entries.LINK.expanduser()}, where the entry looks for the hook"))
        for notice in git.remember(Host()):
            click.echo(printable(with_native_paths(notice)), err=True)
    except (OSError, FileError) as error:
        click.echo(printable(f"{error}. Run `safeshell doctor`."), err=True)
