"""Text to tree. Only the grammar that most commands need is imported here; the rest loads on first use."""

from __future__ import annotations

from safeshell.base.limits import check_length
from safeshell.syntax.commands import Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node, Script, Word

__all__ = ["dump", "parse", "parse_text"]


def parse(text: str, parser: str = "native") -> Script:
    """Read a command or script. Bad syntax sets `Script.error`; too much size or nesting raises `LimitError`."""
    check_length(text)
    if parser == "bashlex":
        from safeshell.syntax.via_bashlex import translate  # circular

        return translate(text)
    if parser != "native":
        raise ValueError(f"unknown parser: {parser}")
    bash = Parser(text)
    script = bash.script()
    if script.error:
        from safeshell.syntax.zsh import ZshParser  # lazy

        # Bash's reading stands for the lines that it would run, and zsh gets a try at the rest.
        rest = ZshParser(text).script(bash.line_start)
        if not rest.error:
            rest.commands[:0] = script.commands
            return rest
    return script


def parse_text(text: str) -> Word:
    """Read `text` as the body of an unquoted here-document."""
    from safeshell.syntax.heredocs import read_document  # lazy

    check_length(text)
    return read_document(Parser(text))


def dump(node: Node) -> str:
    """Show a tree, one node a line."""
    from safeshell.syntax.display import lines  # lazy

    return "\n".join(lines(node))
