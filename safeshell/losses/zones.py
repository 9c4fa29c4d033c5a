"""Where a path lies, as the policy sees it: in the project, somewhere disposable, or outside."""

from __future__ import annotations

from safeshell.base.paths import AWAY, VOLUME, basename, child, drive_of, normal, parent, relative, within
from safeshell.known import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.losses.own import OwnWork
    from safeshell.losses.twins import Twins
    from safeshell.losses.uncommitted import Uncommitted
    from safeshell.world.effects import Effect

TEMP_NAMES = ("tmp", "temp", "t")  # The last is macOS's, in /var/folders.


class Zones:
    """Serves one command, and so keeps what is worked out once for all of its `effects`."""

    def __init__(self, host: Host, config: Config, effects: Sequence[Effect] = ()) -> None:
        self.host = host
        self.config = config
        self.effects = effects
        # `copies` makes these when it first needs them.
        self.twins: Twins | None = None
        self.uncommitted: Uncommitted | None = None
        self.home = host.home
        self.project = host.project
        self._other_roots: list[str] | None = None
        self._own: OwnWork | None = None
        self._settings = (*places.SYSTEM_SETTINGS, *[child(self.home, name) for name in places.START_UP])
        self._temps = [*places.TEMP, *[child(self.home, name) for name in places.HOME_CACHES]]
        # A repository can set this too, so it must at least look the part.
        temp = normal(host.environ.get("TMPDIR", "/tmp"))
        if host.windows:
            temp = host.real(host.environ.get("TEMP") or temp)
        if temp not in places.TEMP and basename(temp).lower().lstrip(".") in TEMP_NAMES:
            self._temps.append(host.real(temp))

    def root_of(self, path: str) -> str:
        """The project's directory that holds the path, or ""."""
        if self.project and within(path, self.project):
            return self.project
        return next((root for root in self.other_roots if within(path, root)), "")

    @property
    def other_roots(self) -> list[str]:
        if self._other_roots is None:
            from safeshell.host.workspace import other_roots  # lazy

            self._other_roots = other_roots(self.host)
        return self._other_roots

    @property
    def own(self) -> OwnWork:
        if self._own is None:
            from safeshell.losses.own import OwnWork  # lazy

            self._own = OwnWork(self.host, self.config)
        return self._own

    def is_outside(self, path: str) -> bool:
        """Whether a path is neither in the project nor disposable."""
        return not self.root_of(path) and not self.is_disposable(path)

    def is_configured_disposable(self, path: str) -> bool:
        return self.matches(path, self.config.disposable_paths)

    def is_disposable(self, path: str) -> bool:
        """Whether a path is in a temp or cache directory, or in one that the configuration says is as good as that."""
        if self.is_configured_disposable(path):
            return True
        temp = self._temp_of(path)
        if not temp or self.root_of(path):
            return False
        if within(self.home, temp) and within(path, self.home):
            return False  # A home in a temp directory is still a home.
        if not self.shares_temp(path):
            return True
        # Beside the project there may be others, so only a loose file is nothing.
        return not self.host.kind(path) or (parent(path) == temp and self.host.kind(path) != "dir")

    def shares_temp(self, path: str) -> bool:
        """Whether a path is in a temp directory in which the project lives too."""
        temp = self._temp_of(path)
        return bool(temp and self.project) and within(self.project, temp)

    def _is_on_windows(self, path: str) -> bool:
        """Whether a path is on one of Windows' drives or shares."""
        drives = self.host.drives
        return bool(drive_of(path, drives)) or path.startswith(drives + "/unc/")

    def _temp_of(self, path: str) -> str:
        """The innermost that holds the path."""
        temps = [temp for temp in self._temps if within(path, temp)]
        if self._is_on_windows(path):
            from safeshell.known.windows_places import temp_of  # lazy

            temps.append(temp_of(path, self.host.drives))
        return max(temps, key=len, default="")

    def critical(self, path: str) -> str:
        """What the path is, if no task needs to remove or re-own it as a whole; else ""."""
        if path in places.SYSTEM:
            return "the whole file system" if path == "/" else f"the system directory {path}"
        if within(self.home, path):
            return "the home directory" if path == self.home else f"{self.name(path)}, which holds the home directory"
        if self.project and within(self.project, path):
            return "the whole project" if path == self.project else f"{self.name(path)}, which holds the project"
        if path == self.project + "/.git" and not self.host.git(self.project).is_empty():
            return "the project's git history"
        if self._is_on_windows(path) and not self.root_of(path):
            from safeshell.known.windows_places import critical  # lazy

            return critical(path, self.host.drives)
        return ""

    def is_system_setting(self, path: str) -> bool:
        if self._is_on_windows(path) and not self.root_of(path):
            from safeshell.known.windows_places import is_setting  # lazy

            if is_setting(path, self.host.drives):
                return True
        return places.within_any(path, self._settings) or path.endswith("/.ssh/authorized_keys")

    def is_installed(self, path: str) -> bool:
        """Whether a file came with installed software, as opposed to being somebody's work."""
        if places.within_any(path, places.SYSTEM_SOFTWARE) and not self.root_of(path):
            return True
        if self._is_on_windows(path) and not self.root_of(path):
            from safeshell.known.windows_places import is_software  # lazy

            if is_software(path, self.host.drives):
                return True
        folder = parent(path)
        is_in_a_venv = folder.endswith(("/bin", "/Scripts")) and self.host.kind(parent(folder) + "/pyvenv.cfg")
        return bool(is_in_a_venv) or places.is_installed_with_a_tool(path)

    def matches(self, path: str, patterns: Sequence[str]) -> bool:
        """Whether a configured pattern matches the path or a directory above it."""
        if not patterns:
            return False
        from safeshell.base.patterns import matches  # lazy

        anchored = [whole for pattern in patterns for whole in self.anchored(pattern)]
        if self.host.windows:
            anchored = [whole.lower() for whole in anchored]
            path = path.lower()
        return any(matches(whole, path) or matches(whole + "/*", path) for whole in anchored)

    def anchored(self, pattern: str) -> list[str]:
        """A configured pattern as absolute ones. Without a slash it matches a name at any depth of the project."""
        from safeshell.base.patterns import escape  # lazy

        pattern = pattern.rstrip("/").removesuffix("/**").replace("**/", "*")
        if pattern.startswith("~"):
            return [normal(escape(self.home) + pattern.removeprefix("~"))]
        if pattern.startswith("/"):
            return [normal(pattern)]
        if self.host.windows and pattern[1:3] == ":/":
            return [normal(f"/{pattern[0].lower()}{pattern[2:]}")]
        depths = [pattern] if "/" in pattern else [pattern, "*/" + pattern]
        return [normal(one, escape(self.project)) for one in depths]

    def name(self, path: str) -> str:
        """The path as people would write it."""
        if path.startswith((AWAY, VOLUME)):
            return path.removeprefix(AWAY).removeprefix(VOLUME) or "/"
        if self.project and within(path, self.project):
            return relative(path, self.project)
        if within(path, self.home):
            return "~" + path.removeprefix(self.home)
        if self.host.windows or path.startswith(self.host.drives + "/unc/"):
            from safeshell.base.windows_paths import outside  # lazy

            return outside(path, self.host.drives)
        return path
