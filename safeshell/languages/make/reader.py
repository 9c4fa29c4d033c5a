"""Reads makefiles, line by line, into rules and variables."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, SOCKET, UNREAD, is_known, labels, unknown
from safeshell.languages.make.expansion import Expander
from safeshell.languages.make.exports import BY_SPECIAL_TARGET
from safeshell.languages.make.rules import Rule, Rules
from safeshell.languages.make.text import (
    assignment_in,
    cut,
    file_names,
    find_outside,
    first_word,
    joined,
    logical_lines,
)
from safeshell.languages.make.variables import BUILT_IN, UNKNOWN_BUILT_IN, Variable, distinct
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.conditionals import Conditional
    from safeshell.languages.make.options import Invocation
    from safeshell.languages.make.variables import Origin
    from safeshell.languages.recipe_shell import Computed
    from safeshell.world.call import Call

CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
INCLUDES = ("include", "-include", "sinclude")
DIRECTIVES = (*INCLUDES, "export", "unexport", "vpath")
DEPENDENCY_FILES = (".d", ".dep", ".deps", ".Po", ".Plo", ".depend")  # A compiler lists headers there, and no more.


class Makefile:
    """With `is_restart`, make has remade some of the files and reads them all again."""

    def __init__(self, call: Call, invocation: Invocation, is_restart: bool = False) -> None:
        self._call = call
        self._is_restart = is_restart
        self.invocation = invocation
        self.expander = Expander(call, self._read)
        self.rules = Rules(has_built_ins=not invocation.options.has("-r", "-R"))
        self.texts: dict[str, str | None] = {}  # of each file that was read, or None if it was missing
        self._define_initial_variables()

    def _define_initial_variables(self) -> None:
        top, options = self.expander.top, self.invocation.options
        environment = self._call.environment()
        inherited: Origin = "environment override" if options.has("-e") else "environment"
        defaults = {name: unknown(f"$({name})") for name in UNKNOWN_BUILT_IN.split()}
        defaults |= {"MAKE": "make", "MAKE_COMMAND": "make", ".SHELLFLAGS": "-c"}
        for name, text in (defaults if options.has("-R") else defaults | BUILT_IN).items():
            top.variables[name] = (Variable(text, "default", is_recursive=True),)
        for name, text in ({"MAKELEVEL": "0"} | environment).items():
            top.variables[name] = (Variable(text, inherited, is_recursive=True),)
        own = {"CURDIR": self._call.cwd, "MAKEFILE_LIST": "", "MAKEFLAGS": self.invocation.flags(), ".DEFAULT_GOAL": ""}
        for name, text in own.items():
            top.variables[name] = (Variable(text, "file"),)
        top.variables["MAKEOVERRIDES"] = (Variable("", "default"),)
        top.variables["SHELL"] = (Variable("/bin/sh", "default"),)
        if self.invocation.goals:
            top.variables["MAKECMDGOALS"] = (Variable(" ".join(self.invocation.goals), "default"),)
        if self._is_restart:
            top.variables["MAKE_RESTARTS"] = (Variable("1", "environment"),)
        top.exports["MAKEFLAGS"] = (True,)

    def read_all(self, first_text: str) -> Computed[None]:
        """Reads the command line's assignments and statements, and then the files."""
        if self.invocation.assignments:
            from safeshell.languages.make.directives import assign_given  # lazy

            yield from assign_given(self)
        for statement in self.invocation.options.values("--eval"):
            yield from self._read(statement)
        if any(self.expander.top.get("MAKEFILES")):
            yield from self._statement("-include", "$(MAKEFILES)", "")
        if self._call.script:
            yield from self.read_file(self._call.script, first_text)
        for path in self.invocation.files[1:]:
            yield from self.read_file(path, self._call.text(path))

    def read_file(self, path: str, text: str | None) -> Computed[None]:
        self.texts[path] = text
        if text is None:
            return
        expander = self.expander
        if not is_known(text) and path.endswith(DEPENDENCY_FILES):
            return
        if text == UNREAD:  # It is there, but too large to read.
            yield Unread(unknown(path))
        listed = " ".join([variable.text for variable in expander.top.get("MAKEFILE_LIST")[-1:] if variable])
        expander.top.variables["MAKEFILE_LIST"] = (Variable(f"{listed} {file_names(path)[0]}".lstrip(), "file"),)
        outer, expander.file = expander.file, path if path != "-" else ""
        yield from self._read(text.replace("\r\n", "\n"))
        expander.file = outer

    def _read(self, text: str) -> Computed[None]:
        """Adds a file's text, or that of an `eval`."""
        self.expander.descend(text)
        open_rules: list[Rule] = []  # those that a recipe's line would belong to
        conditionals: list[Conditional] = []
        lines = logical_lines(text)
        for raw in lines:
            counts = not conditionals or conditionals[-1].counts
            if open_rules and raw[:1] == (prefix := self.recipe_prefix()):
                for rule in open_rules if counts else ():
                    rule.recipe.append(raw[1:].replace("\n" + prefix, "\n"))
                    rule.has_doubtful_lines |= bool(self.expander.doubts)
                continue
            line, _, _ = cut(joined(raw), "#")
            word, rest = first_word(line)
            if assignment := assignment_in(line):
                if "define" in assignment.modifiers:
                    from safeshell.languages.make.directives import definition  # lazy

                    assignment.value = definition(self, lines)
                if counts:
                    from safeshell.languages.make.assigning import assign  # lazy

                    open_rules = []
                    yield from assign(self.expander, assignment, self.expander.top)
            elif word.partition("(")[0] in CONDITIONS or word in ("else", "endif"):
                yield from self._conditional(conditionals, line, counts)
            elif counts and word:
                rules = yield from self._statement(word, rest, raw)
                # After `if… a: else b: endif`, the recipe belongs to either.
                is_rival = bool(open_rules) and open_rules[-1].is_doubtful and not open_rules[-1].recipe
                is_branch_start = bool(conditionals) and conditionals[-1].is_fresh
                open_rules = open_rules + rules if rules and is_rival and is_branch_start else rules
                if conditionals:
                    conditionals[-1].is_fresh = False
        while conditionals:
            conditionals.pop().end()
        self.expander.ascend()

    def recipe_prefix(self) -> str:
        variable = self.expander.top.get(".RECIPEPREFIX")[-1]
        return (variable.text[:1] if variable else "") or "\t"

    def _conditional(self, conditionals: list[Conditional], line: str, counts: bool) -> Computed[None]:
        from safeshell.languages.make.conditionals import Conditional  # lazy

        word, rest = first_word(line)
        if word == "endif":
            if conditionals:
                conditionals.pop().end()
            return
        if word != "else":
            conditionals.append(Conditional(self.expander, is_skipped=not counts))
        test = rest if word == "else" else line.lstrip()
        condition = next((name for name in CONDITIONS if test.startswith(name)), "")
        if conditionals:
            yield from conditionals[-1].enter_branch(condition, test.removeprefix(condition))

    def _statement(self, word: str, rest: str, raw: str) -> Computed[list[Rule]]:
        """Takes a directive or a rule, and gives the rules that the next recipe lines belong to."""
        expander = self.expander
        if word in DIRECTIVES or (word in ("load", "-load") and ":" not in rest):
            from safeshell.languages.make.directives import take_directive  # lazy

            yield from take_directive(self, word, rest)
            return []
        rules = []
        for _ in expander.rounds():
            rules += yield from self._rule(raw)
        return rules

    def _rule(self, raw: str) -> Computed[list[Rule]]:
        """A line that may be a rule, or a target's assignment. Its colon may come from a variable."""
        expander = self.expander
        head, mark, recipe = cut(raw, ";#")
        head = joined(head)
        colon = find_outside(head, ":")
        written_targets, unexpanded = (head, "") if colon < 0 else (head[: colon + 1], head[colon + 1 :])
        line = yield from expander.expand(written_targets)
        targets, found, expanded = cut(line.replace("$", "$$"), ":")
        if not found:  # That is an error, unless the line expands to nothing. But a hole may be any statement.
            expander.has_unread_part |= not is_known(raw)
            if labels(line, DOWNLOADED, SOCKET):
                yield Unread(line)
            return []
        rest = expanded + unexpanded
        names = file_names(targets.replace("$$", "$").rstrip().removesuffix("&"))
        if assignment := assignment_in(rest.removeprefix(":")):
            from safeshell.languages.make.directives import assign_for  # lazy

            assignment.value += ";" + joined(recipe) if mark == ";" else ""
            yield from assign_for(self, names, assignment)
            return []
        prerequisites = yield from expander.expand(rest.removeprefix(":"))
        if mark != ";" and ";" in prerequisites:
            prerequisites, mark, recipe = prerequisites.partition(";")
        pattern, is_static, listed = cut(prerequisites, ":")
        rule = Rule(names, listed if is_static else pattern, expander.file)
        rule.pattern = "".join(file_names(pattern)) if is_static else ""
        rule.is_double = rest.startswith(":")
        rule.is_grouped = targets.rstrip().endswith("&")
        rule.is_doubtful = bool(expander.doubts) or expander.has_guessed
        rule.expands_again = ".SECONDEXPANSION" in self.rules.explicit
        if mark == ";":
            rule.recipe.append(recipe.replace("\n" + self.recipe_prefix(), "\n"))
        self._add(rule)
        return [rule]

    def _add(self, rule: Rule) -> None:
        expander = self.expander
        self.rules.add(rule)
        if ".EXPORT_ALL_VARIABLES" in rule.targets:
            expander.exports.mark(expander.top, BY_SPECIAL_TARGET, True, rule.is_doubtful)
        goals = expander.top.get(".DEFAULT_GOAL")
        if all(goal and goal.text for goal in goals):
            return
        ordinary = [name for name in rule.targets if "%" not in name and (name[0] != "." or "/" in name)]
        if ordinary:
            first = Variable(ordinary[0], "file")
            possible: list[Variable | None] = [goal if goal and goal.text else first for goal in goals]
            expander.store(expander.top, ".DEFAULT_GOAL", distinct(possible))
