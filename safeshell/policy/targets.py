"""What a finding is about, in a form that is the same however the call is spelt, and that differs for anything else.

Where we can't be sure that two spellings mean one thing, they have two targets, and the user is asked again.
"""

from __future__ import annotations

from safeshell.base.holes import is_known, quote, show
from safeshell.base.options import Options
from safeshell.base.paths import basename, lineage, normal, with_home
from safeshell.host.grants import digest
from safeshell.host.known_values import known_to
from safeshell.known.redact import redact
from safeshell.known.rules import LOSING_FILES
from safeshell.losses.zones import Zones
from safeshell.policy import STEP
from safeshell.world.effects import Delete
from safeshell.world.requests import FileTool, OtherTool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.verdict import Finding
    from safeshell.host import Host
    from safeshell.host.grants import Target
    from safeshell.world.call import Call
    from safeshell.world.trace import Trace

NAMING_FILES = (*LOSING_FILES, "files.protected", "system.config", "secret.permissions")  # rules whose items are files
# These say that we can't tell what happens, so nothing less than the whole command stands for it.
UNKNOWING = ("files.unknown", "files.unset", "shell.unread", "shell.limit", "network.code", "internal.error")
# These change nothing about what the call that they start acts on.
MERE_STARTERS = frozenset({"bash", "sh", "zsh", "dash", "env", "time", "timeout", "nice", "nohup", "stdbuf", "command"})
# With one of these words, a command may point a later call at another host, cluster or account.
AIMING = frozenset(
    {"source", ".", "eval", "read", "unset", "kubectx", "kubens", "use-context", "set-context", "context", "workspace"}
    | {"config", "account", "stack", "login", "link"}
)
SEPARATORS = str.maketrans(";&|()", "     ")
SHOWN = 300  # characters of a target
REDACTED = 4_000  # characters that are searched for secrets to give those


def targets_of(finding: Finding, trace: Trace) -> list[Target]:
    """Empty if there is nothing to know it by again."""
    rule = finding.rule
    if rule in NAMING_FILES and finding.items and all(map(is_known, finding.items)):
        return _paths(rule, _files_or_folders(finding, trace), trace)
    if rule == "secret.print" and (files := _printed_files(finding, trace)):
        return _paths(rule, files, trace)
    names_variables = rule == "secret.print" and all(item[1:].isupper() and item[0] == "$" for item in finding.items)
    if finding.items and (names_variables or rule == "git.strand") and not _is_elsewhere(finding, trace):
        return [
            {"rule": rule, "kind": "name", "key": digest(item), "shown": shown(item, trace.host)}
            for item in finding.items
        ]
    return _call(finding, trace)


def shown(text: str, host: Host) -> str:
    """What may be stored of a text."""
    masked = redact(known_to(host).removed_from(show(text[:REDACTED])))
    return masked if len(masked) <= SHOWN else masked[:SHOWN] + "…"


def path_of(name: str, host: Host) -> str:
    """The file that a finding's item names."""
    return normal(with_home(name, host.home), host.project or "/")


def _paths(rule: str, paths: list[str], trace: Trace) -> list[Target]:
    zones = Zones(trace.host, trace.config)
    return [{"rule": rule, "kind": "path", "key": path, "shown": zones.name(path)} for path in dict.fromkeys(paths)]


def _files_or_folders(finding: Finding, trace: Trace) -> list[str]:
    """For each file, the folder that it is deleted with, or else itself."""
    deletes = [effect for effect in trace.effects if isinstance(effect, Delete) and effect.at.span == finding.span]
    folders = {effect.path for effect in deletes if effect.recursive}
    paths = []
    for name in finding.items:
        file = path_of(name, trace.host)
        paths.append(next((above for above in reversed(lineage(file)) if above in folders), file))
    return paths


def _printed_files(finding: Finding, trace: Trace) -> list[str]:
    """A secret is labelled without its folder, so this is empty unless the call names each file outright."""
    host = trace.host
    calls = _calls_in(finding, trace)
    if len(calls) != 1 or calls[0].stdin or not all(map(is_known, calls[0].args)) or _is_elsewhere(finding, trace):
        return []
    paths = [calls[0].path(word) for word in calls[0].operands]
    if any(host.kind(path) == "dir" for path in paths):
        return []
    files = [path for path in paths if host.kind(path) == "file"]
    if not all(any(basename(file) in item for file in files) for item in finding.items):
        return []
    return [file for file in files if any(basename(file) in item for item in finding.items)]


def _is_elsewhere(finding: Finding, trace: Trace) -> bool:
    return any(at.frame.place for _, at in trace.calls if at.span == finding.span)


def _calls_in(finding: Finding, trace: Trace) -> list[Call]:
    """Those that the finding's part of the command makes. A shell that starts nothing is a call in its own right."""
    calls = [call for call, at in trace.calls if at.span == finding.span and not at.frame.probe]
    return [call for call in calls if call.name not in MERE_STARTERS] or calls


def _call(finding: Finding, trace: Trace) -> list[Target]:
    """The calls' words, input, directory and variables, with what the rule makes of them. Or else the whole request."""
    request = trace.request
    calls = _calls_in(finding, trace)
    code = [request.text, *[text for _, at in trace.calls if at.span == finding.span for text in at.frame.sources]]
    words = " ".join(dict.fromkeys(code)).translate(SEPARATORS).split()
    assignments = [word for word in words if "=" in word and _is_variable(word.lstrip("'\"").partition("=")[0])]
    texts = [text for call in calls for text in (call.name, call.cwd, call.stdin or "", *call.args)]
    is_expanded = any(sign in word for word in assignments for sign in "$`'\"\\")
    may_aim_elsewhere = is_expanded or trace.loads_settings or not AIMING.isdisjoint(words)
    is_plain = all(map(is_known, texts)) and not may_aim_elsewhere
    identity: list[object]
    cwd = trace.host.cwd
    if isinstance(request, FileTool | OtherTool):
        identity = [request.name, sorted(request.arguments.items()), cwd]
        label = f"{request.name} with these very arguments"
    elif calls and is_plain and finding.rule not in UNKNOWING:
        identity = [assignments, *[[call.name, _words(call), call.stdin or "", call.cwd] for call in calls]]
        label = " ".join([*assignments, "; ".join(dict.fromkeys(map(_spelling, calls)))])
        cwd = calls[0].cwd
    elif request.text:
        identity = [request.text.strip(), assignments, texts, cwd]
        label = request.text.strip()
    else:
        return []
    if finding.rule != "system.kill":  # Its reason names processes, which are new each time.
        _, _, reason = finding.reason.rpartition(STEP)
        identity += [reason, sorted(finding.items)]
    where = "" if cwd == trace.host.project else f" (in {Zones(trace.host, trace.config).name(cwd)})"
    return [{"rule": finding.rule, "kind": "call", "key": digest(identity), "shown": shown(label, trace.host) + where}]


def _is_variable(name: str) -> bool:
    """Programs read upper-case names, as `PGHOST`, and compound ones, as `npm_config_registry`."""
    return name.isidentifier() and (name.isupper() or "_" in name)


def _spelling(call: Call) -> str:
    return " ".join([quote(word) if " " in word else word for word in (call.name, *call.args)])


def _words(call: Call) -> list[object]:
    """Each option that the grammar lists by one spelling. Where it lists them all, the flags are in one order too."""
    inner = call.inner
    if inner and inner.args and call.args[-len(inner.args) :] == inner.args:
        return [*call.args[: -len(inner.args)], _words(inner)]
    options = Options()
    options.read(call.grammar, call.args)
    if options.unlisted:
        return [call.grammar.name_of(word) for word in call.args]
    flags = sorted(name for name, value in options.given if not value)
    valued = [[name, value] for name, value in options.given if value]
    return [flags, valued, options.operands]
