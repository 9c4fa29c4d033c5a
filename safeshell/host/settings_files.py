"""The settings files on this machine, and the secret values that they and the environment hold. Nothing is stored."""

from __future__ import annotations

from safeshell.base.paths import child
from safeshell.host import FileError
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret, is_secret_variable, is_settings_file, label_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

DEPTH = 2  # folders below the project in which settings files are looked for, as in apps/web/.env
MOST_FOLDERS = 100  # that are listed, nearest first


def settings_text(host: Host, path: str) -> str | None:
    """The real text of a file that can be judged by content, or None for any other. Raises FileError."""
    if not is_settings_file(path, host.home) or _leads_to_store(host, path):
        return None
    from safeshell.known.settings_text import LARGEST, is_readable  # lazy

    text = host.read(path, LARGEST + 1)
    is_whole = text is not None and len(text.encode(errors="surrogateescape")) <= LARGEST
    return text if text is not None and is_whole and is_readable(text) else None


def _leads_to_store(host: Host, path: str) -> bool:
    target = host.real(path)
    return is_secret(target, host.home) and not is_settings_file(target, host.home)


def masked_text(host: Host, path: str) -> str | None:
    """A settings file with its secrets masked, line for line. None if it can't be masked. Raises FileError."""
    from safeshell.known.settings_text import masked  # lazy

    text = settings_text(host, path)
    return text and masked(path, text)


def project_settings_files(host: Host) -> list[str]:
    """Those near the top of the project."""
    found = []
    folders = [(host.project, 0)] if host.project else []
    for folder, depth in folders:  # It grows on the way.
        try:
            entries = host.entries(folder)
        except FileError:
            continue
        for name, kind in entries.items():
            if kind != "dir":
                found += [child(folder, name)] if is_settings_file(child(folder, name), host.home) else []
            elif depth < DEPTH and len(folders) < MOST_FOLDERS and name not in CACHES and name != ".git":
                folders.append((child(folder, name), depth + 1))
    return found


def known_secrets(host: Host) -> dict[str, str]:
    """The secret values of the project and the environment, longest first, each with where it is from.

    Short and ordinary values are left out, as they turn up by chance. So are the files that can't be read.
    """
    variables = {name: value for name, value in host.environ.items() if is_secret_variable(name)}
    paths = project_settings_files(host)
    if not variables and not paths:
        return {}
    from safeshell.known.setting_values import secret_parts  # lazy
    from safeshell.known.settings_text import is_distinctive, secrets_in  # lazy

    sources: dict[str, str] = {}
    for name, value in variables.items():
        sources |= {value[start:end]: f"${name}" for start, end in secret_parts(name, value)}
    for path in paths:
        try:
            text = settings_text(host, path) or ""
        except FileError:
            continue
        for secret in secrets_in(path, text):
            sources.setdefault(text[secret.start : secret.end], label_of(secret.name, path))
    return {value: sources[value] for value in sorted(filter(is_distinctive, sources), key=len, reverse=True)}
