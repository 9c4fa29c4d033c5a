"""Shows what a plan would change."""

import difflib
import time
from collections.abc import Iterable, Sequence

import click

from safeshell.base.paths import parent, relative
from safeshell.cli.output import brief, counted, paint, tell
from safeshell.host import Host
from safeshell.host.known_values import known_to
from safeshell.known.redact import MASK, redact
from safeshell.known.secrets import is_secret
from safeshell.system import native, os
from safeshell.undo.choosing import Choice
from safeshell.undo.compare import is_missing, is_through_link, version_now
from safeshell.undo.items import SHORT_OID, Absent, File, Item, OnDisk, Ref, Staged, Stash
from safeshell.undo.likeness import is_binary
from safeshell.undo.plans import Plan
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import CHUNK, Store

SHOWN = 40  # of the missing items that come back. All that is replaced or removed is named.
SHOWN_CALLS = 5
COMMAND_WIDTH = 80
DIFF_BYTES = CHUNK // 2
COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def heading(snapshot: Snapshot, state: str = "") -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(snapshot.time))
    return f"{paint(snapshot.id, bold=True)}  {paint(when, dim=True)}  {state}{brief(snapshot.command, COMMAND_WIDTH)}"


def name_of(host: Host, item: Item) -> str:
    if isinstance(item, Ref | Stash):
        what = f"{item.name} to" if isinstance(item, Ref) else "stash"
        where = "" if item.root == host.project else f" in {item.root}"
        return tell(f"{what} {item.oid[:SHORT_OID]}{where}")
    return tell(relative(item.path, host.project) + (" (staged)" if isinstance(item, Staged) else ""))


def show(host: Host, choice: Choice, plan: Plan) -> None:
    calls = sorted(choice.snapshots, key=lambda snapshot: snapshot.time)
    _show_some(list(map(heading, calls)), SHOWN_CALLS)
    added = []
    for snapshot, item in plan.versions:
        verb = _verb(item)
        if verb == "restore":
            added.append(_line(host, verb, item))
        elif verb == "replace" and len(calls) == 1 and _has_changed_since(snapshot, item):
            click.echo(_line(host, verb, item, "it has changed again since"))
        else:
            click.echo(_line(host, verb, item))
    _show_some(added, SHOWN)
    for item in plan.following:
        if isinstance(item, OnDisk):
            click.echo(_line(host, _verb(item), item, "with the branch"))
    for commit in plan.dropped:
        click.echo(f"  {'drop':8}commit {brief(commit, COMMAND_WIDTH)}")
    show_spared(host, choice)
    if choice.edits:
        edits = counted(choice.edits, "file")
        click.echo(f"  Its edits to {edits} stay. To undo those too: safeshell undo {plan.source.id} .")


def show_spared(host: Host, choice: Choice) -> None:
    for item, reason in choice.spared:
        click.echo(_line(host, "leave", item, reason))


def _line(host: Host, verb: str, item: Item, remark: str = "") -> str:
    return f"  {verb:8}{name_of(host, item)}" + (f"  ({remark})" if remark else "")


def _show_some(lines: Sequence[str], most: int) -> None:
    for line in lines[:most]:
        click.echo(line)
    if len(lines) > most:
        click.echo(f"  and {len(lines) - most:,} more")


def _verb(item: Item) -> str:
    if isinstance(item, Staged | Ref):
        return "set"
    if isinstance(item, Absent):
        return "remove"
    return "restore" if isinstance(item, Stash) or is_missing(item) else "replace"


def _has_changed_since(snapshot: Snapshot, item: Item) -> bool:
    return item.path in snapshot.left and snapshot.left[item.path] != version_now(item.path)


def show_diff(host: Host, store: Store, plan: Plan) -> None:
    """From what is there now to what would be."""
    secrets = list(known_to(host).sources)
    for item in plan.items:
        if isinstance(item, File | Absent) and not os.path.isdir(item.path):
            click.echo("\n".join(map(_painted, _diff(host, store, item, secrets))))


def _painted(line: str) -> str:
    """Tabs stay, which `paint` would escape."""
    return "\t".join([paint(part, fg=COLOURS.get(line[:1])) for part in line.split("\t")])


def _diff(host: Host, store: Store, item: File | Absent, secrets: Sequence[str]) -> Iterable[str]:
    name = relative(item.path, host.project)
    if is_secret(item.path, host.home):
        return [f"{name} may hold secrets, and is not shown."]
    try:
        now = _present(item.path)
        saved = store.archive.start_of(item.digest) if isinstance(item, File) else b""
    except OSError as error:
        return [f"{name} can't be read: {error.strerror or error}."]
    if max(len(now), len(saved)) > DIFF_BYTES:
        return [f"{name} is too large to show."]
    if is_binary(now + saved):
        return [f"{name} is binary, and is not shown."]
    old, new = _lines(now, secrets), _lines(saved, secrets)
    lines = list(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))
    return lines or [f"{name} differs only in its mode, its line ends or what is redacted."]


def _present(path: str) -> bytes:
    if is_through_link(parent(path)) or os.path.islink(path) or not os.path.isfile(path):
        return b""
    with open(native(path), "rb") as file:
        return file.read(DIFF_BYTES + 1)


def _lines(data: bytes, secrets: Sequence[str]) -> list[str]:
    text = data.decode(errors="replace")
    for secret in secrets:
        text = text.replace(secret, MASK)
    return [line.removesuffix("\r") for line in redact(text).removesuffix("\n").split("\n")] if text else []
