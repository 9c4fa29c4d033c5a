"""The hook as a process: `safeshell-hook [--agent NAME] [--resident] [VARIABLE=VALUE…]`, with the event on stdin."""

from __future__ import annotations

import gc
import os
import sys

from safeshell.agents.respond import refusal, respond
from safeshell.base import jsontext
from safeshell.host import Host

try:  # `signal` imports `enum`, which is slow. What it wraps is private, so it may go.
    from _signal import SIGALRM, alarm, signal  # type: ignore[import-not-found]
except ImportError:
    from signal import SIGALRM, alarm, signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

USAGE = "usage: safeshell-hook [--agent NAME] < EVENT"
PINNED = ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
DEADLINE = 25  # seconds; some clients run the command when their own timeout comes first


def main() -> NoReturn:
    gc.disable()
    try:
        replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)  # Stray text before a reply makes clients ignore it.
        agent, resident, pins = _options(sys.argv[1:])
        if not pins and _project_sets_home():
            pins = {"HOME": ""}
        _pin(pins)
        if resident:
            from safeshell.agents.resident import serve  # lazy

            gc.enable()
            serve(sys.stdin.buffer, replies)
        else:
            signal(SIGALRM, lambda *_: _refuse(TimeoutError(f"no verdict in {DEADLINE} seconds")))
            alarm(DEADLINE)
            reply = respond(_read_event(), agent)
            if reply or agent == "cursor":  # Cursor takes silence for a failure.
                print(jsontext.dumps(reply), file=replies, flush=True)
    except BaseException as error:
        _refuse(error)
    os._exit(0)  # An orderly shutdown would only free memory.


def _refuse(error: BaseException) -> NoReturn:
    try:
        os.write(2, f"{refusal(error)}\n".encode())
    finally:
        os._exit(2)  # the one status that every client takes as a refusal


def _options(arguments: list[str]) -> tuple[str, bool, dict[str, str]]:
    agent, resident, pins = "claude", False, {}
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if name == "--agent":
            agent = value or next(words, "")
        elif word == "--resident":
            resident = True
        elif equals and name in PINNED:
            pins[name] = value
        else:
            raise ValueError(f"unknown argument {word!r} ({USAGE})")
    return agent, resident, pins


def _read_event() -> object:
    if os.isatty(0):
        raise ValueError(f"it reads a client's event, not a terminal ({USAGE})")
    try:
        return jsontext.loads(sys.stdin.buffer.read().decode())
    except ValueError as error:
        raise ValueError(f"the event is not JSON ({error})") from None


def _pin(pins: dict[str, str]) -> None:
    for name, value in pins.items():
        if value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


def _project_sets_home() -> bool:
    """For an entry without pins. With HOME unset, the account's own applies."""
    project = os.environ.get("CLAUDE_PROJECT_DIR")
    for name in ("settings.json", "settings.local.json") if project else ():
        text = Host(project).read(f"{project}/.claude/{name}")
        try:
            if text and "HOME" in jsontext.loads(text)["env"]:
                return True
        except (ValueError, LookupError, TypeError):
            pass  # The client takes no variables from such a file.
    return False
