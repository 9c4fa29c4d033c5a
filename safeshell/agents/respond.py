"""From an event to a reply. The hook, the resident server and the SDK callback all come through here."""

from __future__ import annotations

from safeshell.agents.protocols import ToolCall, protocol_for, worded
from safeshell.base.verdict import printable
from safeshell.known.client_record import TIMEOUT
from safeshell.known.clients import CLAUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.client_record import Json, Later

DEADLINE = TIMEOUT - 5  # seconds for a call; some clients run the command when their own timeout comes first


def respond(event: object, agent: str = CLAUDE.name, name: str = "") -> Json:
    """The reply in the client's words, empty to pass. Raises ValueError for an event that can't be read.

    `name` is the event's, if the entry says that it is not the one before a call.
    """
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    protocol = protocol_for(agent, event)
    if later := later_event(event, agent, name):
        from safeshell.agents.later import respond_later  # lazy

        return respond_later(event, protocol, later)
    if name:
        return {}
    from safeshell.agents.before import respond_before  # lazy

    return respond_before(ToolCall(event, protocol), protocol)


def later_event(event: object, agent: str = CLAUDE.name, name: str = "") -> Later | None:
    """None unless it is one of those that can stop nothing."""
    if not isinstance(event, dict):
        return None
    return protocol_for(agent, event).later.get(name or str(event.get("hook_event_name")))


def failing_closed(event: object, reason: str) -> Json:
    """Claude Code's reply when there is no verdict. A later event stops nothing."""
    return {} if later_event(event) else worded(CLAUDE.protocol, "deny", reason)


def refusal(error: BaseException) -> str:
    """What to say when there is no verdict to give."""
    cause = str(error) if isinstance(error, ValueError | TimeoutError) else repr(error)
    is_damaged = isinstance(error, ImportError | SyntaxError)
    remedy = "It is damaged, so reinstall it" if is_damaged else "Run `safeshell doctor`"
    return printable(f"safeshell could not check this call, so it is refused: {cause}. {remedy}.")
