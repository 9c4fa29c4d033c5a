"""Tools that run a command line, a program with its arguments, or code."""

from __future__ import annotations

from safeshell.base.holes import quote, without_holes
from safeshell.base.paths import with_home
from safeshell.evaluate.other_tools.places import place_of
from safeshell.evaluate.other_tools.uses import words_of
from safeshell.known.tool_words import ARGUMENT_KEYS, BROWSER_WORDS, CODE_KEYS, COMMAND_KEYS, LINES_KEYS, PROGRAMS
from safeshell.programs.index import module_of
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FOLDER_KEYS = ("cwd", "workdir", "workingdir", "workingdirectory", "directory", "dir", "dirpath", "folder")
LANGUAGES = dict.fromkeys(["shell", "bash", "sh", "zsh"], "shell") | {
    "python": "python",
    "python3": "python",
    "node": "javascript",
    "nodejs": "javascript",
}
KUBECTL_VALUES = {"namespace": "--namespace", "labelselector": "--selector", "output": "--output"}
REDIS_WIPES = ("flushall", "flushdb")


def effects(use: Use, call: Call) -> Effects:
    line = _command_line(use)
    if use.says("kubectl") and " " not in use.text(*COMMAND_KEYS) and (words := _kubectl_words(use)):
        yield Run(["kubectl", *words])
        return
    place = place_of(use)
    folder = use.text(*FOLDER_KEYS)
    cwd = (folder if place else with_home(folder, call.disk.host.home)) or None
    language, code = _code(use) if use.has(*CODE_KEYS) else ("", "")
    if language:
        yield Code(cwd=cwd, place=place).of(language, code)
    lines = [line] if use.has(*COMMAND_KEYS) else []
    if program := _implied_program(use, line):
        lines.append(f"{program} {line}")
    for text in lines:
        yield Code(cwd=cwd, env=_variables(use), stdin=use.text("stdin") or None, place=place).of("shell", text)


def _code(use: Use) -> tuple[str, str]:
    """Its language, or "" if we have no reader for that, and the text to read."""
    from safeshell.evaluate.other_tools.code import by_form, without_magics  # lazy

    text = use.text(*CODE_KEYS)
    given = use.text("language").lower()
    language = next((LANGUAGES[word] for word in [given, *use.words] if word in LANGUAGES), "")
    if language:
        return language, without_magics(text) if language == "python" else text
    is_foreign = given not in ("", "javascript", "js", "typescript") or use.says(*BROWSER_WORDS)
    return ("", text) if is_foreign else by_form(text)


def _command_line(use: Use) -> str:
    """A list is one command's words, unless its key or its first item shows that each is a command."""
    commands = use.texts(*COMMAND_KEYS)
    is_words = len(commands) > 1 and " " not in commands[0] and not use.has(*LINES_KEYS)
    command = " ".join(map(quote, commands)) if is_words else "\n".join(commands)
    is_list = any(isinstance(use.arguments.get(key), list) for key in ARGUMENT_KEYS)
    arguments = [quote(word) if is_list else word for word in use.texts(*ARGUMENT_KEYS)]
    return " ".join([command, *arguments]).strip(" ")


def _implied_program(use: Use, line: str) -> str:
    """A tool that is named after a program may take only what follows that program's name."""
    first = line.partition(" ")[0].strip("'")
    if first.lower() in REDIS_WIPES:
        return "redis-cli"
    program = next((word for word in [*use.words, *words_of(use.name)] if word in PROGRAMS), "")
    _, module = module_of(first)
    is_whole = first == program or (module and use.has(*COMMAND_KEYS))
    return "" if is_whole else program


def _variables(use: Use) -> dict[str, str]:
    given = use.arguments.get("env")
    pairs = given.items() if isinstance(given, dict) else ()
    return {str(name): without_holes(value) for name, value in pairs if isinstance(value, str)}


def _kubectl_words(use: Use) -> list[str]:
    """For `kubectl_delete` and its kin, and for `kubectl_generic`, whose subcommand is an argument."""
    words = use.texts("command", "subcommand") or use.words[use.words.index("kubectl") + 1 :][:1]
    if not words or use.verb == "exec":
        return []
    words += [word for word in use.texts("resourcetype", "resource", "kind", "name") if word]
    words += [f"{option}={use.text(key)}" for key, option in KUBECTL_VALUES.items() if use.has(key)]
    words += ["--all-namespaces"] if use.is_set("allnamespaces") else []
    flags = use.arguments.get("flags")
    for name, value in flags.items() if isinstance(flags, dict) else ():
        if value is not False:
            words.append(without_holes(f"--{name}" if value is True else f"--{name}={value}"))
    return words + use.texts(*ARGUMENT_KEYS)
