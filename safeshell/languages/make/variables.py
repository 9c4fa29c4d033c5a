"""The variables of make, and the expansion of text that refers to them. What we don't model expands to a hole."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.paths import normal
from safeshell.languages.make.functions import FUNCTIONS, patsubst
from safeshell.languages.make.shell_calls import ShellCalls
from safeshell.languages.make.text import partition_outside, reference_end, split_outside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call

BUILT_IN = {"RM": "rm -f", "CC": "cc", "CXX": "g++", "AR": "ar", "CPP": "cc -E", "SHELL": "/bin/sh"}
PATH_PARTS = {"@D": "$(dir $@)", "@F": "$(notdir $@)", "<D": "$(dir $<)", "<F": "$(notdir $<)"}
STEP_COST = 200  # Starting an expansion takes about as long as copying this many characters.


class Variables:
    """Each value is text that is expanded when it is used. `given` are the command line's, and `read` serves `eval`."""

    def __init__(self, call: Call, goals: list[str], given: dict[str, str], read: Callable[[str], None]) -> None:
        self._call = call
        self._given = given
        self._read = read
        own = {
            "MAKE": " ".join(["make", *[quote(f"{name}={value}") for name, value in given.items()]]),
            "CURDIR": call.cwd,
            "MAKEFILE_LIST": call.script,
            "MAKECMDGOALS": " ".join(goals),
        }
        self.values = BUILT_IN | call.environment() | own | given
        self.shell_calls = ShellCalls(call)
        self._exports = set(given)
        self._depth = 0

    def assign(self, line: str, hidden: dict[str, str | None] | None = None) -> None:
        """Takes `[export] [override] NAME = value`, with any of the operators, or a bare `export NAME…`.

        For an assignment that holds only for a while, `hidden` collects what `restore` must put back.
        """
        head, equals, value = partition_outside(line, "=")
        operator = head[-1:] + equals
        *modifiers, name = self.expand(head.rstrip(":+?! ")).split() or [""]
        if "export" in modifiers:
            self._exports.update([*modifiers[1:], name])
        is_overruled = name in self._given and "override" not in modifiers
        if not equals or is_overruled or (operator == "?=" and name in self.values):
            return
        if hidden is not None:
            hidden.setdefault(name, self.values.get(name))
        self.values[name] = self._assigned_value(name, operator, value.lstrip())

    def _assigned_value(self, name: str, operator: str, text: str) -> str:
        if operator == "+=":
            return f"{self.values.get(name, '')} {text}".lstrip()
        if operator == "!=":
            return self._assigned_value(name, ":=", f"$(shell {text})")
        if operator == ":=":
            return self.expand(text).replace("$", "$$")  # so that using it changes it no more
        return text

    def restore(self, hidden: dict[str, str | None]) -> None:
        for name, value in hidden.items():
            if value is None:
                self.values.pop(name, None)
            else:
                self.values[name] = value

    def exported(self) -> dict[str, str]:
        return {name: self.expand(self.values[name]) for name in self._exports if name in self.values}

    def spend(self, characters: int) -> None:
        """Counts at half the rate of the shell's own expansion, which does more for each character."""
        self._call.disk.host.budget.spend("TEXT", characters // 2)

    def nested(self, step: Callable[[str], str | None], text: str) -> str:
        """Takes a step that may lead back here, as an expansion or an `include` can, within the limits."""
        self._depth += 1
        self.spend(len(text) + STEP_COST)
        if self._depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of nesting in a makefile")
        result = step(text) or ""
        self._depth -= 1
        self.spend(len(result))
        return result

    def expand(self, text: str) -> str:
        return self.nested(self._expand, text)

    def _expand(self, text: str) -> str:
        parts = []
        start = 0
        while (dollar := text.find("$", start)) >= 0:
            parts.append(text[start:dollar])
            start = reference_end(text, dollar)
            letter, bracketed = text[dollar + 1 : dollar + 2], text[dollar + 2 : start - 1]
            parts.append("$" if letter == "$" else self._reference(bracketed or letter))
        return "".join(parts) + text[start:]

    def _expand_with(self, bound: dict[str, str], text: str) -> str:
        hidden = {name: self.values.get(name) for name in bound}
        self.values.update(bound)
        result = self.expand(text)
        self.restore(hidden)
        return result

    def _reference(self, text: str) -> str:
        """The value of `$(text)`: a function's, a variable's, or a variable's with `:old=new` applied."""
        function, space, arguments = text.partition(" ")
        if space and function.replace("-", "").isalpha():
            return self._function(function, arguments.lstrip())
        name, _, change = self.expand(text).partition(":")
        if name in PATH_PARTS:
            return self.expand(PATH_PARTS[name]).rstrip("/")
        value = self.expand(self.values.get(name, "")) if is_known(name) else unknown(name)
        old, equals, new = change.partition("=")
        if not equals:
            return value
        self.spend(len(value) * len(new) // 2)  # Each word, of a character and a blank at least, may gain `new`.
        stem = "" if "%" in old else "%"
        return " ".join(patsubst(stem + old, stem + new, value))

    def _function(self, name: str, text: str) -> str:
        """These three decide for themselves which arguments to expand, and when."""
        if name == "if":
            condition, _, branches = partition_outside(text, ",")
            then, _, otherwise = partition_outside(branches, ",")
            test = self.expand(condition).strip()
            if not is_known(test):
                return unknown("$(if)")
            return self.expand(then if test else otherwise)
        if name == "foreach":
            variable, _, rest = partition_outside(text, ",")
            words, _, body = partition_outside(rest, ",")
            return " ".join([self._expand_with({variable.strip(): word}, body) for word in self.expand(words).split()])
        if name == "eval":
            return self.nested(self._read, self.expand(text))
        result = self._apply(name, [self.expand(argument) for argument in split_outside(text, ",")])
        return unknown(f"$({name})") if result is None else result

    def _apply(self, name: str, arguments: list[str]) -> str | None:
        """What a function makes of its expanded arguments, or None if we can't tell."""
        whole, cwd = ",".join(arguments), self._call.cwd
        if name == "shell":
            return self.shell_calls.output_of(whole)
        if name == "call":
            numbered = {str(number): argument for number, argument in enumerate(arguments)}
            return self._expand_with(numbered, self.values.get(arguments[0].strip(), ""))
        if name == "or":
            return next(filter(None, map(str.strip, arguments)), "")
        if name in ("abspath", "realpath") and is_known(whole):
            return " ".join([normal(word, cwd) for word in whole.split()])
        if name == "wildcard":
            return " ".join([path for word in whole.split() for path in self._call.disk.glob(word, cwd)])
        if name not in FUNCTIONS:
            return None
        leading = sum(map(len, arguments[: FUNCTIONS[name].count - 1]))
        self.spend(
            (len(whole) - leading) * leading // 2
        )  # Each word may gain, or be held against, the other arguments.
        return FUNCTIONS[name].apply(arguments)
