"""Models of operators and of other people's functions, one module for each subject.

A model is a function of the machine and the arguments, registered under one or more names:

    "shutil.rmtree"    a function of a module. Only the ends count, so `fs.promises.rm` is "fs.rm"
    ".unlink"          a method, whose object is the first argument
    "fs.rm|unlink"     short for "fs.rm fs.unlink"
    "perl:open"        for one language, where it comes before the plain name
    "+", "op-not"      an operator, spelt so that no code can call it by name
    "boto3.*"          sees each call in the package that has no model of its own

To add one, decorate it with `computes`, `changes`, `acts` or `attribute_of`, and make sure that a word in `index.py`
leads to it. A model that meets a case which it doesn't cover raises `UnmodelledError`. The result is then
unknown, as it is for a function with no model, and so is whatever the call may have changed.
"""

from __future__ import annotations

from safeshell.languages.interpreter.library.index import modules_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.tree import Language
    from safeshell.languages.interpreter.values import Value

    Kind = Literal["computes", "changes", "acts"]
    Follow = Callable[[Machine, Arguments], Value]
    Register = Callable[[Follow], Follow]


class Model:
    """`takes` is the most positional arguments that it covers, and `keywords` the keywords. None is any."""

    def __init__(self, follow: Follow, kind: Kind, takes: int | None, keywords: str | None) -> None:
        self.follow = follow
        self.kind = kind
        self.takes = takes
        self.keywords = keywords

    def covers(self, arguments: Arguments) -> bool:
        if self.takes is not None and len(arguments) > self.takes:
            return False
        return self.keywords is None or all(name in self.keywords.split() for name in arguments.named)


FUNCTIONS: dict[str, Model] = {}
ATTRIBUTES: dict[str, Model] = {}
_seen: set[str] = set()  # the names whose modules are loaded
MAX_SEEN = 10_000  # A resident hook meets ever new names.


def _registering(table: dict[str, Model], names: str, kind: Kind, takes: int | None, keywords: str | None) -> Register:
    def register(follow: Follow) -> Follow:
        model = Model(follow, kind, takes, keywords)
        for group in names.split():
            module, dot, members = group.rpartition(".")
            for member in members.split("|"):
                if table.setdefault(module + dot + member, model) is not model:
                    raise ValueError(f"{module}{dot}{member} has two models")
        return follow

    return register


def computes(names: str, takes: int | None, keywords: str | None = "") -> Register:
    """Gives a value and changes nothing. With more arguments than it `takes`, or other keywords, it is not used."""
    return _registering(FUNCTIONS, names, "computes", takes, keywords)


def changes(names: str, takes: int | None, keywords: str | None = "") -> Register:
    """Changes a list or a dict that it is given. Its arguments may be `Either`."""
    return _registering(FUNCTIONS, names, "changes", takes, keywords)


def acts(names: str) -> Register:
    """Has effects, which no further argument may hide."""
    return _registering(FUNCTIONS, names, "acts", None, None)


def attribute_of(names: str) -> Register:
    """Is read without a call: a module's variable, or an attribute of the first argument."""
    return _registering(ATTRIBUTES, names, "computes", None, None)


def function(language: Language, name: str) -> Model | None:
    return _find(FUNCTIONS, language, name)


def attribute(language: Language, name: str) -> Model | None:
    return _find(ATTRIBUTES, language, name)


def _find(table: dict[str, Model], language: Language, name: str) -> Model | None:
    root, dot, rest = name.partition(".")
    last = dot + rest.rpartition(".")[2]
    name = root + last
    if name not in _seen:
        for module in modules_for({root, last, name} - {""}):
            __import__(f"{__name__}.{module}")
        if len(_seen) < MAX_SEEN:
            _seen.add(name)
    return table.get(f"{language}:{name}") or table.get(name)
