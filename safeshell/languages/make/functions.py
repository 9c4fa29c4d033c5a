"""The functions of make that only compute text from their expanded arguments."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.make.text import stem_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


class Function:
    """`compute` takes `count` arguments and gives words. With `keeps_holes`, it is right whatever a hole stands for."""

    def __init__(self, count: int, compute: Callable[..., Iterable[str]], keeps_holes: bool = False) -> None:
        self.count, self.compute, self.keeps_holes = count, compute, keeps_holes

    def apply(self, arguments: list[str]) -> str | None:
        """None if we can't tell."""
        if len(arguments) < self.count or not (self.keeps_holes or all(map(is_known, arguments))):
            return None
        last = self.count - 1  # In the last argument, a comma is only text.
        return " ".join(self.compute(*arguments[:last], ",".join(arguments[last:])))


def patsubst(old: str, new: str, text: str) -> list[str]:
    return [new.replace("%", stem, 1) if (stem := stem_of(old, word)) else word for word in text.split()]


def _matches_any(patterns: str, word: str) -> bool:
    return any(stem_of(pattern, word) for pattern in patterns.split())


def _filter(patterns: str, text: str) -> list[str]:
    return [word for word in text.split() if _matches_any(patterns, word)]


def _filter_out(patterns: str, text: str) -> list[str]:
    return [word for word in text.split() if not _matches_any(patterns, word)]


def _directory(path: str) -> str:
    return path[: path.rfind("/") + 1] or "./"


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if "." in _file_name(path) else path


FUNCTIONS = {
    "subst": Function(3, lambda old, new, text: [text.replace(old, new) if old else text + new]),
    "patsubst": Function(3, patsubst),
    "strip": Function(1, str.split, keeps_holes=True),
    "sort": Function(1, lambda text: sorted(set(text.split()))),
    "findstring": Function(2, lambda part, text: [part] if part in text else []),
    "filter": Function(2, _filter),
    "filter-out": Function(2, _filter_out),
    "firstword": Function(1, lambda text: text.split()[:1]),
    "lastword": Function(1, lambda text: text.split()[-1:]),
    "dir": Function(1, lambda text: map(_directory, text.split())),
    "notdir": Function(1, lambda text: map(_file_name, text.split())),
    "basename": Function(1, lambda text: map(_without_suffix, text.split())),
    "addprefix": Function(2, lambda start, text: [start + word for word in text.split()], keeps_holes=True),
    "addsuffix": Function(2, lambda end, text: [word + end for word in text.split()], keeps_holes=True),
    "info": Function(1, lambda _message: [], keeps_holes=True),
    "warning": Function(1, lambda _message: [], keeps_holes=True),
    "error": Function(1, lambda _message: [], keeps_holes=True),
}
