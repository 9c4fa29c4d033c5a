"""Expands references to variables. What we don't model expands to a hole."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, fill, is_known, labels, unknown
from safeshell.languages.guesses import Guesses
from safeshell.languages.make.exports import Exports
from safeshell.languages.make.text import CLOSERS, first_word, reference_end
from safeshell.languages.make.variables import Branches, Scope, Variable, store
from safeshell.languages.recipe_shell import RecipeShell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from safeshell.languages.make.variables import Possible, Values
    from safeshell.languages.recipe_shell import Computed
    from safeshell.languages.settings_file import SettingsFile
    from safeshell.world.call import Call

STEP_COST = 200  # Starting an expansion takes about as long as copying this many characters.
AUTOMATIC = "@<^+?*%"  # Each has a variant for its directories and one for its file names, as `$(@D)` and `$(@F)`.
PATH_PARTS = {"D": "$(patsubst %/,%,$(dir ${}))", "F": "$(notdir ${})"}


class FatalError(Exception):
    """make surely stops here."""


class Expander:
    """`read` serves `eval`."""

    def __init__(self, call: Call, read: Callable[[str], Computed[None]]) -> None:
        self.call = call
        self.read = read
        self.file = call.script  # where the text that is being expanded was written
        self.top = Scope()
        self.scopes = [self.top]  # the innermost last
        self.exports = Exports(call.environment())
        self.doubts = 0  # how many branches that may not be taken lie around the text
        self.journals: list[Values] = []  # the values that each open branch or round has replaced
        self.has_unread_part = False  # so any variable may have been defined
        self.settings: SettingsFile | None = None  # the unread part, if that is a file such as `.env`
        self.has_missed_a_file = False  # which a program that we can't see into may have made by then
        self.outputs: dict[str, list[str]] = {}  # of the commands that need not be followed again
        self.is_minor = False  # whether what is being expanded is unlikely to matter, so isn't worth many rounds
        self.active: set[str] = set()  # the recursive variables being expanded
        self._guesses: Guesses | None = None
        self._depth = 0

    # Limits and doubts.

    def spend(self, characters: int) -> None:
        """Counts at half the rate of the shell's own expansion, which does more for each character."""
        self.call.disk.host.budget.spend("TEXT", characters // 2)

    def descend(self, text: str) -> None:
        """Starts on text that may lead back here, as an expansion or an `include` can. `ascend` ends that."""
        self._depth += 1
        self.spend(len(text) + STEP_COST)
        if self._depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of nesting in a makefile")

    def ascend(self) -> None:
        self._depth -= 1

    def rounds(self) -> Iterator[None]:
        """One for each combination of the possible values that the loop's body turns out to use."""
        outer = self._guesses
        self._guesses = Guesses()
        branches = Branches(self.journals)  # An `eval` may assign to variables.
        for _ in self._guesses.rounds():
            branches.enter()
            yield
            branches.leave()
        branches.join()
        self._guesses = outer

    def choose(self, question: str, count: int) -> int | None:
        return self._guesses.choose(question, count, self.is_minor) if self._guesses else None

    @property
    def has_guessed(self) -> bool:
        return self._guesses is not None and self._guesses.has_guessed

    @staticmethod
    def is_true(text: str) -> bool | None:
        """Whether the text is not empty, or None if we can't tell."""
        if fill(text, "") or labels(text, NAME):
            return True
        return None if text else False

    # Expanding.

    def each_expansion(self, text: str) -> Computed[list[str]]:
        """All that the text may expand to."""
        if "$" not in text:
            return [text]
        results: dict[str, None] = {}
        for _ in self.rounds():
            results[(yield from self.expand(text))] = None
        return list(results)

    def expand(self, text: str) -> Computed[str]:
        if "$" not in text:
            return text
        self.descend(text)
        parts = []
        start = 0
        while 0 <= (dollar := text.find("$", start)) < len(text) - 1:
            parts.append(text[start:dollar])
            start = reference_end(text, dollar)
            letter = text[dollar + 1]
            if letter in CLOSERS:
                parts.append((yield from self._reference(text[dollar + 2 : start - 1], letter)))
            else:
                parts.append("$" if letter == "$" else (yield from self.value(letter)))
            self.spend(len(parts[-1]))
        self.ascend()
        return "".join(parts) + text[start:]

    def expand_with(self, values: dict[str, str], text: str) -> Computed[str]:
        self.spend(STEP_COST)
        self.scopes.append(Scope(values))
        result = yield from self.expand(text)
        self.scopes.pop()
        return result

    def _reference(self, text: str, opener: str) -> Computed[str]:
        """The value of `$(text)`: a function's, a variable's, or a variable's with `:old=new` applied."""
        word, arguments = first_word(text)
        if word != text and text.startswith(word) and word.replace("-", "").isalpha():
            from safeshell.languages.make.calls import function_call  # lazy

            return (yield from function_call(self, word, arguments, opener))
        whole = yield from self.expand(text)
        name, _, change = whole.partition(":")
        old, equals, new = change.partition("=")
        if not equals:
            return (yield from self.value(whole))
        from safeshell.languages.make.calls import computed  # lazy

        stem = "" if "%" in old else "%"
        return computed(self, "patsubst", [stem + old, stem + new, (yield from self.value(name))])

    def lookup(self, name: str) -> Variable | None:
        variable, _ = self._find(name, len(self.scopes))
        return variable

    def _find(self, name: str, depth: int) -> tuple[Variable | None, int]:
        """The variable as the first `depth` scopes have it, and how many scopes lie outside its own."""
        for level in reversed(range(depth)):
            possible = self.scopes[level].get(name)
            choice = self.choose(f"{level} {name}", len(possible)) if len(possible) > 1 else 0
            variable = Variable(unknown(f"$({name})"), "file") if choice is None else possible[choice]
            if variable and not (variable.is_fallback and self._find(name, level)[0]):
                return variable, level
        if len(name) == len("@D") and name[0] in AUTOMATIC and name[1] in PATH_PARTS:
            return Variable(PATH_PARTS[name[1]].format(name[0]), "automatic", is_recursive=True), 0
        if self.settings and name.isidentifier():
            return Variable(self.settings.value(name), "file"), 0
        may_be_defined = not is_known(name) or (self.has_unread_part and name.isidentifier())
        return Variable(unknown(f"$({name})"), "file") if may_be_defined else None, 0

    def value(self, name: str, depth: int | None = None) -> Computed[str]:
        variable, level = self._find(name, len(self.scopes) if depth is None else depth)
        if variable is None:
            return ""
        if not variable.is_recursive:
            return variable.text
        inherited = (yield from self.value(name, level)) if variable.appends else ""
        if name in self.active:  # make stops at this, unless a conditional that we couldn't decide keeps it away.
            return unknown(f"$({name})")
        self.active.add(name)
        own = yield from self.expand(variable.text)
        self.active.remove(name)
        return f"{inherited} {own}" if inherited else own

    def store(self, scope: Scope, name: str, possible: Possible) -> None:
        store(self.journals, scope, name, possible)

    # Commands.

    def output_of(self, command: str) -> Computed[str]:
        """What `$(shell command)` gives."""
        if command not in self.outputs:
            from safeshell.languages.recipe_results import output_of  # lazy

            shell = yield from self.shell(command, is_for_output=True)
            printed = yield from output_of(shell, self.call, command, "$(shell)")
            self.outputs[command] = [text.replace("\r\n", "\n").rstrip("\n").replace("\n", " ") for text in printed]
            self.top.variables[".SHELLSTATUS"] = (Variable(unknown("a status", NAME), "override"),)
        outputs = self.outputs[command]
        choice = self.choose(f"shell {command}", len(outputs)) if len(outputs) > 1 else 0
        return unknown(command) if choice is None else outputs[choice]

    def shell(self, text: str, is_for_output: bool = False) -> Computed[RecipeShell]:
        """The shell that would run the text."""
        words = yield from self.expand("$(SHELL) $(.SHELLFLAGS)")
        env = yield from self.exports.environment(self, text, is_for_output)
        if self.settings:
            env |= self.settings.variables(text, [*env, *self.call.environment()])
        return RecipeShell(words.split(), self.file, env, settings=self.settings)
