"""Shares out the words of a command line among a recipe's parameters."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.languages.just.tree import Recipe, Text

Arguments = dict[str, list[str]]  # the words that each parameter is given


def by_position(recipe: Recipe, pending: list[str], options: dict[str, str]) -> Arguments:
    """Takes words from the end of `pending` for the parameters that are not among the options."""
    arguments: Arguments = {}
    for parameter in recipe.parameters:
        if parameter.name not in options.values():
            count = len(pending) if parameter.is_variadic else min(1, len(pending))
            arguments[parameter.name] = [pending.pop() for _ in range(count)]
    return arguments


def take_arguments(recipe: Recipe, pending: list[str]) -> Arguments:
    """As `by_position`, where `[arg]` may have made some parameters into options."""
    options: dict[str, str] = {}  # the parameter of each spelling
    flags: dict[str, str] = {}  # the value of each parameter whose option takes none
    for attribute in recipe.attributes:
        match attribute.name, attribute.arguments:
            case "arg", [Text(name)]:
                for keyword, given in attribute.keywords.items():
                    text = given.value if isinstance(given, Text) else None
                    if keyword in ("long", "short"):
                        options[f"--{text or name}" if keyword == "long" else f"-{text or name[0]}"] = name
                    elif keyword == "value":
                        flags[name] = unknown(name) if text is None else text
    if not options:
        return by_position(recipe, pending, options)
    plain = [parameter for parameter in recipe.parameters if parameter.name not in options.values()]
    takes_all = any(parameter.is_variadic for parameter in plain)
    arguments: Arguments = {}
    words: list[str] = []
    are_options_over = False
    while pending:
        spelling, equals, value = pending[-1].partition("=")
        if pending[-1] == "--" and not are_options_over:
            are_options_over = bool(pending.pop())
        elif spelling in options and not are_options_over:
            pending.pop()
            name = options[spelling]
            if not equals:
                value = flags[name] if name in flags else "".join([pending.pop()] if pending else [])
            arguments.setdefault(name, []).append(value)
        elif takes_all or len(words) < len(plain):
            words.append(pending.pop())
        else:
            break
    return arguments | by_position(recipe, words[::-1], options)
