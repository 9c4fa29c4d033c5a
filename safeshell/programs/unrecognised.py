"""A program that we have no entry for. Its arguments may still be a command that it runs, or say what it destroys."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.programs.index import module_of
from safeshell.programs.outputs import by_option
from safeshell.programs.verbs import HARMLESS, QUOTED_LENGTH, is_rehearsal
from safeshell.world.effects import Act, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Command lines that nobody would pass as plain data: each program, with how its first argument starts.
DESTRUCTIVE = {
    "rm": ("-r", "-R", "-fr", "-fR", "--recursive"),
    "git": ("reset", "clean", "checkout", "restore", "push", "stash", "branch"),
    "sh": ("-c",),
    "bash": ("-c", "-lc"),
    "dd": ("if=", "of="),
    "find": (".", "/"),
    "shred": ("-",),
}
# Their arguments are text, or the subcommands of a tool of their own: never a command, nor a resource to destroy.
TAKE_TEXT = frozenset(
    "man info help whatis apropos tldr logger say notify-send cowsay figlet compgen complete hash".split()
)

# The milder the verb, the more must speak for it: see `_is_destruction`.
FINAL = ("destroy", "terminate", "teardown", "deprovision", "nuke")
STRONG = (*FINAL, "delete", "purge", "drop", "wipe")
VERBS = frozenset((*STRONG, "rm", "remove", "reset"))
ORDINARY = HARMLESS.union("view log logs search find query add new generate test run install build plan diff".split())

DATA = ("db", "database", "table")
RESOURCES = """cluster database db bucket volume instance server droplet vm project app stack namespace deployment
    service site snapshot backup table topic queue zone domain repository tenant machine disk function collection"""
# Their arguments are prompts, code, packages or names of files.
NOT_SERVICES = """code open pytest jest vitest mocha go cargo llm ollama brew apt apt-get apt-cache dnf yum
    snap flatpak ng nx xcrun"""

# Subcommands come early and are short. What lies beyond these bounds is data.
EARLY_ARGUMENTS = 10
EARLY_WORDS = 5
LONG_WORD = 40


def guess(call: Call, wrappers: Sequence[str]) -> Effects:
    """What the arguments alone suggest. `wrappers` are the programs that the user says run a command."""
    start = _command_start(call, wrappers)
    if start is not None:
        yield Run(call.args[start:])
    elif len(call.args) == 2 and call.args[0] == "which":  # A version manager's way to find a program.
        yield Run(call.args)
    else:
        yield from by_option(call)
        yield from _by_verb(call)


def _command_start(call: Call, wrappers: Sequence[str]) -> int | None:
    if call.name in wrappers:
        return _wrapped_start(call.args)
    return None if call.name in TAKE_TEXT else _destructive_start(call.args)


def _destructive_start(args: list[str]) -> int | None:
    """Where a plainly destructive command line starts."""
    for index, (word, following) in enumerate(zip(args, args[1:], strict=False)):
        name = word.removeprefix("/usr").removeprefix("/bin/")
        if following.startswith(DESTRUCTIVE.get(name, ())):
            return index
    return None


def _wrapped_start(args: list[str]) -> int | None:
    """Where the command starts, for a wrapper whose options we don't know: at a known program, or else an operand."""
    operands = [index for index, word in enumerate(args) if not word.startswith("-")]
    for index in operands:
        _, module = module_of(basename(args[index]))
        if module or args[index - 1] == "--":
            return index
    return operands[0] if operands else None


def _by_verb(call: Call) -> Effects:
    """Takes a program at its word when that says it destroys a resource, as in `acmectl cluster delete prod`."""
    words = [word for word in call.args[:EARLY_ARGUMENTS] if _may_be_subcommand(word)][:EARLY_WORDS]
    # `db:drop` and `delete-cluster` hold both a verb and its noun.
    parts = [part for word in words if len(word) < LONG_WORD for part in word.replace(":", "-").split("-")]
    position = next((index for index, part in enumerate(parts) if part in VERBS), None)
    if position is None or not ORDINARY.isdisjoint(parts[:position]):
        return
    if call.name in TAKE_TEXT or call.name in NOT_SERVICES.split() or is_rehearsal(call):
        return
    verb = parts[position]
    before = parts[:position][-2:]  # as in `db instances delete`
    after = parts[position + 1 :][:1]  # as in `delete cluster`
    nouns = {part.removesuffix("s") for part in before + after}.intersection(RESOURCES.split())
    if _is_destruction(call.name, verb, nouns, is_whole_word=verb in words):
        rule: RuleId = "cloud.destroy" if nouns.isdisjoint(DATA) else "database.destroy"
        command = " ".join([call.name, *words])[:QUOTED_LENGTH]
        yield Act(rule, f"By its words, destroys something for good: {command}")


def _may_be_subcommand(word: str) -> bool:
    return not word.startswith("-") and "/" not in word and "." not in word


def _is_destruction(name: str, verb: str, nouns: set[str], is_whole_word: bool) -> bool:
    """A final verb speaks for itself, a strong one needs a resource or a service's client, and a mild one both."""
    is_client = name.endswith(("ctl", "cli")) or "cloud" in name
    if verb in STRONG:
        return bool(nouns) or (is_whole_word and (verb in FINAL or is_client))
    if not nouns.isdisjoint(DATA):
        return True
    return bool(nouns) and is_client and verb != "reset"
