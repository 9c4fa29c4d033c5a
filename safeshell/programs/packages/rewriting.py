"""A package.json that an earlier step of the command has rewritten in a way that we can't work out."""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, SOCKET, fill, is_known, labels
from safeshell.programs.documents import read_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package

# These tidy or edit the JSON that is piped to them. What another program makes of its input may be anything.
EDITORS = """jq yq gojq jaq json json.tool jsonlint json_pp prettier biome dprint sort-package-json node python
    python3 perl sed awk grep""".split()


def fields_before(package: Package, text: str) -> dict[str, object] | None:
    """What the file last held, if `text` is only some local program's output.

    A formatter, a version bump or a restore leaves the scripts as they were, as it does when it edits in place.
    """
    disk = package.call.disk
    is_foreign = labels(text, DOWNLOADED, SOCKET) or not set(labels(text, DECODED)).issubset(EDITORS)
    if is_known(text) or fill(text, "").strip() or is_foreign or disk.unread_in(text):
        return None
    path = package.call.path(package.path)
    for change in disk.changes_at(path):
        earlier = change.before.read(path) or ""
        if labels(earlier, DOWNLOADED, SOCKET):
            return None
        if fill(earlier, "").strip():
            try:
                return read_object(earlier)
            except ValueError:
                return None
    return None
