"""Where the programs that we run ourselves are found: git, and the helpers that git runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

# Not PATH, which a repository can set for the hook. Apple's /usr/bin/git is slow and may only be an installer.
FOLDERS = tuple(
    """/opt/homebrew/bin /usr/local/bin /usr/bin /bin /opt/local/bin /run/current-system/sw/bin
    ~/.nix-profile/bin""".split()
)


def search_path(host: Host) -> list[str]:
    """The folders to look in, in order."""
    return [folder.replace("~", host.home) for folder in FOLDERS]
