"""The inside of `${…}`, in bash's and zsh's forms."""

from __future__ import annotations

from safeshell.syntax.nodes import Literal, Parameter
from safeshell.syntax.tokens import NAME_CHARS
from safeshell.syntax.words import QUOTED_ESCAPES, SPECIAL_PARAMETERS, Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Part, Word
    from safeshell.syntax.words import WordReader

_OPERAND = Context("}")
_QUOTED_OPERAND = Context("}", escapes=QUOTED_ESCAPES + "}")
_SEARCH = Context("/}")
_OFFSET = Context(":}", escapes=QUOTED_ESCAPES + "}")
_FLAGS = Context(")}")
_SUBSCRIPT = Context("]}", pair="[]")

_DEFAULTS = frozenset("- :- = := ? :? + :+".split())
_TAKE_OPERANDS = _DEFAULTS | set("# ## % %% / // /# /% ^ ^^ , ,, :".split())
_LIST_NAMES = frozenset("*@")  # as in `${!prefix*}`
_OPERATORS = _TAKE_OPERANDS | _LIST_NAMES | {"@" + letter for letter in "AEKLPQUaku"}
_ZSH_MODIFIERS = frozenset("htreaAPluqQ")


class ParameterReader:
    """Reads one expansion from just after its `${`. Each step fills in some of `node`, and moves `pos` on."""

    def __init__(self, reader: WordReader, start: int, context: Context) -> None:
        self.reader = reader
        self.text = reader.text
        self.start = self.pos = start
        self.node = Parameter("", context.quoted)
        self.operand_context = _QUOTED_OPERAND if context.escapes else _OPERAND

    def read(self) -> tuple[Parameter, int]:
        """The expansion, and the position after its `}`."""
        node = self.node
        self._zsh_flags()
        self._prefix()
        self._name()
        if self._accept("["):
            node.index = self._word(_SUBSCRIPT)
            if not self._accept("]"):
                return self._bad()
        node.operator, end = self.reader.longest(self.pos, _OPERATORS)
        self.pos = self.reader.skip(end)
        if node.operator in _TAKE_OPERANDS:
            self._operands()
        has_subject = node.name or node.inner or node.flags
        operator_fits = node.operator not in _LIST_NAMES or node.prefix == "!"
        if has_subject and operator_fits and self._accept("}"):
            return node, self.pos
        return self._bad()

    def _accept(self, char: str) -> bool:
        if self.text[self.pos] != char:
            return False
        self.pos += 1
        return True

    def _word(self, context: Context) -> Word:
        word, self.pos = self.reader.word_at(self.pos, context)
        return word

    def _zsh_flags(self) -> None:
        """`${(f)x}`, and `${=x}`, `${~x}` or `${^x}`."""
        if self._accept("("):
            flags = self._word(_FLAGS)
            if not self._accept(")"):
                return
            self.node.flags = "".join(part.text for part in flags.parts if isinstance(part, Literal))
        start = self.pos
        while self.text[self.pos] in "=~^":
            self.pos += 1
        self.node.flags += self.text[start : self.pos]

    def _prefix(self) -> None:
        """`#` and `!` are parameters too, as in `${#}` and `${!:-0}`: they are prefixes only before another name."""
        char = self.text[self.pos]
        if char not in "#!":
            return
        after = self.reader.skip(self.pos + 1)
        name = self.text[after]
        # The other special names could be operators, unless nothing follows them.
        is_special = name in "@*$" or (name in SPECIAL_PARAMETERS and self.text[self.reader.skip(after + 1)] == "}")
        if name in NAME_CHARS or is_special:
            self.node.prefix = char
            self.pos = after

    def _name(self) -> None:
        """A name, or in zsh a nested expansion."""
        reader, node, start = self.reader, self.node, self.pos
        if self.text.startswith(("${", "$(", '"'), start):
            parts: list[Part] = []
            read = reader.dollar if self.text[start] == "$" else reader.double_quoted
            self.pos = read(parts, start, self.operand_context)
            node.inner = reader.join(parts, start, self.pos)
            return
        node.name, self.pos = reader.name(start)
        if not node.name and self.text[self.pos] in SPECIAL_PARAMETERS:
            node.name = self.text[self.pos]
            self.pos = reader.skip(self.pos + 1)

    def _operands(self) -> None:
        node, start = self.node, self.pos
        if node.operator in _DEFAULTS:
            node.operands = (self._word(self.operand_context),)
        elif node.operator == ":":
            node.operands = self._and_any_second(self._word(_OFFSET), _QUOTED_OPERAND)
            inside = self.text[start : self.pos]
            if _ZSH_MODIFIERS.issuperset(inside.split(":")):
                node.operator = "zsh:"
                node.operands = (self.reader.constant(inside, start, self.pos),)
        elif node.operator.startswith("/"):
            node.operands = self._and_any_second(self._search(), _OPERAND)
        else:  # Quotes work in a pattern even if the whole expansion is quoted.
            node.operands = (self._word(_OPERAND),)

    def _search(self) -> Word:
        parts: list[Part] = []
        start = self.pos
        if self.node.operator == "//" and self._accept("/"):  # `${path////_}` looks for slashes.
            self.reader.literal(parts, "/", False, start, self.pos)
        self.pos = self.reader.read(parts, self.pos, _SEARCH)
        return self.reader.join(parts, start, self.pos)

    def _and_any_second(self, first: Word, context: Context) -> tuple[Word, ...]:
        if self.text[self.pos] == "}":
            return (first,)
        self.pos += 1  # the `:` or `/` between them
        return first, self._word(context)

    def _bad(self) -> tuple[Parameter, int]:
        """Bash accepts any text between the braces, and fails only on expanding it. Its substitutions are kept."""
        reader, node = self.reader, self.node
        parts: list[Part] = []
        reader.literal(parts, self.text[self.start : self.pos], False, self.start, self.pos)
        for word in (node.inner, node.index, *node.operands):
            if word:
                parts += [part for part in word.parts if not isinstance(part, Literal)]
        end = reader.read(parts, self.pos, _OPERAND)
        bad = Parameter("", node.quoted)
        bad.operator = "bad"
        bad.operands = (reader.join(parts, self.start, end),)
        return bad, end + 1
