"""Expands a recipe, and hands its commands to the shell."""

from __future__ import annotations

from safeshell.languages.make.text import joined, logical_lines, reference_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.expansion import Expander
    from safeshell.languages.make.rules import Rule
    from safeshell.languages.recipe_shell import Computed

LINE_PREFIXES = "@+- \t"
RECURSIVE = ("$(MAKE)", "${MAKE}")


def run_recipe(
    expander: Expander, rule: Rule, target: str, one_shell: bool, pretends: bool, ignores_errors: bool
) -> Computed[bool]:
    """Gives whether the recipe surely fails.

    With `pretends`, as under `make -n`, only the lines that are marked `+` or that name `$(MAKE)` run.
    """
    expander.file = rule.file or expander.call.script
    expander.doubts += rule.has_doubtful_lines
    lines = ["\n".join(rule.recipe)] if one_shell else rule.recipe
    followed: dict[str, set[str]] = {}  # by each shell, in earlier rounds
    has_failed = False
    for _ in expander.rounds():
        commands = []
        excused = set()  # those that may be marked `-`
        for line in lines:  # All are expanded before the first runs.
            text = yield from expander.expand(_with_references_joined(line))
            started = _commands(line, text, one_shell, pretends)
            commands += started
            if any("-" in _prefixes(part) for part in text.split("\n")):
                excused.update(started)
        shell = yield from expander.shell("\n".join(commands))
        earlier = followed.setdefault(shell.identity(), set())
        is_sure = not (expander.doubts or expander.has_guessed or expander.has_unread_part)
        may_stop = is_sure and not (one_shell or ignores_errors)
        for command in commands:
            if may_stop and command not in excused:
                if has_failed := (yield from shell.run_checked(expander.call, command, f"target {target}")):
                    break
            elif command not in earlier:
                yield shell.run(command, f"target {target}")
        earlier.update(commands)
    expander.doubts -= rule.has_doubtful_lines
    # The files have changed, so a command may now print something else.
    expander.outputs.clear()
    return has_failed


def _commands(line: str, expanded: str, one_shell: bool, pretends: bool) -> list[str]:
    """The text for each shell that a line starts."""
    parts = list(logical_lines(expanded))
    if pretends and not _is_marked(line) and not any(name in line for name in RECURSIVE):
        parts = [part for part in parts if _is_marked(expanded if one_shell else part)]
    commands = [part.lstrip(LINE_PREFIXES) for part in parts]
    return list(filter(str.strip, ["\n".join(commands)] if one_shell else commands))


def _is_marked(line: str) -> bool:
    return "+" in _prefixes(line)


def _prefixes(line: str) -> str:
    return line.removesuffix(line.lstrip(LINE_PREFIXES))


def _with_references_joined(line: str) -> str:
    """The shell gets a continued line as it was written, but inside `$(…)` make joins it."""
    if "\\\n" not in line:
        return line
    parts = []
    start = 0
    while (dollar := line.find("$", start)) >= 0:
        end = reference_end(line, dollar)
        parts += [line[start:dollar], " ".join(joined(part) for part in logical_lines(line[dollar:end]))]
        start = end
    return "".join(parts) + line[start:]
