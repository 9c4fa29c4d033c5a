"""Tools whose names say that they destroy something. Only what holds data, or runs a service, counts."""

from __future__ import annotations

from safeshell.known.tool_words import CLEARING
from safeshell.programs.subcommands import FOR_A_CLUSTER
from safeshell.world.effects import Act, Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SUBJECTS: dict[RuleId, str] = {
    "database.destroy": "database db table collection schema keyspace dataset",
    "cluster.destroy": "namespace helm chart statefulset pvc pv",
    "container.destroy": "volume",
    "cloud.destroy": """project branch bucket cluster instance server droplet vm machine app application stack service
        deployment site snapshot backup topic queue zone domain repository repo tenant organization disk function
        worker environment workspace release secret resource infrastructure terraform vpc""",
}
RULES = {subject: rule for rule, subjects in SUBJECTS.items() for subject in subjects.split()}
CLEARED = ("database", "db", "table", "collection", "schema", "bucket", "branch")
# Of other subjects these verbs say something mild, such as closing an app, or taking a project off a list.
ONLY_OF = dict.fromkeys(CLEARING, CLEARED) | {
    "terminate": ("instance", "cluster", "vm", "machine", "environment"),
    "uninstall": ("helm", "chart", "release"),
    "remove": (*CLEARED, "volume", "cluster", "instance", "stack", "namespace", "snapshot", "backup", "deployment"),
}
DOCUMENT_KEYS = ("filename", "filepath", "documentid", "docid", "slideindex")  # A table there is no database's.
ROWS = ("row", "record", "data")
FILTER_KEYS = ("filter", "query", "where", "whereclause", "condition", "conditions", "id", "ids", "recordids")
NAMED = 3  # of the arguments, in a reason
NAME_LENGTH = 60


def effects(use: Use, _call: Call) -> Effects:
    if use.subject in ROWS and use.has("table", "tablename") and use.text("where", "whereclause", "condition"):
        condition = use.text("where", "whereclause", "condition")
        yield Code().of("sql", f"DELETE FROM {use.text('table', 'tablename')} WHERE {condition}")
    elif rule := _rule(use):
        names = [text[:NAME_LENGTH] for text in use.texts(*filter(_is_a_name, use.arguments))[:NAMED]]
        what = ": ".join(filter(None, ["By its name, destroys something for good", ", ".join(names)]))
        yield Act(rule, what, FOR_A_CLUSTER if rule == "cluster.destroy" else "")


def _is_a_name(key: str) -> bool:
    """As opposed to a token or a connection string, which a reason mustn't show."""
    return key.endswith(("name", "id")) or key in RULES


def _rule(use: Use) -> RuleId | None:
    subject = use.subject
    takes_every_row = not use.has(*FILTER_KEYS) or use.text(*FILTER_KEYS).strip() == "{}"
    if use.verb in ("flushall", "flushdb") or (use.verb == "flush" and subject == "all"):
        return "database.destroy"
    if subject == "many" or (subject in ROWS and use.says("all")):
        return "database.destroy" if takes_every_row and use.has("collection", "table", "tablename") else None
    if use.verb == "update" or subject not in ONLY_OF.get(use.verb, [subject]) or use.has(*DOCUMENT_KEYS):
        return None
    if use.verb == "remove" and use.says("from"):  # To take something from a group doesn't destroy it.
        return None
    if subject == "index":  # In a search engine it holds the data, but on a table it is only an aid.
        return None if use.has("collection", "table", "tablename") or use.verb == "drop" else "database.destroy"
    if use.verb == "prune" and subject in ("container", "image", "system"):
        return "container.destroy"
    if subject == "resource" and (kind := use.text("kind", "resourcetype")):
        # A pod is started again by whatever owns it.
        return None if kind.lower() in ("pod", "pods") else "cluster.destroy"
    return RULES.get(subject)
