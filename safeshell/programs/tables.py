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
    from safeshell.world.call import Call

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
        if not self._fits(parts, is_exception=False):
            return False
        return not any(self._fits(exception.split(), is_exception=True) for exception in exceptions)

    def _fits(self, parts: list[str], is_exception: bool) -> bool:
        steps = [part.lower() if self.lenient else part for part in parts if not part.startswith("-")]
        options = [part for part in parts if part.startswith("-")]
        if not self._follows(steps, is_exception):
            return False
        return all(any(_fits_word(given, option) for given in self.options) for option in options)

    def _follows(self, steps: list[str], is_exception: bool) -> bool:
        """Whether the words start with these steps. All readings advance together, so none is tried twice."""
        reached = {0}  # for each reading that is still possible, how many steps it has behind it
        for word in self.words:
            if not reached or len(steps) in reached:
                break
            reached |= {done + 1 for done in reached if steps[done] == ANY_WORDS}
            advanced = {done + 1 for done in reached if _fits_word(word.text, steps[done])}
            # An exception lets a command pass, so it may not skip a word on the guess that it is a value.
            if not word.may_be_value or is_exception:
                is_skippable = is_exception or word.text not in HARMLESS
                reached = {done for done in reached if is_skippable and steps[done] == ANY_WORDS}
            reached |= advanced
        return len(steps) in reached


def _fits_word(word: str, pattern: str) -> bool:
    for choice in pattern.split("|"):
        start, star, end = choice.partition("*")
        if word == choice or (star and word.startswith(start) and word.endswith(end)):
            return True
    return False
