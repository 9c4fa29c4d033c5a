"""Directories that mean the same on every machine. Each is matched by whole path components."""

from __future__ import annotations

from safeshell.base.paths import within

TEMP = tuple(
    """/tmp /var/tmp /dev/shm /private/tmp /private/var/tmp /private/var/folders /var/folders /var/cache
    /var/lib/apt/lists""".split()
)
HOME_CACHES = tuple(
    """.cache Library/Caches .npm .pnpm-store .yarn/cache .bun/install/cache .gradle/caches .m2/repository go/pkg/mod
    .cargo/registry .nuget/packages Library/Developer/Xcode/DerivedData""".split()
)

# No task needs to remove or re-own one of these as a whole.
SYSTEM = frozenset(
    """/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /nix /opt /opt/homebrew /private /private/etc
    /private/tmp /private/var /proc /root /run /sbin /snap /srv /sys /tmp /usr /usr/bin /usr/include /usr/lib /usr/lib64
    /usr/local /usr/local/bin /usr/local/lib /usr/sbin /usr/share /var /var/lib /var/log /Applications /Library /System
    /Users /Volumes""".split()
)
# Everything below these belongs to the system, whose working depends on who may use it.
SYSTEM_TREES = ("/etc", "/usr", "/dev", "/boot")
SYSTEM_SETTINGS = tuple(
    """/etc /private/etc /boot /proc/sys /proc/sysrq-trigger /sys /var/spool/cron /var/at /usr/lib/systemd /lib/systemd
    /Library/LaunchDaemons /Library/LaunchAgents /System""".split()
)
# In a home: what runs at login or with each shell, and who may log in.
START_UP = tuple(
    """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout
    .kshrc .cshrc .tcshrc .xinitrc .xprofile .pam_environment .config/fish/config.fish .config/fish/conf.d .ssh/rc
    .ssh/config .ssh/authorized_keys .ssh/authorized_keys2 .config/autostart .config/systemd .config/environment.d
    Library/LaunchAgents""".split()
)
# How the names of disks, and of the machine's memory, start in /dev.
DISK_NAMES = tuple("sd hd vd xvd nvme mmcblk disk rdisk mapper/ dm- md loop nbd mem kmem root".split())

# Where the system's package managers put software.
SYSTEM_SOFTWARE = ("/usr", "/opt", "/etc", "/nix")
# Wherever they stand, these hold a language's packages.
LIBRARIES = ("node_modules", "site-packages", "dist-packages", "vendor/bin")
# And these hold the languages themselves, or tools installed with one.
TOOLCHAINS = tuple(
    """venv .venv .virtualenvs .nvm .pyenv .cargo .sdkman .asdf .rbenv .local/share miniconda3 anaconda3
    miniforge3""".split()
)
# These hold launchers of installed programs, but perhaps the user's own scripts too.
LAUNCHERS = (".local/bin", "shims")


def within_any(path: str, directories: tuple[str, ...]) -> bool:
    return path.startswith(directories) and any(within(path, directory) for directory in directories)


def passes_through(path: str, folders: tuple[str, ...]) -> bool:
    """Whether a path, absolute or not, leads through a folder of one of these names."""
    return any(f"/{folder}/" in f"/{path}" for folder in folders)


def is_in_temp(path: str) -> bool:
    """Whether a path lies below a temp directory, as opposed to being one."""
    return within_any(path, TEMP) and path not in TEMP


def is_disk(path: str) -> bool:
    return path.startswith("/dev/") and path.removeprefix("/dev/").startswith(DISK_NAMES)


def is_start_up_file(path: str) -> bool:
    """For a machine whose homes we don't know."""
    return passes_through(path + "/", START_UP)


def is_installed_with_a_tool(path: str) -> bool:
    return passes_through(path, LIBRARIES + TOOLCHAINS)
