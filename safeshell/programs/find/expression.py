"""Reads find's expression into one test of a file.

A test answers None if it can't tell, and such a file may reach the actions on either side of it.
"""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import is_known, pieces
from safeshell.base.patterns import matcher
from safeshell.host import FileError
from safeshell.programs.find import RUNS, WRITES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.host import Kind
    from safeshell.world.call import Call

    Test = Callable[["File", bool], bool | None]  # takes a file, and whether it is sure to be tested at all

PRINTS = ("-print", "-print0", "-printf", "-ls")
ALTERNATION = ("-o", "-or", ",")
NEGATION = ("!", "-not")
WITH_VALUE = frozenset(
    """-name -iname -path -ipath -wholename -iwholename -regex -iregex -type -xtype -maxdepth -mindepth -size -mtime
    -mmin -atime -amin -ctime -cmin -Btime -Bmin -anewer -cnewer -user -group -uid -gid -perm -flags -links -inum -used
    -samefile -lname -ilname -fstype -context -regextype -files0-from -printf -fprint -fprint0 -fprintf -fls""".split()
)
ALWAYS_TRUE = frozenset(
    """-true -depth -d -maxdepth -mindepth -xdev -mount -follow -regextype -noleaf -daystart -warn -nowarn -files0-from
    -ignore_readdir_race -noignore_readdir_race""".split()
)
TYPES: dict[str, Kind] = {"f": "file", "d": "dir", "l": "link"}
BYTES = {"c": 1, "w": 2, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
SECONDS = {"-mmin": 60, "-mtime": 24 * 60 * 60}
MAX_WORDS = 2_000
MAX_DIGITS = 18  # of a size or an age, as fit in 64 bits
MAX_REGEX_PATH = 200  # characters; on a longer path, matching could take very long
TOO_LONG = "a find expression that is too long"


class File:
    __slots__ = ("word", "path", "name", "kind", "depth", "is_pruned", "is_unseen")

    def __init__(self, word: str, path: str, name: str, kind: Kind, depth: int = 0) -> None:
        self.word = word  # as find prints it
        self.path = path  # resolved
        self.name = name
        self.kind = kind
        self.depth = depth
        self.is_pruned = False
        self.is_unseen = False  # It stands for all that is below a directory that can't be listed.


class Action:
    """A test that collects the files that may reach it. `args` is its value, or its command with the `;` or `+`."""

    def __init__(self, name: str, args: list[str]) -> None:
        self.name = name
        self.args = args
        self.files: list[File] = []

    def __call__(self, file: File, _sure: bool) -> bool | None:
        self.files.append(file)
        return None if self.name in RUNS else True  # Whether a command succeeds can't be told.


class Expression:
    def __init__(self, call: Call, words: list[str]) -> None:
        if len(words) >= MAX_WORDS:
            raise limits.LimitError(TOO_LONG)
        self._call = call
        self._unread = words[::-1]
        self.actions: list[Action] = []
        self.primaries: dict[str, str] = {}  # each that was met, with its last value: some, as -maxdepth, are settings
        self.test = self._alternatives(depth=1)
        if not self.actions:
            self.test = _all([self.test, self._action("-print", [])])

    def _peek(self) -> str:
        return self._unread[-1] if self._unread else ")"  # The end closes whatever is open.

    def _take(self) -> str:
        return self._unread.pop() if self._unread else ""

    def _alternatives(self, depth: int) -> Test:
        if depth > limits.NESTING:
            raise limits.LimitError(TOO_LONG)
        tests = [self._conjunction(depth)]
        while self._peek() in ALTERNATION:
            if self._take() == ",":  # What came before still runs, but its answer is dropped.
                tests = [_all([_any(tests), _always(False)])]
            tests.append(self._conjunction(depth))
        return _any(tests)

    def _conjunction(self, depth: int) -> Test:
        tests = []
        negated = False
        while self._peek() not in (*ALTERNATION, ")"):
            word = self._take()
            if word in NEGATION:
                negated = not negated
            elif word not in ("-a", "-and"):
                test = self._primary(word, depth)
                tests.append(_not(test) if negated else test)
                negated = False
        return _all(tests)

    def _primary(self, word: str, depth: int) -> Test:
        if word == "(":
            test = self._alternatives(depth + 1)
            self._take()
            return test
        if word in RUNS:
            return self._action(word, self._command())
        value = self._take() if word in WITH_VALUE or word.startswith("-newer") else ""
        self.primaries[word] = value
        if word == "-fprintf":
            self._take()  # its format
        if word in ("-delete", *PRINTS, *WRITES):
            return self._action(word, [value])
        if not is_known(value):
            return _always(None)
        test = self._predicate(word, value)
        return lambda file, sure: _test_unseen(word, value, file) if file.is_unseen else test(file, sure)

    def _command(self) -> list[str]:
        words: list[str] = []
        while self._unread and words[-1:] != [";"] and words[-2:] != ["{}", "+"]:
            words.append(self._take())
        return words

    def _action(self, name: str, args: list[str]) -> Action:
        action = Action(name, args)
        self.actions.append(action)
        return action

    def _predicate(self, word: str, value: str) -> Test:
        disk = self._call.disk
        if word in ("-name", "-path", "-wholename"):
            fits = matcher(value)
            return lambda file, _: fits(file.name if word == "-name" else file.word)
        if word in ("-iname", "-ipath", "-iwholename"):
            fits = matcher(value.lower())
            return lambda file, _: fits((file.name if word == "-iname" else file.word).lower())
        if word in ("-regex", "-iregex"):
            return self._regex(value, any_case=word == "-iregex")
        if word == "-type":
            kinds = [TYPES.get(letter, "other") for letter in value.split(",")]
            return lambda file, _: file.kind in kinds
        if word == "-xtype" and value == "l":  # a broken link
            return lambda file, _: file.kind == "link" and not disk.kind(disk.resolve(file.path, "/"))
        if word == "-empty":
            has_no_bytes = self._comparison("-size", "0c")
            return lambda file, sure: not disk.entries(file.path) if file.kind == "dir" else has_no_bytes(file, sure)
        if word == "-size" or word in SECONDS:
            return self._comparison(word, value)
        if word == "-prune":
            return _prune
        if word == "-false":
            return _always(False)
        return _always(True if word in ALWAYS_TRUE else None)

    def _regex(self, pattern: str, any_case: bool) -> Test:
        from safeshell.base.regex import compile_posix  # lazy

        dialect = self.primaries.get("-regextype", "")
        extended = "-E" in self._call.args or dialect.endswith(("extended", "egrep", "awk"))
        if not extended:  # The default is Emacs's dialect: the basic one, but with a bare + and ? as operators.
            pattern = pattern.replace("+", "\\+").replace("?", "\\?")
        regex = compile_posix(pattern, extended, any_case)
        if regex is None:
            return _always(None)
        return lambda file, _: bool(regex.fullmatch(file.word)) if len(file.word) < MAX_REGEX_PATH else None

    def _comparison(self, word: str, value: str) -> Test:
        """A test of size or age: `+n` is more than n, and `-n` is less."""
        host = self._call.disk.host
        digits = value.lstrip("+-").rstrip("".join(BYTES))
        if not digits.isdecimal() or len(digits) > MAX_DIGITS:
            return _always(None)
        bound = int(digits)

        def test(file: File, _sure: bool) -> bool | None:
            try:
                status = host.stat(file.path)
            except FileError:
                return None
            if not status:
                return None
            if word == "-size":
                unit = BYTES.get(value[-1], BYTES["b"])
                amount = (status.st_size + unit - 1) // unit  # rounded up
            else:
                amount = int(host.age(status) // SECONDS[word])
            if value.startswith("+"):
                return amount > bound
            return amount < bound if value.startswith("-") else amount == bound

        return test


def _test_unseen(word: str, value: str, file: File) -> bool | None:
    """All that we know of such files is how their paths start."""
    if word in ("-false", "-empty"):  # An empty one would be no loss.
        return False
    _, start = pieces(file.word)[0]
    is_whole_tree = word in ("-path", "-wholename") and value.endswith("*") and matcher(value)(start)
    return True if is_whole_tree or word == "-prune" or word in ALWAYS_TRUE else None


def _prune(file: File, sure: bool) -> bool:
    if sure:
        file.is_pruned = True
    return True


def _always(answer: bool | None) -> Test:
    return lambda _file, _sure: answer


def _not(test: Test) -> Test:
    def opposite(file: File, sure: bool) -> bool | None:
        answer = test(file, sure)
        return None if answer is None else not answer

    return opposite


def _all(tests: list[Test]) -> Test:
    def every(file: File, sure: bool) -> bool | None:
        certain = True
        for test in tests:
            answer = test(file, sure and certain)
            if answer is False:
                return False
            if answer is None:
                certain = False
        return True if certain else None

    return tests[0] if len(tests) == 1 else every


def _any(tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else _not(_all([_not(test) for test in tests]))
