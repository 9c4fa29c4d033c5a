"""Reads an awk program into the interpreter's tree."""

from __future__ import annotations

from safeshell.languages.awk import forms
from safeshell.languages.awk.runtime import COMPARISONS
from safeshell.languages.interpreter.tree import (
    NOTHING,
    Assign,
    Block,
    Builtin,
    Constant,
    For,
    If,
    Invoke,
    ListOf,
    Name,
    Unmodelled,
)
from safeshell.languages.loose import JOINING, POWERS, Parser, as_test
from safeshell.languages.tokens import RECORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Node

BEFORE_REDIRECTION = POWERS[">"]  # In `print`, an operand stops at a `>`, which compares nothing there.
MORE_THAN_LINES = ("printf FORMAT", "printf TEXT", "sub", "=", "next", "exit")  # in the form of an action
PRINT_RECORD = Builtin("print", Constant(""), NOTHING)


class Awk(Parser):
    language = "awk"
    is_exact = True  # whether all that has been read is in forms that we follow exactly

    def program(self) -> Node:
        """The functions, then BEGIN, then a loop of the rules over the records, then END."""
        before: list[Node] = []
        rules: list[Node] = []
        after: list[Node] = []
        while self.has_more:
            start = self.at
            if self.peek() == "function":
                before.insert(0, self.statement())
                self.is_exact = False
            elif self.accept("BEGIN"):
                before.append(self._action(is_rule=False))
            elif self.accept("END"):
                after.append(self._action(is_rule=False))
            elif not self.accept(";"):
                rules.append(self._rule())
            self.skip_if_stuck(start)
        self.is_exact = self.is_exact and not forms.reads_changed_fields(self.tokens)
        loop = For(ListOf([Name("NR"), RECORD]), Builtin("records"), Block(rules))
        return Block([*before, loop, *after])

    def _rule(self) -> Node:
        """`pattern { action }`, where either may be left out."""
        if self.peek() == "{":
            return self._action()
        start = self.at
        test = as_test(self.expression())
        if self.accept(","):  # A range, which any record may lie in.
            test = Builtin("op-number", test, self.expression())
        form = forms.spelled(self.tokens[start : self.at])
        if not forms.TEST.fullmatch(form):
            test = Builtin("op-number", test)  # That may be true or false.
            self.is_exact = self.is_exact and bool(forms.INERT_TEST.fullmatch(form))
        start = self.at
        action = self._action() if self.peek() == "{" else PRINT_RECORD
        form = forms.spelled(self.tokens[start : self.at])
        only_prints_lines = not any(word in form for word in MORE_THAN_LINES)
        return If(Builtin("selects", test, Constant(only_prints_lines)), action)

    def _action(self, is_rule: bool = True) -> Node:
        start = self.at
        action = self.body()
        form = forms.spelled(self.tokens[start : self.at])
        if is_rule:
            is_modelled = bool(forms.ACTION.fullmatch(form))
        else:
            jumps = "exit" in form or "next" in form
            is_modelled = bool(forms.SETTING.fullmatch(form) or forms.ACTION.fullmatch(form)) and not jumps
        self.is_exact = self.is_exact and is_modelled
        return action

    def expression(self, power: int = 0) -> Node:
        """Operands side by side are joined, and `command | getline` runs one."""
        node = super().expression(power)
        while power < JOINING and self.starts_operand():
            node = Builtin("op-concat", node, super().expression(JOINING))
        if power == 0 and self.peek() == "|" and self.peek(1) == "getline":
            self.accept("|")
            self.accept("getline")
            return Assign(self._getline_target(), Builtin("`", node))
        return node

    def binary(self, sign: str, left: Node, right: Node) -> Node:
        if sign in COMPARISONS and isinstance(right, Constant) and isinstance(right.value, int):
            return Builtin("compare", Constant(sign), left, right)
        return super().binary(sign, left, right)

    def word(self, name: str) -> Node:
        if name == "$":
            return Builtin("$", self.primary())
        if name == "getline":
            target = self._getline_target()
            return Assign(target, Builtin("getline", self.primary()) if self.accept("<") else RECORD)
        if name in ("print", "printf"):
            return self._output(name)
        if self.peek() == "(" and self.is_attached:
            return _function_call(name, self.arguments())
        if name in ("NF", "exit"):
            return Builtin(name)
        return Name("NR" if name == "FNR" else name)  # All the files are read as one.

    def _getline_target(self) -> Node:
        return self.primary() if self.starts_operand() else RECORD

    def _output(self, name: str) -> Node:
        """`print values > target`, as a call with the redirection's sign and target before the values."""
        values = self._printed()
        while self.accept(","):
            values += self._printed()
        sign = self.accept(">", ">>", "|")
        target = self.expression(BEFORE_REDIRECTION)
        return Builtin(name, Constant(sign), target, *values)

    def _printed(self) -> list[Node]:
        """One value, several in parentheses, or none."""
        node = self.expression(BEFORE_REDIRECTION)
        if isinstance(node, ListOf):
            return list(node.items)
        return [] if node is NOTHING else [node]


def _function_call(name: str, arguments: list[Node]) -> Node:
    """`sub`, `gsub` and `split` change one of their arguments, so each becomes an assignment."""
    match name, arguments:
        case "sub" | "gsub", [pattern, replacement, *rest]:
            target = rest[0] if rest else RECORD
            return Assign(target, Builtin("." + name, target, pattern, replacement))
        case "split", [text, array, *_]:
            return Assign(array, Unmodelled([text]))
    return Invoke(Name(name), arguments)
