"""`find`, with its expression evaluated on the real tree."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, UNREAD, is_known, unknown
from safeshell.base.options import number, split_at
from safeshell.base.paths import basename, child, within
from safeshell.base.patterns import matcher
from safeshell.known.artefacts import is_compiled
from safeshell.programs import program
from safeshell.programs.batches import run_each, run_together
from safeshell.programs.deleting import condensed
from safeshell.world.effects import Delete, Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.base.patterns import Matcher
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    # Takes a file, and whether it is sure to be tested at all. Answers None if it can't tell.
    Test = Callable[["File", bool], bool | None]

LEADING = ("-H", "-L", "-P", "-D", "-E", "-x", "-s", "-X", "-f", "--")  # options that stand before the paths
RUNS = ("-exec", "-execdir", "-ok", "-okdir")
WRITES = ("-fprint", "-fprint0", "-fprintf", "-fls")
FORMATS = {"-print": "%p\n", "-print0": "%p\0", "-ls": ""}
WITH_VALUE = frozenset(
    """-name -iname -path -ipath -wholename -iwholename -regex -iregex -type -xtype -maxdepth -mindepth -size -mtime
    -mmin -atime -amin -ctime -cmin -Btime -Bmin -anewer -cnewer -user -group -uid -gid -perm -flags -links -inum -used
    -samefile -lname -ilname -fstype -context -regextype -files0-from -printf -fprint -fprint0 -fprintf -fls""".split()
)
ALWAYS = frozenset(
    """-true -depth -d -maxdepth -mindepth -xdev -mount -follow -regextype -noleaf -daystart -warn -nowarn -files0-from
    -ignore_readdir_race -noignore_readdir_race""".split()
)
TYPES = {"f": "file", "d": "dir", "l": "link"}
UNITS = {"c": 1, "w": 2, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
MAX_WORDS = 2_000
BEYOND_PROJECT = 5_000  # entries looked at outside the project, where deleting asks in any case


class File:
    __slots__ = ("word", "path", "name", "kind", "pruned")

    def __init__(self, word: str, path: str, name: str, kind: str) -> None:
        self.word, self.path, self.name, self.kind, self.pruned = word, path, name, kind, False


class Action:
    """Collects the files that may reach it. Whether a command succeeds can't be told."""

    def __init__(self, kind: str, args: list[str]) -> None:
        self.kind, self.args = kind, args
        self.files: list[File] = []

    def __call__(self, file: File, _sure: bool) -> bool | None:
        self.files.append(file)
        return None if self.kind in RUNS else True


class Expression:
    """Reads the expression into one test, and lists its actions."""

    def __init__(self, call: Call, words: list[str]) -> None:
        if len(words) >= MAX_WORDS:
            raise limits.LimitError("a find expression that is too long")
        self.call, self.unread = call, words[::-1]
        self.actions: list[Action] = []
        self.settings: dict[str, str] = {}
        self.test = self.alternatives(1)
        if not self.actions:
            self.test = _all([self.test, self.action("-print", [])])

    def peek(self) -> str:
        return self.unread[-1] if self.unread else ")"

    def take(self) -> str:
        return self.unread.pop() if self.unread else ""

    def alternatives(self, depth: int) -> Test:
        if depth > limits.NESTING:
            raise limits.LimitError("a find expression that is too long")
        tests = [self.conjunction(depth)]
        while self.peek() in ("-o", "-or", ","):
            if self.take() == ",":  # What came before still runs, but its answer is dropped.
                tests = [_all([_any(tests), _always(False)])]
            tests.append(self.conjunction(depth))
        return _any(tests)

    def conjunction(self, depth: int) -> Test:
        tests, negated = [], False
        while self.peek() not in ("-o", "-or", ",", ")"):
            word = self.take()
            if word in ("!", "-not"):
                negated = not negated
            elif word not in ("-a", "-and"):
                test = self.primary(word, depth)
                tests.append(_not(test) if negated else test)
                negated = False
        return _all(tests)

    def primary(self, word: str, depth: int) -> Test:
        if word == "(":
            test = self.alternatives(depth + 1)
            self.take()
            return test
        if word in RUNS:
            command: list[str] = []
            while self.unread and command[-1:] != [";"] and command[-2:] != ["{}", "+"]:
                command.append(self.take())
            return self.action(word, command)
        value = self.settings[word] = self.take() if word in WITH_VALUE or word.startswith("-newer") else ""
        if word == "-fprintf":
            self.take()
        if word in ("-delete", "-printf", *FORMATS, *WRITES):
            return self.action(word, [value])
        return self.predicate(word, value) if is_known(value) else _always(None)

    def action(self, kind: str, args: list[str]) -> Action:
        self.actions.append(Action(kind, args))
        return self.actions[-1]

    def predicate(self, word: str, value: str) -> Test:
        disk = self.call.disk
        if word in ("-name", "-path", "-wholename"):
            fits = matcher(value)
            return lambda file, _: fits(file.name if word == "-name" else file.word)
        if word in ("-iname", "-ipath", "-iwholename"):
            fits = matcher(value.lower())
            return lambda file, _: fits((file.name if word == "-iname" else file.word).lower())
        if word in ("-regex", "-iregex"):
            return self.regex(value, ignore_case=word == "-iregex")
        if word == "-type":
            kinds = [TYPES.get(letter, "other") for letter in value.split(",")]
            return lambda file, _: file.kind in kinds
        if word == "-xtype" and value == "l":
            return lambda file, _: file.kind == "link" and not disk.kind(disk.resolve(file.path, "/"))
        if word == "-empty":
            is_empty = self.measure("-size", "0c")
            return lambda file, sure: not disk.entries(file.path) if file.kind == "dir" else is_empty(file, sure)
        if word in ("-size", "-mtime", "-mmin"):
            return self.measure(word, value)
        if word == "-prune":
            return _prune
        return _always(word in ALWAYS) if word in ALWAYS or word == "-false" else _always(None)

    def regex(self, pattern: str, ignore_case: bool) -> Test:
        from safeshell.base.regex import compile_posix  # lazy

        extended = "-E" in self.call.args or self.settings.get("-regextype", "").endswith(("extended", "egrep", "awk"))
        if not extended:
            pattern = pattern.replace("+", "\\+").replace("?", "\\?")
        regex = compile_posix(pattern, extended, ignore_case)
        return lambda file, _: bool(regex.fullmatch(file.word)) if regex and len(file.word) < 200 else None

    def measure(self, word: str, value: str) -> Test:
        host, digits = self.call.disk.host, value.lstrip("+-").rstrip("".join(UNITS))
        if not digits.isdecimal() or len(digits) > 18:
            return _always(None)
        bound = int(digits)

        def test(file: File, _sure: bool) -> bool | None:
            found = host.stat(file.path)
            if not found:
                return None
            if word == "-size":
                amount = -(-found.st_size // UNITS.get(value[-1], 512))  # rounded up
            else:
                amount = int(host.age(found) // (60 if word == "-mmin" else 86400))
            return {"+": amount > bound, "-": amount < bound}.get(value[0], amount == bound)

        return test


def _prune(file: File, sure: bool) -> bool:
    file.pruned = file.pruned or sure
    return True


def _always(answer: bool | None) -> Test:
    return lambda _file, _sure: answer


def _not(test: Test) -> Test:
    return lambda file, sure: None if (answer := test(file, sure)) is None else not answer


def _all(tests: list[Test]) -> Test:
    def every(file: File, sure: bool) -> bool | None:
        certain = True
        for test in tests:
            answer = test(file, sure and certain)
            if answer is False:
                return False
            certain = certain and answer is not None
        return certain or None

    return tests[0] if len(tests) == 1 else every


def _any(tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else _not(_all([_not(test) for test in tests]))


def _walk(call: Call, start: str, expression: Expression, follow: bool, fits: Matcher) -> bool:
    """Tests the folders below a starting point, and the files whose name `fits`. False if some were left out."""
    disk, settings = call.disk, expression.settings
    lowest, deepest = number(settings.get("-mindepth", ""), 0), number(settings.get("-maxdepth", ""), 999)
    path = call.path(start, follow or "-H" in call.args)
    prunes = not settings.keys() & {"-delete", "-depth", "-d"}
    room = limits.BUDGETS["FILES"][0] if disk.host.project and within(path, disk.host.project) else BEYOND_PROJECT
    pending = [(File(start, path, basename(start), disk.kind(path)), 0)] if disk.kind(path) else []
    seen = set()
    while pending and room > 0:
        file, depth = pending.pop()
        real = disk.resolve(file.path, "/") if follow and file.kind in ("link", "dir") else file.path
        if follow and file.kind == "link" and real not in seen and disk.kind(real):
            seen.add(real)
            file.kind = disk.kind(real)
        if depth >= lowest:
            expression.test(file, True)
        if file.kind == "dir" and depth < deepest and not (file.pruned and prunes):
            entries, word, prefix = disk.entries(real), child(file.word, ""), child(real, "")
            room -= len(entries)
            names = [name for name, kind in entries.items() if kind != "file" or fits(name)]
            pending += [(File(word + name, prefix + name, name, entries[name]), depth + 1) for name in names]
    return not pending and is_known(path) and (bool(disk.kind(path)) or not disk.place)


def _required_name(words: list[str]) -> str:
    """A pattern that the name of every match fits."""
    tests, _ = split_at(words, lambda word: word in ("-delete", *RUNS, *WRITES) or word.startswith(("-print", "-ls")))
    is_conjunction = {"-o", "-or", ",", "!", "-not"}.isdisjoint(words) and is_known("".join(words))
    return tests[tests.index("-name") + 1] if is_conjunction and "-name" in tests[:-1] else "*"


def _compiled_only(words: list[str]) -> str:
    """That pattern, if it is for a compiler's files and all that the expression does is delete them."""
    _, action = split_at(words, lambda word: word in ("-delete", *RUNS))
    deletes = action[:2] in (["-delete"], ["-exec", "rm"]) and words.count("-exec") + words.count("-delete") == 1
    return _required_name(words) if deletes and is_compiled(_required_name(words)) else ""


def _starts_and_expression(call: Call) -> tuple[list[str], list[str]]:
    words = list(call.args)
    while words and (words[0] in LEADING or words[0].startswith("-O")):
        del words[: 2 if words[0] == "-D" else 1]
    starts, words = split_at(words, lambda word: word[:1] == "-" or word in ("(", "!"))
    if "-files0-from" in words[:-1]:
        listed = call.text(words[words.index("-files0-from") + 1])
        return [start for start in (UNREAD if listed is None else listed).split("\0") if start], words
    return starts or ["."], words


@program("find gfind bfs", style="raw")
def find(call: Call) -> Effects:
    starts, words = _starts_and_expression(call)
    if not call.wanted and {"-delete", *RUNS, *WRITES}.isdisjoint(words):
        return
    if [word for word in words if word not in ("-depth", "-xdev")] == ["-delete"]:
        yield from (Delete(start, recursive=True) for start in starts)
        return
    expression = Expression(call, words)
    follow = "-L" in call.args or "-follow" in words
    compiled = "" if follow else _compiled_only(words)  # Nothing hangs on which exist, and the tree may be large.
    for start in starts:
        unseen = compiled
        if not compiled and not _walk(call, start, expression, follow, matcher(_required_name(words))):
            unseen = unknown("what find matches", NAME) + "/" + UNREAD
        for action in expression.actions:
            name = unseen
            deletes = action.kind == "-delete" or (action.args[:1] == ["rm"] and "{}" in action.args)
            if deletes and not (name or action.files or "-empty" in expression.settings):
                name = "(any match)"  # What is outside the project counts even if it isn't there now.
            if name:
                action.files.append(File(child(start, name), child(call.path(start), name), name, "file"))
    for action in expression.actions:
        yield from _act(action)
    yield Exit(None)


def _act(action: Action) -> Effects:
    kind, args, words = action.kind, action.args, [file.word for file in action.files]
    if kind == "-delete":  # It removes a directory only once that is empty.
        folders, paths = condensed([file.path for file in action.files])
        yield from (Delete(path, recursive=True) for path in folders)
        yield from (Delete(path, bulk=True) for path in paths)
    elif kind in WRITES:
        yield Write(args[0], "".join([word + "\n" for word in words]))
    elif kind in ("-execdir", "-okdir"):
        directories = [file.path.rpartition("/")[0] for file in action.files]
        yield from run_each(args[:-1], "{}", ["./" + basename(word) for word in words], directories)
    elif kind in RUNS:
        yield from run_together(args[:-2], words) if args[-1:] == ["+"] else run_each(args[:-1], "{}", words)
    else:
        form = FORMATS[kind] if kind in FORMATS else args[0].replace("\\n", "\n").replace("\\0", "\0")
        yield Print("".join([_printed(form, file) for file in action.files]))


def _printed(form: str, file: File) -> str:
    if not form or "%" in form.replace("%p", "").replace("%f", "").replace("%h", ""):
        return unknown("find") + "\n"
    return form.replace("%f", file.name).replace("%h", file.word.rpartition("/")[0]).replace("%p", file.word)
