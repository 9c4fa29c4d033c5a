"""Works out which lines and files match, for grep and its kin. In doubt, they do."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, NAME, SECRET, fill, is_known, labels, lines_of, taints, unknown
from safeshell.base.paths import AWAY
from safeshell.known.secrets import is_secret_variable, is_settings_file
from safeshell.programs.search.finder import finder, takes_too_long
from safeshell.programs.search.trees import may_find_secrets, searched_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.search.finder import Finder
    from safeshell.world.call import Call

MAX_FILES = 2_000  # files that are read to see which ones a search would list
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
        lines = lines_of(text)
        if not is_known(text) or takes_too_long(patterns, lines):
            return None
        return any(bool(find_in(line)) != inverts for line in lines)

    # A file that we can't tell about is listed either way.
    if call.has("--files-without-match"):
        return [word for word in files if has_match(word) is not True]
    return [word for word in files if has_match(word) is not False]


def matching_lines(call: Call, patterns: list[str], text: str) -> str:
    """What a search of the text prints."""
    if not text:
        return ""
    if call.disk.journal.hides_in(text) and call.disk.journal.is_exact(text):
        from safeshell.programs.search.settings import lines_shown  # lazy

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


def files_shown(call: Call, patterns: list[str], words: list[str], recursive: bool) -> str:
    """What a search prints of files among which are settings files."""
    from safeshell.programs.search.settings import lines_shown  # lazy

    has_folder = any(call.disk.kind(call.path(word)) == "dir" for word in words)
    names_files = call.has("-H") or ((len(words) > 1 or (recursive and has_folder)) and not call.has("-h"))
    shown = []
    for word in words:
        if _is_absent(call, patterns, word):
            continue
        text = call.disk.content(word, call.cwd) if is_settings_file(call.path(word)) else None
        if text is not None and call.disk.journal.is_exact(text):
            shown.append(lines_shown(call, patterns, text, word if names_files else ""))
        else:
            shown.append(matching_lines(call, patterns, call.input([word])))
    return "".join(shown)


def _is_absent(call: Call, patterns: list[str], word: str) -> bool:
    """A missing settings file counts by its name only in a search for secrets, or if a program may have made it."""
    path = call.path(word)
    is_in_sight = is_known(path) and not path.startswith(AWAY) and not call.is_disturbed and not call.disk.filling(path)
    if not is_in_sight or not is_settings_file(path) or call.disk.kind(path) or call.has("-v"):
        return False
    names_a_secret = any(is_secret_variable(pattern.strip("^=$")) for pattern in patterns)
    return not names_a_secret and not may_find_secrets(call, patterns, [])
