"""The rules of a makefile, as they were written."""

from __future__ import annotations

from safeshell.languages.make.text import file_names
from safeshell.languages.make.variables import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.patterns import Patterns

SUFFIXES = """.out .a .ln .o .c .cc .C .cpp .p .f .F .m .r .y .l .ym .yl .s .S .mod .sym .def .h .info .dvi .tex
    .texinfo .texi .txinfo .w .ch .web .sh .elc .el"""


class Rule:
    """`targets: prerequisites`, or with a `pattern`, `targets: pattern: prerequisites`."""

    pattern = ""
    is_double = False  # `::`, which makes it independent of the target's other rules
    is_grouped = False  # `&:`, where one run of the recipe makes all the targets
    is_doubtful = False  # it stands in a branch that may not be taken
    has_doubtful_lines = False  # so does some of its recipe
    expands_again = False  # it comes after `.SECONDEXPANSION`

    def __init__(self, targets: list[str], prerequisites: str, file: str) -> None:
        self.targets = targets
        self.prerequisites = prerequisites
        self.file = file
        self.recipe: list[str] = []


class Rules:
    def __init__(self, has_built_ins: bool) -> None:
        self.explicit: dict[str, list[Rule]] = {}
        self.general: list[Rule] = []  # the pattern rules
        self.scopes: dict[str, Scope] = {}  # of each target or pattern that has variables of its own
        self._scoped_patterns: Patterns | None = None
        self.search_paths: list[tuple[str, str]] = []  # from `vpath`: a pattern, and its directories
        self.has_suffix_rules = False  # or other targets that look like one
        self.suffixes = dict.fromkeys(SUFFIXES.split() if has_built_ins else ())

    def add(self, rule: Rule) -> None:
        if not rule.pattern and any("%" in target for target in rule.targets):
            self.general.append(rule)
            return
        for target in rule.targets:
            self.explicit.setdefault(target, []).append(rule)
            self.has_suffix_rules |= target.startswith(".") and target != ".PHONY"
        if ".SUFFIXES" in rule.targets:
            added = dict.fromkeys(rule.prerequisites.split())
            self.suffixes = self.suffixes | added if added else {}

    def scope_of(self, target: str) -> Scope:
        scope = self.scopes.setdefault(target, Scope())
        if "%" in target:
            from safeshell.languages.make.patterns import Patterns  # lazy

            scope.is_for_pattern = True
            self._scoped_patterns = self._scoped_patterns or Patterns()
            self._scoped_patterns.add(target)
        return scope

    def scopes_for(self, target: str) -> list[Scope]:
        """The most specific last."""
        stems = dict(self._scoped_patterns.fitting(target)) if self._scoped_patterns else {}
        patterns = sorted(stems, key=lambda pattern: -len(stems[pattern]))
        return [self.scopes[name] for name in [*patterns, target] if name in self.scopes]

    def listed_by(self, special: str) -> set[str]:
        """The prerequisites of a target such as `.PHONY`."""
        return {name for rule in self.explicit.get(special, ()) for name in file_names(rule.prerequisites)}
