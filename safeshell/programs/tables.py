"""The notation of tables. A row looks like the command that it stops:

    helm uninstall                              subcommands, in order; more words may follow
    helm|helmfile uninstall|delete              `|` gives a choice
    aws * delete-*                              `*` is any letters, so alone it is any one word
    gcloud ... delete                           `...` is any words, but no harmless verb such as `list` or `get`
    kubectl apply --prune                       options come last in a row, and count anywhere in the command
    kubectl get secret -o=yaml                  an option with its value
    dropdb                                      every call of the program
    restic forget unless -n                     an exception, written like the rest of a row
    az ... delete unless config                 this one is for what starts `az config`
    rails db:drop unless ... RAILS_ENV=test     this one holds wherever the word stands, even after `get`
    borg prune unless -n unless --cache-only    either exception is enough

A line that starts with `#` is a comment. A command may have options between its subcommands, and the word after one
may be its value, so both readings are tried. Where the program's grammar lists the option, there is no such doubt, and
the option's first spelling stands for its others.
"""

from __future__ import annotations

from safeshell.programs.verbs import HARMLESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call

    Skipping = Callable[["Word", str], bool]  # whether a word may be passed over on the way to a step

ANY_WORDS = "..."


class Table:
    """Rows by program. A row stays text until its program is called.

    A `lenient` table takes words in any letter case, and after `--` too, for programs that do so themselves.
    """

    def __init__(self, text: str, *, lenient: bool = False) -> None:
        self.lenient = lenient
        self.rows: dict[str, list[str]] = {}
        for line in text.splitlines():
            row = line.strip()
            if row and not row.startswith("#"):
                for name in row.partition(" ")[0].split("|"):
                    self.rows.setdefault(name, []).append(row)

    @property
    def programs(self) -> str:
        """The names of its programs, as `program` takes them."""
        return " ".join(self.rows)

    def matches(self, call: Call, name: str = "") -> bool:
        """Whether a row fits the call. `name` is the program's name in the rows, if it was called by another."""
        rows = self.rows.get(name or call.name)
        if not rows:
            return False
        command = CommandLine(call, self.lenient)
        return any(map(command.fits_row, rows))


class Word:
    """A word of a command that is no option. It `may_be_value` if it follows one."""

    def __init__(self, text: str, may_be_value: bool) -> None:
        self.text = text
        self.may_be_value = may_be_value


class CommandLine:
    """A call as rows see it: its words in order, and its options in none."""

    def __init__(self, call: Call, lenient: bool = False) -> None:
        self.lenient = lenient
        self.words: list[Word] = []
        for before, text in zip(["", *call.args], call.args, strict=False):
            if text == "--" and not lenient:
                break
            if not text.startswith("-") and not call.grammar.takes_value(before):
                may_be_value = before.startswith("-") and "=" not in before
                self.words.append(Word(text.lower() if lenient else text, may_be_value))
        self.options = {text for text in call.args if text.startswith("-")}
        for name, value in call.given:
            if value != "false":
                self.options.update((name, f"{name}={value}"))

    def fits_row(self, row: str) -> bool:
        form, *exceptions = row.split(" unless ")
        _programs, *parts = form.split()
        if not self._fits(parts, _skips_in_a_row):
            return False
        return not any(self._fits(exception.split(), _skips_in_an_exception) for exception in exceptions)

    def _fits(self, parts: list[str], may_skip: Skipping) -> bool:
        steps = [part.lower() if self.lenient else part for part in parts if not part.startswith("-")]
        options = [part for part in parts if part.startswith("-")]
        if not self._starts_with(steps, may_skip):
            return False
        return all(any(_fits_word(given, option) for given in self.options) for option in options)

    def _starts_with(self, steps: list[str], may_skip: Skipping) -> bool:
        """All readings of the words advance together, so none is tried twice."""
        positions = {0}  # for each reading that is still possible, the step that it has come to
        for word in self.words:
            if not positions or len(steps) in positions:
                break
            past_no_words = {position + 1 for position in positions if steps[position] == ANY_WORDS}
            positions |= past_no_words
            advancing = {position + 1 for position in positions if _fits_word(word.text, steps[position])}
            staying = {position for position in positions if may_skip(word, steps[position])}
            positions = advancing | staying
        return len(steps) in positions


def _skips_in_a_row(word: Word, step: str) -> bool:
    return word.may_be_value or (step == ANY_WORDS and word.text not in HARMLESS)


def _skips_in_an_exception(_word: Word, step: str) -> bool:
    """An exception lets a command pass, so it may not skip a word on the guess that it is a value."""
    return step == ANY_WORDS


def _fits_word(word: str, pattern: str) -> bool:
    for choice in pattern.split("|"):
        start, star, end = choice.partition("*")
        if word == choice or (star and word.startswith(start) and word.endswith(end)):
            return True
    return False
