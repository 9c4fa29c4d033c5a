"""Answers the events after a call and on a prompt. They only ever tell: a fault here stops nothing."""

from __future__ import annotations

from safeshell import config as configuration
from safeshell.agents.protocols import Event, ToolCall, filled
from safeshell.base import jsontext
from safeshell.base.limits import cause_of
from safeshell.base.verdict import printable
from safeshell.host import sessions
from safeshell.net import pending

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.client_record import Json, Later, Protocol


def respond_later(event: Json, protocol: Protocol, later: Later) -> Json:
    try:
        notices = (
            _after(ToolCall(event, protocol)) if later.moment == "after" else _prompt(Event(event, protocol), protocol)
        )
    except Exception as error:
        return {protocol.notice: printable(f"safeshell could not see what has changed: {cause_of(error)}.")}
    return filled(later.reply, "\n".join(notices)) if notices else {}


def _after(call: ToolCall) -> list[str]:
    host = call.host()
    awaited = pending.find(host, call.session, call.id)
    if not awaited:
        return []
    from safeshell.net.watch import Watch  # lazy

    with Watch(host, configuration.load(host), call.session) as watch:
        watch.after(call.id, _runs_on(call))
        if awaited["was_asked"]:
            from safeshell.agents import refusals  # lazy

            refusals.lift(host, call.id)
    return watch.notices


def _runs_on(call: ToolCall) -> bool:
    response = call.fields.get("tool_response")
    if isinstance(response, str) and "backgroundTaskId" in response and response.startswith("{"):
        response = jsontext.loads(response)  # The resident server is given it as text.
    is_detached = call.arguments.get("is_background") or call.arguments.get("mode") == "async"  # Gemini, Copilot
    return (
        call.tool == "Monitor"
        or bool(is_detached)
        or (isinstance(response, dict) and bool(response.get("backgroundTaskId")))
    )


def _prompt(event: Event, protocol: Protocol) -> list[str]:
    from safeshell.net.watch import Watch  # lazy

    host = event.host()
    config = configuration.load(host)
    is_users = not event.prompt.lstrip().startswith(protocol.own_prompts)
    if is_users:  # At once, since nothing that fails below may leave the agent its credit.
        sessions.save(host, event.session, sessions.new_turn(event.turn, has_later_events=True))
    if not config.undo:
        return []
    with Watch(host, config, event.session) as watch:
        watch.prompt(event.turn, event.prompt, is_users)
    return watch.notices
