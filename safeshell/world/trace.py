"""What an analysis collects, and where each effect comes from."""

from __future__ import annotations

from safeshell.base.paths import parent, within
from safeshell.base.verdict import Result
from safeshell.world.disk import Journal
from safeshell.world.effects import Effect, Lossless, Write
from safeshell.world.requests import FileTool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.base.verdict import Finding
    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.syntax.nodes import Node, Script
    from safeshell.world.call import Call
    from safeshell.world.disk import Disk
    from safeshell.world.effects import HardLink, Place
    from safeshell.world.requests import Request

    Span = tuple[int, int]  # the start and the end, in the characters of the request


class Overrun(Lossless):
    """A script or a function went past a limit, so the rest of it is unread."""

    def __init__(self, limit: str) -> None:
        self.limit = limit


class Edit(Write):
    """A change in place that names the text which it replaces, as a patch does."""

    def __init__(self, path: str, text: str | None) -> None:
        super().__init__(path, text, "edit")


class Frame:
    """The code being followed: the command itself, or something that it started."""

    text = ""  # of the shell code
    chain: tuple[str, ...] = ()  # the scripts that led here, as people would name them
    sources: tuple[str, ...] = ()  # what people wrote: the command, and the files of those scripts
    given_texts: tuple[str, ...] = ()  # of code in another language: its own text, and what it was started with
    origin = ""  # the host's file that this code is part of, if any
    given = ""  # the arguments that the command itself gave to the first script
    span: Span | None = None  # the part of the command that started this, once we are inside something
    place: Place | None = None
    bulk = False  # its operands come from a listing, as under xargs
    probe = False  # a second reading, in which unset variables are holes and not empty

    def but(
        self,
        *,
        text: str | None = None,
        chain: tuple[str, ...] | None = None,
        sources: tuple[str, ...] | None = None,
        given_texts: tuple[str, ...] | None = None,
        origin: str | None = None,
        given: str | None = None,
        span: Span | None = None,
        place: Place | None = None,
        bulk: bool | None = None,
        probe: bool | None = None,
    ) -> Frame:
        """A copy with these fields changed. Recorded effects keep their frame, so none is changed in place."""
        frame = Frame()
        frame.text = self.text if text is None else text
        frame.chain = self.chain if chain is None else chain
        frame.sources = self.sources if sources is None else sources
        frame.given_texts = self.given_texts if given_texts is None else given_texts
        frame.origin = self.origin if origin is None else origin
        frame.given = self.given if given is None else given
        frame.span = self.span if span is None else span
        frame.place = self.place if place is None else place
        frame.bulk = self.bulk if bulk is None else bulk
        frame.probe = self.probe if probe is None else probe
        return frame


class Context:
    """Where an effect stands in the command, and the files as they are just before it."""

    __slots__ = ("frame", "span", "disk", "words")

    def __init__(self, frame: Frame, span: Span, disk: Disk, words: list[str]) -> None:
        self.frame = frame
        self.span = span
        self.disk = disk
        self.words = words  # of the program that has the effect; none for a redirection or another language


class Trace:
    """All that following one command found, and the work that it took."""

    def __init__(self, request: Request, host: Host, config: Config) -> None:
        self.request = request
        self.host = host
        self.config = config
        self.journal = Journal()
        self.tree: Script | None = None
        self.parsed = True
        self.loads_settings = False  # whether it sources a file such as .env, which we never read
        self.leaves_running = False  # whether something may go on after the command has ended, as with `&` or nohup
        # The user's aliases and functions that it runs, with None for one that is unread.
        self.definitions: list[Node | None] = []
        self.calls: list[tuple[Call, Context]] = []
        self.effects: list[Effect] = []
        self.hard_links: list[HardLink] = []  # those of the effects
        self.spend = host.budget.spend

    def _is_tool_edit(self, effect: Effect) -> bool:
        """Whether an effect is a tool's edit, which names the text that it replaces."""
        is_edit = isinstance(effect, Write) and effect.mode == "edit"
        return isinstance(effect, Edit) or (is_edit and isinstance(self.request, FileTool))

    def keeps_content(self, effect: Effect) -> bool:
        """Whether an effect only appends, or is a tool's edit. One in another repository has no checkpoint, though."""
        if not isinstance(effect, Write):
            return False
        return effect.mode == "append" or (self._is_tool_edit(effect) and not self._is_in_other_repository(effect.path))

    def _is_in_other_repository(self, path: str) -> bool:
        if (self.host.project and within(path, self.host.project)) or not self.host.git_root(parent(path)):
            return False
        from safeshell.host.workspace import other_roots  # lazy

        return not any(within(path, root) for root in other_roots(self.host))


class Judgement(Result):
    """A result with its working, for `explain`, `undo` and approval. The public API gives only the result."""

    def __init__(self, findings: Sequence[Finding], trace: Trace) -> None:
        super().__init__(findings, trace.parsed)
        self.trace = trace

    def may_lose(self) -> bool:
        """A quick test that spares most calls the loading of `undo`."""
        return bool(self.findings) or any(effect.may_lose(self.trace) for effect in self.trace.effects)
