"""echo. It is in so many commands that it has a light module of its own."""

from __future__ import annotations

from safeshell.base.options import split_at
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("echo print", style="raw")
def echo(call: Call) -> Effects:
    options, words = split_at(call.args, lambda word: not _is_echo_option(word))
    letters = "".join(options)
    text = " ".join(words)
    if "\\" in text and letters.rfind("e") > letters.rfind("E"):
        from safeshell.syntax.escapes import decode_escapes  # lazy

        letters += "n" if stops_output(text) else ""
        text = decode_escapes(text, "echo")
    yield Print(text if "n" in letters else text + "\n", verbatim=True)
    yield Exit()


def stops_output(text: str) -> bool:
    """Whether it has the escape after which nothing more is printed."""
    return "\\c" in text.replace("\\\\", "")


def _is_echo_option(word: str) -> bool:
    """echo prints any other word, even `--`."""
    return word.startswith("-") and word != "-" and not word[1:].strip("neE")
