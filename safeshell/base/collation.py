"""The order that a locale gives to texts. Systems differ in the details, so there are several ways that it may go."""

from __future__ import annotations

from safeshell.base.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Rank = list[float]
    Collation = Callable[[str], Rank]

BY_BYTES = ("", "C", "POSIX")


def locale_of(variable: Callable[[str], object], is_elsewhere: bool) -> str:
    """Without its encoding. Another machine has a locale of its own."""
    locale = variable("LC_ALL") or variable("LC_COLLATE") or variable("LANG") or ("en_US" if is_elsewhere else "")
    return str(locale).partition(".")[0]


def is_modelled(locale: str, texts: list[str]) -> bool:
    """Whether one of the `collations` is sure to be the real one."""
    return locale in BY_BYTES or (is_known(locale) and locale.startswith("en_") and "".join(texts).isascii())


def collations(locale: str) -> list[Collation]:
    """The ways that the locale may compare texts. One that isn't installed goes by bytes."""
    if locale in BY_BYTES:
        return [_by_bytes]
    return [_by_bytes, _by_letters, _by_signs_first, _by_signs_first_reversed]


def orders(locale: str, texts: list[str]) -> list[tuple[str, ...]]:
    """The texts as each of the `collations` sorts them, each order once."""
    return list(dict.fromkeys([tuple(sorted(texts, key=collation)) for collation in collations(locale)]))


def _by_bytes(text: str) -> Rank:
    return list(text.encode(errors="surrogatepass"))


def _by_letters(text: str) -> Rank:
    """Signs and case only settle a tie, and there small letters come first."""
    letters = "".join(filter(str.isalnum, text))
    return [*_by_bytes(letters.lower()), 0, *_by_bytes(letters.swapcase()), 0, *_by_bytes(text)]


def _by_signs_first(text: str, direction: int = 1) -> Rank:
    """Signs come before digits and letters: each ranks as a fraction."""
    signs = 256
    ranks = [ord(char) if char.isalnum() else 1 + direction * ord(char) / signs for char in text.lower()]
    return [*ranks, 0, *_by_bytes(text.swapcase())]


def _by_signs_first_reversed(text: str) -> Rank:
    """Systems order the signs among themselves differently, so an order that rests on that is unknown."""
    return _by_signs_first(text, direction=-1)
