"""A callback for Claude's Python Agent SDK, for each of `EVENTS`: `HookMatcher(hooks=[guard])`."""

import asyncio
import threading
from concurrent.futures import Future
from typing import Any

from safeshell.agents.once import respond
from safeshell.agents.respond import DEADLINE, failing_closed, refusal
from safeshell.known.clients import CLAUDE

EVENTS = ("PreToolUse", *CLAUDE.protocol.later)


async def guard(event: object, tool_use_id: str | None = None, context: object = None) -> Any:
    """Never raises, since the SDK runs the command when a callback does.

    The reply is `Any` so that it fits the SDK's own type, which we don't import.
    """
    reply: Future[object] = Future()
    try:
        # Not one of the loop's threads: a check that hangs would use those up, and keep the program from ending.
        threading.Thread(target=_check, args=(event, reply), daemon=True).start()
        return await asyncio.wait_for(asyncio.wrap_future(reply), DEADLINE)
    except TimeoutError:
        return failing_closed(event, refusal(TimeoutError(f"no verdict in {DEADLINE} seconds")))
    except Exception as error:
        return failing_closed(event, refusal(error))


def _check(event: object, reply: Future[object]) -> None:
    if reply.set_running_or_notify_cancel():
        try:
            reply.set_result(respond(event))
        except Exception as error:
            reply.set_exception(error)
