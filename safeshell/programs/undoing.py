"""Whether a `safeshell undo` would only bring back missing files, as far as the store's latest records show.

The command checks again when it runs, and in a call that was not asked about it then replaces nothing.
"""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import is_known
from safeshell.host.locations import SNAPSHOT_ID_SIZE, SNAPSHOTS, state_dir
from safeshell.known.secrets import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.world.call import Call

HEX_DIGITS = "0123456789abcdef"
MAY_REPLACE = "Restores from the guard's store, which may replace what is there now"


class Record:
    """The little that is needed of a snapshot. Raises KeyError, TypeError or ValueError."""

    def __init__(self, text: str) -> None:
        fields = jsontext.loads(text)
        self.time = float(fields["time"])
        self.project: str = fields["project"]
        self.is_ours = "undoes" in fields
        outcome = fields.get("outcome")
        is_edit = fields["command"].startswith("Edit ") and not fields.get("lost") and not fields.get("was_asked")
        self.may_be_a_loss = bool(fields["items"]) and outcome != "between" and not is_edit
        files = [item["path"] for item in fields["items"] if "path" in item]
        self.has_git_items = len(files) < len(fields["items"])
        self.paths: list[str] = files  # those that an undo may bring back
        if fields.get("lost"):  # Then what the call only edited stays.
            deleted = [path for path in files if not fields["left"].get(path)]
            self.paths = [*fields["lost"], *fields["foreseen"], *deleted]


def objection_to(call: Call) -> str:
    """Empty if there is none."""
    words = call.operands[1:]
    if not all(map(is_known, call.args)):
        return MAY_REPLACE
    if call.has("--diff"):
        secrets = [word for word in words if is_secret(call.path(word, follow=False), call.disk.host.home)]
        return f"Asks for the saved content of {secrets[0]}, which may hold secrets" if secrets else ""
    if call.has("--to"):
        return "Copies files out of the guard's store, which holds secrets too"
    is_id = bool(words) and len(words[0]) == SNAPSHOT_ID_SIZE and not words[0].strip(HEX_DIGITS)
    paths = words[1:] if is_id else words
    if paths and not call.has("--session"):  # Its value looks like a path.
        return MAY_REPLACE if any(call.kind(path, follow=False) for path in paths) else ""
    if call.has("--session", "--since", "--all"):
        return MAY_REPLACE
    record = _record(call.disk.host, f"{words[0]}.json") if is_id else _latest(call.disk.host)
    if not record or record.is_ours or record.has_git_items:
        return MAY_REPLACE
    present = [path for path in record.paths if call.kind(path, follow=False)]
    return f"Restores from the guard's store, which would replace {present[0]}" if present else ""


def _latest(host: Host) -> Record | None:
    records = filter(None, [_record(host, name) for name in host.entries(f"{state_dir(host)}/{SNAPSHOTS}")])
    here = [record for record in records if record.project == host.project and record.may_be_a_loss]
    return max(here, key=lambda record: record.time, default=None)


def _record(host: Host, name: str) -> Record | None:
    try:
        return Record(host.read(f"{state_dir(host)}/{SNAPSHOTS}/{name}", -1) or "")
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
