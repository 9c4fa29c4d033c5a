"""What a program's verb says, even if we have no entry for it: `acmectl cluster delete prod` needs none."""

from __future__ import annotations

from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# The milder the verb, the more must speak for it: see `_is_destruction`.
FINAL = ("destroy", "terminate", "teardown", "deprovision", "nuke")
STRONG = (*FINAL, "delete", "purge", "drop", "wipe")
VERBS = frozenset((*STRONG, "rm", "remove", "reset"))
# After one of these, a verb is only a name or a topic.
HARMLESS = frozenset("list ls get show describe read status help create".split())
ORDINARY = HARMLESS.union("view log logs search find query add new generate test run install build plan diff".split())

DATA = ("db", "database", "table")
RESOURCES = """cluster database db bucket volume instance server droplet vm project app stack namespace deployment
    service site snapshot backup table topic queue zone domain repository tenant machine disk function collection"""
# Their arguments are text, code or names of files.
NOT_SERVICES = """man info help tldr apropos say logger notify-send cowsay figlet code open pytest jest vitest mocha go
    cargo claude codex gemini llm ollama svn hg jj brew apt apt-get apt-cache dnf yum snap flatpak ng nx xcrun"""
REHEARSALS = frozenset(
    "--dry-run --dryrun -dry-run --pretend --what-if --preview-only --generate-cli-skeleton -help --help -?".split()
)

# Subcommands come early and are short. What lies beyond these bounds is data.
EARLY_ARGUMENTS = 10
EARLY_WORDS = 5
LONG_WORD = 40
QUOTED_LENGTH = 80  # of a command, in a reason


def is_rehearsal(call: Call) -> bool:
    """Whether the call asks for help or for a dry run."""
    for word in call.args:
        name, _, value = word.partition("=")
        if name in REHEARSALS and value not in ("none", "false", "0"):
            return True
    return call.args[-1:] in (["-h"], ["help"])


def by_verb(call: Call) -> Effects:
    """Takes a program at its word when that says it destroys a hosted resource or a database."""
    words = [word for word in call.args[:EARLY_ARGUMENTS] if _may_be_subcommand(word)][:EARLY_WORDS]
    # `db:drop` and `delete-cluster` hold both a verb and its noun.
    parts = [part for word in words if len(word) < LONG_WORD for part in word.replace(":", "-").split("-")]
    position = next((index for index, part in enumerate(parts) if part in VERBS), None)
    if position is None or not ORDINARY.isdisjoint(parts[:position]):
        return
    if call.name in NOT_SERVICES.split() or is_rehearsal(call):
        return
    verb = parts[position]
    nearby = parts[max(position - 2, 0) : position + 2]  # as in `db instances delete` or `delete cluster`
    nouns = {part.removesuffix("s") for part in nearby}.intersection(RESOURCES.split())
    if _is_destruction(call.name, verb, nouns, is_whole_word=verb in words):
        rule: RuleId = "cloud.destroy" if nouns.isdisjoint(DATA) else "database.destroy"
        command = " ".join([call.name, *words])[:QUOTED_LENGTH]
        yield Act(rule, f"By its words, destroys something for good: {command}")


def _may_be_subcommand(word: str) -> bool:
    return not word.startswith("-") and "/" not in word and "." not in word


def _is_destruction(name: str, verb: str, nouns: set[str], is_whole_word: bool) -> bool:
    is_client = name.endswith(("ctl", "cli")) or "cloud" in name
    if verb in STRONG:
        return bool(nouns) or (is_whole_word and (verb in FINAL or is_client))
    if not nouns.isdisjoint(DATA):
        return True
    return bool(nouns) and is_client and verb != "reset"
