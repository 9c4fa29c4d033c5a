"""Reads the items of one justfile. Nothing is worked out here."""

from __future__ import annotations

import re

from safeshell.languages.just.syntax import ParseError, Parser
from safeshell.languages.just.tree import (
    Assignment,
    Attribute,
    Dependency,
    Expression,
    Name,
    Parameter,
    Recipe,
    Source,
    Text,
)

SYSTEMS = ("linux", "macos", "unix", "windows", "android", "openbsd", "freebsd", "netbsd", "dragonfly")
BODY = re.compile(r"(?:[ \t][^\n]*+(?:\n|\Z)|\n)*+")  # indented and empty lines
INDENTATION = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
# A keyword is also a good name for a recipe, so it takes what follows to tell.
KEYWORD = re.compile(
    r"""  (?: alias | export | eager ) (?= [ \t]+ (?:export[ \t]+)? [\w-]+ [ \t]* := )
        | (?: set | unexport )         (?= [ \t]+ [\w-]+ [ \t]* (?: := | \# | $ ) )
        | import                       (?= \? | [ \t]* x?['"] )
        | mod                          (?= \? | [ \t]+ [\w-]+ [ \t]* (?: x?['"] | \# | $ ) )""",
    re.VERBOSE | re.MULTILINE,
)


def read(text: str, file: str, system: str) -> Source:
    """`system` is "linux" or "macos"."""
    return _Reader(text.replace("\r\n", "\n"), file, system).read()


class _Reader(Parser):
    def __init__(self, text: str, file: str, system: str) -> None:
        super().__init__(text)
        self._file = file
        self._systems = {system, "unix"}

    def read(self) -> Source:
        source = Source()
        attributes: list[Attribute] = []
        while self.position < len(self.text):
            start = self.position
            try:
                if self.peek() == "[":
                    attributes += self._attributes()
                elif not self.accept("\n"):
                    named = {attribute.name for attribute in attributes}.intersection(SYSTEMS)
                    is_enabled = not named or bool(named & self._systems)
                    self._item(source if is_enabled else Source(), attributes)
                    attributes = []
            except ParseError:
                end = self.text.find("\n", start)
                self.position = len(self.text) if end < 0 else end + 1
                source.unread.append(self.text[start : self.position].strip())
                self.brackets = 0
                self._body()
                attributes = []
        return source

    def _attributes(self) -> list[Attribute]:
        self.expect("[")
        found: list[Attribute] = []
        while not found or self.accept(","):
            attribute = Attribute(self.name())
            if self.accept(":"):
                attribute.arguments.append(self.value())
            elif self.accept("("):
                self._attribute_arguments(attribute)
            found.append(attribute)
        self.expect("]")
        return found

    def _attribute_arguments(self, attribute: Attribute) -> None:
        while not self.accept(")"):
            argument = self.expression()
            if isinstance(argument, Name) and attribute.name == "arg":
                attribute.keywords[argument.name] = self.expression() if self.accept("=") else None
            else:
                attribute.arguments.append(argument)
            if self.peek() != ")":
                self.expect(",")

    def _item(self, source: Source, attributes: list[Attribute]) -> None:
        keywords = []
        while KEYWORD.match(self.text, self.position + self.text.startswith(" ", self.position)):
            keywords.append(self.take())
            if keywords[-1] != "eager":
                break
        match keywords:
            case ["import"]:
                self.accept("?")
                source.imports.append(self.value())
            case ["mod"]:
                self.accept("?")
                name = self.name()
                source.modules[name] = None if self.peek() == "\n" else self.value()
            case ["unexport"]:
                source.unexports.append(self.name())
            case ["alias"]:
                name = self.name()
                self.expect(":=")
                source.aliases[name] = self._path()
            case ["set"]:
                name = self.name()
                source.settings[name] = self._setting()
            case _:
                self.accept("@")
                name = self.name()
                if not self.accept(":="):
                    source.recipes.append(self._recipe(name, attributes))
                    return
                source.assignments[name] = Assignment(self.expression(), "export" in keywords, self._file)
        self.expect("\n")

    def _setting(self) -> list[Expression]:
        if not self.accept(":="):
            return [Text("true")]
        if self.peek() in ("true", "false"):
            return [Text("true")] if self.take() == "true" else []
        return self.sequence("]") if self.accept("[") else [self.expression()]

    def _path(self) -> list[str]:
        path = [self.name()]
        while self.accept("::"):
            path.append(self.name())
        return path

    def _recipe(self, name: str, attributes: list[Attribute]) -> Recipe:
        recipe = Recipe(name, self._file, attributes)
        while not self.accept(":"):
            is_variadic = self.accept("*") or self.accept("+")
            is_exported = self.accept("$")
            parameter = self.name()
            default = self.value() if self.accept("=") else None
            recipe.parameters.append(Parameter(parameter, default, is_variadic, is_exported))
        recipe.before = self._dependencies()
        if self.accept("&&"):
            recipe.after = self._dependencies()
        self.expect("\n")
        recipe.body = self._body()
        return recipe

    def _dependencies(self) -> list[Dependency]:
        found = []
        while self.at_name() or self.peek() == "(":
            has_arguments = self.accept("(")
            dependency = Dependency(self._path(), [])
            while has_arguments and not self.accept(")"):
                dependency.arguments.append(self.expression())
            found.append(dependency)
        return found

    def _body(self) -> str:
        """Takes the indented lines. The first one says how much of each is indentation."""
        found = BODY.match(self.text, self.position)
        block = found[0] if found else ""
        self.position += len(block)
        first = INDENTATION.search(block)
        indentation = first[0] if first else ""
        return "\n".join([line.removeprefix(indentation) for line in block.strip("\n").split("\n")]).strip("\n")
