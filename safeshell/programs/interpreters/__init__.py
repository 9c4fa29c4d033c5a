"""Interpreters. This is what they share: reading options that we may not know, and running a script."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import LimitError
from safeshell.base.paths import basename
from safeshell.known.places import LIBRARIES, passes_through
from safeshell.programs.index import module_of
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SCRIPT_ENDINGS = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".pl", ".rb", ".php")
IMPLIED_ENDINGS = {"javascript": (".js", ".ts", "/index.js"), "python": ("/__main__.py",), "ruby": (".rb",)}
MAX_READINGS = 8


def readings(call: Call, most: int = MAX_READINGS) -> list[Call]:
    """The call as we have read it. Where an option that we don't list may have a value, also as if it had."""
    args = _without_unlisted_value(call)
    if args is None:
        return [call]
    if most == 1:
        raise LimitError("too many unknown options of an interpreter")
    other = call.sub([])
    other.args = args
    other.read(call.grammar, args)
    return [call, *readings(other, most - 1)]


def _without_unlisted_value(call: Call) -> list[str] | None:
    """The words without the first unlisted option that could hide the code, and without what would be its value."""
    if not call.unlisted:
        return None
    options = call.args[: len(call.args) - len(call.operands)]
    for index, word in enumerate(options):
        is_bundle = word.startswith("-") and not word.startswith("--")
        if is_bundle and any("-" + letter in call.unlisted for letter in word[1:-1]):
            return call.args[:index] + call.args[index + 1 :]
    last = options[-1]
    is_unlisted = last in call.unlisted or (not last.startswith("--") and "-" + last[-1:] in call.unlisted)
    is_only_script = len(call.operands) == 1 and call.operand(0).endswith(SCRIPT_ENDINGS)
    return options[:-1] + call.operands[1:] if is_unlisted and call.operands and not is_only_script else None


def script(call: Call, language: str, words: list[str]) -> Effects:
    """Runs the file that the first word names, or else standard input."""
    path, *args = words or ["-"]
    if path == "-":
        if call.stdin:
            yield Code(args, stdin="").of(language, call.stdin)
        return
    name = basename(path)
    path = file_of(call, language, path)
    # A launcher such as manage.py says nothing by its text, but we may know it by its name.
    may_be_launcher = "." in name or "bin/" in path or name in ("artisan", "ace") or not call.kind(path)
    is_installed = is_known(path) and passes_through(path, LIBRARIES)
    if not is_installed and call.kind(path) != "dir":
        yield Code(args).of(language, path=path)
    _, module = module_of(name)
    if may_be_launcher and module:
        yield Run([name, *args])
    elif not is_installed:
        from safeshell.programs.databases.seeds import run_of_data_script  # lazy

        yield from run_of_data_script(call, path, args)


def file_of(call: Call, language: str, word: str) -> str:
    """The file that is run for a word, which may name a folder or leave the ending out."""
    if call.kind(word) == "file":
        return word
    return next(filter(call.kind, [word + ending for ending in IMPLIED_ENDINGS.get(language, ())]), word)
