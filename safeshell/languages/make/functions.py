"""The functions of make that only compute text from their expanded arguments."""

from __future__ import annotations

from safeshell.base.holes import is_known, taints, unknown
from safeshell.base.options import number
from safeshell.languages.make.patterns import pattern_parts, stem_of, with_stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Literal

    # What a hole in the last argument spoils: nothing, what becomes of its own word, or the whole result.
    Spoils = Literal["nothing", "word", "all"]

MAX_GROWTH = 1_000_000  # characters
PATTERN_COST = 20  # Trying a pattern on a word takes about as long as copying this many characters.


def _total_length(arguments: list[str]) -> int:
    return sum(map(len, arguments))


class Function:
    """`compute` takes `count` arguments and gives words. `weight` is its cost for each word of the last argument."""

    def __init__(
        self,
        count: int,
        compute: Callable[..., Iterable[str]],
        spoils: Spoils = "all",
        weight: Callable[[list[str]], int] = _total_length,
    ) -> None:
        self.count = count
        self.weight = weight
        self._compute = compute
        self._spoils = spoils

    def apply(self, name: str, arguments: list[str]) -> str:
        *leading, last = arguments
        is_complete = len(arguments) == self.count
        if is_complete and (self._spoils == "nothing" or all(map(is_known, arguments))):
            return " ".join(self._compute(*arguments))
        hole = taints("".join(arguments)) or unknown(f"$({name})")
        if is_complete and self._spoils == "word" and all(map(is_known, leading)):
            known_words = " ".join(filter(is_known, last.split()))
            return " ".join([*self._compute(*leading, known_words), hole])
        return hole


def _subst(old: str, new: str, text: str) -> list[str]:
    if not is_known(old):
        return [unknown("$(subst)")]
    if not old:
        return [text + new]
    # The text may be one long word, so its growth is not covered by the weight.
    is_huge = text.count(old) * len(new) > MAX_GROWTH
    return [unknown("$(subst)") if is_huge else text.replace(old, new)]


def _patsubst(old: str, new: str, text: str) -> list[str]:
    _, percent, _ = pattern_parts(old)
    words = []
    for word in text.split():
        stem = stem_of(old, word)
        words.append(word if stem is None else with_stem(new, stem if percent else "%"))
    return list(filter(None, words)) if percent and not new else words


def _filtered(patterns: str, text: str, keep: bool) -> list[str]:
    plain = {with_stem(pattern, "%") for pattern in patterns.split()}
    general = [pattern for pattern in patterns.split() if "%" in pattern]
    return [
        word
        for word in text.split()
        if keep == (word in plain or any(stem_of(pattern, word) is not None for pattern in general))
    ]


def _filter_weight(leading: list[str]) -> int:
    return PATTERN_COST * "".join(leading).count("%")


def _wordlist(first: str, last: str, text: str) -> list[str]:
    return text.split()[max(number(first.strip(), 1) - 1, 0) : number(last.strip(), 0)]


def _join(starts: str, ends: str) -> list[str]:
    left, right = starts.split(), ends.split()
    return [start + end for start, end in zip(left, right, strict=False)] + left[len(right) :] + right[len(left) :]


def _directory(path: str) -> str:
    return path[: path.rfind("/") + 1] or "./"


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _suffix(path: str) -> str:
    return path[path.rfind(".") :] if "." in _file_name(path) else ""


FUNCTIONS = {
    "subst": Function(3, _subst, "nothing"),
    "patsubst": Function(3, _patsubst, "word"),
    "strip": Function(1, str.split, "nothing"),
    "sort": Function(1, lambda text: sorted(set(text.split())), "word"),
    "findstring": Function(2, lambda part, text: [part] if part in text else []),
    "filter": Function(2, lambda patterns, text: _filtered(patterns, text, keep=True), "word", _filter_weight),
    "filter-out": Function(2, lambda patterns, text: _filtered(patterns, text, keep=False), "word", _filter_weight),
    "word": Function(2, lambda index, text: _wordlist(index, index, text)),
    "wordlist": Function(3, _wordlist),
    "words": Function(1, lambda text: [str(len(text.split()))]),
    "firstword": Function(1, lambda text: text.split()[:1]),
    "lastword": Function(1, lambda text: text.split()[-1:]),
    "dir": Function(1, lambda text: map(_directory, text.split()), "word"),
    "notdir": Function(1, lambda text: map(_file_name, text.split()), "word"),
    "suffix": Function(1, lambda text: filter(None, map(_suffix, text.split())), "word"),
    "basename": Function(1, lambda text: [word.removesuffix(_suffix(word)) for word in text.split()], "word"),
    "addprefix": Function(2, lambda start, text: [start + word for word in text.split()], "nothing"),
    "addsuffix": Function(2, lambda end, text: [word + end for word in text.split()], "nothing"),
    "join": Function(2, _join, weight=len),
}
