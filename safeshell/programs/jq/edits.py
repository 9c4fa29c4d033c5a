"""Works out jq's plain edits of a JSON document, so that what they leave in a settings file can be seen."""

from __future__ import annotations

import json

from safeshell.base import jsontext
from safeshell.base.holes import unknown

COMPUTED = unknown("jq")  # stands for a value that we can't work out


def edited(document: str, query: str, indent: str = "", sort_keys: bool = False) -> str:
    """The result of a pipeline of assignments and deletions, or "" for any other query."""
    try:
        steps = _steps(query)
        data = _loaded(document)
        for step in steps:
            _apply(data, step.strip())
        if not isinstance(data, dict | list):  # Options change how a lone value is shown.
            return ""
        separators = (",", ": " if indent else ":")
        return json.dumps(data, indent=indent or None, separators=separators, sort_keys=sort_keys, ensure_ascii=False)
    except (ValueError, RecursionError):
        return ""


def selected(document: str, query: str, is_raw: bool) -> str | None:
    """The plain value at a path such as `.db.port`, or None for any other query or value."""
    start, *keys = query.strip().split(".")
    try:
        data = jsontext.loads(document)
    except (ValueError, RecursionError):
        return None
    for key in keys:
        if start or not key.isidentifier() or not isinstance(data, dict):
            return None
        data = data.get(key)
    if isinstance(data, dict | list | float):
        return None
    return data if is_raw and isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def _steps(query: str) -> list[str]:
    """The query, cut at each pipe outside brackets and strings. Raises ValueError if it has several outputs."""
    steps = [""]
    depth = 0
    in_string = False
    for before, char, after in zip(" " + query, query, query[1:] + " ", strict=False):
        if char == '"' and before != "\\":
            in_string = not in_string
        elif char in "([{" and not in_string:
            depth += 1
        elif char in ")]}" and not in_string:
            depth -= 1
        is_outermost = not depth and not in_string
        if is_outermost and char == ",":
            raise ValueError(query)
        if is_outermost and char == "|" and after != "=":
            steps.append("")
        else:
            steps[-1] += char
    return steps


def _apply(data: object, step: str) -> None:
    """Raises ValueError if the step is not an edit at a plain path."""
    if step == ".":
        return
    if step.startswith("del(") and step.endswith(")"):
        holder, key = _locate(data, step.removeprefix("del(").removesuffix(")"), makes=False)
        holder.pop(key, None)
        return
    target, equals, source = step.partition("=")
    if not equals or source.startswith("="):
        raise ValueError(step)
    holder, key = _locate(data, target.rstrip("+-|/* "))
    old = holder.get(key)
    if target.endswith(("-", "*", "/")):
        holder[key] = COMPUTED
    elif target.endswith("+"):
        holder[key] = _added(old, source)
    else:
        holder[key] = _value(source)


def _locate(data: object, path: str, makes: bool = True) -> tuple[dict[str, object], str]:
    """For a path such as `.a["b"].c`, the object that holds its last key, and that key. It `makes` missing ones."""
    if any("." in quoted for quoted in path.split('"')[1::2]):
        raise ValueError(path)
    root, *keys = path.rstrip().replace('["', ".").replace('"]', "").replace('"', "").split(".")
    if root or not "".join(keys).replace("_", "").isalnum():
        raise ValueError(path)
    *outer_keys, last_key = keys
    for key in outer_keys:
        if not isinstance(data, dict):
            raise ValueError(path)
        data = data.setdefault(key, {}) if makes else data.get(key, {})
    if not isinstance(data, dict):
        raise ValueError(path)
    return data, last_key


def _loaded(text: str) -> object:
    """Raises ValueError if it isn't JSON, or if its escapes may spell a hole."""
    if "\\udbf" in text.lower():
        raise ValueError(text)
    return jsontext.loads(text)


def _value(source: str) -> object:
    try:
        return _loaded(source)
    except ValueError:
        return COMPUTED


def _added(old: object, source: str) -> object:
    """What `+=` leaves. Raises ValueError where jq would refuse to add the two."""
    new = _value(source)
    if new == COMPUTED:
        return [*old, COMPUTED] if isinstance(old, list) else COMPUTED
    if old is None:
        return new
    if isinstance(old, dict) and isinstance(new, dict):
        return old | new
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    if isinstance(old, str) and isinstance(new, str):
        return old + new
    if isinstance(old, int | float) and isinstance(new, int | float):
        return old + new
    raise ValueError(source)
