"""What commits and files hold, as git has it: blobs, and the lines that commits change."""

from __future__ import annotations

from safeshell.host.digests import blob_id
from safeshell.host.git import revision_list
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host import Host
    from safeshell.host.git import Git

SHA1_LENGTH = 40
LARGEST_FILE = 32_000_000  # bytes, that are hashed
LATER_COMMITS = 500  # that are searched for a change
NAMED_FILES = 1_000  # beyond which git is asked about all files
PATCH = """--patch --unified=0 --full-index --no-renames --no-ext-diff --no-textconv --no-color --submodule=short
    --ignore-submodules=none --inter-hunk-context=0 --src-prefix=a/ --dst-prefix=b/""".split()


class Changes:
    """What one or more patches do to a file: the blobs that they leave, and each run of lines, with its sign."""

    def __init__(self) -> None:
        self.blobs: set[str] = set()
        self.runs: list[str] = []
        self.is_binary = False

    def are_among(self, others: Changes) -> bool:
        """Whether the others give the same content, or add and remove the same runs of lines."""
        if self.blobs and self.blobs <= others.blobs:
            return True
        whole_runs = set(others.runs)
        text = "\n".join(["", *others.runs])  # The empty line between two runs keeps them apart.
        return not self.is_binary and all(run in whole_runs or "\n" + run in text for run in self.runs)


def has_blob(host: Host, path: str, blob: str) -> bool:
    """Whether a file's bytes are surely those of this blob."""
    return blob_of(host, path, like=blob) == blob


def blob_of(host: Host, path: str, like: str = "") -> str | None:
    """The id of a regular file's bytes, by the algorithm that made the id `like`. None if it can't be had."""
    found = host.stat(path)
    if not found or host.kind(path) != "file" or found.st_size > LARGEST_FILE:
        return None
    return blob_id(path, found.st_size, "sha256" if len(like) > SHA1_LENGTH else "sha1")


def texts(git: Git, names: Iterable[str]) -> dict[str, str]:
    """The content of each blob that exists, by a name such as `HEAD:README.md`."""
    names = [name for name in dict.fromkeys(names) if "\n" not in name]
    given = "".join([name + "\n" for name in names])
    output = os.fsencode(git.tell("cat-file", "--batch=%(objecttype) %(objectsize)", given=given)) if names else b""
    found = {}
    start = 0
    for name in names if output else ():
        end = output.index(b"\n", start) + 1
        kind, _, size = output[start : end - 1].partition(b" ")
        start = end
        if size.isdigit():
            if kind == b"blob":
                found[name] = os.fsdecode(output[start : start + int(size)])
            start += int(size) + 1
    return found


def changes_by(git: Git, commits: Iterable[str]) -> dict[str, Changes]:
    """By name, what commits change. Each is given as its id, or as "ID BASE". Of a merge, only what it adds itself."""
    given = "".join([commit + "\n" for commit in commits])
    return _read_patches(git.tell("diff-tree", "--stdin", "-r", "--root", "--cc", *PATCH, given=given))


def changes_since(git: Git, bases: Iterable[str], tips: Iterable[str], names: list[str]) -> dict[str, Changes]:
    """What the latest commits between these change in some files."""
    if not (tips := list(tips)):
        return {}
    options = (f"--max-count={LATER_COMMITS}", "--format=", "-m", "--root", "--no-show-signature", "--no-follow")
    return _read_patches(git.tell("log", *options, *PATCH, "--stdin", *_only(names), given=revision_list(tips, bases)))


def uncommitted_changes(git: Git, names: list[str]) -> dict[str, Changes]:
    """How some of the work tree's files differ from HEAD."""
    return _read_patches(git.ask("diff-index", *PATCH, "HEAD", *_only(names), reads_files=True) or "")


def hunks(git: Git, subcommand: str, *args: str, given: str = "") -> dict[str, str]:
    """By name, each file's part of an ordinary patch, from its `+++` line on. For a binary file that is empty."""
    options = [option for option in PATCH if option != "--unified=0"]
    output = git.tell(subcommand, *options, *args, "--", reads_files=True, given=given and given + "\n")
    found = {}
    for part in ("\n" + output.removesuffix("\n")).split("\ndiff --git ")[1:]:
        _, start, rest = part.partition("\n+++ ")
        found[_name_in("diff --git " + part.partition("\n")[0])] = start and f"{start}{rest}\n"
    return found


def _only(names: list[str]) -> list[str]:
    can_be_named = len(names) <= NAMED_FILES and not any(name.startswith('"') for name in names)
    return ["--", *[f":(literal){name}" for name in names if can_be_named]]


def _read_patches(output: str) -> dict[str, Changes]:
    """A name that git quotes stays quoted."""
    found: dict[str, Changes] = {}
    changes = Changes()
    signs = 0  # how many columns of them the lines of this hunk have: one for each parent
    run: list[str] = []
    for line in [*output.split("\n"), ""]:
        sign = _sign(line[:signs])
        if run and not line.startswith("\\") and sign != run[0][0]:
            changes.runs.append("".join(run))
            run = []
        if sign:
            run.append(sign + line[signs:] + "\n")
        elif line.startswith("diff --"):
            changes = found.setdefault(_name_in(line), Changes())
            signs = 0
        elif line.startswith("@@"):
            signs = len(line) - len(line.lstrip("@")) - 1
        elif line.startswith("index ") and (blob := line.split()[1].rpartition("..")[2]).strip("0"):
            changes.blobs.add(blob)
        elif line.startswith("Binary files"):
            changes.is_binary = not line.endswith("/dev/null differ")
    return found


def _sign(columns: str) -> str:
    """Plus for a line that no parent has, minus for one that an ordinary commit removes, and else ""."""
    if columns and not columns.strip("+"):
        return "+"
    return "-" if columns == "-" else ""


def _name_in(header: str) -> str:
    if not header.startswith("diff --git "):
        return header.split(" ", 2)[2]
    names = header.removeprefix("diff --git ")  # the same one twice, after `a/` and `b/`
    return names[: len(names) // 2].replace("a/", "", 1)
