"""What a function is called with."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.values import Either, UnmodelledError, candidates, choices_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.languages.interpreter.values import Value


class Arguments(list["Value"]):
    """The positional arguments. For the model of a method, the first is its object.

    The readers that ask for one kind of value give up the model if they meet another, so the result is unknown.
    """

    def __init__(self, values: Sequence[Value] = (), named: dict[str, Value] | None = None, dotted: str = "") -> None:
        super().__init__(values)
        self.named = named or {}
        self.dotted = dotted  # "shutil.rmtree", or ".unlink" for a method

    @property
    def name(self) -> str:
        """The function's name without its module."""
        return self.dotted.rpartition(".")[2]

    def with_values(self, values: Sequence[Value]) -> Arguments:
        return Arguments(values, self.named, self.dotted)

    def everything(self) -> list[Value]:
        return [*self, *self.named.values()]

    def option(self, *names: str, default: Value = None) -> Value:
        """An argument by any of its names: a keyword, or an entry in an object of options."""
        for options in (self.named, *self):
            if isinstance(options, dict):
                for name in names:
                    if name in options:
                        return options[name]
        return default

    def option_text(self, *names: str) -> str:
        value = self.option(*names)
        return "" if value is None else text_of(value)

    def get(self, index: int, *names: str, default: Value = None) -> Value:
        """An argument by any of its names, or else by its place."""
        placed = self[index] if index < len(self) else default
        return self.option(*names, default=placed) if names else placed

    def text(self, index: int, *names: str) -> str:
        """Any argument as text, or "" if it is left out."""
        return text_of(self.get(index, *names, default=""))

    def words(self) -> list[str]:
        """Each text that may be among the arguments or in their lists. Options and callbacks are left out."""
        flat = [item for value in self for item in (value if isinstance(value, list) else [value])]
        texts = [item for item in candidates(flat) if isinstance(item, str | int | Either)]
        return [text_of(one) for text in texts for one in choices_of(text)]

    def pair(self) -> tuple[Value, Value]:
        if len(self) != 2:
            raise UnmodelledError
        return self[0], self[1]

    def string(self, index: int) -> str:
        """Text, which may have holes."""
        value = self.get(index)
        if not isinstance(value, str):
            raise UnmodelledError
        return value

    def known_string(self, index: int) -> str:
        text = self.string(index)
        if not is_known(text):
            raise UnmodelledError
        return text

    def integer(self, index: int, *names: str) -> int | None:
        """A known integer, or None if it is left out."""
        value = self.get(index, *names)
        if value is not None and not isinstance(value, int):
            raise UnmodelledError
        return value

    def flag(self, name: str) -> bool:
        """A keyword that is plainly true or false, or left out."""
        value = self.named.get(name, False)
        if not isinstance(value, bool):
            raise UnmodelledError
        return value

    def sequence(self, index: int) -> list[Value]:
        value = self.get(index)
        if not isinstance(value, list):
            raise UnmodelledError
        return value

    def mapping(self, index: int) -> dict[str, Value]:
        value = self.get(index)
        if not isinstance(value, dict):
            raise UnmodelledError
        return value
