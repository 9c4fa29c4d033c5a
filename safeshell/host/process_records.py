"""What each system tells of a process and of a socket."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Transport = Literal["tcp", "udp"]


@dataclass(frozen=True)
class Running:
    """One process. `name` is the kernel's, which Linux cuts to 15 bytes."""

    pid: int
    parent: int
    name: str
    words: tuple[str, ...]
    user: str
    uid: int
    group: int = 0
    session: int = 0
    terminal: str = ""  # as "pts/0"
    state: str = "S"
    age: float = 0  # seconds
    cpu: float = 0  # per cent
    memory: float = 0  # per cent
    resident: int = 0  # KiB

    @property
    def command_line(self) -> str:
        return " ".join(self.words) or self.name


@dataclass(frozen=True)
class Socket:
    """`pid` is None if its holder is hidden from us, as another user's is."""

    pid: int | None
    transport: Transport
    port: int
    peer_port: int = 0
    is_listening: bool = False


def user_name(uid: int) -> str:
    import pwd  # lazy, and not on Windows

    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)
