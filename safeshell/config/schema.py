"""What each setting may hold. A reader returns the value in its normal form, or raises ValueError with the fix."""

from __future__ import annotations

import re
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from safeshell.base.verdict import SEVERITY
from safeshell.config import Config
from safeshell.known.rules import RULES

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

    from safeshell.base.verdict import Verdict
    from safeshell.config import Approve, OnLoss, Parser, Profile

    TableReader = Callable[[object, str, list[str]], dict[str, object] | None]  # of a table, its place and the problems

Choice = TypeVar("Choice", bound=str)

PROFILES: Sequence[Profile] = ("default", "strict")
PARSERS: Sequence[Parser] = ("native", "bashlex")
APPROVALS: Sequence[Approve] = ("never", "read-only")
ON_LOSS: Sequence[OnLoss] = ("ask", "snapshot")
VERDICTS = tuple(SEVERITY)
PERMISSIONS = ("may_allow", "may_pause", "may_loosen")
# Of the choices that have an order.
STRICTEST = {"profile": "strict", "approve": "never", "on_loss": "ask", **dict.fromkeys(PERMISSIONS, False)}


class Assignments:
    """What a file validly sets, grouped by how it is laid over another's."""

    def __init__(self) -> None:
        self.values: dict[str, object] = {}  # which replace
        self.lists: dict[str, list[str]] = {}  # which add up
        self.rules: dict[str, Verdict] = {}
        self.custom: list[dict[str, object]] = []  # the arguments of each `CustomRule`
        self.allow: list[dict[str, object]] = []  # and of each `Allowance`


def _unexpected(value: object, wanted: str) -> ValueError:
    return ValueError(f"expected {wanted}, not {value!r:.80}.")


def _choice(choices: Sequence[Choice]) -> Callable[[object], Choice]:
    def read(value: object) -> Choice:
        for choice in choices:
            if str(value).strip().lower() == choice:
                return choice
        raise _unexpected(value, " or ".join(f'"{choice}"' for choice in choices))

    return read


def _text(pattern: str, wanted: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if isinstance(value, str) and re.fullmatch(pattern, value.strip()):
            return value.strip()
        raise _unexpected(value, wanted)

    return read


def _switch(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise _unexpected(value, "true or false, without quotes")


def _count(value: object) -> int:
    if type(value) is int and value > 0:  # `isinstance` would take true for 1.
        return value
    raise _unexpected(value, "a whole number above 0, without quotes")


def _listed(value: object) -> list[object]:
    """One value may stand for a list of it."""
    return value if isinstance(value, list) else [value]


def _words(read: Callable[[object], str]) -> Callable[[object], list[str]]:
    """A list of words, for which one string with spaces may stand."""
    return lambda value: [read(word) for word in (value.split() if isinstance(value, str) else _listed(value))]


PATH = _text(r"[^$!\\\0][^\\\0]*", 'a glob with forward slashes: "/absolute", "~/from/home" or "in/project"')
PROGRAM = _text(r"[^\s/,]+", "a program's name, without its folder or arguments")
VALUES: dict[str, Callable[[object], object]] = {
    "profile": _choice(PROFILES),
    "parser": _choice(PARSERS),
    "approve": _choice(APPROVALS),
    "on_loss": _choice(ON_LOSS),
    "audit": _switch,
    "audit_mcp": _switch,
    "undo": _switch,
    "undo_max_mb": _count,
    "undo_max_files": _count,
    "undo_days": _count,
    "undo_store_mb": _count,
    **dict.fromkeys(PERMISSIONS, _switch),
}
LISTS = {  # each with the reader of one item
    "protected_paths": PATH,
    "disposable_paths": PATH,
    "protected_branches": _text(r"\S+", 'one branch or glob in each string, as in ["main", "release/*"]'),
    "wrappers": PROGRAM,
}
SETTINGS = [*VALUES, *LISTS]  # the keys that stand above the first table
CUSTOM_TEXTS = {
    "id": _text(r"[\w.-]+", 'a name such as "no-publish"'),
    "program": PROGRAM,
    "verdict": _choice(("ask", "deny")),
    "message": _text(r"(?s).+", "some text"),
}
CUSTOM_CONDITIONS = {
    "subcommand": _words(_text(r"[^\s-]\S*", "words without a dash; options go in flags")),
    "flags": _words(_text(r"--?[^\s-]\S*", 'options with their dashes, as in ["--force"]')),
}
ALLOW_TEXTS = {
    "rule": _text(r"[\w.-]+", 'the id of one rule, as in "database.destroy"'),
    "command": _text(r"(?s).+", 'a command, as in "dropdb shop"'),
    "cwd": _text(r"[^\0]+", 'a folder, as in "infra/dev"'),
}


def by_key(config: Config) -> dict[str, object]:
    """The value of each of the `SETTINGS`, whose keys are the names of its fields."""
    return {key: value for key, value in vars(config).items() if key in SETTINGS}


DEFAULTS = by_key(Config())


def outrank(config: Config, profile: str | None, parser: str | None) -> None:
    """Lets a caller's own choices replace those of the files, but for a managed `strict`. Raises ValueError."""
    problems: list[str] = []
    if profile is not None:
        with _noting("profile", problems):
            chosen = _choice(PROFILES)(profile)
            config.profile = config.profile if config.is_profile_fixed else chosen
    if parser is not None:
        with _noting("parser", problems):
            config.parser = _choice(PARSERS)(parser)
    if problems:
        raise ValueError("\n".join(problems))


def validate(document: Mapping[str, object]) -> tuple[Assignments, list[str]]:
    """The settings that are valid, and a message for each that isn't."""
    settings = Assignments()
    problems: list[str] = []
    keys = [*SETTINGS, "rules", "custom", "allow"]
    for spelling, value in _entries(document, keys):
        with _noting(spelling, problems):
            key = _key(spelling, keys)
            if key == "rules":
                settings.rules |= _rules(value, problems)
            elif key == "custom":
                settings.custom += _tables(value, "custom rule", _custom_rule, problems)
            elif key == "allow":
                settings.allow += _tables(value, "allow entry", _allowance, problems)
            elif key in LISTS:
                settings.lists[key] = [LISTS[key](item) for item in _listed(value)]
            else:
                settings.values[key] = VALUES[key](value)
    return settings, problems


def _rules(table: object, problems: list[str]) -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    for spelling, value in _entries(table, RULES):
        with _noting(f"rules.{spelling}", problems):
            rule = _key(spelling, RULES, otherwise="`safeshell rules` lists the ids.")
            verdicts[rule] = _choice(VERDICTS)(value)
    return verdicts


def _tables(tables: object, noun: str, read: TableReader, problems: list[str]) -> list[dict[str, object]]:
    valid = []
    for number, table in enumerate(_listed(tables), 1):
        place = f"{noun} {number}"
        with _noting(place, problems):
            if fields := read(table, place, problems):
                valid.append(fields)
    return valid


def _allowance(table: object, place: str, problems: list[str]) -> dict[str, object] | None:
    """None if a key is wrong: without it, the entry might allow more than was meant."""
    fields: dict[str, object] = {}
    keys = [*ALLOW_TEXTS, "paths"]
    earlier = len(problems)
    for spelling, value in _entries(table, keys):
        with _noting(f"{place}: {spelling}", problems):
            key = _key(spelling, keys)
            fields[key] = [PATH(item) for item in _listed(value)] if key == "paths" else ALLOW_TEXTS[key](value)
    if len(problems) > earlier:
        return None
    if "rule" not in fields:
        raise ValueError('needs a rule, as in rule = "database.destroy".')
    rule = str(fields["rule"])
    families = {known.partition(".")[0] for known in RULES}
    if rule.lower().partition(".")[0] in families:  # Any other may be a custom rule, from any of the files.
        rule = _key(rule, RULES, otherwise="`safeshell rules` lists the ids.")
    if rule.startswith("guard."):
        raise ValueError(f"{rule} protects the guard itself, and can't be allowed.")
    if bool(fields.get("paths")) == ("command" in fields):
        raise ValueError('needs either paths, as in paths = ["notes"], or a command, as in command = "dropdb shop".')
    if "cwd" in fields and "command" not in fields:
        raise ValueError("cwd goes with a command. Paths are from the project's root.")
    return fields | {"rule": rule}


def _custom_rule(table: object, place: str, problems: list[str]) -> dict[str, object] | None:
    """None if a condition may have been lost: without it, the rule would stop far more than was meant."""
    texts: dict[str, str] = {}
    conditions: dict[str, list[str]] = {}
    keys = [*CUSTOM_TEXTS, *CUSTOM_CONDITIONS]
    entries = list(_entries(table, keys))
    for spelling, value in entries:
        with _noting(f"{place}: {spelling}", problems):
            key = _key(spelling, keys)
            if key in CUSTOM_TEXTS:
                texts[key] = CUSTOM_TEXTS[key](value)
            else:
                conditions[key] = CUSTOM_CONDITIONS[key](value)
    if "program" not in texts:
        raise ValueError('needs a program, as in program = "npm".')
    if texts.get("id") in RULES:
        raise ValueError("its id is that of a built-in rule. Choose another.")
    if {_fold(spelling) for spelling, _ in entries} - {*CUSTOM_TEXTS, *conditions}:
        return None
    subcommand = conditions.get("subcommand", [])
    flags = conditions.get("flags", [])
    words = [texts["program"], *subcommand]
    return {
        "id": texts.get("id", "custom." + "-".join(words)),
        "program": texts["program"],
        "subcommand": subcommand,
        "flags": flags,
        "verdict": texts.get("verdict", "ask"),
        "message": texts.get("message", f"The configuration stops {' '.join(words + flags)}"),
    }


def _entries(table: object, keys: Collection[str]) -> Iterator[tuple[str, object]]:
    """A table's keys as they are spelt, with their values. TOML reads an unquoted `git.push` as a table in a table."""
    if not isinstance(table, dict):
        raise _unexpected(table, "a table under [rules], [[custom]] or [[allow]]")
    for spelling, value in table.items():
        if value and isinstance(value, dict) and _fold(spelling) not in map(_fold, keys):
            yield from ((f"{spelling}.{inner}", item) for inner, item in value.items())
        else:
            yield spelling, value


def _key(spelling: str, keys: Collection[str], otherwise: str = "") -> str:
    """The one of `keys` that is meant. The error says `otherwise`, or lists the keys, if none is even close."""
    for key in keys:
        if _fold(key) == _fold(spelling):
            return key
    if _fold(spelling) in SETTINGS:
        raise ValueError("unknown key. Move it above the first [table].")

    from difflib import get_close_matches  # lazy

    if close := get_close_matches(spelling.lower(), keys):
        raise ValueError(f'unknown key. Did you mean "{close[0]}"?')
    fix = otherwise or f"Use: {', '.join(keys)}."
    raise ValueError(f"unknown key. {fix}")


def _fold(key: str) -> str:
    return key.strip().lower().replace("-", "_")


@contextmanager
def _noting(place: str, problems: list[str]) -> Iterator[None]:
    """Turns a reader's error into a problem, so that the rest is still read."""
    try:
        yield
    except ValueError as error:
        problems.append(f"{place}: {error}")
