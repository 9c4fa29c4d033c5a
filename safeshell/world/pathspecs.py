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
    disk = effect.at.disk
    cwd = disk.resolve(".", effect.cwd)
    wanted: list[Matcher] = []
    spared = [_ignore_matcher(pattern, effect.root) for pattern in effect.excluded]
    for pathspec in effect.pathspecs:
        magic, word = _split_magic(pathspec)
        pattern = normal(fill(word, "*"), effect.root if "top" in magic else cwd)
        if word.startswith("/"):
            pattern = disk.resolve(pattern, "/", follow=False)
        group = spared if "exclude" in magic else wanted
        group.append(_pathspec_matcher(pattern, magic))

    def selects(path: str) -> bool:
        is_wanted = not wanted or any(fits(path) for fits in wanted)
        return is_wanted and not any(fits(path) for fits in spared)

    return selects


def _split_magic(pathspec: str) -> tuple[list[str], str]:
    """The magic words and the rest: `:(top,exclude)docs` and `:/!docs` both give top and exclude, then docs."""
    if pathspec.startswith(":("):
        names, _, rest = pathspec.removeprefix(":(").partition(")")
        return names.split(","), rest
    if pathspec.startswith(":"):
        rest = pathspec[1:].lstrip("".join(SHORT_MAGIC))
        signs = pathspec[1:].removesuffix(rest)
        return [SHORT_MAGIC[sign] for sign in signs], rest.removeprefix(":")
    return [], pathspec


def _pathspec_matcher(pattern: str, magic: list[str]) -> Matcher:
    if "literal" in magic or not (is_pattern(pattern) or "icase" in magic):
        return lambda path: within(path, pattern)
    fold = str.lower if "icase" in magic else str
    fits = matcher(fold(pattern.replace("**/", "*")))
    return lambda path: fits(fold(path)) or within(fold(path), fold(pattern))


def _ignore_matcher(pattern: str, root: str) -> Matcher:
    """As in .gitignore, the pattern may match the whole path below the root, or any one name in it."""
    fits = matcher(pattern.strip("/"))
    return lambda path: fits(relative(path, root)) or any(map(fits, relative(path, root).split("/")))
