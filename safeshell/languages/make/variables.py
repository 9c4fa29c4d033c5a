"""The variables of make: where each is kept, which assignment wins, and which are exported."""

from __future__ import annotations

from safeshell.base.holes import unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Origin = Literal["default", "environment", "file", "environment override", "command line", "override", "automatic"]
    Mark = bool | None  # `export`, `unexport`, or neither
    # What a variable may be, after conditionals that we can't decide. None is undefined.
    Possible = tuple["Variable | None", ...]
    Values = dict[tuple["Scope", str], Possible]

# An assignment has no effect on a variable whose origin comes later here.
ORIGINS = ("default", "environment", "file", "environment override", "command line", "override", "automatic")
UNDEFINED: Possible = (None,)
MAX_POSSIBLE = 6

BUILT_IN = {
    "RM": "rm -f",
    "CC": "cc",
    "CXX": "g++",
    "CPP": "$(CC) -E",
    "AR": "ar",
    "ARFLAGS": "rv",
    "AS": "as",
    "FC": "f77",
    "LD": "ld",
    "LEX": "lex",
    "YACC": "yacc",
    "TEX": "tex",
    "MAKEINFO": "makeinfo",
    "TEXI2DVI": "texi2dvi",
    "OUTPUT_OPTION": "-o $@",
    "COMPILE.c": "$(CC) $(CFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c",
    "COMPILE.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c",
    "COMPILE.cpp": "$(COMPILE.cc)",
    "LINK.c": "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)",
    "LINK.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)",
    "LINK.cpp": "$(LINK.cc)",
    "LINK.o": "$(CC) $(LDFLAGS) $(TARGET_ARCH)",
}
# These depend on the make that is installed.
UNKNOWN_BUILT_IN = """MAKE_VERSION MAKE_HOST .FEATURES .VARIABLES .INCLUDE_DIRS .LIBPATTERNS SUFFIXES CO GET LINT OBJC
    PC M2C TANGLE WEAVE CTANGLE CWEAVE F77 COMPILE.s COMPILE.S COMPILE.f COMPILE.F COMPILE.m LINK.f LINK.m
    LEX.l YACC.y"""


class Variable:
    """The text of a recursive one is expanded each time it is used."""

    appends = False  # a target's `+=`, which adds to whatever value the target inherits
    is_fallback = False  # a pattern's `?=`, which gives way to whatever the target inherits
    is_private = False  # prerequisites don't inherit it

    def __init__(self, text: str, origin: Origin, is_recursive: bool = False) -> None:
        self.text = text
        self.origin = origin
        self.is_recursive = is_recursive

    def outranks(self, origin: Origin) -> bool:
        return ORIGINS.index(self.origin) > ORIGINS.index(origin)


class Scope:
    """The variables of the whole makefile, of a target or a pattern, or of a function's call."""

    is_for_pattern = False

    def __init__(self, values: dict[str, str] | None = None) -> None:
        """`values` are automatic, as `$@` and `$1` are."""
        self.variables: dict[str, Possible] = {
            name: (Variable(text, "automatic"),) for name, text in (values or {}).items()
        }
        self.exports: dict[str, tuple[Mark, ...]] = {}  # more than one after a conditional that we can't decide

    def get(self, name: str) -> Possible:
        return self.variables.get(name, UNDEFINED)

    def inherited(self) -> Scope:
        """What a target's prerequisites see."""
        scope = Scope()
        scope.exports = self.exports
        for name, possible in self.variables.items():
            if not all(variable and variable.is_private for variable in possible):
                scope.variables[name] = possible
        return scope


def distinct(possible: list[Variable | None]) -> Possible:
    """Each value once. Of too many, the first and the last few stay, and a hole stands for the others."""
    if len(possible) == 1:
        return tuple(possible)
    kept = list({variable and (variable.text, variable.origin): variable for variable in possible}.values())
    if len(kept) > MAX_POSSIBLE:
        others = Variable(unknown("a variable with many possible values"), "file")
        kept = [kept[0], others, *kept[2 - MAX_POSSIBLE :]]
    return tuple(kept)


class Branches:
    """Ways that make may go, each starting from the same variables. `journals` has one for each branch being read."""

    def __init__(self, journals: list[Values]) -> None:
        self._journals = journals
        self.outcomes: list[Values] = []  # what each branch assigned

    def enter(self) -> None:
        self._journals.append({})

    def leave(self) -> None:
        before = self._journals.pop()
        self.outcomes.append({(scope, name): scope.get(name) for scope, name in before})
        for (scope, name), possible in before.items():
            scope.variables[name] = possible

    def join(self) -> None:
        """Each variable may now be what any branch made it."""
        for scope, name in {key: None for outcome in self.outcomes for key in outcome}:
            possible = [one for outcome in self.outcomes for one in outcome.get((scope, name), scope.get(name))]
            store(self._journals, scope, name, distinct(possible))


def store(journals: list[Values], scope: Scope, name: str, possible: Possible) -> None:
    if journals:
        journals[-1].setdefault((scope, name), scope.get(name))
    scope.variables[name] = possible
