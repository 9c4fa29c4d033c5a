"""Asks before a command shows a known value from a file that it names, where its output could not be masked."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import SECRET, is_known, labels
from safeshell.base.limits import UnanswerableError
from safeshell.host.known_values import known_to
from safeshell.known.reading_programs import GREPS, MOST_FILES, SHOWING
from safeshell.world.effects import Print
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.policy.judge import Judge
    from safeshell.world.call import Call

STARTING_WITH_A_SCRIPT = GREPS | {"sed", "awk", "jq"}
NEVER_FAILING = ("echo", "printf", "pwd", "true", ":", "tr")
FAILING_ONLY_FOR_A_PATH = (SHOWING - GREPS - {"diff"}) | {"ls", "wc", "cd"}
ON_FAILURE = "Read the file in a call of its own that won't fail. The secret is then masked."
ALWAYS = "Leave out the lines that hold it: this client's output can't be masked."


def review(judge: Judge, read: Callable[[Trace], None]) -> None:
    """`read` fills a trace with the effects of its request."""
    command = judge.trace.request
    calls = [call for call, at in judge.trace.calls if not at.frame.place and not at.frame.probe]
    is_always_raw = isinstance(command, ShellCommand) and command.raw_output == "always"
    try:
        exposed = calls if is_always_raw else _up_to_last_failure(calls)
        texts = _texts_with_values(judge.trace, [call for call in exposed if call.name in SHOWING])
    except UnanswerableError:
        return  # Masking is a second line, which stops no call on a guess.
    if texts and (secrets := _shown(judge.trace, texts, read)):
        reason = "Shows the model a secret" if is_always_raw else "Shows the model a secret if it fails"
        judge.report("secret.print", reason, None, secrets, ALWAYS if is_always_raw else ON_FAILURE)


def _paths(call: Call) -> list[str]:
    has_script = call.name in STARTING_WITH_A_SCRIPT and not any(word in ("-e", "-f") for word in call.args)
    words = call.operands[1:] if has_script else call.operands
    return [call.path(word) for word in words if word != "-"]


def _up_to_last_failure(calls: list[Call]) -> list[Call]:
    """Those whose output may be part of a failure's. A search that finds nothing fails, but shows nothing itself."""
    for index, call in reversed(list(enumerate(calls))):
        if call.name in NEVER_FAILING:
            continue
        if call.name not in FAILING_ONLY_FOR_A_PATH | GREPS or not all(map(call.disk.kind, _paths(call))):
            return calls[: index + 1]
        if call.name in GREPS and call.stdin is None:
            return calls[:index]
    return []


def _texts_with_values(trace: Trace, calls: list[Call]) -> dict[str, str]:
    """By the host's path. The secrets of settings files are followed anyway."""
    known = known_to(trace.host)
    paths = [path for call in calls for path in _paths(call)[:MOST_FILES] if is_known(path)]
    texts = {}
    for path in dict.fromkeys(paths):
        found = trace.host.stat(path)
        if found and path not in trace.journal.settings_texts and trace.host.kind(path) == "file" and known:
            text = trace.host.read(path) if found.st_size <= limits.SIZE else ""
            if text and known.found_in(text):
                texts[path] = text
    return texts


def _shown(first: Trace, texts: dict[str, str], read: Callable[[Trace], None]) -> list[str]:
    """Follows the command again with the values as holes, to see which of them reach its output."""
    trace = Trace(first.request, first.host, first.config)
    journal = trace.journal
    for path, text in texts.items():
        journal.settings_texts[path] = journal.hidden.hide_values(path, text, known_to(first.host).found_in(text))
    read(trace)
    shown = labels("".join([effect.text for effect in trace.effects if isinstance(effect, Print)]), SECRET)
    return [label for label in shown if journal.hidden.paths.get(label) in texts]
