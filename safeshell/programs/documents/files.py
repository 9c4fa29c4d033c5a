"""Finds a tool's file, and reads it as TOML, YAML or JSON."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, lineage
from safeshell.programs.documents import read_object, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call


def nearest(call: Call, names: Sequence[str], start: str = ".") -> str:
    """The path of the first of these files in `start` or the closest directory above it that has one, or else ""."""
    paths = (f"{directory}/{name}" for directory in lineage(call.path(start)) for name in names)
    return next(filter(call.kind, paths), "")


def read_document(call: Call, path: str) -> dict[str, object]:
    """Nothing for a missing file. Raises UnanswerableError for one that is broken or too large to read."""
    text = call.text(path) or ""
    try:
        return table(_parse(path, text)) if text.strip() else {}
    except (ValueError, RecursionError):
        raise unparsed(path) from None


def unparsed(path: str) -> UnanswerableError:
    return UnanswerableError(f"{basename(path)} can't be parsed")


def _parse(path: str, text: str) -> object:
    if not is_known(text):
        raise ValueError("unknown text")
    if path.endswith((".json", ".jsonc")):
        return read_object(text)
    if path.endswith((".toml", "Pipfile")):
        import tomllib  # lazy

        return tomllib.loads(text)
    from safeshell.programs.documents.yaml import read_yaml  # lazy

    return read_yaml(text)
