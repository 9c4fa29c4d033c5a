"""`npm pkg set` and `npm pkg delete`, so that a later script is judged as it will be."""

from __future__ import annotations

from copy import deepcopy

from safeshell.base import jsontext
from safeshell.base.limits import NESTING
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package


def set_fields(package: Package, assignments: list[str], as_json: bool) -> Write:
    fields = deepcopy(package.fields())
    for assignment in assignments:
        path, _, text = assignment.partition("=")
        owner, key = _locate(fields, path)
        owner[key] = _parsed(text) if as_json else text
    return Write(package.path, package.flaw() or jsontext.dumps(fields), "edit")


def delete_fields(package: Package, paths: list[str]) -> Write:
    fields = deepcopy(package.fields())
    for path in paths:
        owner, key = _locate(fields, path)
        owner.pop(key, None)
    return Write(package.path, package.flaw() or jsontext.dumps(fields), "edit")


def _locate(fields: dict[str, object], path: str) -> tuple[dict[str, object], str]:
    """The object and the key that `scripts.test` or `scripts[db.reset]` names. Missing objects are made."""
    dotted, bracket, bracketed = path.removesuffix("]").partition("[")
    keys = dotted.split(".")
    if bracket:
        keys.append(bracketed.strip("'\""))
    *parents, key = keys
    owner = fields
    for parent in parents[:NESTING]:
        child = owner.get(parent)
        if not isinstance(child, dict):
            child = {}
            owner[parent] = child
        owner = child
    return owner, key


def _parsed(text: str) -> object:
    try:
        return jsontext.loads(text)
    except (ValueError, RecursionError):
        return text
