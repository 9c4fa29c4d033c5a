"""Reads a makefile, line by line, into rules and variables."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.make.text import first_word, partition_outside, split_outside, stem_of
from safeshell.languages.make.variables import Variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.world.call import Call

CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
INCLUDES = ("include", "-include", "sinclude")
MODIFIERS = ("export", "override", "private")
# Stand-ins, while text is cut at newlines and comments.
CONTINUED = "\0"  # a backslash and a newline
ESCAPED_HASH = "\1"


class Rule:
    def __init__(self) -> None:
        self.prerequisites: list[str] = []
        self.recipe: list[str] = []
        self.assignments: list[str] = []  # for this target and its prerequisites alone
        self.stem = ""


class Conditional:
    """An open `ifeq` or the like. Where a test rests on something unknown, its branch and the later ones all count."""

    def __init__(self) -> None:
        self.counts = False  # the branch being read
        self.is_settled = False  # whether some branch has surely been taken

    def enter_branch(self, outcome: bool | None) -> None:
        self.counts = outcome is not False
        self.is_settled = self.is_settled or outcome is True


class Makefile:
    def __init__(self, call: Call, goals: list[str], given: dict[str, str]) -> None:
        self._call = call
        self.variables = Variables(call, goals, given, self.read)
        self.rules: dict[str, Rule] = {}

    def default_goals(self) -> list[str]:
        ordinary = [target for target in self.rules if "%" not in target and (target[0] != "." or "/" in target)]
        return self.variables.expand("$(.DEFAULT_GOAL)").split() or ordinary[:1]

    def read(self, text: str) -> None:
        """Adds a file's text, or that of an `eval`."""
        open_rules: list[Rule] = []  # those that a recipe's line would belong to
        conditionals: list[Conditional] = []
        lines = iter(text.replace("\r\n", "\n").replace("\\\n", CONTINUED).split("\n"))
        for raw in lines:
            counts = all(conditional.counts for conditional in conditionals)
            if open_rules and raw[:1] == self.variables.values.get(".RECIPEPREFIX", "\t"):
                if counts:
                    _add_to_recipes(open_rules, raw[1:])
                continue
            line = _plain_line(raw)
            word, rest = first_word(line.rstrip())
            if word in CONDITIONS:
                conditionals.append(Conditional())
                conditionals[-1].enter_branch(self._holds(word, rest))
            elif word == "else" and conditionals:
                self._else(conditionals[-1], rest)
            elif word == "endif" and conditionals:
                conditionals.pop()
            elif word == "define" or (word in MODIFIERS and rest.split()[:1] == ["define"]):
                body = _definition(lines)
                if counts:
                    self.variables.values[line.rstrip(" :=").split()[-1]] = body
            elif counts and word in INCLUDES:
                self._include(rest)
            elif counts and word:
                open_rules = self._statement(line)

    def _else(self, conditional: Conditional, test: str) -> None:
        if conditional.is_settled:
            conditional.enter_branch(False)
        else:
            conditional.enter_branch(self._holds(*first_word(test)) if test else True)

    def _holds(self, condition: str, text: str) -> bool | None:
        """None if it rests on something unknown."""
        if condition in ("ifdef", "ifndef"):
            is_defined = bool(self.variables.values.get(self.variables.expand(text)))
            return is_defined == (condition == "ifdef")
        values = {self.variables.expand(side).strip() for side in _sides(text)}
        if not all(map(is_known, values)):
            return None
        return (len(values) == 1) == (condition == "ifeq")

    def _include(self, patterns: str) -> None:
        for path in self.variables.expand(f"$(wildcard {patterns})").split():
            self.variables.values["MAKEFILE_LIST"] += " " + path
            self.variables.nested(self.read, self._call.text(path) or "")

    def _statement(self, line: str) -> list[Rule]:
        """Takes an assignment or a rule, and gives the rules that the next recipe lines belong to."""
        targets, colon, rest = partition_outside(line, ":")
        rest = rest.lstrip(":")
        if not colon or rest.startswith("=") or _assigns(targets):
            self.variables.assign(line)
            return []
        names = self.variables.expand(targets.rstrip("&")).split()
        rules = [self.rules.setdefault(name, Rule()) for name in names]
        prerequisites, semicolon, recipe = partition_outside(rest, ";")
        if _assigns(prerequisites):
            for rule in rules:
                rule.assignments.append(rest)
            return rules
        self._add_prerequisites(names, self.variables.expand(prerequisites))
        if semicolon:
            _add_to_recipes(rules, recipe)
        return rules

    def _add_prerequisites(self, targets: list[str], text: str) -> None:
        """`text` may start with a static pattern, as in `a.o b.o: %.o: %.c`. Those after a `|` count like the rest."""
        pattern, _, listed = text.replace("|", " ").rpartition(":")
        for target in targets:
            self.variables.spend(len(listed))
            rule = self.rules[target]
            rule.stem = stem_of(pattern, target) or rule.stem
            rule.prerequisites += (listed.replace("%", rule.stem) if pattern else listed).split()


def _add_to_recipes(rules: list[Rule], raw: str) -> None:
    """The shell gets a continued line as it was written, less the tab that starts each part."""
    line = raw.replace(CONTINUED + "\t", CONTINUED).replace(CONTINUED, "\\\n")
    for rule in rules:
        rule.recipe.append(line)


def _plain_line(raw: str) -> str:
    """A line outside a recipe, joined up and without its comment."""
    uncommented, _, _ = partition_outside(raw.replace("\\#", ESCAPED_HASH), "#")
    line = " ".join([part.strip() for part in uncommented.replace(ESCAPED_HASH, "#").split(CONTINUED)])
    # A value keeps its last blank, which makes two words of `$(DIR)/x`.
    return line + " " if uncommented.endswith((" ", "\t")) else line


def _definition(lines: Iterator[str]) -> str:
    """Takes the lines of a `define` up to its `endef`."""
    body = []
    for line in lines:
        if line.strip() == "endef":
            break
        body.append(line.replace(CONTINUED, " "))
    return "\n".join(body)


def _sides(text: str) -> list[str]:
    """What `(a,b)`, `"a" "b"` or `'a' 'b'` compares."""
    if text.startswith("("):
        return split_outside(text[1:-1], ",")
    quote = text[:1] or '"'
    return text.split(quote)[1::2]


def _assigns(text: str) -> bool:
    return len(split_outside(text, "=")) > 1
