"""Has an event answered once, however many entries the client runs for it.

Each entry locks a file that the event picks. The first answers and leaves its reply there, and the others give that
reply without its notices. The lock is the system's, so if the first dies the next one answers instead. An entry never
takes a reply twice, which is what tells a repeated call from a shared one where calls have no id.
"""

from __future__ import annotations

import sys
import time

from safeshell import __version__
from safeshell.agents.protocols import DOCTOR, SHELL_TOOLS, Event, ToolCall, protocol_for
from safeshell.agents.respond import later_event
from safeshell.agents.respond import respond as respond_alone
from safeshell.base import jsontext
from safeshell.host import locations, state_files
from safeshell.known.client_record import DECISION, REASON, TIMEOUT
from safeshell.known.clients import CLAUDE
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from safeshell.known.client_record import Json, Protocol

    class Record(TypedDict):
        event: str  # its fingerprint
        time: float
        entries: list[str]  # those that have given the reply
        reply: Json


ENTRY_VARIABLE = "SAFESHELL_ENTRY"  # tells apart the entries that start the hook with the same words
FOLDER = "replies"  # in the state directory
FILES = 251  # They are reused, so none needs clearing away. Events that meet in one only wait for each other.
PRIME = 2**255 - 19  # Remainders serve as fingerprints, since a hash function would be one more import.
LIFETIME_WITHOUT_ID = 3  # seconds for which a reply is shared, if only its content says which call it is for


def respond(event: object, agent: str = CLAUDE.name, name: str = "") -> Json:
    """The reply in the client's words. Whatever keeps a reply from being shared, each entry just answers for itself."""
    try:
        shared = Shared(event, agent, name) if isinstance(event, dict) else None
        descriptor = shared.lock() if shared else None
    except (OSError, ValueError, RecursionError):
        descriptor = None
    if descriptor is None or shared is None:
        return respond_alone(event, agent, name)
    try:
        if record := shared.waiting(descriptor):
            record["entries"].append(shared.entry)
            _store(descriptor, record)
            return shared.echo(record["reply"])
        if not _store(descriptor, None):
            return respond_alone(event, agent, name)
        reply = respond_alone(event, agent, name)
        kept = {} if later_event(event, agent, name) else reply  # A later one has only notices and a call's output.
        _store(descriptor, {"event": shared.key, "time": time.time(), "entries": [shared.entry], "reply": kept})
        return reply
    finally:
        os.close(descriptor)


class Shared:
    """An event as all the entries that get it see it. Raises ValueError for one that can't be read."""

    def __init__(self, event: Json, agent: str, name: str) -> None:
        self._protocol = protocol = protocol_for(agent, event)
        self._later = later_event(event, agent, name)
        moment = self._later.moment if self._later else name
        self._event = Event(event, protocol) if moment == "prompt" else ToolCall(event, protocol)
        self._host = self._event.host()
        self._id = self._event.fields.get("tool_use_id") if protocol.has_call_ids else None
        # An entry of another version, or with another configuration, may rightly answer otherwise.
        judge = (__version__, locations.config_dir(self._host), protocol.reply)
        self._number = _fingerprint((judge, moment, self._event.session, self._id, self._host.cwd, self._content()))
        self.key = hex(self._number)
        words = [word for word in sys.argv if word != "--resident"]  # After an upgrade, the server runs itself without.
        self.entry = hex(_fingerprint((os.environ.get(ENTRY_VARIABLE), words)))

    def _content(self) -> object:
        event = self._event
        if not isinstance(event, ToolCall):
            return event.turn, event.prompt
        return event.subject if event.tool in SHELL_TOOLS else (event.tool, event.arguments)

    def lock(self) -> int | None:
        """Waits for the event's file. None if the event is not to be shared. Raises OSError."""
        if self._event.session in ("", DOCTOR):
            return None
        descriptor = state_files.open_private(self._host, f"{FOLDER}/{self._number % FILES}", os.O_RDWR)
        try:
            os.lockf(descriptor, os.F_LOCK, 0)
        except OSError:
            os.close(descriptor)
            raise
        return descriptor

    def waiting(self, descriptor: int) -> Record | None:
        """What another entry has just answered to this event, if any has."""
        try:
            found = os.fstat(descriptor)
            if self._host.age(found) > TIMEOUT:  # To read it would also cost a write, of its time of access.
                return None
            line = os.pread(descriptor, found.st_size, 0).partition(b"\n")[0]
            if self.key.encode() not in line:
                return None
            record: Record = jsontext.loads(line.decode())
            is_fresh = 0 <= time.time() - record["time"] < (TIMEOUT if self._id else LIFETIME_WITHOUT_ID)
            is_sound = record["event"] == self.key and isinstance(record["reply"], dict)
            return record if is_fresh and is_sound and self.entry not in record["entries"] else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def echo(self, reply: Json) -> Json:
        """Another entry's reply as this one gives it: the decision, without what has been told already."""
        protocol = self._protocol
        is_decided = any(name in reply for name, value in protocol.reply.items() if value == DECISION)
        if not (is_decided and protocol.notice in protocol.reply):  # Else that field holds the reason.
            reply = _without(reply, {protocol.notice: REASON})
        reply = _without(reply, self._later.reply if self._later else protocol.context)
        return reply if protocol.asks else _as_refusal(reply, protocol)


def _fingerprint(value: object) -> int:
    return int.from_bytes(ascii(value).encode()) % PRIME


def _store(descriptor: int, record: Record | None) -> bool:
    """Only the first line counts. Truncating would make some file systems wait for the disk."""
    try:
        os.pwrite(descriptor, f"{jsontext.dumps(record)}\n".encode(), 0)
    except OSError:
        return False
    return True


def _without(reply: Json, form: Json) -> Json:
    """Leaves out the texts that the form has a place for, and any part that then says nothing."""
    kept: Json = {}
    for name, value in reply.items():
        part = form.get(name)
        if isinstance(value, dict) and isinstance(part, dict):
            rest = _without(value, part)
            if not rest.keys() <= part.keys():
                kept[name] = rest
        elif part != REASON:
            kept[name] = value
    return kept


def _as_refusal(reply: Json, protocol: Protocol) -> Json:
    """One client's events differ in whether they can ask."""
    asking = [name for name, value in protocol.reply.items() if value == DECISION and reply.get(name) == "ask"]
    return reply | dict.fromkeys(asking, "deny")
