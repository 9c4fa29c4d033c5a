"""Calls of make's functions. These look at variables or files, or choose what to expand. `functions` has the rest."""

from __future__ import annotations

from safeshell.base.holes import is_known, taints, unknown
from safeshell.base.paths import normal, with_home
from safeshell.languages.make.expansion import FatalError
from safeshell.languages.make.functions import FUNCTIONS
from safeshell.languages.make.text import split_arguments
from safeshell.world.effects import Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.languages.make.expansion import Expander
    from safeshell.languages.recipe_shell import Computed

MAX_ARGUMENTS = 9  # that an outer `call` is taken to have, which an inner one hides


def function_call(expander: Expander, name: str, text: str, opener: str) -> Computed[str]:
    if name in LAZY:
        count, function = LAZY[name]
        return (yield from function(expander, split_arguments(text, opener, count)))
    most = FUNCTIONS[name].count if name in FUNCTIONS else COUNTS.get(name, 1)
    arguments = []
    for argument in split_arguments(text, opener, most):
        arguments.append((yield from expander.expand(argument)))
    return (yield from _apply(expander, name, arguments))


def computed(expander: Expander, name: str, arguments: list[str]) -> str:
    """What one of `FUNCTIONS` makes of its expanded arguments."""
    *leading, last = arguments
    # Each word may gain, or be held against, the other arguments.
    expander.spend(len(last.split()) * FUNCTIONS[name].weight(leading))
    return FUNCTIONS[name].apply(name, arguments)


def _apply(expander: Expander, name: str, arguments: list[str]) -> Computed[str]:
    text = arguments[0]
    if name in FUNCTIONS:
        return computed(expander, name, arguments)
    if name == "call":
        return (yield from _call(expander, arguments))
    if name == "shell":
        return (yield from expander.output_of(text))
    if name == "file":
        return (yield from _file(expander, *arguments))
    if name in ("wildcard", "abspath", "realpath"):
        return " ".join([path for word in text.split() for path in paths(expander, name, word)])
    if name in ("value", "origin", "flavor") and is_known(text):
        return _about(expander, name, text)
    if name == "eval":
        yield from expander.read(text)
    elif name in ("info", "warning", "error"):
        if taints(text):
            yield Print(text + "\n")
        if name == "error" and not (expander.doubts or expander.has_guessed or expander.has_missed_a_file):
            raise FatalError
    else:
        return unknown(f"$({name})")
    return ""


def paths(expander: Expander, function: str, word: str) -> list[str]:
    """What `wildcard`, `abspath` or `realpath` makes of one word."""
    call = expander.call
    if not is_known(word):
        return [word if function == "abspath" else unknown(f"$({function})")]
    if function == "abspath":
        return [normal(word, call.cwd)]
    if function == "realpath":
        found = [call.path(word)] if call.kind(word) else []
    else:
        pattern = with_home(word, call.environment().get("HOME", "~")) if word.startswith("~") else word
        found = call.disk.glob(pattern.replace("**", "*"), call.cwd)
    expander.has_missed_a_file |= not found
    return found


def _about(expander: Expander, function: str, name: str) -> str:
    variable = expander.lookup(name)
    if function == "value":
        return variable.text if variable else ""
    if variable is None:
        return "undefined"
    undefined = [unknown(f"$({name})"), expander.settings and expander.settings.value(name)]
    if variable.text in undefined:  # We don't even know whether it is defined.
        return variable.text
    if function == "origin":
        # Under -e, make calls it an override only once the makefile has tried to assign to it.
        return unknown("$(origin)") if variable.origin == "environment override" else variable.origin
    return "recursive" if variable.is_recursive else "simple"


def _file(expander: Expander, target: str, text: str | None = None) -> Computed[str]:
    target = target.strip()
    path = target.lstrip("<>").strip()
    if target.startswith("<"):
        return (expander.call.text(path) or "").removesuffix("\n")
    content = "" if text is None else text.removesuffix("\n") + "\n"
    yield Write(path, content, "append" if target.startswith(">>") else "replace")
    return ""


def _call(expander: Expander, arguments: list[str]) -> Computed[str]:
    name = arguments[0].strip()
    if name in LAZY and arguments[1:]:
        _, function = LAZY[name]
        return (yield from function(expander, arguments[1:]))
    if (name in FUNCTIONS or name in COUNTS) and arguments[1:]:
        most = FUNCTIONS[name].count if name in FUNCTIONS else COUNTS[name]
        return (yield from _apply(expander, name, arguments[1:][: most or None]))
    variable = expander.lookup(name)
    if variable is None or not variable.is_recursive:
        return variable.text if variable else ""
    padded = [name, *arguments[1:]] + [""] * (MAX_ARGUMENTS + 1 - len(arguments))
    numbered = {str(number): argument for number, argument in enumerate(padded)}
    kept = {
        number: text for number, text in numbered.items() if int(number) < len(arguments) or expander.lookup(number)
    }
    return (yield from expander.expand_with(kept, variable.text))


def _test(expander: Expander, text: str) -> Computed[str | None]:
    """The value of a condition. If it may be empty, one round takes it so; None if there is no room for that."""
    value = yield from expander.expand(text.strip())
    if expander.is_true(value) is not None:
        return value
    choice = expander.choose(value, 2)
    return None if choice is None else [value, ""][choice]


def _if(expander: Expander, arguments: list[str]) -> Computed[str]:
    condition, then, otherwise, *_ = [*arguments, "", ""]
    value = yield from _test(expander, condition)
    return unknown("$(if)") if value is None else (yield from expander.expand(then if value else otherwise))


def _or(expander: Expander, arguments: list[str]) -> Computed[str]:
    for argument in arguments:
        value = yield from _test(expander, argument)
        if value != "":
            return value or unknown("$(or)")
    return ""


def _and(expander: Expander, arguments: list[str]) -> Computed[str]:
    value: str | None = ""
    for argument in arguments:
        value = yield from _test(expander, argument)
        if not value:
            break
    return unknown("$(and)") if value is None else value


def _foreach(expander: Expander, arguments: list[str]) -> Computed[str]:
    variable, words, body, *_ = [*arguments, "", ""]
    name = (yield from expander.expand(variable)).strip()
    results = []
    listed = yield from expander.expand(words)
    is_taken_as_empty = expander.is_true(listed.strip()) is None and expander.choose(listed.strip(), 2) == 1
    for word in [] if is_taken_as_empty else listed.split():
        results.append((yield from expander.expand_with({name: word}, body)))
    return " ".join(results)


def _let(expander: Expander, arguments: list[str]) -> Computed[str]:
    variables, text, body, *_ = [*arguments, "", ""]
    names = (yield from expander.expand(variables)).split()
    whole = yield from expander.expand(text)
    words = whole.split(None, len(names) - 1) if is_known(whole) else [unknown("$(let)")] * len(names)
    return (yield from expander.expand_with(dict.fromkeys(names, "") | dict(zip(names, words, strict=False)), body))


# The most arguments that each takes, where 0 is any number.
COUNTS = {"call": 0, "file": 2, "shell": 1, "eval": 1, "wildcard": 1, "abspath": 1, "realpath": 1, "value": 1}
LAZY: dict[str, tuple[int, Callable[[Expander, list[str]], Computed[str]]]] = {
    "if": (3, _if),
    "or": (0, _or),
    "and": (0, _and),
    "foreach": (3, _foreach),
    "let": (3, _let),
}
