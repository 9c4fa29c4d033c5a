"""Reads the calls in Claude Code's transcripts, each with what is recorded of its turn."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from safeshell.agents.protocols import FILE_TOOLS, SHELL_TOOLS
from safeshell.known.clients import CLAUDE

# Each tool that the hook judges, and the argument that stands for a call of it.
SUBJECTS = dict.fromkeys(SHELL_TOOLS, "command") | FILE_TOOLS | {"Grep": "pattern"}
CREATED = "File created successfully"  # how Write's result starts if there was no such file
NOT_THE_USER = ("isMeta", "isSidechain", "isCompactSummary")  # marks on messages that only have the user's role


@dataclass
class Turn:
    """The time from one prompt of the user's to the next."""

    succeeded: set[str] = field(default_factory=set)  # the ids of calls
    created: set[str] = field(default_factory=set)  # and of those that made a new file
    made: set[str] = field(default_factory=set)  # the agent's own files and folders, as far as it has been replayed


class ToolUse(NamedTuple):
    """A call as a transcript has it."""

    id: str
    time: str
    project: str  # where its session began
    cwd: str
    tool: str
    subject: str
    arguments: Mapping[str, object]
    turn: Turn


def uses_in(transcript: Path) -> Iterator[ToolUse]:
    """The format is the client's own, so whatever has another shape is passed over."""
    project = ""
    turn = Turn()
    with transcript.open("rb") as lines:
        for line in lines:
            if project and b'"tool_use"' not in line and b'"user"' not in line:  # It is not worth parsing.
                continue
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                event = json.loads(line)
                cwd = os.fspath(event["cwd"])
                project = project or cwd
                content = event["message"]["content"]
                if isinstance(content, str):
                    content = [{"type": "text", "text": content}]
                is_users = event.get("type") == "user" and not any(map(event.get, NOT_THE_USER))
                for block in content:
                    if block["type"] == "tool_result":
                        _note_result(turn, block)
                    elif block["type"] == "tool_use" and (key := SUBJECTS.get(block["name"])) in block["input"]:
                        yield ToolUse(
                            id=str(block["id"]),
                            time=str(event.get("timestamp", "")),
                            project=project,
                            cwd=cwd,
                            tool=block["name"],
                            subject=str(block["input"][key]),
                            arguments=block["input"],
                            turn=turn,
                        )
                    elif is_users and not str(block.get("text")).lstrip().startswith(CLAUDE.protocol.own_prompts):
                        turn = Turn()


def _note_result(turn: Turn, result: Mapping[str, object]) -> None:
    id = str(result["tool_use_id"])
    if not result.get("is_error"):
        turn.succeeded.add(id)
        if str(result.get("content")).startswith(CREATED):
            turn.created.add(id)
