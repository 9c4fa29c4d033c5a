"""`safeshell allow`, `pause` and `resume`."""

from __future__ import annotations

import secrets
import time
from typing import TYPE_CHECKING

import click

from safeshell import config as configuration
from safeshell.agents import audit
from safeshell.base.paths import lineage
from safeshell.cli.output import paint, tell
from safeshell.cli.times import SECONDS, seconds_in
from safeshell.config.loosened import clock, describe
from safeshell.host import Host, grants

if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.host.grants import Ask, Grant

LONGEST_PAUSE = 8  # hours: a working day, so that a forgotten one doesn't last
LONGEST_TERM = 9_999 * SECONDS["w"]  # A later end has no date.
ID_BYTES = 3
LISTED = 20  # targets shown before the question

cwd_option = click.option(
    "--cwd", type=click.Path(exists=True, file_okay=False), default=".", help="Act on the project that is here."
)


def duration(text: str) -> int:
    """In seconds."""
    seconds = int(seconds_in(text) or 0)
    if not 0 < seconds <= LONGEST_TERM:
        raise click.BadParameter("give a length of time such as 90s, 10m, 1h30m, 7d or 2w.")
    return seconds


@click.command()
@click.option("--once", is_flag=True, help="For one call only.")
@click.option("--for", "seconds", type=duration, metavar="TIME", help="For this long, such as 30m or 7d.")
@click.option("-y", "--yes", is_flag=True, help="Don't ask for confirmation.")
@click.option("--list", "listing", is_flag=True, help="List this project's grants.")
@click.option("--revoke", metavar="ID", help="Take a grant back.")
@cwd_option
def allow(once: bool, seconds: int | None, yes: bool, listing: bool, revoke: str | None, cwd: str) -> None:
    """Let this project's last ask through from now on.

    The grant covers that rule on that target, and nothing wider. What it lets through is still saved and logged.

    \b
    Examples:
      safeshell allow
      safeshell allow --once
      safeshell allow --for 2h
      safeshell allow --list
    """
    if sum([listing, revoke is not None, bool(once or seconds)]) > 1:
        raise click.UsageError("--list and --revoke go with no other choice.")
    host = _host(cwd)
    config = configuration.load(host, write=False)
    if listing:
        _list(host, config)
    elif revoke is not None:
        _revoke(host, config, revoke.strip().lower())
    else:
        _grant(host, config, once, seconds, yes)


def _grant(host: Host, config: Config, is_once: bool, seconds: int | None, is_confirmed: bool) -> None:
    if not config.may_allow:
        raise _forbidden(config, "may_allow")
    ask = _allowable_ask(host, config)
    click.echo(tell(f"The last ask in {_place(host)}, at {clock(ask['time'])}:"))
    click.echo("  " + paint(ask["command"], bold=True))
    for reason in ask["reasons"]:
        click.echo("  " + tell(reason))
    click.echo("To be allowed:")
    for target in ask["targets"][:LISTED]:
        click.echo(tell(f"  {target['rule']} on {target['shown']}"))
    if len(ask["targets"]) > LISTED:
        click.echo(f"  and {len(ask['targets']) - LISTED:,} more")
    if not is_confirmed:
        term = f"until {clock(time.time() + seconds)}" if seconds else "from now on"
        click.confirm(f"Allow this {'for one call' if is_once else term}?", abort=True)

    until = time.time() + seconds if seconds else 0
    id = secrets.token_hex(ID_BYTES)
    grant: Grant = {"id": id, "targets": ask["targets"], "until": until, "is_once": is_once, "use": None}
    with grants.Changing(host) as consent:  # It takes the place of an earlier grant of the same thing.
        consent["grants"] = [*[one for one in consent["grants"] if one["targets"] != ask["targets"]], grant]
    audit.record_consent(host, config, "allow", f"{id}: {describe(grant)}")
    click.echo(f"Allowed, as grant {id}. To take it back: safeshell allow --revoke {id}")


def _allowable_ask(host: Host, config: Config) -> Ask:
    ask = grants.load(host)["ask"]
    if not ask:
        way = "Run this in the project where the agent was stopped. A deny can't be allowed."
        raise click.ClickException(tell(f"Nothing has been asked in {_place(host)}. {way}"))
    fixed = [target["rule"] for target in ask["targets"] if target["rule"] in config.locked]
    if obstacle := f"the managed configuration fixes {fixed[0]}" if fixed else ask["obstacle"]:
        raise click.ClickException(paint(f"The last ask, for `{ask['command']}`, can't be allowed: {obstacle}."))
    return ask


def _list(host: Host, config: Config) -> None:
    consent = grants.load(host)
    for grant in grants.unused(consent):
        click.echo(f"{paint(grant['id'], bold=True)}  {tell(describe(grant))}")
    if not grants.unused(consent):
        click.echo(tell(f"No grants in {_place(host)}."))
    elif not config.may_allow:
        click.echo("None of these counts: the configuration forbids grants.")
    if config.allow:
        click.echo("The configuration has [[allow]] entries: see `safeshell config`.")
    if consent["paused_until"] and config.may_pause:
        click.echo(f"Asks are paused until {clock(consent['paused_until'])}.")


def _revoke(host: Host, config: Config, id: str) -> None:
    with grants.Changing(host) as consent:
        grant = next((one for one in consent["grants"] if one["id"] == id), None)
        if not grant:
            raise click.ClickException(tell(f"No grant {id} in {_place(host)}. See `safeshell allow --list`."))
        consent["grants"].remove(grant)
    audit.record_consent(host, config, "revoke", f"{id}: {describe(grant)}")
    click.echo(tell(f"Revoked {id}: {describe(grant)}"))


@click.command()
@click.argument("seconds", type=duration, metavar="TIME")
@cwd_option
def pause(seconds: int, cwd: str) -> None:
    """Let this project's asks pass for a while, 8 hours at most.

    Denies, the guard's own rules, saving and the log go on.

    \b
    Example:
      safeshell pause 10m
    """
    if seconds > LONGEST_PAUSE * SECONDS["h"]:
        raise click.UsageError(f"A pause lasts {LONGEST_PAUSE} hours at most. For longer, use `safeshell allow`.")
    host = _host(cwd)
    config = configuration.load(host, write=False)
    if not config.may_pause:
        raise _forbidden(config, "may_pause")
    until = time.time() + seconds
    with grants.Changing(host) as consent:
        consent["paused_until"] = until
    audit.record_consent(host, config, "pause", f"until {clock(until)}")
    click.echo(tell(f"Asks pass in {_place(host)} until {clock(until)}. To end that sooner: safeshell resume"))
    if config.locked:
        click.echo(paint(f"The managed configuration keeps these on: {', '.join(config.locked)}."))
    if not config.undo:
        click.echo("undo is off, so nothing that passes is saved.")


@click.command()
@cwd_option
def resume(cwd: str) -> None:
    """End this project's pause.

    \b
    Example:
      safeshell resume
    """
    host = _host(cwd)
    if not grants.load(host)["paused_until"]:
        click.echo(tell(f"Asks are not paused in {_place(host)}."))
        return
    with grants.Changing(host) as consent:
        consent["paused_until"] = 0
    audit.record_consent(host, configuration.load(host, write=False), "resume", "")
    click.echo(tell(f"safeshell asks again in {_place(host)}."))


def _host(cwd: str) -> Host:
    """Outside git nothing marks a project's root, so it is the nearest folder that the hook has kept a record for."""
    host = Host(cwd, workspace=[] if cwd == "." else [Host(cwd).cwd])
    if not host.project or host.kind(host.project + "/.git"):
        return host
    root = next((folder for folder in lineage(host.project) if grants.has_record(host, folder)), host.project)
    return Host(cwd, workspace=[root])


def _place(host: Host) -> str:
    return host.project or "sessions outside any project"


def _forbidden(config: Config, key: str) -> click.ClickException:
    cause = "The managed configuration is broken" if config.is_floor_broken else f"The configuration has {key} = false"
    return click.ClickException(f"{cause}, so this is not possible. See `safeshell config`.")
