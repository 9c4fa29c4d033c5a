"""Follows goals through their prerequisites, and runs the recipe of each target that is out of date."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.languages.make.reader import CONTINUED, Rule
from safeshell.languages.make.text import stem_of
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.reader import Makefile
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

PATTERN_COST = 20  # Trying a pattern on a target takes about as long as copying this many characters.
LINE_PREFIXES = "@+- \t"


class Build:
    def __init__(self, makefile: Makefile, call: Call) -> None:
        self._call = call
        self._rules = makefile.rules
        self._variables = makefile.variables
        self._phony = set(self._rules.get(".PHONY", Rule()).prerequisites)
        self._patterns = {target: rule for target, rule in self._rules.items() if "%" in target and rule.recipe}
        self._visited: set[str] = set()
        self._remade: set[str] = set()

    def run(self, goals: list[str]) -> Effects:
        for goal in goals:
            yield from self._make(goal, depth=0)
        yield from self._variables.shell_calls.started()

    def _make(self, target: str, depth: int) -> Effects:
        if target in self._visited:
            return
        if depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of prerequisites")
        self._visited.add(target)
        rule = self._rule_for(target)
        hidden: dict[str, str | None] = {}
        for assignment in rule.assignments:
            self._variables.assign(assignment, hidden)
        for prerequisite in rule.prerequisites:
            yield from self._make(prerequisite, depth + 1)
        if self._is_out_of_date(target, rule):
            self._remade.add(target)
            yield from self._run_recipe(target, rule)
        self._variables.restore(hidden)

    def _rule_for(self, target: str) -> Rule:
        """The target's own rule, with the recipe of a pattern if it has none; or else that of `.DEFAULT`."""
        rule = self._rules.get(target) or Rule()
        if not rule.recipe and target not in self._phony:
            self._complete_from_pattern(target, rule)
        if rule.recipe or self._can_be_had(target):
            return rule
        return self._rules.get(".DEFAULT", rule)

    def _complete_from_pattern(self, target: str, rule: Rule) -> None:
        for pattern, general in self._patterns.items():
            self._variables.spend(PATTERN_COST)
            stem = stem_of(pattern, target)
            if not stem:
                continue
            sources = [source.replace("%", stem) for source in general.prerequisites]
            if all(map(self._can_be_had, sources)):
                rule.prerequisites = sources + rule.prerequisites
                rule.recipe = general.recipe
                rule.stem = stem
                return

    def _can_be_had(self, target: str) -> bool:
        return target in self._rules or bool(self._call.kind(target))

    def _is_out_of_date(self, target: str, rule: Rule) -> bool:
        if target in self._phony or self._call.has("-B"):
            return True
        made = self._modified(target)
        if made is None:
            return True
        return any(source in self._remade or (self._modified(source) or 0) > made for source in rule.prerequisites)

    def _modified(self, target: str) -> float | None:
        """When the file last changed, or None if it isn't there."""
        if not self._call.kind(target):
            return None
        status = self._call.disk.host.stat(self._call.path(target))
        return status.st_mtime if status else None

    def _run_recipe(self, target: str, rule: Rule) -> Effects:
        variables = self._variables
        sources = " ".join(rule.prerequisites)
        variables.values.update(
            {"@": target, "<": sources.partition(" ")[0], "^": sources, "?": sources, "*": rule.stem}
        )
        commands = self._commands(variables.expand("\n".join(rule.recipe)))
        yield from variables.shell_calls.started()
        for command in filter(None, commands):
            text = variables.shell_calls.left_to_shell(command)
            yield Code(env=variables.exported()).of("shell", text, path=self._call.script, label=f"target {target}")

    def _commands(self, recipe: str) -> list[str]:
        """The text for each shell that an expanded recipe starts."""
        lines = recipe.replace("\\\n", CONTINUED).split("\n")
        if self._call.has("-n"):
            lines = [line for line in lines if "+" in line.removesuffix(line.lstrip(LINE_PREFIXES))]
        commands = [line.lstrip(LINE_PREFIXES).replace(CONTINUED, "\\\n") for line in lines]
        return ["\n".join(commands)] if ".ONESHELL" in self._rules else commands
