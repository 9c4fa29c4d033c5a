"""What a justfile says, before anything is worked out."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Text:
    value: str


@dataclass
class Name:
    name: str


@dataclass
class Operation:
    """A function's call or an operator. So are "`" for a command, "if", and "x" for `x'…'`."""

    name: str
    operands: list[Expression]


Expression = Text | Name | Operation


@dataclass
class Attribute:
    name: str
    arguments: list[Expression] = field(default_factory=list)
    keywords: dict[str, Expression | None] = field(default_factory=dict)


@dataclass
class Assignment:
    value: Expression
    is_exported: bool
    file: str


@dataclass
class Parameter:
    name: str
    default: Expression | None
    is_variadic: bool
    is_exported: bool


@dataclass
class Dependency:
    path: list[str]  # the modules that lead to the recipe, and its name
    arguments: list[Expression]


@dataclass(eq=False)
class Recipe:
    name: str
    file: str
    attributes: list[Attribute]
    parameters: list[Parameter] = field(default_factory=list)
    before: list[Dependency] = field(default_factory=list)
    after: list[Dependency] = field(default_factory=list)  # those that follow `&&`
    body: str = ""  # without its indentation

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)


@dataclass
class Source:
    """The items of one file that hold on this system."""

    recipes: list[Recipe] = field(default_factory=list)
    assignments: dict[str, Assignment] = field(default_factory=dict)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    settings: dict[str, list[Expression]] = field(default_factory=dict)
    imports: list[Expression] = field(default_factory=list)
    modules: dict[str, Expression | None] = field(default_factory=dict)  # each with its path, if one is given
    unexports: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the first line of each item that we can't parse
