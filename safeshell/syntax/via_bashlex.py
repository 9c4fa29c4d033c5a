"""The second front end: bashlex's AST, walked into our tree.

Commands, their structure and their substitutions come from bashlex. It forgets how a word was quoted, so each word is
read again from the place that it gives. It also drops code without a sign, which only another reading can show, so
the result is held against the native parser's, and a difference is an error.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import Protocol

import bashlex

from safeshell.syntax import dump, nodes
from safeshell.syntax.commands import Parser
from safeshell.syntax.heredocs import read_body
from safeshell.syntax.rare_commands import with_stderr
from safeshell.syntax.tokens import ParseError
from safeshell.syntax.words import Context

_DROPPED = "bashlex drops or misreads part of this command"
_LONGEST_REASON = 80


class Tree(Protocol):
    """One of bashlex's nodes. Each has `kind` and `pos`, and of the rest only what goes with its kind."""

    kind: str
    pos: tuple[int, int]
    parts: Trees
    word: str  # of a word or a reserved word
    op: str  # of an operator
    pipe: str  # of a pipe
    list: Trees  # of a compound command
    redirects: Trees
    name: Tree  # of a function
    body: Tree
    type: str  # of a redirection: its operator
    output: Tree | int | str  # its target, which may be a descriptor or "-"
    heredoc: Tree | None
    command: Tree  # of a substitution


Trees = list[Tree]


def translate(text: str) -> nodes.Script:
    script = nodes.Script([])
    script.end = len(text)
    try:
        for command in _agreed_commands(text):
            script.commands.append(command)
    except ParseError as error:
        script.error, script.error_at = error.message, error.at
    return script


def _agreed_commands(text: str) -> Iterator[nodes.Node]:
    """bashlex's commands, for as long as the native parser has the same."""
    # The native parser goes first because it enforces the limits, and bashlex has none.
    reference = Parser(text).script()
    if reference.error:
        raise ParseError(reference.error, reference.error_at)
    if not reference.commands:
        return
    if _has_open_brace(reference):
        raise ParseError("bashlex never returns from a quoted `${` with no `}`", text.find("${"))
    for theirs, ours in zip_longest(Walker(text).walk(), reference.commands):
        if theirs is None or ours is None or dump(theirs) != dump(ours):
            raise ParseError(_DROPPED, (ours or theirs).start)
        yield theirs


def _has_open_brace(script: nodes.Script) -> bool:
    """Whether some literal text has a `${` and no `}` after it. In the dump, each such text has a line of its own."""
    return any("${" in line and "}" not in line.rpartition("${")[2] for line in dump(script).split("\n"))


class Walker(Parser):
    """Builds commands from bashlex's nodes, and uses the native parser only for the inside of words."""

    def __init__(self, text: str, offset: int = 0, depth: int = 0) -> None:
        super().__init__(text, offset, depth)
        self.substitutions: dict[int, Tree] = {}  # bashlex's nodes, by where they start.

    def walk(self) -> list[nodes.Node]:
        try:
            trees = bashlex.parse(self.text[: self.size])
        except bashlex.errors.ParsingError as error:
            raise ParseError(f"bashlex cannot read this: {error.message[:_LONGEST_REASON]}", 0) from error
        except Exception as error:  # Besides its own errors it raises assertion, attribute, index and type errors.
            raise ParseError("bashlex cannot read this: unsupported syntax", 0) from error
        try:
            return [command for tree in trees for command in self._list(tree)]
        except ParseError as error:
            raise ParseError(_DROPPED, error.at) from error

    def _list(self, tree: Tree) -> list[nodes.Node]:
        """bashlex keeps a list flat, with `&&` and `||` on a level with `;` and `&`."""
        parts = tree.parts if tree.kind == "list" else [tree]
        operands, operators = parts[::2], [part.op if part.kind == "operator" else "" for part in parts[1::2]]
        commands: list[nodes.Node] = []
        chain: list[tuple[str, nodes.Node]] = []  # the commands joined so far, each with the operator before it
        before = ""
        for operand, after in zip(operands, [*operators, ""], strict=False):
            chain.append((before, self._command(operand)))
            before = after
            if after not in ("&&", "||"):
                commands.append(self._chained(chain, operand, in_background=after == "&"))
                chain = []
        return commands

    def _chained(self, chain: list[tuple[str, nodes.Node]], last: Tree, in_background: bool) -> nodes.Node:
        (_, first), *rest = chain
        _, end = last.pos
        command = self.place(nodes.AndOr(first, rest), first.start, end) if rest else first
        return self.place(nodes.Background(command), first.start, end) if in_background else command

    def _command(self, tree: Tree) -> nodes.Node:
        if tree.kind not in _BUILDERS:
            raise self.error(_DROPPED, _start(tree))
        return self.place(_BUILDERS[tree.kind](self, tree), *tree.pos)

    def _blocks(self, parts: Trees) -> list[nodes.Node]:
        """The lists that stand between the keywords of a compound command."""
        blocks = [part for part in parts if part.kind not in ("reservedword", "word")]
        return [self.place(nodes.Sequence(self._list(block)), *block.pos) for block in blocks]

    def _simple(self, tree: Tree) -> nodes.Node:
        command = nodes.Simple([], [], [])
        for part in tree.parts:
            if part.kind == "redirect":
                command.redirects.append(self._redirection(part))
            elif part.kind == "assignment" and isinstance(item := self._at(part).assignment(), nodes.Assignment):
                command.assignments.append(item)
            else:
                command.words.append(self._at(part).word())
        return command

    def _pipeline(self, tree: Tree) -> nodes.Node:
        stages: list[nodes.Node] = []
        for part in tree.parts:
            if part.kind not in ("pipe", "reservedword"):
                stages.append(self._command(part))
            elif part.kind == "pipe" and part.pipe == "|&":
                stages[-1] = with_stderr(self._at(part), stages[-1])
        body = self.place(nodes.Pipeline(stages), *tree.pos) if len(stages) > 1 else stages[0]
        is_negated = tree.parts[0].kind == "reservedword"
        return nodes.Not(body) if is_negated else body

    def _compound(self, tree: Tree) -> nodes.Node:
        first = tree.list[0]
        body = self._blocks(tree.list)[0] if first.kind == "reservedword" else self._command(first)
        if first.kind == "reservedword" and first.word == "(":
            body = self.place(nodes.Subshell(body), *tree.pos)
        redirects = [self._redirection(redirect) for redirect in tree.redirects]
        return nodes.Redirected(body, redirects) if redirects else body

    def _if(self, tree: Tree) -> nodes.Node:
        blocks = self._blocks(tree.parts)
        otherwise = blocks.pop() if len(blocks) % 2 else None
        conditions, bodies = blocks[::2], blocks[1::2]
        return nodes.If(list(zip(conditions, bodies, strict=True)), otherwise)

    def _while(self, tree: Tree) -> nodes.Node:
        condition, body = self._blocks(tree.parts)
        return nodes.While(self.place(nodes.Not(condition), *tree.pos) if tree.kind == "until" else condition, body)

    def _for(self, tree: Tree) -> nodes.Node:
        name, *words = (part for part in tree.parts if part.kind == "word")
        listed = any(part.kind == "reservedword" and part.word == "in" for part in tree.parts)
        items = [self._at(word).word() for word in words] if listed else None
        return nodes.For(name.word, items, self._blocks(tree.parts)[0])

    def _function(self, tree: Tree) -> nodes.Node:
        return nodes.Function(tree.name.word, self._command(tree.body))

    def _redirection(self, tree: Tree) -> nodes.Redirect:
        redirect = self._at(tree).redirect()
        if tree.heredoc:
            redirect.target, _ = read_body(self, _start(tree.heredoc), redirect.target, tree.type == "<<-")
        return redirect

    def _at(self, tree: Tree) -> Walker:
        """Move to a word or a redirection, and note the substitutions that bashlex found in it."""
        word = tree.output if tree.kind == "redirect" else tree
        if not isinstance(word, int | str) and word.kind in ("word", "assignment"):
            for part in word.parts:
                if part.kind in ("commandsubstitution", "processsubstitution"):
                    self.substitutions[_start(part)] = part
        self.seek(min(_start(tree), self.size))
        return self

    def _substitution(self, start: int) -> tuple[nodes.Script, int]:
        """The body of the substitution that bashlex found at `start`, and the position after it."""
        tree = self.substitutions.pop(start, None)
        if tree is None:
            raise self.error(_DROPPED, start)
        _, end = tree.pos
        if not start < end <= self.size:
            raise self.error(_DROPPED, start)
        # Without the cut, the last word would run on into a closing backtick.
        inside = Walker(self.text[: end - 1])
        return self.place(nodes.Script(inside._list(tree.command)), *tree.command.pos), end

    def enclosed(self, pos: int, closer: str) -> tuple[nodes.Script, int]:
        return self._substitution(pos - len("$("))

    def backticks(self, parts: list[nodes.Part], pos: int, context: Context) -> int:
        body, end = self._substitution(pos)
        parts.append(self.place(nodes.Substitution(body, context.quoted), pos, end))
        return end


def _start(tree: Tree) -> int:
    start, _ = tree.pos
    return start


_BUILDERS = {
    "command": Walker._simple,
    "pipeline": Walker._pipeline,
    "compound": Walker._compound,
    "if": Walker._if,
    "while": Walker._while,
    "until": Walker._while,
    "for": Walker._for,
    "function": Walker._function,
}
