"""The everyday grammar: lists, pipelines, simple commands, assignments and redirections."""

from __future__ import annotations

from safeshell.syntax.nodes import (
    AndOr,
    Array,
    Assignment,
    Background,
    Literal,
    Not,
    Pipeline,
    Redirect,
    Redirected,
    Script,
    Sequence,
    Simple,
    Word,
)
from safeshell.syntax.tokens import BREAKS, CONTROLS, END, OPERATORS, REDIRECTS, ParseError
from safeshell.syntax.words import INDEX, NOT_PLAIN, WordReader, last_unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node, Part

COMPOUNDS = frozenset("( { [[ if while until for select case".split())
CLOSERS = frozenset(") } then elif else fi do done esac ;; ;& ;;&".split()) | {END}
RESERVED = COMPOUNDS | CLOSERS | {"function", "coproc", "!", "in", "]]"}
_TAKE_ARRAYS = frozenset("alias declare eval export let local readonly typeset".split())
_ASSIGNERS = frozenset(("+", "=", "+="))
_NOT_QUICK = OPERATORS | {"<(", ">("}


class Parser(WordReader):
    """Recursive descent over bash's grammar. Each method starts at the current token and stops after its construct."""

    closers = CLOSERS  # These end a list,
    enders = CONTROLS  # and these a simple command.
    line_start = 0  # Of the top-level line being read.
    closer = ""  # Of the substitution being read.

    def __init__(self, text: str, offset: int = 0, depth: int = 0) -> None:
        super().__init__(text, offset, depth)
        self.heredocs: list[tuple[Redirect, bool]] = []  # Awaiting their bodies, and whether to strip tabs.

    def script(self, pos: int = 0) -> Script:
        """Read to the end line by line, as a shell does, so that an error spoils only its own line and the rest."""
        script = self.place(Script([]), 0, self.size)
        try:
            self.seek(pos)
            while self.start < self.size:
                self.line_start = self.start
                commands = self.line()
                if self.token == "\n":
                    self.newlines()
                elif self.start < self.size:
                    raise self.unexpected()
                script.commands += commands
            if self.heredocs:
                self._read_heredocs(self.size)
        except ParseError as error:
            script.error, script.error_at = error.message, error.at
        return script

    def enclosed(self, pos: int, closer: str) -> tuple[Script, int]:
        """Read the inside of a substitution, and return it with the position after `closer`."""
        self.descend()
        outer = self.heredocs, self.closer
        self.heredocs, self.closer = [], closer
        self.seek(pos)
        commands = self.lines()
        if self.token[0] != closer:
            raise self.unexpected(closer)
        outer[0].extend(self.heredocs)
        self.heredocs, self.closer = outer
        self.depth -= 1
        return self.place(Script(commands), pos, self.start), self.start + 1

    def newlines(self) -> None:
        while self.token == "\n":
            self.seek(self._read_heredocs(self.end) if self.heredocs else self.end)

    def _read_heredocs(self, pos: int) -> int:
        from safeshell.syntax.heredocs import read_body  # lazy

        for redirect, strip_tabs in self.heredocs:
            redirect.target, pos = read_body(self, pos, redirect.target, strip_tabs)
        self.heredocs.clear()
        return pos

    def lines(self) -> list[Node]:
        self.newlines()
        commands = self.line()
        while self.token == "\n":
            self.newlines()
            commands += self.line()
        return commands

    def line(self) -> list[Node]:
        commands: list[Node] = []
        # The closer may have the rest of a word stuck to it, as in "${ pwd; }/file".
        while self.token not in self.closers and self.token[0] not in ("\n", self.closer):
            start = self.start
            command = self.and_or()
            if self.token == "&":
                self.ampersand()
                commands.append(self.place(Background(command), start))
                continue
            commands.append(command)
            if not self.accept(";"):
                break
        return commands

    def ampersand(self) -> None:
        self.seek(self.end)

    def block(self) -> Sequence:
        """The list inside a compound command, which may not be empty."""
        commands = self.lines()
        if not commands:
            raise self.unexpected()
        block = Sequence(commands)
        block.start, block.end = commands[0].start, commands[-1].end
        return block

    def between(self, opener: str, closer: str) -> Sequence:
        self.expect(opener)
        block = self.block()
        self.expect(closer)
        return block

    def and_or(self) -> Node:
        start = self.start
        first = self.pipeline()
        rest = []
        while (operator := self.token) in ("&&", "||"):
            self.seek(self.end)
            self.newlines()
            rest.append((operator, self.pipeline()))
        return self.place(AndOr(first, rest), start) if rest else first

    def pipeline(self) -> Node:
        if self.token not in ("!", "time"):
            return self._stages()
        start, negated = self.start, False
        while (token := self.token) in ("!", "time"):
            keyword = self.start
            self.seek(self.end)
            if token == "!":
                negated = not negated
                continue
            self.accept("-p")
            if not self.accept("--") and self.token[0] == "-":
                self.seek(keyword)  # Other options mean the program, which is what sh would run.
                break
        body = self.place(Sequence([]), start) if self.token in (";", "\n", END) else self._stages()
        return self.place(Not(body), start) if negated else body

    def _stages(self) -> Node:
        start = self.start
        stages = [self.command()]
        while self.token in ("|", "|&"):
            if self.token == "|&":
                stages[-1] = self.with_stderr(stages[-1])
            self.seek(self.end)
            self.newlines()
            stages.append(self.command())
        return self.place(Pipeline(stages), start) if len(stages) > 1 else stages[0]

    def with_stderr(self, stage: Node) -> Node:
        if not isinstance(stage, Simple | Redirected):
            stage = self.place(Redirected(stage, []), stage.start - self.offset)
        stdout = self.constant("1", self.start, self.end)
        stage.redirects.append(self.place(Redirect("2", ">&", stdout), self.start, self.end))
        return stage

    def command(self) -> Node:
        if self.token in RESERVED:
            return self.compound()
        simple = self.simple()
        if self.token == "(" and len(simple.words) == 1 and not simple.assignments and not simple.redirects:
            from safeshell.syntax.compound import definition  # circular

            self.expect("(")
            self.expect(")")
            return self.place(definition(self, simple.words[0]), simple.start - self.offset)
        return simple

    def compound(self) -> Node:
        from safeshell.syntax.compound import READERS  # circular

        if self.token not in READERS:
            raise self.unexpected()
        start = self.start
        self.descend()
        body = self.place(READERS[self.token](self), start)
        self.depth -= 1
        return self.redirected(body, start)

    def loop_words(self) -> list[Word] | None:
        """What follows the variable of a `for`."""
        if self.accept(";"):
            return None
        self.newlines()
        if not self.accept("in"):
            return None
        words = self.words()
        if self.token != "\n":
            self.expect(";")
        return words

    def loop_body(self) -> Node:
        self.newlines()
        return self.between("{", "}") if self.token == "{" else self.between("do", "done")

    def words(self) -> list[Word]:
        words = []
        while self.token not in self.enders and self.token not in REDIRECTS:
            words.append(self.word())
        return words

    def redirected(self, body: Node, start: int) -> Node:
        redirects = []
        while self._at_redirect():
            redirects.append(self.redirect())
        return self.place(Redirected(body, redirects), start) if redirects else body

    def simple(self) -> Simple:
        command = Simple([], [], [])
        words, text, offset, first = command.words, self.text, self.offset, self.start
        while (token := self.token) not in self.enders:
            end = self.end
            may_assign = not words and ("=" in token or "[" in token)
            if token not in _NOT_QUICK and not may_assign and text[end] not in "(<>" and NOT_PLAIN.isdisjoint(token):
                # Most words are this plain, so they are built in place.
                literal = Literal(token, False)
                word = Word([literal], token)
                word.start = literal.start = offset + self.start
                word.end = literal.end = offset + end
                words.append(word)
                self.seek(end)
            elif self._at_redirect():
                command.redirects.append(self.redirect())
            elif not may_assign:
                words.append(self._argument(words))
            elif isinstance(item := self.assignment(), Assignment):
                command.assignments.append(item)
            else:
                words.append(item)
        if self.start == first:
            raise self.unexpected()
        return self.place(command, first)

    def _argument(self, before: list[Word]) -> Word:
        start = self.start
        word = self.word()
        at_array = self.token == "(" and self.start == self.last and last_unquoted(word.parts).endswith("=")
        if at_array and before and before[0].plain in _TAKE_ARRAYS:
            return self.place(Word([*word.parts, self._array()], None), start)
        return word

    def assignment(self) -> Assignment | Word:
        """Read an assignment, or the word that it turns out to be."""
        start = self.start
        name, pos = self.name(start, unknowns=True)
        if not name or name[0].isdigit():
            return self.word()
        parts: list[Part] = []
        self.literal(parts, name, False, start, pos)
        bracket = pos
        if self.text[pos] == "[":
            pos = self.bracketed(parts, pos, INDEX)
        operator, end = self.longest(pos, _ASSIGNERS)
        if not operator.endswith("="):
            return self.rest_of_word(parts, start, pos)
        index = self.join(parts[2:-1], bracket + 1, pos - 1) if pos > bracket else None
        if self.text[self.skip(end)] == "(":
            self.seek(end)
            value = self.place(Word([self._array()], None), end)
        else:
            value = self.rest_of_word([], end, end)
        return self.place(Assignment(name, index, operator == "+=", value), start)

    def _array(self) -> Array:
        start, items = self.start, []
        self.expect("(")
        self.newlines()
        while not self.accept(")"):
            parts: list[Part] = []
            if self.token[0] == "[":  # `[a key]=value` is one item.
                item = self.start
                items.append(self.rest_of_word(parts, item, self.bracketed(parts, item, INDEX)))
            else:
                items.append(self.word())
            self.newlines()
        if self.text[self.skip(self.last)] not in BREAKS:
            raise self.error("unexpected text after an array", self.last)
        return self.place(Array(items), start)

    def _at_redirect(self) -> bool:
        token = self.token
        if token in REDIRECTS:
            return True
        if token == END or self.text[self.end] not in "<>" or self.text[self.skip(self.end + 1)] == "(":
            return False
        return token.isascii() and (token.isdigit() or (token[0] + token[-1] == "{}" and token[1:-1].isidentifier()))

    def redirect(self) -> Redirect:
        start, fd = self.start, ""
        if self.token not in REDIRECTS:
            fd = self.token.strip("{}")
            self.seek(self.end)
        operator = self.token
        self.seek(self.end)
        if operator in (">", ">>") and self.token == "!" and self.start == self.last:
            operator = self._clobber(operator)
        if operator in ("<&", ">&") and self.token[0] == "-":  # Bash ends the word at the dash.
            target = self.constant("-", self.start, self.start + 1)
            self.seek(self.start + 1)
        else:
            target = self.word()
        redirect = self.place(Redirect(fd, operator.rstrip("-"), target), start)
        if redirect.operator == "<<":
            self.heredocs.append((redirect, operator == "<<-"))
        return redirect

    def _clobber(self, operator: str) -> str:
        """Step over the `!` of zsh's `>! file`. With no word after it, `!` is the file."""
        bang = self.start
        self.seek(self.end)
        if self.token in OPERATORS or self._at_redirect():
            self.seek(bang)
            return operator
        return ">|" if operator == ">" else operator
