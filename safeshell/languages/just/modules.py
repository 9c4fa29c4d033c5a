"""A justfile with its imports and its submodules."""

from __future__ import annotations

import re

from safeshell.base import limits
from safeshell.base.holes import is_known, unknown
from safeshell.base.paths import normal, parent, with_home
from safeshell.languages.just.reader import read
from safeshell.languages.just.tree import Assignment, Expression, Operation, Recipe, Source, Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

PARSING_COST = 20  # of a character, in the TEXT budget
VARIABLE = re.compile(r"\$(?:\$|(?P<bare>\w+)|\{(?P<braced>\w+)(?::-(?P<default>[^{}]*))?\})")


class Module:
    """`directory` is where its recipes run, unless a setting says otherwise."""

    def __init__(self, call: Call, file: str, text: str, directory: str, outer: Module | None = None) -> None:
        self._call = call
        self.file = file
        self.directory = directory
        self.outer = outer
        self.depth: int = outer.depth + 1 if outer else 0
        if self.depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of modules")
        self.recipes: dict[str, Recipe] = {}
        self.assignments: dict[str, Assignment] = {}
        self.aliases: dict[str, list[str]] = {}
        self.settings: dict[str, list[Expression]] = {}
        self.unexports: list[str] = []
        self.modules: dict[str, Module] = {}
        self.unread: list[str] = []  # what we couldn't read, in a few words each
        self._add_files(text)

    def _add_files(self, text: str) -> None:
        """Of two items with one name, that of the shallower file wins; at one depth, that of the earlier import."""
        level = [(self.file, self._read(text, self.file))]
        seen = {self.file}
        while level:
            deeper = []
            for file, source in level:
                self._add(file, source)
                for path in [self._path(written, file) for written in source.imports]:
                    imported = None if path in seen else self._text(path)
                    seen.add(path)
                    if imported is not None:
                        deeper.append((path, self._read(imported, path)))
            level = deeper

    def _read(self, text: str, file: str) -> Source:
        return read(text, file, "macos" if self._call.disk.host.bsd else "linux")

    def _text(self, path: str) -> str | None:
        text = self._call.text(path) if is_known(path) else path
        budget = self._call.disk.host.budget
        budget.spend("SCRIPTS", text is not None)
        budget.spend("TEXT", PARSING_COST * len(text or ""))
        return text

    def _add(self, file: str, source: Source) -> None:
        for name, recipe in {recipe.name: recipe for recipe in source.recipes}.items():
            self.recipes.setdefault(name, recipe)
        for name, assignment in source.assignments.items():
            self.assignments.setdefault(name, assignment)
        self.aliases |= source.aliases
        self.settings |= source.settings
        self.unexports += source.unexports
        self.unread += source.unread
        for name, written in source.modules.items():
            self._add_module(name, self._path(written, file) if written else "", parent(file))

    def _add_module(self, name: str, given: str, directory: str) -> None:
        folder = given or f"{directory}/{name}"
        candidates = [given or f"{folder}.just", f"{folder}/mod.just"]
        if self._call.kind(folder) == "dir":
            candidates += [f"{folder}/{found}" for found in justfiles_in(self._call, folder)]
        path = next((path for path in candidates if self._call.kind(path) == "file" or not is_known(path)), "")
        if path:
            self.modules[name] = Module(self._call, path, self._text(path) or "", parent(path), self)

    def _path(self, written: Expression, file: str) -> str:
        match written:
            case Text(value):
                path = with_home(value, self._call.environment().get("HOME", "~"))
            case Operation("x", [Text(value)]):
                path = shell_expanded(value, self._call.environment())
            case _:
                return unknown("a path")
        return normal(path, parent(file)) if is_known(path) else path

    def is_set(self, name: str) -> bool:
        return bool(self.settings.get(name))

    def default_recipe(self) -> Recipe | None:
        marked = [recipe for recipe in self.recipes.values() if recipe.attribute("default")]
        own = [recipe for recipe in self.recipes.values() if recipe.file == self.file]
        return next(iter(marked + own), None)

    def find(self, path: list[str], may_be_alias: bool = True) -> tuple[Module, Recipe] | None:
        """The recipe at `a::b::name`, with its module."""
        module = self
        *modules, name = path
        for step in modules:
            if step not in module.modules:
                return None
            module = module.modules[step]
        if name in module.recipes:
            return module, module.recipes[name]
        return module.find(module.aliases[name], False) if may_be_alias and name in module.aliases else None

    def family(self) -> list[Module]:
        """This module and all below it."""
        return [self, *[member for name in sorted(self.modules) for member in self.modules[name].family()]]


def justfiles_in(call: Call, directory: str) -> list[str]:
    """Letter case doesn't matter in the name."""
    return [name for name in call.disk.entries(call.path(directory)) if name.lower() in ("justfile", ".justfile")]


def shell_expanded(text: str, environment: dict[str, str]) -> str:
    """The value of `x'text'`."""

    def value(found: re.Match[str]) -> str:
        name = found["bare"] or found["braced"]
        if not name:
            return "$"
        return environment.get(name, unknown(f"${name}") if found["default"] is None else found["default"])

    return VARIABLE.sub(value, with_home(text, environment.get("HOME", "~")))
