"""Statements, pipelines, and commands with their arguments."""

from __future__ import annotations

from safeshell.syntax.powershell import nodes
from safeshell.syntax.powershell.scanner import BREAKS, NUL
from safeshell.syntax.powershell.values import ValueReader
from safeshell.syntax.powershell.words import LONE_VARIABLES
from safeshell.syntax.tokens import END, marking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node
    from safeshell.syntax.powershell.nodes import Expression, Invocation

_CONTROL = frozenset("if switch foreach for while do try trap return exit throw break continue".split())
_DECLARATIONS = frozenset("function filter class enum data".split())
_REFUSED = frozenset("using from define var workflow parallel sequence".split())  # reserved, or out of place
_COMMAND_ENDS = "\n;|&)}" + END
_EXPRESSION_STARTS = "$@'\"({[,!+-0123456789"
_IN_OPTION = marking(BREAKS + ".[:'\"")
_IN_VERBATIM = marking('\n"|&' + END)
_INVOCATIONS: dict[str, Invocation] = {"&": "&", ".": "."}


def _is_stop_marker(word: Expression) -> bool:
    return isinstance(word, nodes.String) and word.value == "--%" and not word.quote


class Parser(ValueReader):
    def script(self) -> nodes.Script:
        script = nodes.Script([])
        while self.accept_keyword("using"):
            from safeshell.syntax.powershell.declarations import read_using  # lazy

            script.statements.append(read_using(self))
        self.fill(script)
        if self.peek() != END:
            raise self.unexpected()
        return script

    def statement(self) -> Node | None:
        char = self.peek()
        keyword = self.keyword()
        if keyword in _CONTROL or (char == ":" and self.starts_name(self.pos + 1)):
            from safeshell.syntax.powershell.control import read_control  # lazy

            return read_control(self)
        if keyword in _DECLARATIONS or char == "[":
            from safeshell.syntax.powershell.declarations import read_declaration  # lazy

            return read_declaration(self) or self.chain()
        if keyword in _REFUSED:
            raise self.unexpected()
        return self.chain()

    def chain(self) -> Node | None:
        """An assignment, or pipelines joined by `&&` and `||`."""
        self.peek()
        start = self.pos
        first = self._pipeline(may_assign=True)
        if first is None or isinstance(first, nodes.Assignment):
            return first
        rest = []
        while self.at(("&&", "||")):
            operator = self.shape[self.pos] * 2
            self.accept(operator)
            self.skip_lines()
            rest.append((operator, self.required(self._pipeline(may_assign=False), "a command")))
        chain = self.place(nodes.Chain(first, rest), start) if rest else first
        end = self.last
        return self.place(nodes.Background(chain), start, end) if self.accept("&") else chain

    def _pipeline(self, may_assign: bool) -> Node | None:
        start = self.pos
        first: Node | None = None
        if self._may_start_expression():
            from safeshell.syntax.powershell.expressions import read_assignment, read_leading  # lazy

            if value := read_leading(self):
                if may_assign and (assignment := read_assignment(self, value, start)):
                    return assignment
                first = self._redirected(value, start)
        first = first or self._command()
        if first is None:
            return None
        stages = [first]
        while self._accept_pipe():
            self.skip_lines()
            if self._may_start_expression():
                self._refuse_expression()
            stages.append(self.required(self._command(), "a command"))
        if self.peek() not in _COMMAND_ENDS:
            raise self.unexpected()
        return self.place(nodes.Pipeline(stages), start) if len(stages) > 1 else first

    def _may_start_expression(self) -> bool:
        return self.shape[self.pos] in _EXPRESSION_STARTS or self.starts_number(self.pos)

    def _refuse_expression(self) -> None:
        from safeshell.syntax.powershell.expressions import read_leading  # lazy

        start = self.pos
        if read_leading(self):
            raise self.error("only the first stage of a pipeline can be an expression", start)

    def _accept_pipe(self) -> bool:
        """Take a `|`. It may also start a later line, as may `||`, if no blank line comes between."""
        char = self.peek()
        before = self.pos
        while char == "\n":
            line = self.pos = self.after_character(self.pos)
            char = self.peek()
            if char == "\n" and not self.shape[line : self.pos].strip(" "):
                break
        if char == "|":
            return not self.at("||") and self.accept("|")
        self.pos = before
        return False

    def _redirected(self, value: Expression, start: int) -> Node:
        redirects: list[nodes.Redirect] = []
        while self.peek() != END and self.starts_redirect():
            self._redirect(redirects)
        return self.place(nodes.Redirected(value, redirects), start) if redirects else value

    def _redirect(self, redirects: list[nodes.Redirect]) -> None:
        start = self.pos
        if self.at("<"):
            raise self.error("PowerShell has no `<` redirection", start)
        stream = "1"
        if not self.at(">"):
            stream = self.shape[start]
            self.pos += 1
        append = self.at(">>")
        target = None
        if self.pos > start and self.at((">&1", ">&2")):
            if stream == "1" or self.at(">&2"):
                raise self.error("a stream can only be merged into the output", start)
            self.move(self.pos + len(">&1"))
        else:
            self.accept(">>" if append else ">")
            target = self.required(self.word(), "a file's name")
            self.refuse_splats([target], start)
        if any(earlier.stream == stream for earlier in redirects):
            raise self.error("the stream is already redirected", start)
        redirects.append(self.place(nodes.Redirect(stream, append, target), start))

    def _command(self) -> nodes.Command | None:
        start = self.pos
        invocation = self._invocation()
        if not invocation and self.shape[start] in _COMMAND_ENDS:
            return None
        name = self.required(self._name(expands=bool(invocation)), "a command")
        arguments: list[Expression | nodes.Option] = []
        redirects: list[nodes.Redirect] = []
        takes_options = True
        while self.peek() not in _COMMAND_ENDS:
            if self.starts_redirect():
                self._redirect(redirects)
            elif self.at("--") and self.shape[self.pos + 2] in BREAKS:
                dashes = self.literal(self.pos + len("--"))
                arguments.append(self._as_option(dashes) if takes_options else dashes)
                takes_options = False
            elif end := self._option_end():
                arguments.append(self._option(end) if takes_options else self.literal(end))
            else:
                arguments.append(self._argument_or_verbatim())
        return self.place(nodes.Command(invocation, name, arguments, redirects), start)

    def _invocation(self) -> Invocation:
        char = self.shape[self.pos]
        calls = char == "&" and not self.at("&&")
        if calls or (char == "." and self._is_lone_dot()):
            self.accept(char)
            return _INVOCATIONS[char]
        return ""

    def _is_lone_dot(self) -> bool:
        following = self.text[self.pos + 1 : self.pos + 2]
        return self.shape[self.pos + 1] in BREAKS or following in ("$", "'", '"')

    def _name(self, expands: bool) -> Expression | None:
        self.peek()
        if self.starts_redirect():
            # Here it is only a name, which no command has.
            return self.literal(self._after_arrow())
        if end := self._option_end():
            return self.literal(end)
        return self.word(expands)

    def _after_arrow(self) -> int:
        arrow = self.pos if self.at(("<", ">")) else self.pos + 1
        longer = (">>", ">&1", ">&2") if arrow > self.pos else (">>",)
        return arrow + max([len(symbol) for symbol in longer if self.shape.startswith(symbol, arrow)], default=1)

    def _starts_option(self) -> bool:
        return self.at("-") and (self.starts_name(self.pos + 1) or self.at("-?"))

    def _option_end(self) -> int:
        """The end of the option at the position, after any colon, or 0 if there is none. `-a.b` is two words."""
        if not self._starts_option():
            return 0
        end = self.find(_IN_OPTION, self.pos)
        if self.shape[end] in "'\"":
            return 0
        return end + 1 if self.shape[end] == ":" else end

    def _option(self, end: int) -> nodes.Option:
        start = self.pos
        name = self.text[start + 1 : end]
        self.move(end)
        argument = None
        if name.endswith(":") and self.peek() != ",":
            argument = self._argument()
            self.refuse_splats([argument], start)
        option = nodes.Option(name.removesuffix(":"), argument)
        option.source = self.text[start : self.last]
        return self.place(option, start)

    def _as_option(self, dashes: nodes.String) -> nodes.Option:
        option = nodes.Option("-", None)
        option.source = dashes.source
        return self.place(option, self.last - len("--"))

    def literal(self, end: int) -> nodes.String:
        """Take the text up to `end` as a word, just as it is."""
        start = self.pos
        word = nodes.String(self.text[start:end], "")
        word.source = word.value
        self.move(end)
        return self.place(word, start)

    def _argument_or_verbatim(self) -> Expression:
        start = self.pos
        argument = self._argument()
        if not _is_stop_marker(argument):
            return argument
        end = marker_end = self.last
        quoted = False
        while self.shape[end := self.find(_IN_VERBATIM, end)] not in "\n" + END:
            self.count()
            if self.shape[end] == '"':
                quoted = not quoted
            elif not quoted and self.shape.startswith(("|", "&&"), end):
                break
            end += 1
        self.move(end)
        rest = self.shape[marker_end:end].lstrip(" ")
        verbatim = nodes.Verbatim(self.text[end - len(rest) : end])
        verbatim.source = self.text[start:end]
        return self.place(verbatim, start)

    def _argument(self) -> Expression:
        """A word, or several with commas between them."""
        self.peek()
        start = self.pos
        first = self.required(self.word(), "an argument")
        if _is_stop_marker(first):
            return first
        items = [first]
        while self.accept(","):
            self.skip_lines()
            items.append(self.required(self.word(), "an argument"))
        if len(items) == 1:
            return first
        self.refuse_splats(items, start)
        array = nodes.Array(items)
        array.source = self.text[start : self.last]
        return self.place(array, start)

    def word(self, expands: bool = True) -> Expression | None:
        """One value in argument mode, if one comes next."""
        if self.peek() in _COMMAND_ENDS + "," or self.starts_redirect():
            return None
        start = self.pos
        value = self._operand()
        if value is None:
            value = self._bare(expands)
        elif self.shape[self.pos] in ".[:?<":
            from safeshell.syntax.powershell.expressions import read_accesses  # lazy

            accessed = read_accesses(self, value, start, in_command=True)
            if accessed is not value:
                self.refuse_splats([value], start)
            value = accessed
        value.source = self.text[start : self.last]
        return value

    def _operand(self) -> Expression | None:
        """The value at the position, unless it is only the start of a bareword, as in `$HOME/a` and `7z`."""
        start = self.pos
        if self.starts_number(start):
            return self.number(BREAKS)
        if self.shape[start] in "$@" and not self.at("@{") and self.starts_variable(start):
            if self.at("${"):
                variable = self.variable()
                if self.shape[self.pos] in BREAKS + ".[":
                    return variable
                self.pos = start
                return None
            end = self.variable_end(start)
            # A name also ends at a member or an index, and at `=`: `$a=b` is two words.
            cut = self.shape[start + 1] not in LONE_VARIABLES and self.shape.startswith((".", "[", "::", "="), end)
            if not cut and self.shape[end] not in BREAKS:
                return None
        return self.primary()

    def _bare(self, expands: bool) -> Expression:
        if self.at("]") or (self.at(".") and self._is_lone_dot()):
            return self.literal(self.pos + 1)
        if end := self._option_end():
            return self.literal(end)
        if self._starts_option():
            # A quote has made it a word, but what stands before the quote was read as an option's name.
            return self.bareword(self.find(_IN_OPTION, self.pos), expands)
        if self.at(":") and self.starts_name(self.pos + 1):
            # pwsh first tries it as a label, and keeps the character that ends the try as it is.
            end = self.name_end(self.pos + 1)
            return self.bareword(end if self.shape[end] in BREAKS else end + 1, expands)
        if self.at("`" + END):
            raise self.error("missing a character after the backtick", self.pos)
        return self.bareword(self.pos + 1 if self.at(NUL) else self.pos, expands)
