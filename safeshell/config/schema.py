"""What each setting may hold. A reader returns the value in its normal form, or raises ValueError with the fix."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from safeshell.base.verdict import SEVERITY
from safeshell.known.rules import RULES

Reader = Callable[[Any], Any]

PROFILES = ("default", "strict")
PARSERS = ("native", "bashlex")


def suggest(word: str, known: Collection[str], otherwise: str) -> str:
    from difflib import get_close_matches  # lazy

    return next((f'Did you mean "{match}"?' for match in get_close_matches(word, known)), otherwise)


def _expect(holds: object, value: Any, wanted: str) -> Any:
    if not holds:
        raise ValueError(f"expected {wanted}, not {value!r:.80}.")
    return value


def _choice(*choices: str) -> Reader:
    wanted = " or ".join(f'"{choice}"' for choice in choices)
    return lambda value: _expect(str(value).strip().lower() in choices, value, wanted).strip().lower()


def _text(pattern: str, wanted: str) -> Reader:
    return lambda value: _expect(isinstance(value, str) and re.fullmatch(pattern, value.strip()), value, wanted).strip()


def _switch(value: object) -> Any:
    return _expect(isinstance(value, bool), value, "true or false, without quotes")


def _count(value: object) -> Any:
    return _expect(type(value) is int and value > 0, value, "a whole number above 0, without quotes")


def _several(read: Reader, split: Callable[[str], list[str]] = lambda text: [text]) -> Reader:
    """A list, for which one string may stand."""
    return lambda value: [read(item) for item in (split(value) if isinstance(value, str) else _listed(value))]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


PATH = _text(r"[^$!\\\0][^\\\0]*", 'a glob with forward slashes: "/absolute", "~/from/home" or "in/project"')
PROGRAM = _text(r"[^\s/,]+", "a program's name, without its folder or arguments")
SETTINGS: dict[str, Reader] = {
    "profile": _choice(*PROFILES),
    "parser": _choice(*PARSERS),
    "approve": _choice("never", "read-only"),
    "on_loss": _choice("ask", "snapshot"),
    "protected_paths": _several(PATH),
    "disposable_paths": _several(PATH),
    "protected_branches": _several(_text(r"\S+", 'one branch or glob in each string, as in ["main", "release/*"]')),
    "wrappers": _several(PROGRAM),
    **dict.fromkeys(("audit", "audit_mcp", "undo"), _switch),
    **dict.fromkeys(("undo_max_mb", "undo_max_files", "undo_days", "undo_store_mb"), _count),
}
VERDICTS = dict.fromkeys(RULES, _choice(*SEVERITY))
CUSTOM: dict[str, Reader] = {
    "id": _text(r"[\w.-]+", 'a name such as "no-publish"'),
    "program": PROGRAM,
    "subcommand": _several(_text(r"[^\s-]\S*", "words without a dash; options go in flags"), str.split),
    "flags": _several(_text(r"--?[^\s-]\S*", 'options with their dashes, as in ["--force"]'), str.split),
    "verdict": _choice("ask", "deny"),
    "message": _text(r"(?s).+", "some text"),
}


def validate(document: Mapping[str, object]) -> tuple[dict[str, Any], list[str]]:
    """The settings that are valid, and a message for each that isn't."""
    problems: list[str] = []
    tables = {
        "rules": lambda table: _table(table, VERDICTS, "rules.", problems),
        "custom": lambda tables: list(_custom_rules(_listed(tables), problems)),
    }
    return _table(document, SETTINGS | tables, "", problems), problems


def _table(table: Any, readers: Mapping[str, Reader], place: str, problems: list[str]) -> dict[str, Any]:
    _expect(isinstance(table, dict), table, "a table under [rules] or [[custom]]")
    keys = {_fold(key): key for key in readers}
    valid = {}
    for spelling, value in _entries(table, keys):
        with _noting(place + spelling, problems):
            if not (key := keys.get(_fold(spelling))):
                listed = "`safeshell rules` lists the ids." if readers is VERDICTS else f"Use: {', '.join(readers)}."
                misplaced = place and _fold(spelling) in SETTINGS
                fix = "Move it above the first [table]." if misplaced else suggest(spelling.lower(), readers, listed)
                raise ValueError(f"unknown key. {fix}")
            valid[key] = readers[key](value)
    return valid


def _entries(table: Mapping[str, object], keys: Collection[str]) -> Iterator[tuple[str, object]]:
    """TOML reads an unquoted `git.push = "deny"` as a table in a table."""
    for key, value in table.items():
        if value and isinstance(value, dict) and _fold(key) not in keys:
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield key, value


def _custom_rules(tables: list[Any], problems: list[str]) -> Iterator[dict[str, Any]]:
    for number, table in enumerate(tables, 1):
        with _noting(f"custom rule {number}", problems):
            given = _table(table, CUSTOM, f"custom rule {number}: ", problems)
            if "program" not in given:
                raise ValueError('needs a program, as in program = "npm".')
            if given.get("id") in RULES:
                raise ValueError("its id is that of a built-in rule. Choose another.")
            if {_fold(key) for key in table} - {*given, "id", "verdict", "message"}:
                continue  # Without one of its conditions, the rule would stop far more than was meant.
            words = [given["program"], *given.get("subcommand", ())]
            message = f"The configuration stops {' '.join(words + given.get('flags', []))}"
            defaults = {"subcommand": [], "flags": [], "verdict": "ask", "message": message}
            yield {"id": "custom." + "-".join(words), **defaults, **given}


def _fold(key: str) -> str:
    return key.strip().lower().replace("-", "_")


@contextmanager
def _noting(place: str, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        problems.append(f"{place}: {error}")
