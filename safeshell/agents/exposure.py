"""Tells before a call whether its output may hold a secret, since only then is it looked at afterwards."""

from __future__ import annotations

from safeshell.agents import output_notes
from safeshell.base.holes import UNREAD, is_known
from safeshell.base.limits import UnanswerableError
from safeshell.host.known_values import known_to
from safeshell.known.reading_programs import FILTERS, GIT_SHOWS_NO_CONTENT, GREPS, MOST_FILES, SHOW_NO_CONTENT, SHOWING
from safeshell.world.effects import OnPath
from safeshell.world.requests import FileTool, Patch, ShellCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.host.known_values import KnownValues
    from safeshell.world.call import Call
    from safeshell.world.trace import Context, Judgement, Trace


def expect_output(call: ToolCall, judgement: Judgement) -> None:
    """Leaves the note that has the output masked, if it may need that. What an ask names is the user's to approve."""
    trace = judgement.trace
    if trace.config.rules.get("secret.print") == "allow":
        return
    try:
        if _may_show(trace):
            asks = [one for one in (*judgement.findings, *judgement.allowed) if one.rule == "secret.print"]
            output_notes.expect_output(
                trace.host, call.session, call.id, [item for one in asks for item in one.items or [""]]
            )
    except (OSError, UnanswerableError):
        pass  # The second line must not stop a call.


def _may_show(trace: Trace) -> bool:
    request = trace.request
    if isinstance(request, Patch) or (isinstance(request, FileTool) and request.name == "Write"):
        return False
    known = known_to(trace.host)
    may_show_value = _may_show_any(trace, known) and bool(known)  # The values are read only if that matters.
    return may_show_value or any(_names_a_key(call) for call, _ in trace.calls if call.name in SHOWING)


def _names_a_key(call: Call) -> bool:
    """Whether a file that the call names may have a key written into it."""
    host = call.disk.host
    files = [path for path in map(call.path, call.operands[:MOST_FILES]) if host.kind(path) == "file"]
    if not files:
        return False
    from safeshell.known.keys import SCANNED, may_hold_key  # lazy

    return any(may_hold_key(host.read(file, SCANNED) or "") for file in files)


def _may_show_any(trace: Trace, known: KnownValues) -> bool:
    request = trace.request
    if not isinstance(request, FileTool | ShellCommand) or not trace.parsed:
        return True
    try:
        if isinstance(request, FileTool) and not trace.calls:  # Some clients answer an edit with the lines around it.
            return any(_may_hold(trace, one.path, known) for one in trace.effects if isinstance(one, OnPath))
        return any("/" in at.words[0] or _call_may_show(trace, call, at, known) for call, at in trace.calls)
    except UnanswerableError:
        return True


def _call_may_show(trace: Trace, call: Call, at: Context, known: KnownValues) -> bool:
    given = " ".join([*call.args, call.stdin or ""])
    reads_a_file = UNREAD in given and "<" in at.frame.text  # What comes by a pipe counts with the call that sent it.
    if known.may_be_in(given) or reads_a_file or not is_known("".join(call.args)):
        return True
    if call.name == "git":
        return _git_may_show(call)
    if call.name not in FILTERS:
        return call.name not in SHOW_NO_CONTENT
    words = call.operands if call.name in GREPS else [word for word in call.args if not word.startswith("-")]
    if call.name in GREPS:
        if call.has("-l", "-c", "-q"):
            return False
        words = words if call.has("-e", "-f") else words[1:]
        searches_here = call.stdin is None if call.name == "rg" else call.has("-r")
        words = words or (["."] if searches_here else [])
    return len(words) > MOST_FILES or any(_may_hold(trace, call.path(word), known) for word in words)


def _git_may_show(call: Call) -> bool:
    showing = GIT_SHOWS_NO_CONTENT.get(call.operand(0))
    options = [word[:3] if word.startswith("--") else word for word in call.operands if word.startswith("-")]
    return showing is None or any(letter in option for option in options for letter in showing)


def _may_hold(trace: Trace, path: str, known: KnownValues) -> bool:
    if trace.host.kind(path) == "dir" or (path in trace.journal.changes and not isinstance(trace.request, FileTool)):
        return True
    return bool(known) and known.may_be_in(trace.host.read(path) or "")
