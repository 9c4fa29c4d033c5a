"""Where a path lies, as the policy sees it: in the project, somewhere disposable, or outside."""

from __future__ import annotations

from safeshell.base.paths import AWAY, VOLUME, child, normal, relative, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.config import Config
    from safeshell.host import Host

TEMP = tuple(
    """/tmp /var/tmp /dev/shm /private/tmp /private/var/tmp /private/var/folders /var/folders /var/cache
    /var/lib/apt/lists""".split()
)
CACHES = tuple(
    """.cache Library/Caches .npm .pnpm-store .yarn/cache .bun/install/cache .gradle/caches .m2/repository go/pkg/mod
    .cargo/registry .nuget/packages Library/Developer/Xcode/DerivedData""".split()
)
SYSTEM = frozenset(
    """/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /nix /opt /opt/homebrew /private /private/etc
    /private/tmp /private/var /proc /root /run /sbin /snap /srv /sys /tmp /usr /usr/bin /usr/include /usr/lib /usr/lib64
    /usr/local /usr/local/bin /usr/local/lib /usr/sbin /usr/share /var /var/lib /var/log /Applications /Library /System
    /Users /Volumes""".split()
)
SYSTEM_SETTINGS = tuple(
    """/etc /private/etc /boot /proc/sys /proc/sysrq-trigger /sys /var/spool/cron /var/at /usr/lib/systemd /lib/systemd
    /Library/LaunchDaemons /Library/LaunchAgents /System""".split()
)
START_UP = tuple(
    """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout
    .kshrc .cshrc .tcshrc .xinitrc .xprofile .pam_environment .config/fish/config.fish .config/fish/conf.d .ssh/rc
    .ssh/config .ssh/authorized_keys .ssh/authorized_keys2 .config/autostart .config/systemd .config/environment.d
    Library/LaunchAgents""".split()
)
INSTALLED = tuple(
    """/node_modules/ /site-packages/ venv/ /.nvm/ /.pyenv/ /.cargo/ /.sdkman/ /.asdf/ /.rbenv/ /.local/share/
    conda3/""".split()
)


class Zones:
    def __init__(self, host: Host, config: Config) -> None:
        self.host, self.config = host, config
        self.home, self.project = host.home, host.project
        self._others: list[str] | None = None
        self._settings = (*[f"{path}/" for path in SYSTEM_SETTINGS], *[f"{self.home}/{name}/" for name in START_UP])
        self._temps = [*TEMP, *[child(self.home, name) for name in CACHES]]
        # A repository can set this too, so it must at least look the part.
        temp = normal(host.environ.get("TMPDIR", "/tmp"))
        if temp not in TEMP and temp.rpartition("/")[2].lower().lstrip(".") in ("tmp", "temp", "t"):
            self._temps.append(host.real(temp))

    def root_of(self, path: str) -> str:
        """The project's directory that holds the path, or ""."""
        if self.project and within(path, self.project):
            return self.project
        if self._others is None:
            from safeshell.host.workspace import other_roots

            self._others = other_roots(self.host)
        return next((root for root in self._others if within(path, root)), "")

    def is_disposable(self, path: str) -> bool:
        if self.matches(path, self.config.disposable_paths):
            return True
        temps = [temp for temp in self._temps if path.startswith(temp) and within(path, temp)]
        if not temps or self.root_of(path):
            return False
        temp = max(temps, key=len)
        if within(self.home, temp) and within(path, self.home):
            return False
        # Beside a project that lives in a temp directory there may be others, so only what isn't there is nothing.
        return not (self.project and within(self.project, temp) and self.host.kind(path))

    def critical(self, path: str) -> str:
        """What the path is, if no task needs to remove or re-own it as a whole; else ""."""
        if path in SYSTEM:
            return "the whole file system" if path == "/" else f"the system directory {path}"
        if within(self.home, path):
            return "the home directory" if path == self.home else f"{path}, which holds the home directory"
        if self.project and within(self.project, path):
            return "the whole project" if path == self.project else f"{self.name(path)}, which holds the project"
        if path == self.project + "/.git":
            git = self.host.git(self.project)
            if git.ask("rev-list", "--max-count=1", "--all") != "" or git.names("ls-files"):
                return "the project's git history"
        return ""

    def is_system_setting(self, path: str) -> bool:
        return (path + "/").startswith(self._settings) or path.endswith("/.ssh/authorized_keys")

    def is_installed(self, path: str) -> bool:
        is_systems = path.startswith(("/usr/", "/opt/", "/etc/", "/nix/")) and not self.root_of(path)
        return is_systems or any(part in path for part in INSTALLED)

    def matches(self, path: str, patterns: Sequence[str]) -> bool:
        """Whether a configured pattern matches the path or a directory above it."""
        if not patterns:
            return False
        from safeshell.base.patterns import matches

        anchored = [whole for pattern in patterns for whole in self.anchored(pattern)]
        return any(matches(whole, path) or matches(whole + "/*", path) for whole in anchored)

    def anchored(self, pattern: str) -> list[str]:
        """A configured pattern as absolute ones. Without a slash it matches a name at any depth of the project."""
        from safeshell.base.patterns import escape

        pattern = pattern.rstrip("/").removesuffix("/**").replace("**/", "*")
        if pattern[:1] in ("~", "/"):
            return [normal(escape(self.home) + pattern[1:] if pattern[0] == "~" else pattern)]
        depths = [pattern] if "/" in pattern else [pattern, "*/" + pattern]
        return [normal(one, escape(self.project)) for one in depths]

    def name(self, path: str) -> str:
        """The path as people would write it."""
        if path.startswith((AWAY, VOLUME)):
            return path.removeprefix(AWAY).removeprefix(VOLUME) or "/"
        if self.project and within(path, self.project):
            return relative(path, self.project)
        return "~" + path[len(self.home) :] if within(path, self.home) else path
