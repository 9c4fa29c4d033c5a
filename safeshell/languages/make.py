"""Makefiles: works out which recipes the goals would run. Even `make -n` runs code, so make itself is never asked."""

from __future__ import annotations

from itertools import takewhile

from safeshell.base import limits
from safeshell.base.holes import is_known
from safeshell.languages.make_variables import Variables, split_outside, stem_of
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
MODIFIERS = ("export", "override", "private")


class Rule:
    def __init__(self) -> None:
        self.needs: list[str] = []
        self.recipe: list[str] = []
        self.settings: list[str] = []  # assignments for this target alone
        self.stem = ""


class Makefile:
    def __init__(self, call: Call) -> None:
        self.call, self.variables = call, Variables(call, self.read)
        self.rules: dict[str, Rule] = {}
        self.remade: dict[str, bool] = {}

    def read(self, text: str) -> None:
        current: list[Rule] = []
        tests: list[list[bool]] = []  # for each open conditional: whether this branch counts, and whether one has
        lines = iter(text.replace("\r\n", "\n").replace("\\\n", "\0").split("\n"))
        for raw in lines:
            active = all(counts for counts, _ in tests)
            if raw[:1] == self.variables.values.get(".RECIPEPREFIX", "\t") and current:
                for rule in current if active else ():
                    rule.recipe.append(raw[1:].replace("\0\t", "\0").replace("\0", "\\\n"))
                continue
            line = split_outside(raw.replace("\\#", "\1"), "#")[0].replace("\1", "#")
            blank = " " if line.endswith((" ", "\t")) else ""
            line = " ".join([part.strip() for part in line.split("\0")])
            word, rest = [*line.split(None, 1), "", ""][:2]
            if word in CONDITIONS or (word in ("else", "endif") and tests):
                settled = word not in CONDITIONS and tests.pop()[1]
                outcome = not settled and word != "endif" and self._test(rest if word == "else" else line)
                if word != "endif":
                    tests.append([outcome is not False, settled or outcome is True])
            elif "define" in line.split()[:2] and word in ("define", *MODIFIERS):
                body = "\n".join(takewhile(lambda part: part.strip() != "endef", lines)).replace("\0", " ")
                if active:
                    self.variables.values[line.rstrip(" :=").split()[-1]] = body
            elif word in ("include", "-include", "sinclude") and active:
                for path in self.variables.expand(f"$(wildcard {rest})").split():
                    self.variables.values["MAKEFILE_LIST"] += " " + path
                    self.variables.nested(self.read, self.call.text(path) or "")
            elif line and active:
                current = self._statement(line + blank)  # A value keeps its last blank, so `$(DIR)/x` is two words.

    def _test(self, line: str) -> bool | None:
        """None if it rests on something unknown: then both branches count."""
        word, rest = [*line.split(None, 1), "", ""][:2]
        if word in ("ifdef", "ifndef"):
            return bool(self.variables.values.get(self.variables.expand(rest))) == (word == "ifdef")
        sides = split_outside(rest[1:-1], ",") if rest[:1] == "(" else rest.split(rest[:1] or " ")[1::2]
        values = [self.variables.expand(side).strip() for side in sides]
        return not word or ((len(set(values)) == 1) == (word == "ifeq") if is_known("".join(values)) else None)

    def _statement(self, line: str) -> list[Rule]:
        """Takes an assignment or a rule, and gives the rules that the next recipe lines belong to."""
        head, *tail = split_outside(line, ":", 1)
        rest = "".join(tail).lstrip(":")
        if not tail or rest[:1] == "=" or len(split_outside(head, "=", 1)) > 1:
            self.variables.assign(line)
            return []
        needs, *recipe = split_outside(rest, ";", 1)
        is_setting = len(split_outside(needs, "=", 1)) > 1
        pattern, _, needs = ("" if is_setting else self.variables.expand(needs)).rpartition(":")
        rules = []
        for target in self.variables.expand(head.rstrip("&")).split():
            rules.append(rule := self.rules.setdefault(target, Rule()))
            rule.stem = stem_of(pattern.strip(), target) or rule.stem
            rule.needs += (needs.replace("%", rule.stem) if pattern else needs).replace("|", " ").split()
            self.variables.spend(len(needs))
            if is_setting:
                rule.settings.append(rest)
            rule.recipe += recipe
        return rules

    def _rule(self, target: str) -> Rule:
        """The target's own rule, with the recipe of a pattern if it has none."""
        rule = self.rules.get(target) or Rule()
        for pattern, general in self.patterns if not rule.recipe and target not in self.phony else ():
            self.variables.spend(20)
            if stem := stem_of(pattern, target):
                needs = [need.replace("%", stem) for need in general.needs]
                if all(need in self.rules or self.call.kind(need) for need in needs):
                    rule.needs, rule.recipe, rule.stem = needs + rule.needs, general.recipe, stem
                    break
        is_missing = not rule.recipe and target not in self.rules and not self.call.kind(target)
        return self.rules.get(".DEFAULT", rule) if is_missing else rule

    def run(self, goals: list[str]) -> Effects:
        self.phony = set(self.rules.get(".PHONY", Rule()).needs)
        self.patterns = [(name, rule) for name, rule in self.rules.items() if "%" in name and rule.recipe]
        first = [name for name in self.rules if "%" not in name and (name[0] != "." or "/" in name)][:1]
        for goal in goals or self.variables.expand("$(.DEFAULT_GOAL)").split() or first:
            yield from self._make(goal, 0)
        yield from self.variables.started()

    def _make(self, target: str, depth: int) -> Effects:
        if target in self.remade:
            return
        if depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of prerequisites")
        self.remade[target] = False
        rule, variables = self._rule(target), self.variables
        outer = variables.values
        variables.values = dict(outer) if rule.settings else outer
        for setting in rule.settings:
            variables.assign(setting)
        for need in rule.needs:
            yield from self._make(need, depth + 1)
        made = None if target in self.phony or self.call.has("-B") else self._time(target)
        if made is None or any(self.remade[need] or (self._time(need) or 0) > made for need in rule.needs):
            self.remade[target] = True
            needs = " ".join(rule.needs)
            variables.values.update({"@": target, "<": needs.partition(" ")[0], "^": needs, "?": needs, "*": rule.stem})
            yield from self._recipe(target, rule.recipe)
        variables.values = outer

    def _time(self, target: str) -> float | None:
        found = self.call.kind(target) and self.call.disk.host.stat(self.call.path(target))
        return found.st_mtime if found else None

    def _recipe(self, target: str, recipe: list[str]) -> Effects:
        text = self.variables.expand("\n".join(recipe)).replace("\\\n", "\0")
        lines = [line.lstrip("@+- \t") for line in text.split("\n") if "+" in line[:2] or not self.call.has("-n")]
        yield from self.variables.started()
        for line in filter(None, ["\n".join(lines)] if ".ONESHELL" in self.rules else lines):
            code = self.variables.for_shell(line.replace("\0", "\\\n"))
            yield Code(env=self.variables.exported()).of("shell", code, path=self.call.script, label=f"target {target}")


def effects(text: str, call: Call) -> Effects:
    """The call's arguments are goals, assignments, and the options -n and -B."""
    makefile = Makefile(call)
    makefile.read(text)
    yield from makefile.run([word for word in call.operands if "=" not in word])
