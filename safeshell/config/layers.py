"""Lays one file over another. A file that is untrusted or broken may only tighten."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from safeshell.base.verdict import SEVERITY, printable
from safeshell.config import Config
from safeshell.config.document import read
from safeshell.known.rules import RULES

if TYPE_CHECKING:
    from safeshell.config import Source

Settings = dict[str, Any]

# Whether a value, or one item of a list or table, is at least as strict as the settings so far.
TIGHTENS: dict[str, Callable[[Any, Settings], bool]] = {
    "profile": lambda value, _: value == "strict",
    "approve": lambda value, _: value == "never",
    "on_loss": lambda value, _: value == "ask",
    "rules": lambda rule, now: SEVERITY[rule[1]] >= SEVERITY[now["rules"].get(rule[0], RULES[rule[0]].verdict)],
    "protected_paths": lambda *_: True,
    "protected_branches": lambda *_: True,
    "custom": lambda *_: True,
    # With approval on, a wrapper could be approved for the sake of what it wraps.
    "wrappers": lambda _, now: now.get("approve", Config.approve) == "never",
}


def combine(sources: Iterable["Source"]) -> Settings:
    """The settings that differ from the defaults, as plain data, with `problems` and `ignored`."""
    now: Settings = {"rules": {}, "problems": [], "ignored": []}
    for path, text, trusted in sources:
        settings, problems = read(text)
        now["problems"] += [printable(f"{path}: {problem}") for problem in problems]
        for key, value in settings.items():
            for item in _items(value):
                if (trusted and not problems) or _is_safe(key, item, now):
                    _set(key, item, now)
                elif not trusted:
                    what = f"rules.{item[0]} = {item[1]!r}" if key == "rules" else f"{key} = {item!r}"
                    now["ignored"].append(printable(f"{path}: {what} is ignored until you run `safeshell trust`"))
    return now


def _items(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.items()
    return value if isinstance(value, list) else [value]


def _is_safe(key: str, item: object, now: Settings) -> bool:
    return item == now.get(key, getattr(Config, key)) or (key in TIGHTENS and TIGHTENS[key](item, now))


def _set(key: str, item: Any, now: Settings) -> None:
    if key == "rules":
        now[key].update([item])
    elif isinstance(getattr(Config, key), tuple):
        now.setdefault(key, []).append(item)
    else:
        now[key] = item
