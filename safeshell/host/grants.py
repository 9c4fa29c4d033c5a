"""What the user has said yes to in each project: grants and a pause. Beside them is the last ask."""

from __future__ import annotations

import time

from safeshell.base import jsontext
from safeshell.base.blake import blake2b
from safeshell.host import FileError, state_files
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from safeshell.host import Host

    class Target(TypedDict):
        """What one rule objects to."""

        rule: str
        kind: Literal["path", "name", "call"]  # A path covers what is in it.
        key: str  # the absolute path, or else a digest, since names and words may hold secrets
        shown: str  # for people, redacted

    class Use(TypedDict):
        """The call that has used up a grant."""

        call: str
        entries: list[str]  # the hook entries that have judged it
        time: float

    class Grant(TypedDict):
        id: str
        targets: list[Target]
        until: float  # 0 if it has no end
        is_once: bool
        use: Use | None

    class Ask(TypedDict):
        time: float
        command: str  # redacted, as the reasons are
        reasons: list[str]
        targets: list[Target]
        obstacle: str  # why it can't be allowed, if it can't

    class Consent(TypedDict):
        grants: list[Grant]
        paused_until: float
        ask: Ask | None
        told: list[str]  # digests of the latest notices that are given once in a session


FOLDER = "consent"  # in the state directory
DIGEST_SIZE = 16  # bytes
TOLD = 50  # sessions that are remembered to have had a notice
USED_SECONDS = 60  # for which a used grant is kept, for the other entries that judge the same call


def digest(value: object) -> str:
    return blake2b(jsontext.dumps(value).encode(), digest_size=DIGEST_SIZE).hexdigest()


def has_record(host: Host, project: str) -> bool:
    return os.path.exists(state_files.path_of(host, _file(project)))


def load(host: Host) -> Consent:
    """What holds in the host's project, without all that has run out. A damaged record grants nothing."""
    now = time.time()
    try:
        record = state_files.load(host, _file(host.project))
        return {
            "grants": [grant for grant in record["grants"] if _is_kept(grant, now)],
            "paused_until": record["paused_until"] if record["paused_until"] > now else 0,
            "ask": record["ask"],
            "told": record["told"],
        }
    except (TypeError, KeyError, FileError):
        return {"grants": [], "paused_until": 0, "ask": None, "told": []}


def unused(consent: Consent) -> list[Grant]:
    return [grant for grant in consent["grants"] if not grant["use"]]


def is_news(host: Host, notice: str) -> bool:
    """Whether this session has yet to be told. From now on it has been."""
    mark = digest([host.session, notice])
    if mark in load(host)["told"]:
        return False
    try:
        with Changing(host) as consent:
            consent["told"] = [*consent["told"], mark][-TOLD:]
    except (OSError, FileError):
        pass  # It is told again.
    return True


def _is_kept(grant: Grant, now: float) -> bool:
    if grant["use"]:
        return now < grant["use"]["time"] + USED_SECONDS
    return not grant["until"] or now < grant["until"]


def _file(project: str) -> str:
    return f"{FOLDER}/{digest(project)}.json"


class Changing:
    """Gives the project's record under a lock, and writes it back unless the block raises. Raises OSError."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def __enter__(self) -> Consent:
        self._lock = state_files.Lock(self._host, FOLDER)
        self._lock.__enter__()
        self._consent = load(self._host)
        return self._consent

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if error is None:
                state_files.save(self._host, _file(self._host.project), self._consent)
        finally:
            self._lock.__exit__()
