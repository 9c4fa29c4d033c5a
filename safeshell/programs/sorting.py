"""The order that `sort` gives, where we can tell."""

from __future__ import annotations

import re

from safeshell.base.collation import collations, is_modelled, locale_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.collation import Collation, Rank
    from safeshell.world.call import Call

KEY = re.compile(r"([1-9]\d{0,3})([bfnrV]*)(?:,([1-9]\d{0,3})([fnrV]*))?", re.ASCII)  # whole fields only
FIELD = re.compile(r"[ \t]*[^ \t]+|[ \t]+")  # Without -t, the blanks before a field are part of it.
NUMBER = re.compile(r"[ \t]*(-?\d*\.?\d*)(,?)", re.ASCII)
DIGITS = re.compile(r"(\d+)", re.ASCII)
MAX_DIGITS = 15  # that a float holds exactly
ORDERINGS = ("-b", "-f", "-n", "-r", "-V")
MAX_KEYS = 8


class _CannotTellError(Exception):
    """The order rests on something that we don't model."""


class _Key:
    """The fields from `first` to `last`, counted from 1, compared as its `letters` say."""

    def __init__(self, first: int, last: int | None, letters: str) -> None:
        self.first = first
        self.last = last
        self.letters = letters

    def text_of(self, line: str, separator: str) -> str:
        fields = line.split(separator) if separator else FIELD.findall(line)
        text = separator.join(fields[self.first - 1 : self.last])
        return text.lstrip(" \t") if "b" in self.letters else text


def in_order(call: Call, lines: list[str]) -> list[str] | None:
    """None if we can't tell, as when it depends on the details of a locale."""
    separator = call.value("-t")
    if call.has("-d", "--sort") or (call.has("-t") and len(separator) != 1):
        return None
    try:
        keys = _keys(call)
        first, *others = [_sorted(call, lines, keys, collation) for collation in _collations(call, lines)]
    except _CannotTellError:
        return None
    return first if all(other == first for other in others) else None


def _keys(call: Call) -> list[_Key]:
    general = "".join([option[1] for option in ORDERINGS if call.has(option)])
    keys: list[_Key] = []
    for spelling in call.values("-k"):
        match = KEY.fullmatch(spelling)
        if not match or len(keys) == MAX_KEYS:
            raise _CannotTellError
        first, letters, last, more_letters = match.groups("")
        keys.append(_Key(int(first), int(last) if last else None, letters + more_letters or general))
    return keys or [_Key(1, None, general)]


def _sorted(call: Call, lines: list[str], keys: list[_Key], collation: Collation) -> list[str]:
    columns = [_ranks(key, [key.text_of(line, call.value("-t")) for line in lines], collation) for key in keys]
    places = list(range(len(lines)))
    if not call.has("-u", "-s"):  # Whole lines settle a tie.
        places.sort(key=lambda place: collation(lines[place]), reverse=call.has("-r"))
    for key, ranks in reversed(list(zip(keys, columns, strict=True))):
        places.sort(key=ranks.__getitem__, reverse="r" in key.letters)
    if call.has("-u"):
        firsts: dict[tuple[tuple[float, ...], ...], int] = {}
        for place in places:
            firsts.setdefault(tuple([tuple(ranks[place]) for ranks in columns]), place)
        places = list(firsts.values())
    return [lines[place] for place in places]


def _ranks(key: _Key, texts: list[str], collation: Collation) -> list[Rank]:
    if "n" in key.letters:
        return [[_number(text)] for text in texts]
    if "V" in key.letters:
        return _versions(texts)
    if "f" in key.letters and not "".join(texts).isascii():
        raise _CannotTellError
    return [collation(text.upper() if "f" in key.letters else text) for text in texts]


def _number(text: str) -> float:
    """The number that the text starts with. What a comma in it means depends on the locale."""
    match = NUMBER.match(text)
    if not match or match[2] or len(match[1]) > MAX_DIGITS:
        raise _CannotTellError
    return float(match[1]) if match[1].strip("-.") else 0


def _versions(texts: list[str]) -> list[Rank]:
    """Only for texts that differ in nothing but their numbers. Versions of sort disagree about the rest."""
    parts = [DIGITS.split(text) for text in texts]  # Words and numbers take turns.
    numbers = [one[1::2] for one in parts]
    is_odd = any(len(number) > MAX_DIGITS or number != str(int(number)) for one in numbers for number in one)
    if is_odd or len({tuple(one[::2]) for one in parts}) > 1:
        raise _CannotTellError
    return [[int(number) for number in one] for one in numbers]


def _collations(call: Call, lines: list[str]) -> list[Collation]:
    locale = locale_of(call.environment().get, is_elsewhere=bool(call.disk.place))
    if not is_modelled(locale, lines):
        raise _CannotTellError
    return collations(locale)
