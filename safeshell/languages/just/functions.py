"""The functions of just that only compute text from their arguments."""

from __future__ import annotations

import posixpath
import re

from safeshell.base.holes import NAME, is_known, quote, taints, unknown
from safeshell.base.paths import basename

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+")
MAX_LENGTH = 1_000_000  # of a result


def _words(text: str) -> list[str]:
    return WORD.findall(text)


def _clean(path: str) -> str:
    return posixpath.normpath(re.sub("^/+", "/", path)) if path else ""


def _parent(path: str) -> str:
    return posixpath.dirname(path.rstrip("/")).rstrip("/") or ("/" if path.startswith("/") else ".")


def _stem(path: str) -> str:
    stem, _ = posixpath.splitext(basename(path))
    return stem


def _without_extension(path: str) -> str:
    return posixpath.join(posixpath.dirname(path.rstrip("/")), _stem(path))


def _trim_all(text: str, part: str, remove: Callable[[str, str], str]) -> str:
    while (shorter := remove(text, part)) != text:
        text = shorter
    return text


def _lower_camel(text: str) -> str:
    first, *rest = _words(text) or [""]
    return first.lower() + "".join(map(str.capitalize, rest))


# Each with its number of arguments.
FUNCTIONS: dict[str, tuple[int, Callable[..., str]]] = {
    "append": (2, lambda end, text: " ".join([word + end for word in text.split()])),
    "prepend": (2, lambda start, text: " ".join([start + word for word in text.split()])),
    "quote": (1, quote),
    "replace": (3, str.replace),
    "trim": (1, str.strip),
    "trim_start": (1, str.lstrip),
    "trim_end": (1, str.rstrip),
    "trim_start_match": (2, str.removeprefix),
    "trim_end_match": (2, str.removesuffix),
    "trim_start_matches": (2, lambda text, part: _trim_all(text, part, str.removeprefix)),
    "trim_end_matches": (2, lambda text, part: _trim_all(text, part, str.removesuffix)),
    "capitalize": (1, str.capitalize),
    "lowercase": (1, str.lower),
    "uppercase": (1, str.upper),
    "kebabcase": (1, lambda text: "-".join(_words(text)).lower()),
    "snakecase": (1, lambda text: "_".join(_words(text)).lower()),
    "shoutykebabcase": (1, lambda text: "-".join(_words(text)).upper()),
    "shoutysnakecase": (1, lambda text: "_".join(_words(text)).upper()),
    "titlecase": (1, lambda text: " ".join(map(str.capitalize, _words(text)))),
    "uppercamelcase": (1, lambda text: "".join(map(str.capitalize, _words(text)))),
    "lowercamelcase": (1, _lower_camel),
    "extension": (1, lambda path: basename(path).removeprefix(_stem(path))[1:]),
    "file_name": (1, basename),
    "file_stem": (1, _stem),
    "parent_directory": (1, _parent),
    "without_extension": (1, _without_extension),
    "clean": (1, _clean),
}
KEEP_HOLES = ("quote", "trim", "trim_start", "trim_end", "append", "prepend")  # right whatever a hole stands for
GIVE_NAMES = ("arch", "num_cpus", "just_pid", "uuid", "sha256", "sha256_file", "blake3", "blake3_file")


def computed(name: str, arguments: list[str]) -> str:
    """The function's value, or a hole."""
    if name == "join" and arguments:
        return posixpath.join(*arguments)
    if name in GIVE_NAMES:
        return unknown(f"{name}()", NAME)
    whole = "".join(arguments)
    if name in FUNCTIONS and (name in KEEP_HOLES or is_known(whole)):
        count, compute = FUNCTIONS[name]
        *_, second, longest = sorted([1, 1, *map(len, arguments)])  # Each character may gain another argument.
        has_other_letters = name.endswith("case") and not whole.isascii()
        if count == len(arguments) and second * longest <= MAX_LENGTH and not has_other_letters:
            return compute(*arguments)
    return taints(whole) or unknown(f"{name}()")
