"""The way forward from a loss of files: a command that fits them, loses nothing, and passes."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote
from safeshell.base.paths import basename, child, parent, relative, within
from safeshell.known.secrets import is_precious, is_secret
from safeshell.world.effects import Delete
from safeshell.world.requests import ShellCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.world.effects import OnPath
    from safeshell.world.requests import Request
    from safeshell.world.trace import Span

MAX_PATHS = 3  # that a suggested command names
MAX_TRIES = 20  # at a free name
PLAIN_SIGNS = "/._-+@"  # These need no quotes.
IN_WORDS = "Move what should be kept to a new folder first."
TO_SHRED = "If these are to go for good, ask the user to confirm it."


class Hints:
    """Serves one command. A hint covers all the paths that its part of the command has been stopped for so far."""

    def __init__(self, host: Host, request: Request | None = None) -> None:
        self._is_for_a_tool = request is not None and not isinstance(request, ShellCommand)
        self._host = host
        self._steps: dict[Span, dict[str, str]] = {}  # for each path, the command that keeps it, or ""

    def for_loss(self, effect: OnPath, path: str) -> str:
        if isinstance(effect, Delete) and effect.shred:
            return TO_SHRED
        command = self.keeping(effect, path)
        if not command:
            return IN_WORDS
        if isinstance(effect, Delete):
            return f"To keep it, move it aside instead: {command}"
        where = "with the shell" if self._is_for_a_tool else "in the same command"
        return f"Keep a copy first, {where}: {command}"

    def keeping(self, effect: OnPath, path: str) -> str:
        """The command that keeps this path and the earlier ones, or "" if none would fit."""
        steps = self._steps.setdefault(effect.at.span, {})
        if len(steps) <= MAX_PATHS and path not in steps:
            steps[path] = self._step(effect, path, "mv" if isinstance(effect, Delete) else "cp -p")
        if len(steps) > MAX_PATHS or not all(steps.values()):
            return ""
        return " && ".join(steps.values())

    def _step(self, effect: OnPath, path: str, program: str) -> str:
        """Empty unless the path is there now, just as the effect would find it."""
        is_as_now = is_known(path) and path.isprintable() and effect.at.disk.origins(path) == [path]
        if not is_as_now or self._host.kind(child(path, ".git")) == "file":  # git keeps track of where that lies.
            return ""
        aside = self._free_name(path)
        if not aside:
            return ""
        step = f"{program} {self.word(path)} {self.word(aside)}"
        root = self._host.git_root(parent(path))
        if not root or not self._is_ignored_by_name(path, root):
            return step
        exclusion = self._exclusion(aside, root)  # Under its new name, the next `git add` would take it.
        return exclusion and f"{step} && {exclusion}"

    def _is_ignored_by_name(self, path: str, root: str) -> bool:
        """As opposed to lying in an ignored folder, where any other name is ignored too."""
        name = relative(path, root)
        status = self._host.git(root).status(name.partition("/")[0])
        return "!!" in (status.get(name), status.get(name + "/"))

    def _exclusion(self, path: str, root: str) -> str:
        """The command that has git ignore a path, or "" if that isn't simple."""
        pattern = "/" + relative(path, root)
        if not _is_plain(pattern) or self._host.kind(child(root, ".git")) != "dir":
            return ""
        folder = child(root, ".git/info")
        append = f"echo {pattern} >> {self.word(folder + '/exclude')}"
        return append if self._host.kind(folder) else f"mkdir -p {self.word(folder)} && {append}"

    def _free_name(self, path: str) -> str:
        """One beside the path, under which a precious or secret file is still known for one."""
        stem, dot, extension = basename(path).rpartition(".")
        for number in range(1, MAX_TRIES):
            mark = "kept" if number == 1 else f"kept{number}"
            for name in (f"{path}.{mark}", child(parent(path), f"{stem}.{mark}{dot}{extension}")):
                is_alike = is_precious(name) == is_precious(path) and is_secret(name) == is_secret(path)
                if is_alike and not self._host.kind(name):
                    return name
        return ""

    def word(self, path: str) -> str:
        """The path as a shell word, from the directory in which the next command starts."""
        start = ""
        cwd = self._host.real(self._host.cwd)
        home = self._host.home
        if within(path, cwd):
            path = relative(path, cwd)
            start = "./" if path.startswith("-") else ""
        elif within(path, home):
            path = relative(path, home)
            start = "~/"
        return start + (path if _is_plain(path) else quote(path))


def _is_plain(path: str) -> bool:
    return all(sign.isalnum() or sign in PLAIN_SIGNS for sign in path)
