"""git's pathspecs."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.paths import lineage, normal, relative, within
from safeshell.base.patterns import is_pattern, matcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from safeshell.base.patterns import Matcher
    from safeshell.world.git_effects import OnFiles

SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}


class Group:
    """Paths, each with all that is below it, and patterns."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.patterns: list[Matcher] = []

    def __bool__(self) -> bool:
        return bool(self.paths or self.patterns)

    def holds(self, path: str) -> bool:
        return not self.paths.isdisjoint(["/", *lineage(path)]) or any(fits(path) for fits in self.patterns)


class Selector:
    """Whether an effect's pathspecs may select an absolute path; or with `surely`, whether they are sure to."""

    def __init__(self, effect: OnFiles, surely: bool = False) -> None:
        self._disk = effect.at.disk
        self._wanted = Group()
        self._spared = Group()
        self._spared.patterns += [ignore_matcher(rule, effect.root) for rule in effect.excluded if is_known(rule)]
        cwd = self._disk.resolve(".", effect.cwd)
        for pathspec in effect.pathspecs:
            magic, word = _split_magic(pathspec)
            excludes = "exclude" in magic
            group = self._spared if excludes else self._wanted
            is_plain = is_known(word) and not any(name.startswith("attr:") for name in magic)
            if not is_plain and surely != excludes:
                group.patterns.append(lambda _: False)
            elif not is_known(fill(word[:1], "", NAME)):  # It may lead anywhere.
                group.paths.add("/")
            else:
                path = normal(fill(word, "*"), effect.root if "top" in magic else cwd)
                path = self._disk.resolve(path, "/", follow=False) if word.startswith("/") else path
                is_literal = is_known(word) and ("literal" in magic or not is_pattern(word))
                _add(group, path, magic, is_literal)

    def __call__(self, path: str) -> bool:
        path = path.rstrip("/")
        return (not self._wanted or self._wanted.holds(path)) and not (self._spared and self._spared.holds(path))

    def among(self, paths: Collection[str]) -> list[str]:
        """Those that it selects. Where only files are named, the others are not even looked at."""
        if self._names_only_files():
            return [path for path in sorted(self._wanted.paths) if path in paths and self(path)]
        return list(filter(self, paths))

    def partly(self, paths: Collection[str]) -> list[str]:
        """The folders among the paths, which end in a slash, of which it may select some files but not all."""
        if self._names_only_files():
            paths = {above + "/" for path in self._wanted.paths for above in lineage(path) if above + "/" in paths}
        return [path for path in paths if path.endswith("/") and (self._spared or not self(path))]

    def _names_only_files(self) -> bool:
        wanted = self._wanted
        return bool(wanted) and not wanted.patterns and all(self._disk.kind(path) == "file" for path in wanted.paths)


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


def with_magic(pathspec: str, added: list[str]) -> str:
    magic, word = _split_magic(pathspec)
    return f":({','.join(magic + added)}){word}"


def _add(group: Group, pattern: str, magic: list[str], is_literal: bool) -> None:
    fold = str.lower if "icase" in magic else str
    if "icase" in magic:
        group.patterns.append(lambda path: within(fold(path), fold(pattern)))
    else:
        group.paths.add(pattern)
    if not is_literal:
        fits = matcher(fold(pattern.replace("**/", "*")))
        # With this magic, only `**` crosses a slash.
        depth = pattern.count("/") if "glob" in magic and "**" not in pattern else None
        group.patterns.append(lambda path: depth in (None, path.count("/")) and fits(fold(path)))


def ignore_matcher(rule: str, root: str) -> Matcher:
    """As in .gitignore: a rule with a slash before its end starts at the root, and any other fits a name anywhere."""
    name = rule.rstrip("/").removeprefix("**/")
    fits = matcher(name.lstrip("/"))
    if "/" in name:
        return lambda path: any(fits(relative(above, root)) for above in lineage(path))
    return lambda path: any(map(fits, relative(path, root).split("/")))
