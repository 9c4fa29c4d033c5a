r"""Between Windows' spellings of a path and the one that we use inside.

Inside, a drive is a folder named by its lower-case letter, below `drives`: "" on native Windows and "/mnt" under WSL.
So `C:\Users\dev` is `/c/Users/dev` or `/mnt/c/Users/dev`, and `\\server\share` is `/unc/server/share` below `drives`.
"""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.paths import drive_of, normal, within

SHARES = "/unc"
WSL_SERVERS = ("wsl$", "wsl.localhost")  # Their shares are the distributions.
THIS_MACHINE = ("localhost", "127.0.0.1")  # Its share `c$` is the drive C.
DEVICES = {"nul": "/dev/null", "con": "/dev/tty", "conout$": "/dev/tty", "conin$": "/dev/tty"}
LITERAL_PREFIXES = ("//?/", "//./", "/??/")
MAIN_STREAM = "::$data"  # After a file's name, it means the file itself.
DRIVE_FOLDERS = ("/cygdrive", "/proc/cygdrive", "/mnt", "/", "")  # where some bash on Windows has the drives
GIT_BASH_FOLDERS = ("bin", "dev", "etc", "home", "mingw64", "opt", "proc", "usr", "var")  # in its own root


def inside(word: str, cwd: str, drives: str) -> str:
    """The absolute path that a Windows program means by a word. One that starts with `/` is taken to be ours already.

    A word that starts with a hole may be anywhere, so only its slashes change.
    """
    path = word.replace("\\", "/")
    if device := DEVICES.get(path.lower().rstrip(":")):
        return device
    if path.startswith(LITERAL_PREFIXES):
        return _literal(path[len("//?/") :], drives)
    if path.startswith("//") and path.strip("/"):
        return _share(path[2:], drives)
    if has_drive(path):
        root = f"{drives}/{path[0].lower()}"
        # `C:x` is in that drive's current directory, which we know for our own drive. Others start at their root.
        is_from_here = path[2:3] != "/" and within(cwd, root)
        return _below(root, f"{cwd.removeprefix(root)}/{path[2:] or '.'}" if is_from_here else path[2:])
    if word.startswith("/"):
        root = root_of(path, drives)
        return _below(root, path.removeprefix(root)) if root else path
    if not is_known(fill(path[:1], "", NAME)):
        return path
    if not cwd.startswith("/"):
        return f"{cwd}/{path}"
    root = root_of(cwd, drives)
    return _below(root, path if path.startswith("/") else f"{cwd.removeprefix(root)}/{path or '.'}")


def unmounted(word: str, cwd: str, drives: str, temp: str) -> str:
    """On native Windows, a word that starts with `/` as `inside` takes it. Other words stay as they are.

    Git Bash has `/c`, `/tmp` and a root of its own. To all else `/x` is on the current drive. Where Git Bash has
    nothing of that name, only the second reading can lose anything.
    """
    if not word.startswith("/") or root_of(word, drives):
        return word
    for folder in DRIVE_FOLDERS:
        if drive := drive_of(word, folder):
            return f"{drives}/{drive[-1].lower()}{word.removeprefix(drive)}"
    first = word[1:].replace("\\", "/").partition("/")[0]
    if first == "tmp":
        return temp + word.removeprefix("/tmp")
    is_bashs_own = first in GIT_BASH_FOLDERS or normal(word) == "/"
    return word if is_bashs_own or not first or not is_known(first) else root_of(cwd, drives) + word


def outside(path: str, drives: str, distribution: str = "") -> str:
    """An absolute path of ours as Windows spells it. One on no drive or share is in WSL's `distribution`, if given."""
    if drive := drive_of(path, drives):
        spelled = f"{drive[-1].upper()}:{path.removeprefix(drive) or '/'}"
    elif within(path, drives + SHARES):
        spelled = "/" + path.removeprefix(drives + SHARES)
    elif path == "/dev/null":
        spelled = "NUL"
    elif distribution and path.startswith("/"):
        spelled = f"//wsl.localhost/{distribution}{path}"
    else:
        return path
    return spelled.replace("/", "\\")


def has_drive(word: str) -> bool:
    return word[1:2] == ":" and word[0].isascii() and word[0].isalpha()


def is_absolute(word: str) -> bool:
    """Whether a word can only be an absolute path in Windows' spelling."""
    return word.startswith("\\\\") or (has_drive(word) and word[2:3] in ("\\", "/"))


def root_of(path: str, drives: str) -> str:
    """The drive or the share that holds a path of ours, or ""."""
    shares = drives + SHARES
    if path.startswith(shares + "/"):
        server_and_share = path.removeprefix(shares + "/").split("/")[:2]
        return "/".join([shares, *server_and_share]).rstrip("/")
    drive = drive_of(path, drives)
    return drive if drive[-1:].islower() else ""


def _below(root: str, rest: str) -> str:
    """Windows takes out `..` by spelling and never climbs above a root. It drops a name's last dots and spaces."""
    if rest.lower().endswith(MAIN_STREAM):
        rest = rest[: -len(MAIN_STREAM)]
    names = [name if name == ".." else name.rstrip(". ") for name in rest.split("/")]
    below = normal("/" + "/".join(names))
    if below == "/":
        return root or "/"
    return root + below + ("/" if rest.endswith("/") else "")  # A last slash leads through a link.


def _share(path: str, drives: str) -> str:
    server, _, path = path.partition("/")
    share, _, rest = path.partition("/")
    if server.lower() in THIS_MACHINE and share[1:] == "$":
        return _below(f"{drives}/{share[0].lower()}", rest)
    if server.lower() in WSL_SERVERS and drives and share:  # Any distribution is taken for the one that we are in.
        return _below("", rest)
    return _below(f"{drives}{SHARES}/{server.lower()}/{share.lower()}".rstrip("/"), rest)


def _literal(path: str, drives: str) -> str:
    r"""What follows `\\?\` or `\\.\`: a path that is taken as it stands, or a device."""
    lower = path.lower()
    if lower.startswith("unc/"):
        return _share(path[len("unc/") :], drives)
    if has_drive(path) and path[2:]:
        return f"{drives}/{lower[0]}{normal(path[2:])}".rstrip("/")
    if has_drive(path) or lower.startswith(("physicaldrive", "harddisk")):
        return "/dev/disk" + lower.removeprefix("physicaldrive").rstrip(":")
    if lower.startswith(("volume{", "globalroot/")):  # Some drive, but we can't tell which.
        return _share("?/" + path, drives)
    return DEVICES.get(lower, "/dev/" + lower)
