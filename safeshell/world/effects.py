"""What a call would do. Programs and languages yield these, the evaluator follows them, and the policy judges them.

Paths are words as the program got them, holes included. The evaluator resolves them against the call's directory.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Literal

    from safeshell.known.rules import RuleId
    from safeshell.world.trace import Context, Trace

    Effects = Iterator["Effect"]
    # Of `unordered` lines all come, in any order. Of `shuffled` ones, some may also be missing.
    Disorder = Literal["", "unordered", "shuffled"]
    WriteMode = Literal["replace", "append", "edit"]


class Effect:
    at: Context  # where and when it happens; set by the evaluator
    is_judged = True  # False for the kinds that can do no harm, so that the policy's code need not be loaded
    only_reads = False  # True for the kinds that change nothing on this machine, so that they need no checkpoint

    def may_lose(self, trace: Trace) -> bool:
        """A quick test of whether `undo` may have something to save. It may say yes in vain, but never no."""
        return True

    def __repr__(self) -> str:
        by_evaluator = ("at", "spelled", "is_named")
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if value and name not in by_evaluator)
        return f"{type(self).__name__}({', '.join(fields)})"


class Lossless(Effect):
    """Destroys nothing on this machine, though the policy may have other objections to it."""

    def may_lose(self, trace: Trace) -> bool:
        return False


class Print(Lossless):
    """Writes to standard output, or with `stream` 2 to standard error.

    A `verbatim` text repeats the call's own words or input.
    """

    only_reads = True

    def __init__(
        self, text: str, stream: int = 1, *, verbatim: bool = False, shuffled: bool = False, unordered: bool = False
    ) -> None:
        self.text = text
        self.stream = stream
        self.verbatim = verbatim
        self.disorder: Disorder = "unordered" if unordered else ""
        if shuffled:
            self.disorder = "shuffled"


class Exit(Effect):
    """How the call ends; None is either way. It also says that the call prints nothing beyond its `Print` effects.

    A success that is not `sure` can fail by mishap: what would run then is judged too, as if the call had done nothing.
    """

    def __init__(self, ok: bool | None = True, sure: bool = True) -> None:
        self.ok = ok
        self.sure = sure


DONE = Exit(sure=False)


class Place:
    """Somewhere other than this machine. `mounts` maps paths there to paths here, or to "" for a data volume.

    In a `throwaway` place, such as a new container, only what is mounted matters. Nothing changes below the
    paths that are `read_only` there.
    """

    def __init__(
        self, name: str, mounts: Mapping[str, str] | None = None, throwaway: bool = False, read_only: Sequence[str] = ()
    ) -> None:
        self.name = name
        self.read_only = read_only
        self.mounts = mounts or {}
        self.throwaway = throwaway


class Start(Effect):
    """Starts something that shares the call's directory, environment and streams, unless told otherwise.

    In `env`, None unsets a variable. With `capture` the output goes to the caller, not to its standard output.
    """

    passes_status = False  # whether the call's status is this one's

    def __init__(
        self,
        args: Sequence[str] = (),
        *,
        cwd: str | None = None,
        env: Mapping[str, str | None] | None = None,
        stdin: str | None = None,
        place: Place | None = None,
        bulk: bool = False,
        capture: bool = False,
    ) -> None:
        self.args = list(args)
        self.cwd = cwd
        self.env = env or {}
        self.stdin = stdin
        self.place = place
        self.bulk = bulk
        self.capture = capture

    def as_last(self) -> Start:
        """Marks this as all that the call does, as for a plain wrapper: the call succeeds if this does."""
        self.passes_status = True
        return self


class Run(Start):
    """Runs the command line `args`. `bulk` says that its operands come from a listing, as under xargs."""


class Code(Start):
    """Runs code with the arguments `args`. Made with `Code(args, …).of(language, text)` or `.of(language, path=…)`."""

    language = label = path = ""
    text: str | None = None

    def of(self, language: str, text: str | None = None, *, path: str = "", label: str = "") -> Code:
        """`language` is "shell" or a module of `languages`. Without `text`, the file at `path` is read.

        With both, `path` says where the text was found. `label` names this step in a reason, as "npm run reset".
        """
        self.language = language
        self.text = text
        self.path = path
        self.label = label
        return self


class OnPath(Effect):
    path: str
    spelled = ""  # the path with a final symbolic link not followed; set by the evaluator
    is_named = False  # whether someone wrote the last name of the path out; set by the evaluator

    def may_lose(self, trace: Trace) -> bool:
        paths = [self.path, *self.at.disk.origins(self.path)]
        return any(trace.host.kind(path) not in ("", "other") for path in paths)


class Delete(OnPath):
    """`bulk`: the path came from a listing. `shred`: the user wants the content gone for good."""

    def __init__(
        self, path: str, recursive: bool = False, force: bool = False, bulk: bool = False, shred: bool = False
    ) -> None:
        self.path = path
        self.recursive = recursive
        self.force = force
        self.bulk = bulk
        self.shred = shred


class Write(OnPath):
    """`mode` is "replace", "append", or "edit" for a change in place. `text` is None where we can't tell."""

    def __init__(self, path: str, text: str | None = None, mode: WriteMode = "replace") -> None:
        self.path = path
        self.text = text
        self.mode = mode

    def may_lose(self, trace: Trace) -> bool:
        return not trace.keeps_content(self) and super().may_lose(trace)


class MakeDirectory(Lossless, OnPath):
    """Makes the directory if it is missing. With `filling`, new files appear in it that hold that text."""

    is_judged = False

    def __init__(self, path: str, filling: str = "") -> None:
        self.path = path
        self.filling = filling


class Copy(OnPath):
    """Copies a file or a tree to exactly `path`, replacing the files that are there."""

    def __init__(self, source: str, path: str) -> None:
        self.source = source
        self.path = path


class HardLink(Copy):
    """Gives a file, or each file of a tree, another name. A change in place then reaches both."""


class Move(Copy):
    """Renames `source` to exactly `path`."""

    def may_lose(self, trace: Trace) -> bool:
        return self.path == "/dev/null" or super().may_lose(trace)


class Link(OnPath):
    """Puts a symbolic link to `target` at `path`, replacing a file that is there."""

    def __init__(self, target: str, path: str) -> None:
        self.target = target
        self.path = path


class Permit(Lossless, OnPath):
    """Changes permissions to `mode`, as chmod takes it; or, with no mode, the owner or other attributes."""

    def __init__(self, path: str, mode: str = "", recursive: bool = False) -> None:
        self.path = path
        self.mode = mode
        self.recursive = recursive


class OnRepository(Effect):
    """Something that git does to the repository at `root`. The kinds are in `git_effects`."""

    root: str


class Send(Lossless):
    """Sends text to another machine. Credentials that only authenticate are not part of it."""

    only_reads = True

    def __init__(self, text: str, destination: str) -> None:
        self.text = text
        self.destination = destination


class Publish(Lossless):
    """Puts text where others can read it later, such as in git or in a package."""

    def __init__(self, text: str, destination: str) -> None:
        self.text = text
        self.destination = destination


class Act(Lossless):
    """Something that needs no facts to be judged. `what` is a short sentence. A `hint` replaces the rule's."""

    def __init__(self, rule: RuleId, what: str, hint: str = "") -> None:
        self.rule = rule
        self.hint = hint
        self.what = what


class Unread(Lossless):
    """Code that would run, but that we can't read. `text` is as much as we have, and its holes say why."""

    def __init__(self, text: str, what: str = "code") -> None:
        self.text = text
        self.what = what
