"""A PreToolUse callback for Claude's Python Agent SDK: `HookMatcher(hooks=[guard])`."""

import asyncio
from typing import Any

from safeshell.agents.protocols import PROTOCOLS
from safeshell.agents.respond import refusal, respond


async def guard(event: object, tool_use_id: str | None = None, context: object = None) -> Any:
    """Never raises, since the SDK runs the command when a callback does."""
    try:
        return await asyncio.to_thread(respond, event)
    except Exception as error:
        return PROTOCOLS["claude"].reply("deny", refusal(error))
