"""A forgiving parser for what Perl, Ruby, PHP and awk have in common. It skips what it doesn't understand."""

from __future__ import annotations

from safeshell.base.limits import TOKENS, LimitError
from safeshell.languages.model.objects import NOTHING, Pattern, builtin, otherwise
from safeshell.languages.tokens import SIGNS, Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.objects import Node

# From the loosest to the tightest.
LEVELS = "or and, => = += -= .= *= as, ?, ||, &&, == != === !== eq ne < > <= >= =~ !~ ~, << + - ., * / %".split(", ")
POWERS = {sign: power for power, level in enumerate(LEVELS, 1) for sign in level.split()}
ARGUMENT, JOINING, TIGHTEST = 1, POWERS["+"], len(LEVELS)
ALIASES = {"eq": "==", "ne": "!=", "===": "==", "!==": "!=", "!~": "=~", "~": "=~"}
ALIASES |= {".": "concat", "&&": "and", "||": "or"}
MODIFIERS = ("if", "unless", "while", "until", "for", "foreach", "rescue")
ENDS = ("}", "end", "else", "elsif", "elseif", "when", "rescue", "ensure")
NO_OPERANDS = {*MODIFIERS, *ENDS, *POWERS, "do", "then", "in"}
JUMPS = {"return": "return", "next": "continue", "continue": "continue", "last": "break", "break": "break"}
RECORD = ("name", "$_")


class Parser:
    language = ""
    definer = "function"  # the word that starts a function
    members: tuple[str, ...] = ("->",)  # what stands between an object and its method

    def __init__(self, code: str) -> None:
        self.tokens = list(Scanner(self.language, code, self.parse).tokens())
        self.at = 0
        if len(self.tokens) > TOKENS:
            raise LimitError(f"more than {TOKENS:,} tokens of {self.language} code")

    @classmethod
    def parse(cls, code: str) -> Node:
        return cls(code).block(())

    def peek(self, ahead: int = 0) -> str:
        """The next word or sign. A literal is "", and the end of the code is "}"."""
        return self.tokens[self.at + ahead][0] if self.at + ahead < len(self.tokens) else "}"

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
        is_literal = not text and self.tokens[self.at][1] is not None
        return is_literal or (text not in NO_OPERANDS and text[:1] not in SIGNS + "!?")

    def block(self, ends: tuple[str, ...] = ENDS) -> Node:
        nodes = []
        while self.at < len(self.tokens) and self.peek() not in ends:
            start = self.at
            if not self.accept(";"):
                nodes.append(self.statement())
            self.skip_if_stuck(start)
        nodes.sort(key=lambda node: node[0] != "set" or node[2][0] != "function")  # Functions are hoisted.
        return ("block", nodes)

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
            target = ("name", self.name()) if word[0] == "f" and self.peek() != "(" else RECORD
            self.accept("in")
            return _modified(word, self.condition(), self.body(), target)
        if self.accept(self.definer):
            return ("set", ("name", self.name()), self.function(), True)
        if self.peek() == "{" or self.accept("BEGIN", "END", "try", "finally"):
            return self.body()
        node = self.expression()
        while word := self.accept(*MODIFIERS):
            node = _modified(word, self.expression(), node, RECORD)
        return node

    def conditional(self, word: str) -> Node:
        test, then = self.condition(), self.body()
        if self.peek(1) == "else":
            self.accept(";")
        rest = self.body() if self.accept("else") else None
        if not rest and self.peek() in ("elsif", "elseif"):
            rest = self.statement()
        return ("if", builtin("not", test) if word == "unless" else test, then, rest or NOTHING)

    def name(self) -> str:
        self.accept("my", "our")
        self.at += 1
        return self.peek(-1)

    def function(self) -> Node:
        given = self.items(")") if self.accept("(") else []
        parameters = [otherwise(one[1], one[2]) if one[0] == "set" else one for one in given]
        return ("function", parameters or [("spread", ("name", "@_"))], self.body())

    def items(self, closer: str) -> list[Node]:
        nodes = []
        while self.at < len(self.tokens) and not self.accept(closer):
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
        while self.starts_operand() or (nodes and self.peek() in ("{", "[", "(", "\\")):
            nodes.append(self.expression(ARGUMENT))
            if not self.accept(","):
                break
        return nodes

    def expression(self, power: int = 0) -> Node:
        left = self.postfix(self.primary())
        while POWERS.get(sign := self.peek(), 0) > power:
            self.at += 1
            groups_rightwards = POWERS[sign] in (POWERS["="], POWERS["?"])
            right = self.expression(POWERS[sign] - 1 if groups_rightwards else POWERS[sign])
            left = self.binary(sign, left, right)
        return left

    def binary(self, sign: str, left: Node, right: Node) -> Node:
        name = ALIASES.get(sign, sign)
        if sign == "?":
            return ("if", left, right, self.expression(POWERS["="]) if self.accept(":") else NOTHING)
        if sign == "=>":
            return ("dict", [(("const", left[1]) if left[0] == "word" else left, right)])
        if sign == "as":  # in PHP's foreach
            return ("set", right, left)
        if POWERS[sign] == POWERS["="]:
            return ("set", left, right if sign == "=" else self.binary(sign[0], left, right))
        if sign == "=~" and right[0] == "set":  # a substitution, which was read as one on the record
            return ("set", left, builtin(".replace", left, *right[2][2][1:]))
        if name in ("and", "or"):
            return (name, as_test(left), as_test(right))
        is_arithmetic = name in "-*" or (name in "+/%" and self.language != "ruby")
        node = builtin("number" if is_arithmetic else name, left, right)
        return builtin("not", node) if sign == "!~" else node

    def primary(self) -> Node:
        if not self.starts_operand() and self.peek() not in ("(", "[", "{", "!", "-", "\\", "&", "*", "++", "--"):
            return NOTHING
        text, literal, _ = self.tokens[self.at]
        self.at += 1
        if literal and literal[0] == "substitution":
            return ("set", RECORD, builtin(".replace", RECORD, *literal[1:]))
        if literal:
            return ("dict", [(("const", literal[1]), self.expression(ARGUMENT))]) if literal[0] == "label" else literal
        if text in ("(", "[", "{"):
            nodes = self.items({"(": ")", "[": "]", "{": "}"}[text])
            if text == "{" or (nodes and all(node[0] == "dict" for node in nodes)):
                return ("dict", [(None, node) for node in nodes])
            return nodes[0] if text == "(" and len(nodes) == 1 else ("list", nodes)
        if text in ("!", "not", "-", "++", "--"):
            return builtin("not" if text in ("!", "not") else "number", as_test(self.expression(TIGHTEST)))
        if text in ("\\", "&", "*", "my", "our", "local", "new"):
            node = self.primary()
            if text == "*":
                return ("spread", node)
            return ("name", node[1]) if node[0] == "word" else node
        if text in JUMPS:
            return ("jump", JUMPS[text], self.expression(ARGUMENT))
        if text.isascii() and text.isdecimal() and len(text) < 19:
            return ("const", int(text, 8 if text[0] == "0" and max(text) < "8" else 10))
        return self.function() if text == self.definer else self.word(text.replace("::", "."))

    def word(self, name: str) -> Node:
        if name[0] in "$@%":
            return ("name", "@_" if name == "@_" or (name == "$_" and self.peek() == "[") else "$" + name[1:])
        is_call = self.peek() == "(" or self.starts_operand()
        return ("call", ("name", name), self.arguments(), {}) if is_call else ("word", name)

    def postfix(self, node: Node) -> Node:
        while True:
            is_attached = self.at < len(self.tokens) and not self.tokens[self.at][2]
            openers = "[{" if self.language == "perl" and node[0] != "call" else "["
            if self.accept(*self.members):
                node = node if self.peek() in ("[", "{") else self.method(node, self.name())
            elif is_attached and (opener := self.accept(*openers)):
                key = (self.items("]" if opener == "[" else "}") or [NOTHING])[0]
                node = ("index", node, ("const", key[1]) if key[0] == "word" and opener == "{" else key)
            elif self.accept("++", "--"):
                node = ("set", node, builtin("number"))
            else:
                return node

    def method(self, owner: Node, name: str) -> Node:
        return ("call", owner if name == "new" else ("attribute", owner, name), self.arguments(), {})


def as_test(node: Node) -> Node:
    """A pattern alone is matched against the record."""
    return builtin("=~", RECORD, node) if node[0] == "const" and isinstance(node[1], Pattern) else node


def _modified(word: str, test: Node, body: Node, target: Node) -> Node:
    if word in ("if", "unless"):
        return ("if", as_test(test), *([body] if word == "if" else [NOTHING, body]))
    if test[0] == "set":  # `while (my $line = <FILE>)`
        target, test = test[1:3]
    is_reading = test[0] == "call" and getattr(test[1][1], "name", test[1][1]) in ("lines", "readdir", "glob", "fgets")
    return ("for", target, test, body) if word[0] == "f" or is_reading else ("block", [test, ("maybe", body)])
