"""Reads a justfile into recipes and assignments. Nothing is worked out here."""

from __future__ import annotations

import re
from textwrap import dedent

from safeshell.languages.just.expressions import TERM

IMPORT = re.compile(r"""^import\?? +["'](.+)["']""", re.MULTILINE)
MODULE = re.compile(r"^mod\?? +([\w-]+)", re.MULTILINE)
DEFAULT = re.compile(r"^\[default\]\n@?([\w-]+)", re.MULTILINE)
ALIAS = re.compile(r"^alias +([\w-]++) *+:= *([\w-]+)", re.MULTILINE)
ASSIGNMENT = re.compile(r"^(?:export +)?([\w-]++) *+:= *(.*)", re.MULTILINE)
RECIPE = re.compile(
    r"""^@? (?P<name> [\w-]++ )
        (?P<parameters> (?: [^:\n"'] | "[^"\n]*" | '[^'\n]*' )*+ )
        :(?!=) (?P<dependencies> .* )
        (?P<body> (?: \n[ \t].* | \n(?=\n) )* )  # indented and empty lines""",
    re.MULTILINE | re.VERBOSE,
)
PARAMETER = re.compile(r"""(?P<repeat>[*+]?)\$?(?P<name>[\w-]+)(?:=(?P<default>"[^"]*"|'[^']*'|\S+))?""")
DEPENDENCY = re.compile(r"\((?P<with_arguments>[^()]*)\)|(?P<name>[\w-]+)")


class Parameter:
    """`default` is an expression. With `takes_all`, the parameter takes every argument that is left."""

    def __init__(self, name: str, default: str, takes_all: bool) -> None:
        self.name, self.default, self.takes_all = name, default, takes_all


class Dependency:
    """`arguments` are expressions."""

    def __init__(self, name: str, arguments: list[str]) -> None:
        self.name, self.arguments = name, arguments


class Recipe:
    """Its parts are read when asked for, since most recipes of a file don't run."""

    def __init__(self, found: re.Match[str]) -> None:
        self._found = found

    def parameters(self) -> list[Parameter]:
        return [
            Parameter(found["name"], found["default"] or "", takes_all=bool(found["repeat"]))
            for found in PARAMETER.finditer(self._found["parameters"])
        ]

    def dependencies(self) -> list[Dependency]:
        dependencies = []
        for found in DEPENDENCY.finditer(self._found["dependencies"].partition("#")[0]):
            name, *arguments = TERM.findall(found["name"] or found["with_arguments"]) or [""]
            dependencies.append(Dependency(name, arguments))
        return dependencies

    def body(self) -> str:
        return dedent(self._found["body"]).strip()


class Justfile:
    def __init__(self, text: str) -> None:
        for_this_system = text.replace("[windows]\n", "# ")  # The recipe's first line becomes a comment.
        self.recipes = {found["name"]: Recipe(found) for found in RECIPE.finditer(for_this_system)}
        self.default: list[str] = DEFAULT.findall(text) or list(self.recipes)[:1]  # what a bare `just` runs
        self.modules: list[str] = MODULE.findall(text)
        # Each name with its expression. An import may repeat a name, and then either one's backticks may run.
        self.assignments: list[tuple[str, str]] = ASSIGNMENT.findall(text)
        for alias, name in ALIAS.findall(text):
            if name in self.recipes:
                self.recipes[alias] = self.recipes[name]


def imports_of(text: str) -> list[str]:
    return IMPORT.findall(text)
