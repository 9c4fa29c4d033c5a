"""A PreToolUse callback for Claude's Python Agent SDK: `HookMatcher(hooks=[guard])`."""

import asyncio
from typing import Any

from safeshell.agents.protocols import worded
from safeshell.agents.respond import refusal, respond
from safeshell.known.clients import CLAUDE


async def guard(event: object, tool_use_id: str | None = None, context: object = None) -> Any:
    """Never raises, since the SDK runs the command when a callback does.

    The reply is `Any` so that it fits the SDK's own type, which we don't import.
    """
    try:
        return await asyncio.to_thread(respond, event)
    except Exception as error:
        return worded(CLAUDE.protocol, "deny", refusal(error))
