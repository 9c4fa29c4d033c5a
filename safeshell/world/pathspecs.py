"""git's pathspecs."""

from __future__ import annotations

from safeshell.base.holes import fill
from safeshell.base.paths import normal, relative, within
from safeshell.base.patterns import is_pattern, matcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.patterns import Matcher
    from safeshell.world.git_effects import OnFiles

SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}


def selector(effect: OnFiles) -> Matcher:
    """Whether the effect's pathspecs select an absolute path. A hole in one may be anything."""
    cwd = effect.at.disk.resolve(".", effect.cwd)
    wanted: list[Matcher] = []
    spared: list[Matcher] = []
    for word in effect.pathspecs:
        magic = []
        if word.startswith(":("):
            names, _, word = word[2:].partition(")")
            magic = names.split(",")
        elif word[:1] == ":":
            rest = word[1:].lstrip("/!^")
            magic, word = [SHORT_MAGIC[char] for char in word[1 : len(word) - len(rest)]], rest.removeprefix(":")
        path = normal(fill(word, "*"), effect.root if "top" in magic else cwd)
        if word[:1] == "/":
            path = effect.at.disk.resolve(path, "/", follow=False)
        (spared if "exclude" in magic else wanted).append(_one(path, word, magic, effect.root))
    return lambda path: (not wanted or any(test(path) for test in wanted)) and not any(test(path) for test in spared)


def _one(pattern: str, word: str, magic: list[str], root: str) -> Matcher:
    if "anywhere" in magic:  # Our own, for the ignore patterns of `git clean -e`.
        fits = matcher(word.strip("/"))
        return lambda path: fits(relative(path, root)) or any(map(fits, relative(path, root).split("/")))
    if "literal" in magic or not (is_pattern(pattern) or "icase" in magic):
        return lambda path: within(path, pattern)
    fold = str.lower if "icase" in magic else str
    fits = matcher(fold(pattern.replace("**/", "*")))
    return lambda path: fits(fold(path)) or within(fold(path), fold(pattern))
