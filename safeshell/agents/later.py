"""Answers the events after a call and on a prompt. They tell and mask: a fault here stops nothing."""

from __future__ import annotations

import time

from safeshell import config as configuration
from safeshell.agents import output_notes
from safeshell.agents.protocols import Event, ToolCall, filled, merged
from safeshell.base import jsontext
from safeshell.base.limits import cause_of
from safeshell.base.verdict import printable
from safeshell.host import sessions
from safeshell.net import edits, pending
from safeshell.system import with_native_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.known.client_record import Json, Later, Protocol


def respond_later(event: Json, protocol: Protocol, later: Later) -> Json:
    replacement: Json = {}
    notices: list[str] = []
    try:
        if later.moment == "after":
            call = ToolCall(event, protocol)
            replacement, notices = _masked(call, later)
            notices += _after(call, protocol)
        else:
            notices = _prompt(Event(event, protocol), protocol)
    except Exception as error:
        fault: Json = {protocol.notice: printable(f"safeshell could not see what has changed: {cause_of(error)}.")}
        return merged(merged(_told(later, notices) if notices else {}, replacement), fault)
    return merged(_told(later, notices), replacement) if notices else {}


def _told(later: Later, notices: list[str]) -> Json:
    return filled(later.reply, with_native_paths("\n".join(notices)))


def _masked(call: ToolCall, later: Later) -> tuple[Json, list[str]]:
    """The reply that takes the secrets out of the output, and its notice."""
    host = call.host()
    approved = output_notes.take_output(host, call.session, call.id)
    if approved is None:
        return {}, []
    from safeshell.agents.masking import masked_reply, notice_of_leak  # lazy

    if not later.replacement:
        return {}, notice_of_leak(call, host, approved)
    reply, notice = masked_reply(call, host, later.replacement, approved)
    return reply, [notice] if notice else []


def _after(call: ToolCall, protocol: Protocol) -> list[str]:
    ended = time.time()
    host = call.host()
    awaited = pending.find(host, call.session, call.id)
    if not awaited:
        return []
    if awaited["is_plain_edit"]:
        if not edits.has_run(host, awaited):
            edits.finish(host, awaited)
        return []
    from safeshell.net.status import Ahead  # lazy

    with Ahead(host, "" if awaited["only"] else awaited["root"]) as ahead:
        from safeshell.net.watch import Watch  # lazy

        with Watch(host, configuration.load(host), call.session, ahead) as watch:
            watch.after(call.id, _runs_on(call, protocol), ended, _seconds_of(call))
            if awaited["was_asked"]:
                from safeshell.agents import refusals  # lazy

                refusals.lift(host, call.id)
    return watch.notices


def _seconds_of(call: ToolCall) -> float | None:
    """For how long it ran, without the time at a prompt. The resident server is given that as text."""
    milliseconds = str(call.fields.get("duration_ms"))
    return int(milliseconds) / 1000 if milliseconds.isdecimal() else None


def _runs_on(call: ToolCall, protocol: Protocol) -> bool:
    """Whether the client has left the call running in the background."""
    if call.tool == "Monitor" or any(call.arguments.get(name) == value for name, value in protocol.detaching.items()):
        return True
    response = call.fields.get("tool_response") if protocol.task_field else None
    if isinstance(response, str) and protocol.task_field in response and response.startswith("{"):
        response = jsontext.loads(response)  # The resident server is given it as text.
    return isinstance(response, dict) and bool(response.get(protocol.task_field))


def _prompt(event: Event, protocol: Protocol) -> list[str]:
    host = event.host()
    is_users = not event.prompt.lstrip().startswith(protocol.own_prompts)
    try:
        return _end_calls(event, host, is_users)
    finally:  # Nothing that fails above may leave the agent its credit.
        session = sessions.new_turn("", has_later_events=True) if is_users else sessions.load(host, event.session)
        session["prompts"].append(event.turn)
        session["has_later_events"] = True
        sessions.save(host, event.session, session)
        if is_users:
            output_notes.clear_outputs(host, event.session)


def _end_calls(event: Event, host: Host, is_users: bool) -> list[str]:
    """Entering the store also lets what is old expire, at the first prompt of each session if not before."""
    config = configuration.load(host)
    if not config.undo:
        return []
    from safeshell.net.watch import Watch  # lazy

    with Watch(host, config, event.session) as watch:
        watch.prompt(event.prompt, is_users)
    return watch.notices
