"""Native Windows. `posix.py` says what each name does."""

from __future__ import annotations

import sys

assert sys.platform == "win32"

import _thread
import errno
import io
import msvcrt
import os
import time

from safeshell.base import windows_paths
from safeshell.base.paths import drive_of, normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from queue import SimpleQueue
    from typing import IO

IS_WINDOWS = True
HOME_VARIABLE = "USERPROFILE"  # The clients go by it, and only Git Bash has HOME.
MANAGED_FOLDER = "/c/Program Files/safeshell"  # Any user can make a folder in ProgramData.
GIT = "git.exe"
PROGRAM_FOLDERS = [
    "/c/Program Files/Git/cmd",
    "/c/Program Files (x86)/Git/cmd",
    "~/AppData/Local/Programs/Git/cmd",
    "~/scoop/apps/git/current/cmd",
]
PROGRAM_VARIABLES = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "TMP") if name in os.environ}
CLOCK_TICK = 20_000_000
PIPE_BYTES = 1 << 16
LITERAL = "\\\\?\\"  # before a path that Windows is to take as it stands, at any length
LONGEST_PLAIN = 240  # characters of a path that needs no such prefix
DEVICE_NAMES = ("nul", "con", "aux", "prn")  # Git Bash makes files of these names.
NOWHERE = LITERAL + "nowhere"  # for a path on no drive, which Windows would look for on the current one
LOCKED_BYTE = 1 << 30  # A lock keeps others from reading, so it lies beyond the content.
HELD = (errno.EACCES, 0)  # the errors for a lock that another has; wine gives no number
LOCK_POLL = 0.003  # seconds
BEFORE_PATH = " \n(\"'`="  # in a message


def from_native(path: str) -> str:
    if path[:1] == "/" and windows_paths.has_drive(path[1:]):  # as in a URL
        path = path[1:]
    if windows_paths.is_absolute(path) or path.startswith("//"):
        return windows_paths.inside(path, "/", drives="").rstrip("/")
    return path.replace("\\", "/")


def native(path: str) -> str:
    if not path.startswith("/"):
        return path
    if is_above_drives(path):
        return sys.executable[: len("C:\\")]  # Any folder that is surely there can stand for it.
    spelled = windows_paths.outside(path, drives="")
    if spelled.startswith("/"):
        return NOWHERE + spelled.replace("/", "\\")
    name = path.rpartition("/")[2].lower()
    would_be_cut = name.endswith((".", " ")) and name not in (".", "..")
    if len(path) <= LONGEST_PLAIN and name not in DEVICE_NAMES and not would_be_cut:
        return spelled
    spelled = windows_paths.outside(normal(path), drives="")
    return LITERAL + ("UNC" + spelled[1:] if spelled.startswith("\\") else spelled)


def is_above_drives(path: str) -> bool:
    """Whether it is one of the folders that only our spelling has: the root, that of the shares, or a server's."""
    names = path.strip("/.").split("/")
    return path.startswith("/") and (names == [""] or ("/" + names[0] == windows_paths.SHARES and len(names) <= 2))


def with_native_paths(text: str) -> str:
    """In a command, which stands between backquotes, the slashes stay: Git Bash would drop the others."""
    parts = text.split("`")
    return "`".join([_respelled(part, "/" if number % 2 else "\\") for number, part in enumerate(parts)])


def _respelled(text: str, slash: str) -> str:
    start = text.find("/")
    while start >= 0:
        end = start + 1
        if not start or text[start - 1] in BEFORE_PATH:
            end = _end_of_path(text, start)
            path = text[start:end]
            if path.count("/") > 1 and (drive_of(path, "") or path.startswith(windows_paths.SHARES + "/")):
                spelled = windows_paths.outside(path, drives="").replace("\\", slash)
                text = text[:start] + spelled + text[end:]
                end = start + len(spelled)
        start = text.find("/", end)
    return text


def _end_of_path(text: str, start: int) -> int:
    """At the first blank that is not in the name of a folder."""
    end = start
    while True:
        end += len(text[end:].split(maxsplit=1)[0])
        next_slash = text.find("/", end)
        if next_slash < 0 or text[next_slash - 1].isspace() or not os.path.isdir(native(text[start:next_slash])):
            return end
        end = next_slash


def use_utf8() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def set_deadline(seconds: int, give_up: Callable[[], object]) -> None:
    def watch() -> None:
        time.sleep(seconds)
        give_up()

    _thread.start_new_thread(watch, ())


def lock(descriptor: int) -> None:
    while not try_lock(descriptor):
        time.sleep(LOCK_POLL)


def try_lock(descriptor: int) -> bool:
    position = os.lseek(descriptor, 0, os.SEEK_CUR)
    os.lseek(descriptor, LOCKED_BYTE, os.SEEK_SET)
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except OSError as error:
        if error.errno not in HELD:
            raise
        return False
    finally:
        os.lseek(descriptor, position, os.SEEK_SET)
    return True


def _as_it_comes(pipes: list[IO[bytes]], deadline: float) -> Iterator[tuple[IO[bytes], bytes]]:
    """`select` takes no pipes here, so each has a thread."""
    import queue  # lazy

    chunks: SimpleQueue[tuple[IO[bytes], bytes]] = queue.SimpleQueue()
    for pipe in pipes:
        _thread.start_new_thread(_drain, (pipe, os.dup(pipe.fileno()), chunks))
    while pipes:
        timeout = None if deadline == float("inf") else deadline - time.monotonic()
        try:
            if timeout is not None and timeout <= 0:
                raise TimeoutError
            pipe, chunk = chunks.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None
        if chunk:
            yield pipe, chunk
        else:
            pipes.remove(pipe)


def _drain(pipe: IO[bytes], descriptor: int, chunks: SimpleQueue[tuple[IO[bytes], bytes]]) -> None:
    """The descriptor is its own, since closing one waits for any read of it. An empty chunk marks the end."""
    try:
        while chunk := os.read(descriptor, PIPE_BYTES):
            chunks.put((pipe, chunk))
    finally:
        chunks.put((pipe, b""))
        os.close(descriptor)


class Child:
    def __init__(self, argv: list[str], environment: dict[str, str]) -> None:
        import subprocess  # lazy

        self.status = 0
        self.complaint = b""
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(argv, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)

    def stop(self) -> None:
        with self._process:
            self._process.kill()

    def output(self, given: Iterable[bytes], deadline: float) -> Iterator[bytes]:
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        _thread.start_new_thread(_feed, (process.stdin, given))  # `communicate` would wait for that with no limit.
        with process.stdout, process.stderr:
            try:
                for pipe, chunk in _as_it_comes([process.stdout, process.stderr], deadline):
                    if pipe is process.stdout:
                        yield chunk
                    else:
                        self.complaint += chunk
            except BaseException:
                process.kill()
                raise
        self.status = process.wait()


def _feed(pipe: IO[bytes], given: Iterable[bytes]) -> None:
    try:
        with pipe:
            pipe.writelines(given)
    except OSError:
        pass  # It has given up, and will say why.
