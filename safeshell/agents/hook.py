"""The hook as a process: `safeshell-hook [--agent NAME] [--event NAME] [--resident] [VARIABLE=VALUE…]`.

The event comes on stdin. `--event` names it if it is not the one before a call.
"""

from __future__ import annotations

import gc
import sys

from safeshell.agents.once import respond
from safeshell.agents.protocols import filled, protocol_for, worded
from safeshell.agents.respond import DEADLINE, refusal
from safeshell.base import jsontext
from safeshell.host import locations
from safeshell.known.clients import CLAUDE
from safeshell.system import HOME_VARIABLE, IS_WINDOWS, from_native, os, set_deadline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn, TextIO

    from safeshell.known.client_record import Json, Protocol

USAGE = "usage: safeshell-hook [--agent NAME] < EVENT"
NO_RESIDENT = "--resident is not available on Windows, which can't fork its worker"


class Options:
    def __init__(self, arguments: list[str]) -> None:
        self.agent = CLAUDE.name
        self.event = ""
        self.is_resident = False
        self.pins: dict[str, str] = {}
        words = iter(arguments)
        for word in words:
            name, equals, value = word.partition("=")
            if name == "--agent":
                self.agent = value or next(words, "")
            elif name == "--event":
                self.event = value or next(words, "")
            elif word == "--resident":
                if IS_WINDOWS:
                    raise ValueError(NO_RESIDENT)
                self.is_resident = True
            elif equals and name in locations.PINNED:
                self.pins[name] = value
            else:
                raise ValueError(f"unknown argument {word!r} ({USAGE})")


def main() -> NoReturn:
    gc.disable()
    try:
        replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)  # Stray text before a reply makes clients ignore it.
        options = Options(sys.argv[1:])
        if options.pins and not os.path.isdir(from_native(options.pins.get(HOME_VARIABLE) or "/")):
            options.pins = {}  # They are another machine's, which has this copy at the same path.
        if options.pins:
            locations.pin(options.pins)
        elif locations.project_sets_home():
            locations.pin({HOME_VARIABLE: ""})  # With it unset, the account's own applies.
        if options.is_resident:
            from safeshell.agents.resident import serve  # lazy

            gc.enable()
            serve(sys.stdin.buffer, replies, DEADLINE)
        else:
            _answer_once(options, replies)
    except BaseException as error:
        if "--event" in sys.argv:
            os._exit(1)  # A refusal would block the prompt.
        _refuse(error)
    os._exit(0)  # An orderly shutdown would only free memory.


def _answer_once(options: Options, replies: TextIO) -> None:
    protocol = protocol_for(options.agent, {})

    def give_up(error: Exception) -> NoReturn:
        if options.event:
            os._exit(0)  # A later event stops nothing, and a failure would block the prompt or replace the output.
        if protocol.drops_errors:
            _write(worded(protocol, "deny", refusal(error)), protocol, replies)
        _refuse(error)

    set_deadline(DEADLINE, lambda: give_up(TimeoutError(f"no verdict in {DEADLINE} seconds")))
    try:
        event = _read_event()
        protocol = protocol_for(options.agent, event if isinstance(event, dict) else {})
        reply = respond(event, options.agent, options.event)
    except Exception as error:
        give_up(error)
    _write(reply, protocol, replies)


def _write(reply: Json, protocol: Protocol, replies: TextIO) -> None:
    if protocol.notice_line and protocol.notice in reply:
        print(jsontext.dumps(filled(protocol.notice_line, str(reply.pop(protocol.notice)))), file=replies, flush=True)
    if reply or protocol.needs_reply:
        print(jsontext.dumps(reply), file=replies, flush=True)


def _refuse(error: BaseException) -> NoReturn:
    try:
        os.write(2, f"{refusal(error)}\n".encode())
    finally:
        os._exit(2)  # the one status that every client takes as a refusal


def _read_event() -> object:
    if os.isatty(0):
        raise ValueError(f"it reads a client's event, not a terminal ({USAGE})")
    try:
        return jsontext.loads(sys.stdin.buffer.read().decode())
    except ValueError as error:
        raise ValueError(f"the event is not JSON ({error})") from None
