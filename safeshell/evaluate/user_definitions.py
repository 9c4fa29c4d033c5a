"""Calls of the aliases and functions that the user's own shell has."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, SOCKET, labels, quote
from safeshell.base.limits import LimitError
from safeshell.base.wording import Wording
from safeshell.evaluate.builtins import FAMILY_OF
from safeshell.evaluate.process import PARSING_COST
from safeshell.evaluate.shell import ALIAS, USERS_CODE, Shell
from safeshell.evaluate.subshells import parse_code
from safeshell.evaluate.words import text_of
from safeshell.known.redact import redact
from safeshell.programs import lookup
from safeshell.syntax import nodes
from safeshell.world.effects import OnPath, Unread
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.state import Outcome
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Frame

MOST_CHAINED = 16  # aliases that lead to one another after a trailing blank


def call_users_alias(sh: Shell, node: nodes.Simple, words: list[str], otherwise: Callable[[], Outcome]) -> Outcome:
    """Follows a command whose first word is an alias of the user's. `otherwise` follows it as if it were none."""
    name, *args = words
    text = _alias_text(sh, name) if _is_bare(node.words[0], name) else None
    if text is None:
        return otherwise()
    spellings = _spellings(node.words[1:], args)
    rest = spellings.copy()
    while rest and text.endswith((" ", "\t")) and (more := _spelt_out(sh, rest[0])) is not None:
        text += more
        del rest[0]
    code = Wording([text, *args, *spellings]).credit(" ".join([text, *rest]))
    sh.trace.spend("TEXT", PARSING_COST * len(text) + len(code))
    tree = parse_code(sh, code)
    sh.trace.definitions.append(None if tree.error else tree)
    if tree.error:  # It may open a construct that the command closes, or be in zsh's own syntax.
        return otherwise()

    def follow() -> Outcome:
        outer = sh.frame, sh.active
        sh.frame = _frame_of(sh, f"alias {name}", code, text)
        sh.active = (*sh.active, (f"alias {name}", sh.forks))
        outcome = sh.visit(tree, sh.state)
        sh.frame, sh.active = outer
        return outcome

    return _in_place_of(sh, words, follow, otherwise)


def _spellings(written: list[nodes.Word], args: list[str]) -> list[str]:
    """The arguments as code again. They stay as written, as far as that expands nothing twice.

    That keeps an alias among them one, and leaves a pattern to be matched where the alias has gone.
    """
    if all(map(_is_literal, written)):
        return list(map(_spelling, written))
    bare = 0
    while bare < min(len(args), len(written)) and _is_bare(written[bare], args[bare]):
        bare += 1
    return [*args[:bare], *map(quote, args[bare:])]


def _is_literal(word: nodes.Word) -> bool:
    return not word.qualifiers and all(isinstance(part, nodes.Literal) for part in word.parts)


def _spelling(word: nodes.Word) -> str:
    literals = [part for part in word.parts if isinstance(part, nodes.Literal)]
    return "".join([quote(part.text) if part.quoted else part.text for part in literals])


def _is_bare(word: nodes.Word, text: str) -> bool:
    """Whether a word is this text, written with no quote or escape."""
    return word.plain == text and _spelling(word) == text


def _alias_text(sh: Shell, name: str) -> str | None:
    """What a name stands for in this reading. An alias is not expanded inside itself."""
    meanings = sh.user.meanings("alias", name) if sh.user else ()
    if not meanings or any(label == f"alias {name}" for label, _ in sh.active):
        return None
    if ALIAS[name] in sh.state.names or ALIAS["-a"] in sh.state.names:  # That holds only from the next line on.
        meanings = (*meanings, None)
    source = sh.reading.choose(meanings)
    word = _word_of(sh, source) if source else None
    return word and word.partition("=")[2]


def _spelt_out(sh: Shell, name: str) -> str | None:
    """An alias's text, with its own first word expanded in turn. None if the name is no alias."""
    text = name
    seen: list[str] = []
    while len(seen) < MOST_CHAINED:
        first, blank, rest = text.partition(" ")
        expansion = None if first in seen else _alias_text(sh, first)
        if expansion is None:
            break
        seen.append(first)
        text = expansion + blank + rest
    return text if seen else None


def _word_of(sh: Shell, source: str) -> str | None:
    """The value of one word. None if only running something would tell."""
    commands = parse_code(sh, ": " + source).commands
    if len(commands) != 1 or not isinstance(commands[0], nodes.Simple):
        return None
    word = commands[0].words[-1]
    is_text = all(isinstance(part, nodes.Literal | nodes.Parameter) for part in word.parts)
    return text_of(sh, word) if is_text else None


def call_users_function(
    sh: Shell, meanings: tuple[str | None, ...], words: list[str], otherwise: Callable[[], Outcome]
) -> Outcome:
    """Follows a call of a function of the user's. One that is too long, or can't be read, counts as a program."""
    source = sh.reading.choose(meanings)
    if source is None:
        return otherwise()
    text = _function_text(sh, source)
    tree = parse_code(sh, text)
    function = tree.commands[0] if tree.commands and not tree.error else None
    if not isinstance(function, nodes.Function):
        sh.trace.definitions.append(None)
        return otherwise()
    sh.trace.definitions.append(function)
    return _in_place_of(sh, words, lambda: _follow_function(sh, function.body, text, words), otherwise)


def _function_text(sh: Shell, source: str) -> str:
    """Empty if it is too long."""
    if len(source) > USERS_CODE:
        return ""
    sh.trace.spend("TEXT", PARSING_COST * len(source))
    return (_word_of(sh, source) or "") if source.startswith("$'") else source


def _follow_function(sh: Shell, body: nodes.Node, text: str, words: list[str]) -> Outcome:
    """It is followed in a shell of its own, which can be dropped if it goes past a limit."""
    from safeshell.evaluate.functions import call_function  # lazy

    name, *args = words
    is_outermost = not sh.in_users_function
    recorded = len(sh.trace.effects)
    inner = sh.twin()
    inner.in_users_function = True
    inner.frame = _frame_of(sh, f"function {name}", text, text)
    try:
        outcome = call_function(inner, name, (body, inner.frame), args)
    except LimitError:
        if not is_outermost or sh.has_dropped_function:
            raise
        sh.has_dropped_function = True
        sh.trace.definitions.append(None)
        sh.host.budget.top_up()
        sh.disturbed = True
        outcome = sh.done(None)
    sh.disturbed = sh.disturbed or inner.disturbed
    if is_outermost:
        given = set(labels("".join([*args, sh.cwd, sh.unread() or ""])))
        for effect in sh.trace.effects[recorded:]:
            if _is_own_unknown(effect, given):
                effect.is_judged = False
    return outcome


def _is_own_unknown(effect: Effect, given: set[str]) -> bool:
    """What we can't work out in the user's function is the user's affair, unless the command handed it in."""
    if isinstance(effect, Unread):
        return not labels(effect.text, DOWNLOADED, SOCKET) and given.isdisjoint(labels(effect.text))
    if isinstance(effect, OnPath):
        unknowns = labels(effect.path)
        return bool(unknowns) and given.isdisjoint(unknowns)
    return isinstance(effect, Overrun)


def _frame_of(sh: Shell, label: str, code: str, source: str) -> Frame:
    frame = sh.frame
    return frame.but(span=sh.span, text=code, chain=(*frame.chain, label), sources=(*frame.sources, source))


def _in_place_of(sh: Shell, words: list[str], follow: Callable[[], Outcome], plain: Callable[[], Outcome]) -> Outcome:
    """Follows a definition. If it replaces a command that we know, it is taken to do that command's job as well.

    So `git=hub` hides no loss, and after `cat=bat` or a wrapper of `cd` we still know the output and the directory.
    """
    name, *args = words
    entry = lookup(name)
    before = sh.state, sh.disturbed
    called = len(sh.trace.calls)
    recorded = len(sh.trace.effects)
    outcome = follow()
    _hide_secrets(sh.trace.effects[recorded:])
    if name not in FAMILY_OF and not entry:
        return outcome
    calls = [call for call, _ in sh.trace.calls[called:] if set(args) <= set(call.args)]
    if entry and any(lookup(call.name) == entry for call in calls):  # It has done that job itself.
        return outcome
    sh.state, sh.disturbed = before
    return plain()


def _hide_secrets(effects: list[Effect]) -> None:
    """A reason shows the words of the call, and the model has not seen those that come from a definition."""
    shown: dict[int, list[str]] = {}  # by the identity of the words, which all the effects of a call share
    for effect in effects:
        words = effect.at.words
        if id(words) not in shown:
            line = " ".join(words)
            redacted = redact(line)
            shown[id(words)] = words if redacted == line else redacted.split(" ")
        effect.at.words = shown[id(words)]
