"""Where others can install safeshell from. That ends up in committed files, so it holds no login and no local path."""

import re
from importlib import metadata
from urllib.parse import urlsplit

from safeshell.known.client_record import setting_at
from safeshell.known.switches import parse

DISTRIBUTION = "safeshell-guard"
# Only ssh has a user, since over HTTP a token goes there. No character in it needs quoting.
SOURCE = re.compile(
    r"(?:(?:git\+)?https?://|git\+git://|git\+ssh://(?:[\w.-]+@)?)[\w.-]+(?::\d+)?/[\w./@+~%-]+"
    r"(?:#subdirectory=[\w./-]+)?",
    re.ASCII,
)


def is_shareable(source: str) -> bool:
    return SOURCE.fullmatch(source) is not None


def for_pip(source: str) -> str:
    """Without `git+`, pip would take a repository's address for an archive's."""
    is_repository = re.fullmatch(r"https?://[^/]+/[^@#]+\.git/?(?:[@#].*)?", source)
    return f"git+{source}" if is_repository else source


def named_in(settings: str) -> str:
    """The source that an entry in this text already gives, or ""."""
    found = re.search(rf"needs safeshell: run `pipx install ({SOURCE.pattern})`", settings, re.ASCII)
    return found[1] if found else ""


def recorded() -> str:
    """The source that this copy was installed from, or ""."""
    try:
        return from_record(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "")
    except metadata.PackageNotFoundError:
        return ""


def from_record(text: str) -> str:
    """Reads a `direct_url.json`, as pip, pipx and uv write it."""
    record = parse(text)
    try:
        url = urlsplit(str(record.get("url")))
    except ValueError:
        return ""
    if url.query:
        return ""  # It may be a signature, without which the address is no use.
    user = f"{url.username}@" if url.scheme == "ssh" and url.username else ""
    source = f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{url.path}"
    if system := setting_at(record, "vcs_info.vcs"):
        source = f"{system}+{source}"
    if revision := setting_at(record, "vcs_info.requested_revision"):
        source += f"@{revision}"
    if folder := record.get("subdirectory"):
        source += f"#subdirectory={folder}"
    return source if is_shareable(source) else ""


def advice(source: str) -> str:
    if source:
        return f"run `pipx install {source}`"
    return f"get a clone of {DISTRIBUTION} (`safeshell` on PyPI is not it) and run `pipx install .` in it"
