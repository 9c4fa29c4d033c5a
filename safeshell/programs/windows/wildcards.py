"""Windows' wildcards, which each program expands for itself, and only in a path's last name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.holes import is_known
from safeshell.base.paths import basename, child, parent
from safeshell.base.patterns import escape, matcher
from safeshell.base.windows_paths import root_of
from safeshell.programs.windows import located
from safeshell.world.globs import NAMES_PER_UNIT

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.world.call import Call

EVERYTHING = ("*", "*.*")
SHORT_EXTENSION = 3  # characters, in a file's short name


def has_wildcard(word: str) -> bool:
    name = basename(word.replace("\\", "/"))
    return "*" in name or "?" in name


def name_test(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Whether a name fits one of the patterns."""
    tests = [matcher(form) for pattern in patterns for form in _forms(pattern.lower())]

    def fits(name: str) -> bool:
        name = name.lower()
        stem, dot, extension = name.rpartition(".")
        # `*.htm` takes `a.html` by its short name, and `a.*` takes `a`.
        others = [stem + dot + extension[:SHORT_EXTENSION]] if dot else [name + "."]
        return any(test(spelling) for test in tests for spelling in (name, *others))

    exact = {pattern.lower() for pattern in patterns if not has_wildcard(pattern)}
    return lambda name: name.lower() in exact or fits(name)


def _forms(pattern: str) -> list[str]:
    """As shell patterns. A `?` at the end of a name or an extension may also match nothing."""
    if not has_wildcard(pattern):
        return []
    stem, dot, extension = pattern.rpartition(".") if "." in pattern else (pattern, "", "")
    loose = dot.join([part.rstrip("?") + "*" if part.endswith("?") else part for part in (stem, extension)])
    return [escape(loose).replace("\\*", "*").replace("\\?", "?")]


def folders_from(call: Call, root: str) -> list[str]:
    """The folder and all below it."""
    return [root, *[path for path, kind in call.disk.walk(root) if kind == "dir"]]


def matching(call: Call, word: str, recursive: bool = False) -> list[str]:
    """The files and folders that a word names. With `recursive`, its last name is sought in every folder below."""
    path = located(call, word)
    if not recursive and not has_wildcard(path):
        return [path] if call.disk.kind(path) else []
    fits = name_test([basename(path) + ("." if word.endswith("*.") else "")])
    found = []
    for folder in folders_from(call, parent(path)) if recursive else [parent(path)]:
        names = call.disk.entries(folder)
        call.disk.host.budget.spend("FILES", len(names) // NAMES_PER_UNIT)
        found += [child(folder, name) for name in sorted(names) if fits(name) or not is_known(name)]
    return found


def is_out_of_sight(call: Call, path: str) -> bool:
    """Whether a path is on a drive or a share that we can't see, as WSL can't see shares."""
    root = root_of(path, call.disk.host.drives)
    return bool(call.disk.place) or (bool(root) and not call.disk.host.may_exist(root))
