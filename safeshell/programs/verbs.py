"""What the verb of an unknown program says: `acmectl cluster delete prod` needs no entry."""

from __future__ import annotations

from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FINAL = ("destroy", "terminate", "teardown", "deprovision", "nuke")
STRONG = (*FINAL, "delete", "purge", "drop", "wipe")
VERBS = frozenset((*STRONG, "rm", "remove", "reset"))
HARMLESS = frozenset("list ls get show describe read status help create".split())
ORDINARY = HARMLESS.union("view log logs search find query add new generate test run install build plan diff".split())
RESOURCES = """cluster database db bucket volume instance server droplet vm project app stack namespace deployment
    service site snapshot backup table topic queue zone domain repository tenant machine disk function collection"""
# Their arguments are text, code or names of files.
NOT_SERVICES = """man info help tldr apropos say logger notify-send cowsay figlet code open pytest jest vitest mocha go
    cargo claude codex gemini llm ollama svn hg jj brew apt apt-get apt-cache dnf yum snap flatpak ng nx xcrun"""


def is_rehearsal(call: Call) -> bool:
    """Whether the call asks for help or for a dry run."""
    dry = "--dry-run --dryrun -dry-run --pretend --what-if --preview-only --generate-cli-skeleton -help --help -?"
    given = (word.partition("=") for word in call.args)
    is_dry = any(name in dry.split() and value not in ("none", "false", "0") for name, _, value in given)
    return is_dry or call.args[-1:] in (["-h"], ["help"])


def by_verb(call: Call) -> Effects:
    words = [word for word in call.args[:10] if word[:1] != "-" and "/" not in word and "." not in word][:5]
    parts = [part for word in words if len(word) < 40 for part in word.replace(":", "-").split("-")]
    at = next((index for index, part in enumerate(parts) if part in VERBS), None)
    if at is None or not ORDINARY.isdisjoint(parts[:at]) or call.name in NOT_SERVICES.split() or is_rehearsal(call):
        return
    verb, nearby = parts[at], parts[max(at - 2, 0) : at + 2]
    nouns = {part.removesuffix("s") for part in nearby}.intersection(RESOURCES.split())
    is_data = not nouns.isdisjoint(("db", "database", "table"))
    is_client = call.name.endswith(("ctl", "cli")) or "cloud" in call.name
    if verb in STRONG:
        destroys = bool(nouns) or (verb in words and (verb in FINAL or is_client))
    else:
        destroys = is_data or (bool(nouns) and verb != "reset" and is_client)
    if destroys:
        rule: RuleId = "database.destroy" if is_data else "cloud.destroy"
        yield Act(rule, f"By its words, destroys something for good: {' '.join([call.name, *words])[:80]}")
