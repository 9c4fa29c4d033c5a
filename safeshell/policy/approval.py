"""`approve = "read-only"`: whether a command is understood well enough to skip the client's own prompt.

Stopping a command takes a sign of harm. Approving one takes proof of its absence, so this goes by lists of what is
known to be safe, and anything else is left to the client. Here the command's shape is checked; `approved_calls` checks
each call in it.
"""

from __future__ import annotations

from safeshell.policy.approved_calls import READERS, stays_inside, surely_only_reads
from safeshell.syntax import nodes
from safeshell.world.git_effects import Diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.world.trace import Judgement

SILENCING = ((">", "/dev/null"), ("&>", "/dev/null"), (">&", "1"))  # the only redirections, by operator and target


def approves(result: Judgement) -> bool:
    trace = result.trace
    if not trace.tree or not trace.calls or result.findings or not trace.host.project:
        return False
    if not all(isinstance(effect, Diff) for effect in trace.effects):  # That one only says what a patch holds.
        return False
    if not all(map(_is_plain_alias, trace.definitions)):
        return False
    followed = {at.span[0] for _, at in trace.calls}
    for command in _commands_of(trace.tree):
        if not isinstance(command, nodes.Simple) or not _is_plain(command):
            return False
        if command.start not in followed and command.words[0].plain != "cd":
            return False  # We took a branch for dead, and so never looked at it.
    return all(surely_only_reads(call) and stays_inside(call) for call, _ in trace.calls)


def _commands_of(node: nodes.Node) -> Iterator[nodes.Node]:
    """What lists and pipelines are made of. Any other construct, and a script with an error, comes whole."""
    children: list[nodes.Node] = []
    if isinstance(node, nodes.AndOr):
        children = [node.first, *[command for _, command in node.rest]]
    elif isinstance(node, nodes.Pipeline):
        children = node.stages
    elif isinstance(node, nodes.Sequence) and not (isinstance(node, nodes.Script) and node.error):
        children = node.commands
    if not children:
        yield node
    for child in children:
        yield from _commands_of(child)


def _is_plain_alias(definition: nodes.Node | None) -> bool:
    """Whether something of the user's is an alias for one plain command, as `ls --color` is."""
    commands = definition.commands if isinstance(definition, nodes.Script) else []
    return len(commands) == 1 and isinstance(commands[0], nodes.Simple) and _is_plain(commands[0])


def _is_plain(command: nodes.Simple) -> bool:
    """Whether it is `cd` or a known reader, in literal words, with its output at most thrown away."""
    if not command.words or command.assignments:
        return False
    name = command.words[0].plain
    is_known_program = name == "cd" or name in READERS
    return is_known_program and all(map(_is_literal, command.words)) and all(map(_silences, command.redirects))


def _is_literal(word: nodes.Word) -> bool:
    """In zsh, what stands in parentheses after a pattern can run code."""
    return not word.qualifiers and all(
        isinstance(part, nodes.Literal) and (part.quoted or "(" not in part.text) for part in word.parts
    )


def _silences(redirect: nodes.Redirect) -> bool:
    names_a_variable = len(redirect.fd) > 1  # `{name}>` sets it.
    return not names_a_variable and (redirect.operator, redirect.target.plain) in SILENCING
