"""Works out which lines and files match, for grep and its kin. In doubt, they do."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, NAME, SECRET, fill, is_known, labels, taints, unknown
from safeshell.programs.search import may_find_secrets, searched_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call

    Finder = Callable[[str], list[str]]  # gives the matches in a line

BASIC_BY_DEFAULT = ("grep", "ggrep", "zgrep")  # The others take extended expressions.
MAX_FILES = 2_000  # files that are read to see which ones a search would list
LONG_LINE = 300  # characters
MAX_STEPS = 10_000_000  # of matching, in the longer lines of one text
# We never read a secret's line, so a made-up one shows how far a pattern reaches into it.
SAMPLE_NAME = "API_KEY"
SAMPLE_VALUE = "v4lue-0f/the+Secret"
TELLING_LENGTH = 3  # characters of the value; fewer may match by chance


def matching_files(call: Call, patterns: list[str], words: list[str]) -> list[str]:
    """What -l, -L or --files lists."""
    files = searched_files(call, words)
    if len(files) > MAX_FILES or not is_known("".join(words)):
        return [unknown("what grep lists")]
    find_in = None if call.has("--files") else finder(call, patterns, "")
    if find_in is None:
        return files
    inverts = call.has("-v")

    def has_match(word: str) -> bool | None:
        text = call.data(word) or ""
        if call.disk.journal.hides_in(text):
            text = call.disk.journal.hidden.real(text)
        if labels(text, SECRET):
            return may_find_secrets(call, patterns, [word])
        lines = text.removesuffix("\n").split("\n") if text else []
        if not is_known(text) or _takes_too_long(patterns, lines):
            return None
        return any(bool(find_in(line)) != inverts for line in lines)

    # A file that we can't tell about is listed either way.
    if call.has("--files-without-match"):
        return [word for word in files if has_match(word) is not True]
    return [word for word in files if has_match(word) is not False]


def matching_lines(call: Call, patterns: list[str], text: str) -> str:
    """What a search of the text prints."""
    if call.disk.journal.hides_in(text) and call.disk.journal.is_exact(text):
        from safeshell.programs.matching_settings import lines_shown  # circular

        return lines_shown(call, patterns, text)
    start, rest = _left_out(patterns) if call.has("-P") and call.has("-o") and not taints(text) else ("", "")
    if start:
        found = matching_lines(call, [start + rest], text)
        return "".join([line.removeprefix(start) for line in found.splitlines(keepends=True)])
    has_known_text = fill(text, "").strip()
    # Line numbers aren't worked out. But where a secret may be shown, which lines match counts for more than they do.
    has_other_layout = call.has("-A", "-B", "-C", "-z") or (call.has("-n") and not taints(text))
    find_in = finder(call, patterns, text) if has_known_text and not has_other_layout else None
    if find_in is None:
        return taints(text) + unknown("what grep finds") + "\n"
    kept = []
    for line in text.splitlines():
        if call.disk.journal.hides_in(line):
            kept += matching_lines(call, patterns, line).splitlines() if call.disk.journal.is_exact(line) else [line]
        elif call.has("-o") and labels(line, SECRET):
            kept.append(line if _reaches_value(patterns, find_in, line) else unknown("name", NAME))
        elif _may_match_unseen(line):
            kept.append(line)
        elif call.has("-o"):
            kept += find_in(line)
        elif bool(find_in(fill(line, ""))) != call.has("-v"):
            kept.append(line)
    return "".join([line + "\n" for line in kept])


def _left_out(patterns: list[str]) -> tuple[str, str]:
    """The plain text that -o leaves out of `pid=\\K\\d+` or `(?<=pid=)\\d+`, and the rest, if that is a number."""
    for pattern in patterns if len(patterns) == 1 else []:
        start, _, rest = pattern.removeprefix("(?<=").partition(")" if pattern.startswith("(?<=") else "\\K")
        if start.rstrip("=:").isalnum() and rest in ("\\d+", "[0-9]+"):
            return start, "[0-9]+"
    return "", ""


def _reaches_value(patterns: list[str], find_in: Finder, line: str) -> bool:
    """Whether -o would show some of a secret, and not only its name."""
    if all(pattern.endswith("=") for pattern in patterns):
        return False
    pieces = find_in(fill(fill(line, SAMPLE_VALUE, SECRET), SAMPLE_NAME))
    if not pieces:  # It doesn't fit the sample, but it may fit the real line.
        return True
    return any(len(piece) >= TELLING_LENGTH and piece[-TELLING_LENGTH:] in SAMPLE_VALUE for piece in pieces)


def _may_match_unseen(line: str) -> bool:
    """Whether a part that we don't know may match. `NAME=secret` with a known name goes by that name alone."""
    if is_known(line):
        return False
    is_named_secret = "=" in line and labels(line, SECRET) and not labels(line, NAME, ENVIRONMENT)
    return not is_named_secret


def finder(call: Call, patterns: list[str], text: str) -> Finder | None:
    """None if we can't work out the matches, or if finding them in `text` could take very long."""
    if call.has("-f") or not is_known("".join(patterns)) or _takes_too_long(patterns, text.splitlines()):
        return None
    import re  # lazy

    from safeshell.base.regex import compile_posix  # lazy

    fixed = call.has("-F") or call.name == "fgrep"
    extended = fixed or call.has("-E", "-P") or call.name not in BASIC_BY_DEFAULT
    frame = "({})" if extended else r"\({}\)"
    if call.has("-x"):
        frame = f"^{frame}$"
    elif call.has("-w"):
        frame = rf"\b{frame}\b"
    regexes = []
    for pattern in patterns:
        whole = frame.format(re.escape(pattern) if fixed else pattern)
        regex = compile_posix(whole, extended, call.has("-i"), text)
        if regex is None:
            return None
        regexes.append(regex)
    return lambda line: [match.group() for regex in regexes for match in regex.finditer(line)]


def _takes_too_long(patterns: list[str], lines: list[str]) -> bool:
    """A match is tried from each place in a line, and each repeat may run to its end: `.*x` in minified code."""
    lengths = [len(line) for line in lines if len(line) > LONG_LINE]
    if not lengths:
        return False
    repeats = max([sum(map(pattern.count, "*+{")) for pattern in patterns], default=0)
    steps: int = sum(length ** (min(repeats, 2) + 1) for length in lengths)  # Two repeats are already too many.
    return steps > MAX_STEPS
