"""A forgiving parser for what Perl, Ruby, PHP and awk have in common. It skips what it doesn't understand."""

from __future__ import annotations

from safeshell.base.limits import TOKENS, LimitError
from safeshell.languages.interpreter import tree
from safeshell.languages.interpreter.tree import NOTHING, Assign, Block, Builtin, Constant, Entry, If, Invoke, Name
from safeshell.languages.interpreter.values import NUMBER, Pattern
from safeshell.languages.tokens import CLOSERS, RECORD, SIGNS, Label, Scanner, Substitution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Connective, JumpKind, Language, Node

LEVELS = [  # from the loosest to the tightest
    "or and",
    "=> = += -= .= *= ||= &&= //= ??= as",
    "?",
    "|| // ??",
    "&&",
    "== != === !== eq ne < > <= >= =~ !~ ~",
    "<< + - .",
    "* / %",
]
POWERS = {sign: power for power, level in enumerate(LEVELS, 1) for sign in level.split()}
ARGUMENT = POWERS["or"]  # An argument without brackets takes all that binds tighter than this.
JOINING = POWERS["+"]
TIGHTEST = len(LEVELS)
ALIASES = {"~": "=~", ".": "op-concat"}
NEGATIONS = {"!=": "==", "!==": "===", "ne": "eq", "!~": "=~"}
CONNECTIVES: dict[str, Connective] = {"and": "and", "&&": "and", "or": "or", "||": "or", "//": "??", "??": "??"}
MODIFIERS = ("if", "unless", "while", "until", "for", "foreach", "rescue")
ENDS = ("}", "end", "else", "elsif", "elseif", "when", "rescue", "ensure")
NO_OPERANDS = {*MODIFIERS, *ENDS, *POWERS, "do", "then", "in"}
PREFIXES = ("(", "[", "{", "!", "-", "\\", "&", "*", "++", "--")
JUMPS: dict[str, JumpKind] = {
    "return": "return",
    "next": "continue",
    "continue": "continue",
    "last": "break",
    "break": "break",
}
READERS = ("lines", "readdir", "glob", "fgets")  # In the test of a `while`, these give one item for each round.
MAX_DIGITS = 15
# What `peek` gives where there is no word or sign. No code can spell these.
LITERAL = "(a literal)"
END = "(the end)"


class Parser:
    language: Language
    definer = "function"  # the word that starts a function
    members: tuple[str, ...] = ("->",)  # what stands between an object and its method
    arithmetic: tuple[str, ...] = ("-", "*", "+", "/", "%")  # the signs that give only numbers

    def __init__(self, code: str) -> None:
        self.tokens = list(Scanner(self.language, code, self.parse).tokens())
        self.at = 0
        if len(self.tokens) > TOKENS:
            raise LimitError(f"more than {TOKENS:,} tokens of {self.language} code")

    @classmethod
    def parse(cls, code: str) -> Node:
        return cls(code).block(())

    @property
    def has_more(self) -> bool:
        return self.at < len(self.tokens)

    @property
    def is_attached(self) -> bool:
        """Whether the next token follows with no space."""
        return self.has_more and not self.tokens[self.at].is_spaced

    def peek(self, ahead: int = 0) -> str:
        """The next word or sign, or else LITERAL or END."""
        if self.at + ahead >= len(self.tokens):
            return END
        token = self.tokens[self.at + ahead]
        return LITERAL if token.literal else token.text or END  # Space at the very end makes an empty token.

    def accept(self, *texts: str) -> str:
        text = self.peek()
        if text not in texts:
            return ""
        self.at += 1
        return text

    def skip_if_stuck(self, start: int) -> None:
        """Passes over a token that nothing could read."""
        self.at = max(self.at, start + 1)

    def starts_operand(self) -> bool:
        text = self.peek()
        if text in (LITERAL, END):
            return text == LITERAL
        return text not in NO_OPERANDS and text[0] not in SIGNS + "!?"

    def block(self, ends: tuple[str, ...] = ENDS) -> Block:
        nodes = []
        while self.has_more and self.peek() not in ends:
            start = self.at
            if not self.accept(";"):
                nodes.append(self.statement())
            self.skip_if_stuck(start)
        return Block(sorted(nodes, key=lambda node: not _defines_function(node)))  # Functions are hoisted.

    def body(self) -> Node:
        if not self.accept("{"):
            return self.statement()
        node = self.block(("}",))
        self.accept("}")
        return node

    def condition(self) -> Node:
        return self.primary()

    def statement(self) -> Node:
        if word := self.accept("if", "unless", "elsif", "elseif"):
            return self.conditional(word)
        if word := self.accept("while", "until", "for", "foreach"):
            target = Name(self.name()) if word.startswith("for") and self.peek() != "(" else RECORD
            self.accept("in")
            return _controlled(word, self.condition(), self.body(), target)
        if self.accept(self.definer):
            return Assign(Name(self.function_name()), self.function(), "function")
        if self.peek() == "{" or self.accept("BEGIN", "END", "try", "finally"):
            return self.body()
        node = self.expression()
        while word := self.accept(*MODIFIERS):
            node = _controlled(word, self.expression(), node, RECORD)
        return node

    def conditional(self, word: str) -> Node:
        test = self.condition()
        then = self.body()
        if self.peek(1) == "else":
            self.accept(";")
        otherwise: Node = NOTHING
        if self.accept("else"):
            otherwise = self.body()
        elif self.peek() in ("elsif", "elseif"):
            otherwise = self.statement()
        return If(Builtin("op-not", test) if word == "unless" else test, then, otherwise)

    def name(self) -> str:
        self.accept("my", "our")
        self.at += 1
        return self.peek(-1)

    def function_name(self) -> str:
        return self.name()

    def function(self) -> Node:
        given = self.items(")") if self.accept("(") else []
        parameters = [tree.Defaulted(one.target, one.value) if isinstance(one, Assign) else one for one in given]
        return tree.Lambda(parameters or [tree.Spread(Name("@_"))], self.body())

    def items(self, closer: str) -> list[Node]:
        nodes = []
        while self.has_more and not self.accept(closer):
            start = self.at
            if not self.accept(",", ";"):
                nodes.append(self.expression())
            self.skip_if_stuck(start)
        return nodes

    def arguments(self) -> list[Node]:
        """With or without parentheses."""
        if self.accept("("):
            return self.items(")")
        nodes: list[Node] = []
        starts_list = self.peek() == "[" and not self.is_attached  # Attached, it would be an index.
        while self.starts_operand() or ((nodes or starts_list) and self.peek() in ("{", "[", "(", "\\")):
            nodes.append(self.expression(ARGUMENT))
            if not self.accept(","):
                break
        return nodes

    def expression(self, power: int = 0) -> Node:
        """Reads on while the operators bind tighter than `power`."""
        left = self.postfix(self.primary())
        while POWERS.get(sign := self.peek(), 0) > power:
            self.at += 1
            groups_rightwards = POWERS[sign] in (POWERS["="], POWERS["?"])
            right = self.expression(POWERS[sign] - 1 if groups_rightwards else POWERS[sign])
            left = self.binary(sign, left, right)
        return left

    def binary(self, sign: str, left: Node, right: Node) -> Node:
        if sign == "?":
            return If(left, right, self.expression(POWERS["="]) if self.accept(":") else NOTHING)
        if sign == "=>":
            return tree.DictOf([Entry(_as_key(left), right)])
        if sign == "as":  # in PHP's foreach
            return Assign(right, left)
        if POWERS[sign] == POWERS["="]:
            return Assign(left, right if sign == "=" else self.binary(sign.removesuffix("="), left, right))
        if sign == "=~" and isinstance(right, Substitution):
            return Substitution(left, right.pattern, right.new)
        if sign in CONNECTIVES:
            return tree.Logical(CONNECTIVES[sign], as_test(left), as_test(right))
        if sign in NEGATIONS:
            return Builtin("op-not", Builtin(NEGATIONS[sign], left, right))
        return Builtin("op-number" if sign in self.arithmetic else ALIASES.get(sign, sign), left, right)

    def primary(self) -> Node:
        if not self.starts_operand() and self.peek() not in PREFIXES:
            return NOTHING
        token = self.tokens[self.at]
        text = token.text
        self.at += 1
        if isinstance(token.literal, Label):
            return tree.DictOf([Entry(token.literal, self.expression(ARGUMENT))])
        if token.literal:
            return token.literal
        if text in ("(", "[", "{"):
            return self.bracketed(text)
        if text in ("!", "not"):
            return Builtin("op-not", as_test(self.expression(TIGHTEST)))
        if text == "-":
            return Builtin("op-number", self.expression(TIGHTEST))
        if text in ("++", "--"):
            return Assign(self.expression(TIGHTEST), Constant(NUMBER))
        if text == "*":
            return tree.Spread(self.primary())
        if text in ("\\", "&", "my", "our", "local", "new"):
            node = self.primary()
            return Name(node.name) if isinstance(node, Name) else node
        if text in JUMPS:
            return tree.Jump(JUMPS[text], self.expression(ARGUMENT))
        if text.isascii() and text.isdecimal() and len(text) <= MAX_DIGITS:
            is_octal = text.startswith("0") and max(text) < "8"
            return Constant(int(text, 8 if is_octal else 10))
        return self.function() if text == self.definer else self.word(text.replace("::", "."))

    def bracketed(self, opener: str) -> Node:
        nodes = self.items(CLOSERS[opener])
        if opener == "{" or (nodes and all(isinstance(node, tree.DictOf) for node in nodes)):
            return tree.DictOf([Entry(None, node) for node in nodes])
        return nodes[0] if opener == "(" and len(nodes) == 1 else tree.ListOf(nodes)

    def word(self, name: str) -> Node:
        if name.startswith(("$", "@", "%")):
            return variable("@_" if name == "$_" and self.peek() == "[" else name)
        if self.peek() == "(" or self.starts_operand():
            return Invoke(Name(name), self.arguments())
        return Name(name, may_call=True)

    def postfix(self, node: Node) -> Node:
        while True:
            if self.accept(*self.members):
                if self.peek() not in ("[", "{"):
                    node = self.method(node, self.name())
            elif self.is_attached and (opener := self.accept(*self.index_openers(node))):
                key = next(iter(self.items(CLOSERS[opener])), NOTHING)
                node = tree.Index(node, _as_key(key) if opener == "{" else key)
            elif self.accept("++", "--"):
                node = Assign(node, Constant(NUMBER))
            else:
                return node

    def index_openers(self, owner: Node) -> tuple[str, ...]:
        """The brackets that start an index or a key after `owner`."""
        return ("[",)

    def method(self, owner: Node, name: str) -> Node:
        return Invoke(owner if name == "new" else tree.Attribute(owner, name), self.arguments())


def variable(name: str) -> Node:
    """The sigils are not told apart, except for the arguments and the record."""
    return Name(name if name == "@_" else "$" + name[1:])


def as_test(node: Node) -> Node:
    """A pattern alone is matched against the record."""
    return Builtin("=~", RECORD, node) if isinstance(node, Constant) and isinstance(node.value, Pattern) else node


def _as_key(node: Node) -> Node:
    """A bare word stands for itself."""
    return Constant(node.name) if isinstance(node, Name) and node.may_call else node


def _defines_function(node: Node) -> bool:
    return isinstance(node, Assign) and isinstance(node.value, tree.Lambda)


def _reads_items(node: Node) -> bool:
    callee = node.callee if isinstance(node, Invoke) else node
    return isinstance(node, Invoke | Builtin) and isinstance(callee, Name | Builtin) and callee.name in READERS


def _controlled(word: str, test: Node, body: Node, target: Node) -> Node:
    """A statement under `if`, `for` or the like, whether that stands before it or after it."""
    if word == "if":
        return If(as_test(test), body)
    if word == "unless":
        return If(as_test(test), NOTHING, body)
    if word == "rescue":
        return tree.Try([body], [test], NOTHING)
    is_for = word.startswith("for")
    if isinstance(test, Assign) and (is_for or _reads_items(test.value)):  # `while (my $line = <FILE>)`
        return tree.For(test.target, test.value, body)
    if is_for or _reads_items(test):
        return tree.For(target, test, body)
    return tree.While(Block([test, Constant(NUMBER)]), body)  # We don't trust our reading of the test to count rounds.
