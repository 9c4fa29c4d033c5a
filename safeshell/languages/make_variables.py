"""The variables and functions of make."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.paths import normal
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

BUILT_IN = {"RM": "rm -f", "CC": "cc", "CXX": "g++", "AR": "ar", "CPP": "cc -E", "SHELL": "/bin/sh"}
# Each is given its first two arguments, and the words of its last.
FUNCTIONS: dict[str, Callable[[str, str, list[str]], Iterable[str]]] = {
    "subst": lambda old, new, words: [" ".join(words).replace(old, new)],
    "patsubst": lambda old, new, words: (new.replace("%", s, 1) if (s := stem_of(old, w)) else w for w in words),
    "strip": lambda _, __, words: words,
    "sort": lambda _, __, words: sorted(set(words)),
    "findstring": lambda part, text, _: [part] if part in text else [],
    "filter": lambda kept, _, words: (w for w in words if any(stem_of(p, w) for p in kept.split())),
    "filter-out": lambda gone, _, words: (w for w in words if not any(stem_of(p, w) for p in gone.split())),
    "firstword": lambda _, __, words: words[:1],
    "lastword": lambda _, __, words: words[-1:],
    "dir": lambda _, __, words: (word[: word.rfind("/") + 1] or "./" for word in words),
    "notdir": lambda _, __, words: (word.rpartition("/")[2] for word in words),
    "basename": lambda _, __, words: (w.rpartition(".")[0] if "." in w.rpartition("/")[2] else w for w in words),
    "addprefix": lambda start, _, words: (start.strip() + word for word in words),
    "addsuffix": lambda end, _, words: (word + end.strip() for word in words),
    **dict.fromkeys(("info", "warning", "error"), lambda _, __, ___: ()),
}


def stem_of(pattern: str, word: str) -> str:
    """What `%` matches, or the whole word for an equal pattern; else ""."""
    start, percent, end = pattern.strip().partition("%")
    if percent and word.startswith(start) and word.endswith(end):
        return word[len(start) : len(word) - len(end)]
    return word if word == start else ""


def split_outside(text: str, separator: str, most: int = -1) -> list[str]:
    """As `str.split`, but not inside brackets."""
    parts: list[list[str]] = []
    depth = 0
    for piece in text.split(separator):
        if depth <= 0 and (most < 0 or len(parts) <= most):
            parts.append([])
        parts[-1].append(piece)
        depth += piece.count("(") + piece.count("{") - piece.count(")") - piece.count("}")
    return [separator.join(part) for part in parts]


class Variables:
    def __init__(self, call: Call, read: Callable[[str], None]) -> None:
        self.call, self.read = call, read
        self.given = {word.split("=")[0].rstrip(":+"): word.split("=", 1)[1] for word in call.operands if "=" in word}
        again = " ".join(["make", *[quote(f"{name}={value}") for name, value in self.given.items()]])
        goals = " ".join([word for word in call.operands if "=" not in word])
        own = {"MAKE": again, "CURDIR": call.cwd, "MAKEFILE_LIST": call.script, "MAKECMDGOALS": goals}
        self.values = BUILT_IN | call.environment() | own | self.given
        self.exports = set(self.given)
        self.commands: dict[str, str] = {}  # each `$(shell …)`, by the hole that stands for its output
        self.pending: list[str] = []
        self.depth = 0

    def assign(self, line: str) -> None:
        head, *tail = split_outside(line, "=", 1)
        *modifiers, name = self.expand(head.rstrip(":+?! ")).split() or [""]
        self.exports.update([*modifiers[1:], name] if "export" in modifiers else ())
        is_kept = (name in self.given and "override" not in modifiers) or (head[-1:] == "?" and name in self.values)
        if not tail or is_kept:
            return
        value = f"$(shell {tail[0]})" if head[-1:] == "!" else tail[0].lstrip()
        value = self.expand(value).replace("$", "$$") if head[-1:] in (":", "!") else value
        self.values[name] = f"{self.values.get(name, '')} {value}".lstrip() if head[-1:] == "+" else value

    def exported(self) -> dict[str, str]:
        return {name: self.expand(self.values[name]) for name in self.exports if name in self.values}

    def started(self) -> Effects:
        """The commands that expansions have run since the last call."""
        pending, self.pending = self.pending, []
        yield from (Code(capture=True).of("shell", code, path=self.call.script, label="$(shell)") for code in pending)

    def for_shell(self, line: str) -> str:
        """The line with its commands' output left to the shell, which may be able to work it out."""
        for index, (hole, command) in reversed(list(enumerate(self.commands.items()))) if not is_known(line) else ():
            if hole in line:
                line = f"_{index}=$(echo $({command}\n))\n" + line.replace(hole, f"${{_{index}}}")
        return line

    def spend(self, work: int) -> None:
        self.call.disk.host.budget.spend("TEXT", work // 2)
        if self.depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of nesting in a makefile")

    def nested(self, step: Callable[[str], str | None], text: str) -> str:
        self.depth += 1
        self.spend(len(text) + 200)
        result = step(text) or ""
        self.depth -= 1
        self.spend(len(result))
        return result

    def expand(self, text: str) -> str:
        return self.nested(self._expand, text)

    def _expand(self, text: str) -> str:
        parts, start = [], 0
        while (at := text.find("$", start)) >= 0:
            opener, end = text[at + 1 : at + 2], at + 2
            if opener in ("(", "{"):
                closer, depth = ")" if opener == "(" else "}", 1
                while depth and (close := text.find(closer, end)) >= 0:
                    depth, end = depth + text.count(opener, end, close) - 1, close + 1
                end = len(text) if depth else end
            parts += [text[start:at], "$" if opener == "$" else self._reference(text[at + 2 : end - 1] or opener)]
            start = end
        return "".join(parts) + text[start:]

    def _reference(self, text: str) -> str:
        function, space, rest = text.partition(" ")
        if space and function.replace("-", "").isalpha():
            return self._call(function, rest.lstrip())
        name, _, change = self.expand(text).partition(":")
        if name in ("@D", "@F", "<D", "<F"):
            return self._call("dir" if name[1] == "D" else "notdir", "$" + name[0]).rstrip("/")
        value = self.expand(self.values.get(name, "")) if is_known(name) else unknown(name)
        old, equals, new = change.partition("=")
        start = "" if "%" in old else "%"
        self.spend(len(value) * len(new) // 2)
        return " ".join(FUNCTIONS["patsubst"](start + old, start + new, value.split())) if equals else value

    def _call(self, function: str, text: str) -> str:
        first, second, third, *_ = [*(raw := split_outside(text, ",")), "", ""]
        if function == "if":
            test = self.expand(first).strip()
            return self.expand(second if test else third) if is_known(test) else unknown("$(if)")
        if function == "foreach":
            return " ".join([self._with({first.strip(): word}, third) for word in self.expand(second).split()])
        if function == "eval":
            return self.nested(self.read, self.expand(text))
        args = [self.expand(arg) for arg in raw]
        words = args[-1].split()
        if function == "shell":
            if (command := ",".join(args)) == "pwd":
                return self.call.cwd
            hole = unknown(f"{len(command)} characters: {command}" if len(command) > 80 else command)
            if self.commands.get(hole) != command:
                self.pending.append(command)
            self.commands[hole] = command
            return hole
        if function == "call":
            return self._with({str(at): arg for at, arg in enumerate(args)}, self.values.get(args[0].strip(), ""))
        if function == "or":
            return next(filter(None, map(str.strip, args)), "")
        if function in ("abspath", "realpath") and is_known(args[-1]):
            return " ".join([normal(word, self.call.cwd) for word in words])
        if function == "wildcard":
            return " ".join([path for word in words for path in self.call.disk.glob(word, self.call.cwd)])
        if function in FUNCTIONS and (is_known("".join(args)) or function.startswith(("add", "strip", "info"))):
            self.spend(len(args[-1]) * len("".join(args[:-1])) // 2)
            return " ".join(FUNCTIONS[function](args[0], "".join(args[1:2]), words))
        return unknown(f"$({function})")

    def _with(self, bound: dict[str, str], text: str) -> str:
        outer = {name: self.values.get(name, "") for name in bound}
        self.values.update(bound)
        result = self.expand(text)
        self.values.update(outer)
        return result
