"""Arithmetic on absolute, resolved paths."""

from __future__ import annotations

# Files on other machines are placed below this. Nothing can exist there, so the host needs no special case for them.
AWAY = "/dev/null/away"
VOLUME = "/dev/null/volume"
WSL_DRIVES = "/mnt"  # where WSL has Windows' drives, unless its settings move them


def within(path: str, directory: str) -> bool:
    """Whether `path` is `directory` or lies below it."""
    if not path.startswith(directory):
        return False
    return path == directory or directory == "/" or path[len(directory)] == "/"


def with_home(word: str, home: str) -> str:
    """A leading `~` expanded, as most programs do that take a path from no shell. `~user` stays."""
    return home + word[1:] if word == "~" or word.startswith("~/") else word


def drive_of(path: str, drives: str) -> str:
    """The Windows drive that holds a path, as `/mnt/c`, or "". `drives` is the folder in which they are mounted."""
    if not path.startswith(drives + "/"):
        return ""
    name = path[len(drives) + 1 :].partition("/")[0]
    return f"{drives}/{name}" if len(name) == 1 and name.isascii() and name.isalpha() else ""


def child(directory: str, name: str) -> str:
    return directory.rstrip("/") + "/" + name


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def basename(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def lineage(path: str) -> list[str]:
    """The path and each directory above it, the root left out."""
    found = []
    while len(path) > 1:
        found.append(path)
        path = path.rpartition("/")[0]
    return found


def normal(path: str, cwd: str = "/") -> str:
    """The absolute path with `.` and `..` taken out by spelling alone, as `cd` does."""
    kept: list[str] = []
    for name in (path if path[:1] == "/" else f"{cwd}/{path}").split("/"):
        if name == "..":
            del kept[-1:]
        elif name not in ("", "."):
            kept.append(name)
    return "/" + "/".join(kept)


def relative(path: str, directory: str) -> str:
    """`path` as seen from `directory` if it lies below it, else unchanged."""
    if not directory or not within(path, directory):
        return path
    return path.removeprefix(directory).lstrip("/") or "."
