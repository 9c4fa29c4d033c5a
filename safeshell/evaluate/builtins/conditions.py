"""`test`, `[` and `[[`. An answer of None means that either may be so."""

from __future__ import annotations

from safeshell.base.holes import actual, fill, is_known, taints, unknown
from safeshell.base.wording import made_from
from safeshell.evaluate.process import PARSING_COST
from safeshell.evaluate.state import VARIABLE
from safeshell.evaluate.words import text_of
from safeshell.evaluate.words.expand import chunks, pattern_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.builtins import Builtin
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome
    from safeshell.syntax.nodes import Test, Word

ANY = ("file", "dir", "link", "other")
KINDS = {"-e": ANY, "-a": ANY, "-f": ("file",), "-d": ("dir",), "-L": ("link",), "-h": ("link",)}
NEED_A_FILE = frozenset("-r -w -x -s -b -c -p -S -O -G -g -k -u -N".split())
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "-eq": int.__eq__,
    "-ne": int.__ne__,
    "-lt": int.__lt__,
    "-le": int.__le__,
    "-gt": int.__gt__,
    "-ge": int.__ge__,
}
BINARY = frozenset([*COMPARISONS, "=", "==", "!=", "<", ">", "-nt", "-ot", "-ef"])
MAX_TEST_WORDS = 40  # of one `test`, which is read by recursion
MAX_INTEGER = 19  # characters; a longer number may not fit in 64 bits

# Python can't interrupt a search, so `=~` is tried only if its worst case is small.
MAX_REGEX_STEPS = 2_000_000
REGEX_STEPS_PER_UNIT = 16  # of the TEXT budget: they run in C, and the worst case seldom comes


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def pattern_of(sh: Shell, word: Word) -> str:
    """The pattern of a `case` or a `[[`. Under `nocasematch` we leave open what its letters match."""
    pattern = pattern_from(chunks(sh, word.parts))
    has_letters = pattern.lower() != pattern.upper()
    return unknown(pattern) if has_letters and sh.option("nocasematch") else actual(pattern)


def fits(text: str, pattern: str) -> bool | None:
    if pattern == "*":
        return True
    if not is_known(text + pattern):
        return False if not pattern and fill(text, "") else None
    from safeshell.base.patterns import matches  # lazy

    return matches(pattern, text)


def unary(sh: Shell, operator: str, word: str) -> bool | None:
    if operator in ("-n", "-z"):
        is_filled = bool(fill(word, ""))  # Any hole may be empty, as when pgrep finds nothing.
        return None if word and not is_filled else is_filled == (operator == "-n")
    if operator == "-v":
        from safeshell.evaluate.words.parameters import split_subscript, values_of  # lazy

        return bool(values_of(sh, *split_subscript(word))) if is_known(word) else None
    return _file_test(sh, operator, word) if operator in KINDS or operator in NEED_A_FILE else None


def _file_test(sh: Shell, operator: str, word: str) -> bool | None:
    """We know only a file's kind, so a test of anything else is settled only if the file is missing."""
    if not word:
        return False
    disk = sh.disk
    path = disk.resolve(word, sh.cwd, follow=operator not in ("-L", "-h"))
    kinds = {entry.kind for entry in disk.versions(path)}
    may_have_appeared = "" in kinds and (sh.disturbed or disk.filling(path))
    if not is_known(path) or disk.place or may_have_appeared:
        return None
    answers = {kind in KINDS.get(operator, ANY) for kind in kinds}
    if True not in answers:
        return False
    return True if False not in answers and operator in KINDS else None


def _is_integer(word: str) -> bool:
    return word.strip().removeprefix("-").isdecimal() and len(word) <= MAX_INTEGER


def binary(left: str, operator: str, right: str) -> bool | None:
    if operator in ("=", "==", "!="):
        only_one_is_empty = "" in (left, right) and fill(left + right, "")
        is_equal = left == right if is_known(left + right) or only_one_is_empty else None
        return _not(is_equal) if operator == "!=" else is_equal
    if operator in COMPARISONS and _is_integer(left) and _is_integer(right):
        return COMPARISONS[operator](int(left), int(right))
    return None


def _expression(sh: Shell, words: list[str]) -> bool | None:
    """As POSIX reads the words of `test`: by their number first, and only then by precedence."""
    if len(words) == 3 and words[1] in BINARY:
        return binary(*words)
    if len(words) < 2:
        return unary(sh, "-n", "".join(words))
    if len(words) == 2:
        return _not(unary(sh, "-n", words[1])) if words[0] == "!" else unary(sh, *words)
    if "(" in words or len(words) > MAX_TEST_WORDS:
        return None
    for operator, decisive in (("-o", True), ("-a", False)):
        if operator in words[1:-1]:
            index = words.index(operator, 1)
            answers = (_expression(sh, words[:index]), _expression(sh, words[index + 1 :]))
            if decisive in answers:
                return decisive
            return None if None in answers else not decisive
    return _not(_expression(sh, words[1:])) if words[0] == "!" else None


def test(sh: Shell, name: str, args: list[str]) -> Outcome:
    if name == "[" and args[-1:] != ["]"]:
        return sh.done(None)
    return sh.done(_expression(sh, [actual(word) for word in (args[:-1] if name == "[" else args)]))


def bracket_test(sh: Shell, node: Test) -> bool | None:
    left = actual(text_of(sh, node.operands[0]))
    if len(node.operands) == 1:
        return unary(sh, node.operator, left)
    if node.operator in ("=", "==", "!="):
        answer = fits(left, pattern_of(sh, node.operands[1]))
        return _not(answer) if node.operator == "!=" else answer
    if node.operator == "=~":
        return _search(sh, left, node.operands[1])
    right = actual(text_of(sh, node.operands[1]))
    if node.operator in COMPARISONS:
        from safeshell.evaluate.words.arithmetic import number_text  # lazy

        return binary(number_text(sh, left), node.operator, number_text(sh, right))
    return None


def _search(sh: Shell, text: str, word: Word) -> bool | None:
    """`=~`, which leaves the match and its groups in BASH_REMATCH."""
    import re  # lazy

    from safeshell.base.regex import compile_posix  # lazy

    pieces = [re.escape(piece) if mode == "quoted" else piece for piece, mode in chunks(sh, word.parts)]
    pattern = actual("".join(pieces))
    steps = _worst_case(pattern, text)
    # Escapes such as `\d` mean different things on different systems.
    is_plain = is_known(text + pattern) and "\n" not in text and not re.search(r"\\\w", pattern)
    regex = None
    if is_plain and steps < MAX_REGEX_STEPS:
        regex = compile_posix(pattern, True, sh.option("nocasematch"), text)
    if regex is None:
        sh.put(VARIABLE["BASH_REMATCH"], taints(text) or unknown("$BASH_REMATCH"))
        return None
    sh.trace.spend("TEXT", steps // REGEX_STEPS_PER_UNIT + PARSING_COST * len(pattern))
    match = regex.search(text)
    groups = (match[0], *match.groups("")) if match else ()
    sh.put(
        VARIABLE["BASH_REMATCH"], tuple([(str(index), made_from(text, group)) for index, group in enumerate(groups)])
    )
    return match is not None


def _worst_case(pattern: str, text: str) -> int:
    """The steps of a search that backtracks everywhere, counted only until they are too many.

    It may start at any position, each repetition may end at any, and each alternative doubles the ways.
    """
    positions = steps = len(text) + 1
    for char in pattern:
        if steps >= MAX_REGEX_STEPS:
            break
        if char in "*+{":
            steps *= positions
        elif char in "?|":
            steps *= 2
    return steps


BUILTINS: dict[str, Builtin] = {"test": test, "[": test}
