"""The files that a commit or a push would add to a history. Every question has a bounded answer."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.host.git import SUBMODULE_MODE
from safeshell.host.git_content import texts
from safeshell.host.git_runner import fields_of
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from safeshell.host.git import Git

MOST_COMMITS = 200  # of a push, the latest first
MOST_FILES = 2_000
LARGEST_FILE = 1_000_000  # bytes
MOST_BYTES = 8_000_000  # of all the files, the smallest first
MOST_BASES = 5  # commits that are searched for a value
RAW = ("-z", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=d")
FOUND_NOTHING = 1  # the status of `git grep`


def staged(git: Git, base: str | None) -> dict[str, str]:
    """By name, the index's blobs that differ from a commit's, or with None all of them."""
    if base:
        listed = _blobs(git.tell("diff-index", "--cached", *RAW, base, "--"))
        return {name: blob for blob, names in listed.items() for name in names}
    entries = [entry.partition("\t") for entry in git.names("ls-files", "--stage")]
    return {name: details.split()[1] for details, _, name in entries if not details.startswith(SUBMODULE_MODE)}


def unstaged(git: Git, *kinds: str) -> list[str]:
    """The names of the work tree's files that these options of `ls-files` select."""
    return fields_of(git.tell("ls-files", "-z", *kinds, reads_files=True))


def unpushed(git: Git, tips: list[str]) -> dict[str, list[str]]:
    """The blobs that the commits on no remote bring, each with its names."""
    form = (f"--max-count={MOST_COMMITS}", "--format=", "--root", "-c", "--no-show-signature", "--no-follow")
    return _blobs(git.tell("log", *form, *RAW, *tips, "--not", "--remotes", "--"))


def pushed_bases(git: Git, tips: list[str]) -> list[str]:
    """The commits on a remote that those rest on."""
    listed = git.tell("rev-list", "--boundary", *tips, "--not", "--remotes", "--").split()
    return [commit[1:] for commit in listed if commit.startswith("-")][:MOST_BASES]


def _blobs(raw: str) -> dict[str, list[str]]:
    """Reads `:MODE… BLOB… STATUS` and a name for each file. A merge has a colon for each parent."""
    found: dict[str, list[str]] = {}
    fields = iter(fields_of(raw))
    for field in fields:
        if field.lstrip("\n").startswith(":"):
            *_, blob, _status = field.split()
            name = next(fields)
            if blob.strip("0") and f" {SUBMODULE_MODE} " not in field:
                found.setdefault(blob, []).append(name)
    return found


def within_limits(sizes: Mapping[str, int]) -> list[str]:
    """Those of some files that are read."""
    chosen = []
    total = 0
    for name in sorted(sizes, key=sizes.__getitem__)[:MOST_FILES]:
        total += sizes[name]
        if sizes[name] <= LARGEST_FILE and total <= MOST_BYTES:
            chosen.append(name)
    return chosen


def blob_texts(git: Git, blobs: Iterable[str]) -> dict[str, str]:
    given = "".join([blob + "\n" for blob in list(blobs)[:MOST_FILES]])
    listed = git.tell("cat-file", "--batch-check=%(objectname) %(objectsize)", given=given) if given else ""
    rows = [line.split() for line in listed.splitlines()]
    return texts(git, within_limits({blob: int(size) for blob, size in rows if size.isdecimal()}))


def held_by(git: Git, commits: list[str], values: Iterable[str]) -> set[str]:
    """Those of the values that some file of these commits holds. They go by a pipe, and the reply isn't kept."""
    if not commits:
        return set()
    search = ("grep", "--fixed-strings", "--only-matching", "-h", "--text", "--no-color", "--no-recurse-submodules")
    process = git.start(*search, "--no-line-number", "--no-column", "-f", "-", *commits, "--")
    reply = process.reply(os.fsencode("".join([value + "\n" for value in values])))
    if reply.status not in (0, FOUND_NOTHING):
        raise UnanswerableError(f"git grep fails in {git.root}")
    return set(reply.output.split("\n"))
