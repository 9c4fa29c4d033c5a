"""The Tera templates in mise's files. What isn't modelled becomes a hole."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.limits import SIZE
from safeshell.base.paths import basename, parent
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.settings_file import SettingsFile

TAG = re.compile(r"(\{\{.*?(?:\}\}|\Z)|\{%.*?(?:%\}|\Z)|\{#.*?(?:#\}|\Z))", re.DOTALL)
STRING = r"""(?:"[^"]*"|'[^']*'|`[^`]*`)"""
STEP = re.compile(
    rf"""\s*(?P<name>{STRING}|[\w.]+)\s*(?:\((?P<arguments>(?:{STRING}|[^()"'`])*+)\))?\s*(?P<then>\||~|\Z)"""
)
KEYWORD = re.compile(rf"\b(\w+)\s*=\s*({STRING}|[^\s,]+)")
FILTERS: dict[str, Callable[[str], str]] = {
    "quote": quote,
    "trim": str.strip,
    "lower": str.lower,
    "upper": str.upper,
    "dirname": parent,
    "basename": basename,
}
ARGUMENT_FUNCTIONS = ("arg", "option", "flag")
MAX_VERSIONS = 32


class Scope:
    """What a template can name."""

    def __init__(self, path: str, root: str, cwd: str, inherited: Mapping[str, str]) -> None:
        self.path = path  # of the file that holds it
        self.root = root
        self.cwd = cwd
        self.inherited = inherited  # mise's own environment
        self.exports: dict[str, str | None] = {}  # what the files change in it; None unsets
        self.names: dict[str, str] = {}  # such as `vars.out` and `usage.file`
        self.doubted: dict[str, str] = {}  # holes for exports that an unread file may have changed
        self.settings: SettingsFile | None = None  # a file such as `.env`, which may have set any variable
        self.started: list[Code] = []  # what rendering has run

    def inside(self, path: str, root: str) -> Scope:
        """A copy for another file or a task to add to."""
        inner = Scope(path, root, self.cwd, self.inherited)
        inner.exports |= self.exports
        inner.names |= self.names
        inner.doubted |= self.doubted
        inner.settings = self.settings
        return inner

    def render(self, template: str) -> str:
        """One text, which is a hole where the template has several versions."""
        first, *others = self.versions(template)
        return unknown("a template's condition") if others else first

    def versions(self, template: str) -> list[str]:
        """The text for each way through its `if` blocks."""
        texts = [""]
        blocks: list[Block] = []
        for part in _parts(template):
            keyword = "".join(part[2:-2].strip("-").split()[:1]) if part.startswith("{%") else None
            if keyword == "if":
                blocks.append(Block(before=texts))
            elif keyword in ("elif", "else") and blocks:
                blocks[-1].finished += texts
                blocks[-1].has_else = keyword == "else"
                texts = blocks[-1].before
            elif keyword == "endif" and blocks:
                block = blocks.pop()
                texts = list(dict.fromkeys(block.finished + texts + ([] if block.has_else else block.before)))
            elif keyword in ("raw", "endraw"):
                continue
            elif keyword is not None:
                texts = [text + unknown(f"a template's {keyword}") for text in texts]
            else:
                addition = self._value(part[2:-2].strip("-")) if part.startswith("{{") else part
                texts = [text + addition for text in texts]
            if len(texts) > MAX_VERSIONS or len(texts[0]) > SIZE:
                return [unknown("a template that is too long to follow")]
        return texts

    def _value(self, expression: str) -> str:
        """Terms that `~` joins, and then filters."""
        hole = unknown("{{" + expression + "}}")
        value: str | None = None
        position = 0
        operator = ""
        while step := STEP.match(expression, position):
            keywords = keywords_of(step["arguments"] or "")
            if operator != "|":
                term = self._term(step["name"], keywords, hole)
                if term is None and self.settings and step["name"].startswith("env.") and "default" not in expression:
                    term = self.settings.value(step["name"].removeprefix("env."))
                value = term if not operator else (value or "") + (hole if term is None else term)
            elif step["name"] == "default":
                value = keywords.get("value", hole) if value is None else value
            else:
                is_modelled = step["name"] in FILTERS and value is not None and is_known(value)
                value = FILTERS[step["name"]](value or "") if is_modelled else hole
            position = step.end()
            operator = step["then"]
            if not operator:
                return hole if value is None else value
        return hole

    def _term(self, name: str, keywords: dict[str, str], hole: str) -> str | None:
        """None for a variable that is surely not set."""
        if name[0] in "\"'`":
            return name[1:-1]
        if name.startswith("env."):
            variable = name.removeprefix("env.")
            return self.exports.get(variable, self.inherited.get(variable))
        if name == "get_env":
            return self.inherited.get(keywords.get("name", ""), keywords.get("default"))
        if name in ARGUMENT_FUNCTIONS:
            return self.names.get(f"argument.{keywords.get('name', '')}", hole)
        if name == "exec":
            self.started.append(
                Code(cwd=self.root, capture=True).of("shell", keywords.get("command", hole), path=self.path)
            )
        if name.startswith(("vars.", "usage.")):
            return self.names.get(name)
        return {"config_root": self.root, "cwd": self.cwd}.get(name, hole)


class Block:
    """An `if` that is being read."""

    def __init__(self, before: list[str]) -> None:
        self.before = before
        self.finished: list[str] = []  # the texts at the end of its earlier branches
        self.has_else = False


def _parts(template: str) -> Iterator[str]:
    """Text and tags in turn, without comments. A dash inside a tag takes away the space beside it."""
    parts = TAG.split(template)
    for index in range(1, len(parts), 2):
        if parts[index][2:3] == "-":
            parts[index - 1] = parts[index - 1].rstrip()
        if parts[index][-3:-2] == "-":
            parts[index + 1] = parts[index + 1].lstrip()
    return (part for part in parts if not (part.startswith("{#") and part.endswith("#}")))


def keywords_of(text: str) -> dict[str, str]:
    """The `name=value` pairs in a text. A value that isn't a literal is a hole."""
    found = {}
    for name, value in KEYWORD.findall(text):
        is_literal = value.removeprefix("#") in ("true", "false") or value.isdecimal()
        if value[0] in "\"'`":
            found[name] = value[1:-1]
        else:
            found[name] = value.removeprefix("#") if is_literal else unknown(value)
    return found


def argument_calls(template: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each `arg()`, `option()` and `flag()`, with its keywords."""
    for part in _parts(template):
        step = STEP.match(part[2:-2].strip("-")) if part.startswith("{{") else None
        if step and step["name"] in ARGUMENT_FUNCTIONS:
            yield step["name"], keywords_of(step["arguments"] or "")
