"""One run of a program, as its description sees it."""

from __future__ import annotations

from safeshell.base.holes import UNREAD
from safeshell.base.options import Options, grammar_of
from safeshell.host import TooLargeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.base.options import Style
    from safeshell.host import Kind
    from safeshell.world.disk import Disk

    Variables = Callable[[bool], dict[str, str]]  # gives the whole environment, or only what the command set

STDIN = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
BYTE_ORDER_MARK = "\ufeff"


def without_mark(text: str) -> str:
    """Programs that parse a file skip the byte order mark that some editors put first. Shells and filters don't."""
    return text.removeprefix(BYTE_ORDER_MARK)


class Call(Options):
    """A program's expanded words and surroundings. Once its grammar has read `args`, it answers for the options too.

    Effects are followed as they are yielded, so `disk` shows the earlier ones, and setting `cwd` moves the later ones.
    """

    script = ""  # in a language: the file that the code came from
    is_disturbed = False  # whether a program that we don't fully model has run, and may have changed files
    is_stdin_ordered = True  # False if its lines may come in another order
    is_transparent = False  # whether its effects are all that it does, as a reader says of its own commands
    command_line: str | None = None  # all after the program's name, where PowerShell built that as Windows passes it
    inner: Call | None = None  # the subcommand, once its own grammar has read it
    outer: Call | None = None  # the call that it is a subcommand of

    def __init__(
        self,
        name: str,
        args: Sequence[str],
        cwd: str,
        disk: Disk,
        variables: Variables,
        stdin: str | None,
        wanted: bool,
    ) -> None:
        super().__init__()
        self.name = name
        self.args = list(args)
        self.cwd = cwd
        self.disk = disk
        self._variables = variables
        self.stdin = stdin  # None if nothing is piped or redirected
        self.wanted = wanted  # False if the output is only displayed, so that only its taints matter

    def environment(self) -> dict[str, str]:
        """The exported variables, with holes for secrets."""
        return self._variables(True)

    def assigned(self) -> dict[str, str]:
        """Only those that the command itself has set."""
        return self._variables(False)

    def take_options_from(self, *variables: str) -> None:
        """Reads the options again, after those that these environment variables hold."""
        environment = self.environment()
        words = [word for name in variables for word in environment.get(name, "").split()]
        if words:
            self.args = words + self.args
            self.read(self.grammar, self.args)

    def sub(self, args: Sequence[str], spec: str = "", style: Style = "") -> Call:
        """The same call with other words and their grammar: a subcommand's, say."""
        call = Call(self.name, args, self.cwd, self.disk, self._variables, self.stdin, self.wanted)
        call.read(grammar_of(spec, style), args)
        call.outer = self
        self.inner = call
        return call

    def latest_disk(self) -> Disk:
        """With the call's own effects so far, which a subcommand's `disk` doesn't show."""
        return self.outer.latest_disk() if self.outer else self.disk

    def path(self, word: str, follow: bool = True) -> str:
        """The absolute path that the kernel would reach. Without `follow`, a final symbolic link stays."""
        return self.disk.resolve(word, self.cwd, follow)

    def kind(self, word: str, follow: bool = True) -> Kind:
        """Raises UnanswerableError in a closed folder. What only reads asks `disk`, which doesn't."""
        return self.disk.seen_kind(self.path(word, follow)) if word else ""

    def text(self, word: str) -> str | None:
        """A file that tells the program what to do, or None if it is missing. A secret, or a large file, is a hole.

        Raises UnanswerableError if it can't be read, since to a parser a hole would say that there is nothing to do.
        """
        text = self.data(word)
        for error in self.disk.unread_in(text or ""):
            if not isinstance(error, TooLargeError):
                raise error.with_traceback(None)
        return text

    def data(self, word: str) -> str | None:
        """As `text`, but what can't be read is a hole too."""
        text = (self.stdin or "") if word in STDIN else self.disk.content(word, self.cwd)
        return text and without_mark(text)

    def lines(self, *words: str) -> list[str]:
        """The lines of these files, such as lists of paths or patterns."""
        return [line for word in words for line in (self.text(word) or "").splitlines()]

    def taints(self, word: str) -> str:
        """The holes to follow from a file or a whole tree, found without reading it: for archives and uploads."""
        return (self.stdin or "") if word in STDIN else self.disk.taints(self.path(word))

    def input(self, words: Sequence[str]) -> str:
        """What a filter reads: these files, or else standard input. Files are opened only if the output is wanted."""
        texts = []
        for word in words or ["-"]:
            if word in STDIN:
                texts.append(self.stdin or "")
            elif (text := self.disk.content(word, self.cwd, skim=not self.wanted)) is not None:
                texts.append(text)
            else:
                texts.append(UNREAD)  # An earlier program may have made it.
        if self.wanted:
            self.disk.host.budget.spend("TEXT", sum(map(len, texts)))
        return "".join(texts)

    def input_lines(self, words: Sequence[str]) -> str:
        """As `input`, but a file's last line doesn't run into the next file's first."""
        if len(words) < 2:
            return self.input(words)
        *texts, last = [self.input([word]) for word in words]
        return "".join([text.removesuffix("\n") + "\n" for text in texts if text]) + last
