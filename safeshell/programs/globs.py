"""The globs that tools match by themselves: the shell's, with `{a,b}` and with `**` for any number of folders."""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.base.paths import normal
from safeshell.base.patterns import literal, matcher, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.disk import Disk

MAX_ALTERNATIVES = 1000
INSTALLED = ("node_modules", "bower_components", ".git")  # No wildcard enters these.


def alternatives(pattern: str) -> list[str]:
    """The pattern once for each choice in its braces."""
    patterns = [pattern]
    found = []
    for one in patterns:
        if len(patterns) > MAX_ALTERNATIVES:
            raise LimitError(f"more than {MAX_ALTERNATIVES:,} choices in one pattern")
        inside, closed, after = one.partition("}")
        before, opened, choices = inside.rpartition("{")
        if opened and closed:
            patterns += [before + choice + after for choice in choices.split(",")]
        else:
            found.append(one)
    return found


def fits(pattern: str, text: str, separator: str = "/") -> bool:
    """Whether the text matches, where only `**` crosses a separator."""
    names = text.split(separator)
    return any(_fits_names(one.split(separator), names) for one in alternatives(pattern))


def _fits_names(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # how many names the parts so far may have matched
    for part in parts:
        if part == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(names) and matches(part, names[count])}
    return len(names) in reached


def folders(disk: Disk, pattern: str, root: str, dots: bool) -> list[str]:
    """The folders that a pattern names from `root`. With `dots`, wildcards match hidden ones too."""
    found = []
    for one in alternatives(pattern):
        paths = [root]
        for part in one.split("/"):
            paths = list({match: None for path in paths for match in _step(disk, path, part, dots)})
        found += paths
    return found


def _step(disk: Disk, path: str, part: str, dots: bool) -> list[str]:
    if (name := literal(part)) is not None:
        return [normal(name, path)]
    if part != "**":
        is_wanted = matcher(part)
        names = _names(disk, path, dots or part.startswith("."), kinds=("dir", "link"))
        return [f"{path}/{name}" for name in names if is_wanted(name)]
    below = [path]
    for folder in below:
        below += [f"{folder}/{name}" for name in _names(disk, folder, dots, kinds=("dir",))]
    return below


def _names(disk: Disk, path: str, dots: bool, kinds: tuple[str, ...]) -> list[str]:
    directory = disk.resolve(path, "/")
    entries = disk.entries(directory)
    disk.host.budget.spend("FILES", 1 + len(entries))
    names = [name for name, kind in entries.items() if kind in kinds or disk.is_unlisted(directory, name)]
    return sorted([name for name in names if name not in INSTALLED and (dots or not name.startswith("."))])


def is_selected(name: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the relative path, or any run of its parts."""
    parts = name.split("/")
    runs = ["/".join(parts[start:end]) for start in range(len(parts)) for end in range(start + 1, len(parts) + 1)]
    bare_patterns = [pattern.removeprefix("./").strip("/") or "/" for pattern in patterns]
    return any(matches(pattern, run) for pattern in bare_patterns for run in runs)
