"""The everyday grammar: lists, pipelines, simple commands, assignments and redirections."""

from __future__ import annotations

from safeshell.syntax.nodes import (
    AndOr,
    Assignment,
    Background,
    Literal,
    Pipeline,
    Redirect,
    Redirected,
    Script,
    Sequence,
    Simple,
    Word,
)
from safeshell.syntax.tokens import CONTROLS, END, OPERATORS, REDIRECTS, ParseError
from safeshell.syntax.words import INDEX, NOT_PLAIN, WordReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node, Part

COMPOUNDS = frozenset("( { [[ if while until for select case".split())
CLOSERS = frozenset(") } then elif else fi do done esac ;; ;& ;;&".split()) | {END}
RESERVED = COMPOUNDS | CLOSERS | {"function", "coproc", "!", "in", "]]"}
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
        outer_heredocs, outer_closer = self.heredocs, self.closer
        self.heredocs, self.closer = [], closer
        self.seek(pos)
        commands = self.lines()
        if self.token[0] != closer:
            raise self.unexpected(closer)
        outer_heredocs += self.heredocs
        self.heredocs, self.closer = outer_heredocs, outer_closer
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
            return self.stages()
        from safeshell.syntax.rare_commands import prefixed_pipeline  # lazy

        return prefixed_pipeline(self)

    def stages(self) -> Node:
        start = self.start
        stages = [self.command()]
        while self.token in ("|", "|&"):
            if self.token == "|&":
                from safeshell.syntax.rare_commands import with_stderr  # lazy

                stages[-1] = with_stderr(self, stages[-1])
            self.seek(self.end)
            self.newlines()
            stages.append(self.command())
        return self.place(Pipeline(stages), start) if len(stages) > 1 else stages[0]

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
        while self.at_redirect():
            redirects.append(self.redirect())
        return self.place(Redirected(body, redirects), start) if redirects else body

    def simple(self) -> Simple:
        command = Simple([], [], [])
        first = self.start
        words, text, offset = command.words, self.text, self.offset  # Locals are faster, and this loop is hot.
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
            elif self.at_redirect():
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
        word = self.word()
        if self.token != "(" or self.start != self.last or not before:
            return word
        from safeshell.syntax.rare_commands import with_array  # lazy

        return with_array(self, before[0], word)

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
        # Of the parts, the name and the two brackets are no part of the index.
        index = self.join(parts[2:-1], bracket + 1, pos - 1) if pos > bracket else None
        if self.text[self.skip(end)] == "(":
            from safeshell.syntax.rare_commands import read_array  # lazy

            self.seek(end)
            value = self.place(Word([read_array(self)], None), end)
        else:
            value = self.rest_of_word([], end, end)
        return self.place(Assignment(name, index, operator == "+=", value), start)

    def at_redirect(self) -> bool:
        token = self.token
        if token in REDIRECTS:
            return True
        if token == END or self.text[self.end] not in "<>" or self.text[self.skip(self.end + 1)] == "(":
            return False
        names_variable = token[0] + token[-1] == "{}" and token[1:-1].isidentifier()  # as in `{fd}>file`
        return token.isascii() and (token.isdigit() or names_variable)

    def redirect(self) -> Redirect:
        start, fd = self.start, ""
        if self.token not in REDIRECTS:
            fd = self.token.strip("{}")
            self.seek(self.end)
        operator = self.token
        self.seek(self.end)
        if operator in (">", ">>") and self.token == "!" and self.start == self.last:
            from safeshell.syntax.rare_commands import clobbering  # lazy

            operator = clobbering(self, operator)
        if operator in ("<&", ">&") and self.token[0] == "-":  # Bash ends the word at the dash.
            target = self.constant("-", self.start, self.start + 1)
            self.seek(self.start + 1)
        else:
            target = self.word()
        redirect = self.place(Redirect(fd, operator.rstrip("-"), target), start)
        if redirect.operator == "<<":
            self.heredocs.append((redirect, operator == "<<-"))
        return redirect
