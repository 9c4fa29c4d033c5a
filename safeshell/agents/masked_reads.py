"""Has Read and Grep show settings files with their secrets masked, in place of an ask.

The call's input is rewritten before it runs, so nothing rests on the hook that comes after it.
"""

from __future__ import annotations

from safeshell import api
from safeshell.agents import output_notes
from safeshell.base.holes import SECRET, fill, is_known, labels
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, normal, relative, with_home, within
from safeshell.base.verdict import printable
from safeshell.host import Host
from safeshell.host.read_rules import may_restrict
from safeshell.host.settings_files import masked_text
from safeshell.known.secrets import SECRET_MASK
from safeshell.system import from_native, native
from safeshell.world.effects import Print
from safeshell.world.requests import FileTool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.known.client_record import Json
    from safeshell.world.trace import Judgement, Trace

ADVICE = (
    f"{SECRET_MASK} stands for a secret, which is still in the file. To change the file, edit the lines around the"
    " secrets. Never write the mask, and don't write the whole file again."
)
MOST_LINES = 50  # that are told of the files which a search leaves out
LONGEST_LINE = 300  # characters of each


class MaskedRead:
    """A call's new input. If it `needs_approval`, the client would ask about our copy, though not about the file."""

    def __init__(self, arguments: Json, context: str, needs_approval: bool) -> None:
        self.arguments = arguments
        self.context = context  # for the model
        self.needs_approval = needs_approval


def masked_read(call: ToolCall, ask: Judgement) -> MaskedRead | None:
    """None if the call has to ask after all."""
    trace = ask.trace
    if not trace.journal.reads_settings or any(finding.rule != "secret.print" for finding in ask.findings):
        return None
    key = "file_path" if call.tool == "Read" else "path"
    word = call.arguments.get(key) or "."
    if not isinstance(word, str):
        return None
    host = trace.host
    word = from_native(word)
    path = normal(with_home(word, host.home), host.cwd)
    try:
        if call.tool == "Grep" and host.kind(host.real(path)) == "dir":
            return _search_without_secrets(call, trace)
        text = masked_text(host, path) if _is_read_freely(host, path) else None
        if not text:
            return None
        copy = output_notes.put_copy(host, call.session, call.id, basename(path), text)
    except (OSError, UnicodeError, UnanswerableError):
        return None
    context = f"safeshell: You are shown {printable(path)} with its secrets masked. {ADVICE}"
    return MaskedRead(call.arguments | {key: native(copy)}, context, needs_approval=True)


def _is_read_freely(host: Host, path: str) -> bool:
    """Whether the client would read the file with no prompt, so that we approve nothing in the user's place."""
    start = host.client_directory
    is_inside = within(host.real(path), host.real(start)) and any(
        within(path, top) for top in (start, host.real(start))
    )
    return is_inside and host.can_be_project(host.real(start)) and not may_restrict(host, [path, host.real(path)])


def _search_without_secrets(call: ToolCall, trace: Trace) -> MaskedRead | None:
    """The search leaves out the files whose secrets it would show, and the model is told their lines, masked."""
    host = trace.host
    shown = "".join([effect.text for effect in trace.effects if isinstance(effect, Print)])
    files = trace.journal.hidden.paths
    if not all(label in files for label in labels(shown, SECRET)):
        return None
    names = sorted({basename(files[label]) for label in labels(shown, SECRET)})
    left_out = [path for path in trace.journal.settings_texts if basename(path) in names]
    is_plain = all(name.replace(".", "").replace("-", "").replace("_", "").isalnum() for name in names)
    if not is_plain or not all(_is_read_freely(host, path) for path in left_out):
        return None
    globs = " ".join([str(call.arguments.get("glob") or ""), *["!" + name for name in names]])
    arguments = call.arguments | {"glob": globs.strip()}
    again = Host(host.cwd, host.environ, host.workspace)
    if api.judge(FileTool("Grep", arguments), again, trace.config, lambda ask: ask).findings:
        return None
    lines = [line for line in fill(shown, SECRET_MASK, SECRET).split("\n") if is_known(line)]
    lines = [printable(line.rstrip()[:LONGEST_LINE]) for line in lines if any(name in line for name in names)]
    where = ", ".join([printable(relative(path, host.project or "/")) for path in left_out])
    found = "Its lines there, with the secrets masked:" if lines else "Read shows each with its secrets masked."
    context = "\n".join([f"safeshell: This search leaves out {where}. {found}", *lines[:MOST_LINES], ADVICE])
    return MaskedRead(arguments, context, needs_approval=False)
