"""What a process knows at one point of a command. Where branches disagree, a name keeps each possible value."""

from __future__ import annotations

from safeshell.base.holes import NAME, UNKNOWN, fill, taints, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Generic, Literal, TypeVar

    from safeshell.world.effects import Disorder

    T = TypeVar("T")
    Choices = tuple[T, ...]
    Key = tuple["Namespace[T]", str]
    # Each key carries the type of its value, which is checked wherever a name is read or set.
    Settings = dict[Key[Any], Choices[Any]]
    Shelves = list[dict[str, Choices[Any]]]
    ArrayValue = tuple[tuple[str, str], ...]  # each index with its text
    Value = str | ArrayValue | None  # of a variable; None if it is unset
    StreamKind = Literal["screen", "nowhere", "input", "pipe", "file", "socket"]
else:
    T = "T"
    Generic = {T: object}  # `typing` is too slow to import on the hook's path.

MAX_CHOICES = 8  # possible values of one name, past which one vaguer value stands for them all
SHELVES = 64  # that the names of one namespace are spread over
LOST = -1  # the position in an input that a loop has read we don't know how much of


class Inherited:
    """Stands for the value that a name had before the command."""


INHERITED = (Inherited(),)  # the choices of a name that the command has not touched


class Namespace(Generic[T]):
    """Names of one sort, such as aliases, with values of one type. `ALIAS["ll"]` is the key of one of them.

    `blur` makes one value that stands for many. Without it, the latest has to do.
    """

    def __init__(self, default: T, blur: Callable[[str, Choices[object]], T] | None = None) -> None:
        self.default = default
        self.blur = blur

    def __getitem__(self, name: str) -> Key[T]:
        return self, name


def blur_text(label: str, choices: Choices[object]) -> str:
    """A hole for any of these texts. It keeps their taints, or that they are all numbers."""
    texts = [choice for choice in choices if isinstance(choice, str)]
    is_number = texts and all(fill(text, "0", NAME).isdigit() for text in texts if text)
    return taints("".join(texts)) or unknown(label, NAME if is_number else UNKNOWN)


def blur_pipe(choices: Choices[str]) -> str:
    """Every line that a pipe may hold."""
    return "".join({line: None for text in choices for line in text.splitlines(keepends=True)})


def widen(key: Key[T], choices: Choices[T | Inherited]) -> T | Inherited:
    """One value that stands for all of these."""
    namespace, name = key
    return namespace.blur(name, choices) if namespace.blur else choices[-1]


VARIABLE: Namespace[Value] = Namespace(None, lambda name, choices: blur_text(f"${name}", choices))
EXPORTED: Namespace[bool] = Namespace(False)
CWD: Key[str | None] = Namespace(None, blur_text), "the directory"
ELSEWHERE: Key[bool] = Namespace(False), "on another machine, without this one's environment"


_EMPTY: Shelves = [{}] * SHELVES


class Names:
    """The names that the command has touched, of every namespace. Never changed once it is in use.

    Setting one copies only its shelf, and versions share the rest, so a long script costs no more for each command.
    """

    __slots__ = ("_spaces",)

    def __init__(self, spaces: dict[Namespace[Any], Shelves]) -> None:
        self._spaces = spaces

    def __contains__(self, key: Key[Any]) -> bool:
        namespace, name = key
        return name in self._spaces.get(namespace, _EMPTY)[hash(name) % SHELVES]

    def choices(self, key: Key[T]) -> Choices[T | Inherited]:
        namespace, name = key
        return self._spaces.get(namespace, _EMPTY)[hash(name) % SHELVES].get(name, INHERITED)

    def within(self, namespace: Namespace[T]) -> list[str]:
        return sorted([name for shelf in self._spaces.get(namespace, ()) for name in shelf])

    def only(self, *namespaces: Namespace[Any]) -> Names:
        return Names({namespace: shelves for namespace, shelves in self._spaces.items() if namespace in namespaces})

    def updated(self, settings: Settings) -> Names:
        spaces = self._spaces.copy()
        for (namespace, name), choices in settings.items():
            shelves = spaces[namespace] = spaces.get(namespace, _EMPTY).copy()
            place = hash(name) % SHELVES
            shelves[place] = {**shelves[place], name: choices}
        return Names(spaces)

    def differences(self, other: Names) -> Iterator[Key[Any]]:
        """The names that only one of the two has touched, or that have other choices in each."""
        for namespace in self._spaces | other._spaces:
            mine = self._spaces.get(namespace, _EMPTY)
            theirs = other._spaces.get(namespace, _EMPTY)
            if mine is theirs:
                continue
            for one, another in zip(mine, theirs, strict=True):
                if one is not another:
                    yield from {(namespace, name) for name, _ in one.items() ^ another.items()}


class Stream:
    """One end of a descriptor. Reading gives `text`. Writing reaches a pipe, the screen, or `peer`: a file or host."""

    def __init__(self, kind: StreamKind, text: str | None = None, wanted: bool = False, peer: str = "") -> None:
        self.kind = kind
        self.text = text
        self.wanted = wanted  # False if what is written is only displayed
        self.peer = peer
        self.disorder: Disorder = ""  # of a pipe: how its real lines may differ from those that we have

    def disturb(self, disorder: Disorder) -> None:
        """Keeps the greater of the two doubts."""
        if disorder and self.disorder != "shuffled":
            self.disorder = disorder


SCREEN = Stream("screen")
NOWHERE = Stream("nowhere")


class State:
    """Never changed once it is in use, so branches share it."""

    __slots__ = ("names", "pipes", "positions", "surely", "possibly", "by_mishap")

    def __init__(
        self,
        names: Names,
        pipes: dict[Stream, Choices[str]],
        positions: dict[Stream, Choices[int]],
        surely: int,
        possibly: int,
        by_mishap: bool,
    ) -> None:
        self.names = names  # all that a child process inherits, and can't change for its parent
        self.pipes = pipes  # what each holds so far
        self.positions = positions  # how far each input has been read
        self.surely = surely  # with `possibly`, the changes to files: see `world.disk`
        self.possibly = possibly
        self.by_mishap = by_mishap  # only an unlikely failure leads here, so this state yields to any other

    def choices(self, key: Key[T]) -> Choices[T | Inherited]:
        return self.names.choices(key)

    def names_in(self, namespace: Namespace[T]) -> list[str]:
        """Those that the command has touched."""
        return self.names.within(namespace)

    def saved(self, keys: Iterable[Key[Any]]) -> Settings:
        """These names as they are now, for `Outcome.restoring`."""
        return {key: self.choices(key) for key in keys}

    def with_names(self, names: Names) -> State:
        if names is self.names:
            return self
        return State(names, self.pipes, self.positions, self.surely, self.possibly, self.by_mishap)

    def with_choices(self, key: Key[T], choices: Choices[T | Inherited]) -> State:
        return self.with_names(self.names.updated({key: choices}))

    def with_pipes(self, pipes: dict[Stream, Choices[str]]) -> State:
        return State(self.names, pipes, self.positions, self.surely, self.possibly, self.by_mishap)

    def with_position(self, stream: Stream, position: int) -> State:
        positions = {**self.positions, stream: (position,)}
        return State(self.names, self.pipes, positions, self.surely, self.possibly, self.by_mishap)

    def without_inputs(self, closed: list[Stream]) -> State:
        """Forgets how far these were read, or a long script would carry them all along."""
        positions = {stream: position for stream, position in self.positions.items() if stream not in closed}
        return State(self.names, self.pipes, positions, self.surely, self.possibly, self.by_mishap)

    def with_change(self, bit: int, sure: bool = True) -> State:
        surely = self.surely | bit if sure else self.surely
        return State(self.names, self.pipes, self.positions, surely, self.possibly | bit, self.by_mishap)

    def unsure_since(self, before: State, by_mishap: bool = False) -> State:
        """This state, but what was done to files since `before` has only possibly been done."""
        return State(self.names, self.pipes, self.positions, before.surely, self.possibly, self.by_mishap or by_mishap)


class Outcome:
    """The state after success, and the state after failure. Each is None if the command can't end that way."""

    __slots__ = ("ok", "failed")

    def __init__(self, ok: State | None, failed: State | None) -> None:
        self.ok = ok
        self.failed = failed

    def either(self) -> State | None:
        """The state afterwards, whatever the status."""
        return join(self.ok, self.failed)

    def __or__(self, other: Outcome) -> Outcome:
        """The outcome of taking this way or the other."""
        return Outcome(join(self.ok, other.ok), join(self.failed, other.failed))

    def map(self, change: Callable[[State], State]) -> Outcome:
        ok = self.ok and change(self.ok)
        return Outcome(ok, ok if self.failed is self.ok else self.failed and change(self.failed))

    def restoring(self, saved: Settings) -> Outcome:
        """This outcome, with some names back as they were."""
        return self.map(lambda state: state.with_names(state.names.updated(saved)))


NEVER = Outcome(None, None)  # of a command that isn't reached, or that doesn't come back


def join(one: State | None, other: State | None) -> State | None:
    """The state where two branches meet."""
    if one is None or other is None or one is other:
        return one or other
    if one.by_mishap != other.by_mishap:
        return other if one.by_mishap else one
    return State(
        _merge_names(one.names, other.names),
        _merge(one.pipes, other.pipes, blur_pipe),
        _merge(one.positions, other.positions, max),
        one.surely & other.surely,
        one.possibly | other.possibly,
        one.by_mishap,
    )


def _merge_names(one: Names, other: Names) -> Names:
    if one is other:
        return one
    merged: Settings = {}
    for key in one.differences(other):
        choices = tuple(dict.fromkeys(one.choices(key) + other.choices(key)))
        merged[key] = choices if len(choices) <= MAX_CHOICES else (widen(key, choices),)
    return one.updated(merged)


def _merge(
    one: dict[Stream, Choices[T]], other: dict[Stream, Choices[T]], blur: Callable[[Choices[T]], T]
) -> dict[Stream, Choices[T]]:
    if one is other:
        return one
    merged = one | other
    for stream, _ in one.items() ^ other.items():
        choices = tuple(dict.fromkeys(one.get(stream, ()) + other.get(stream, ())))
        merged[stream] = choices
        if len(choices) > MAX_CHOICES:
            merged[stream] = (blur(choices),)
            stream.disturb("shuffled")  # A pipe then holds the lines of every branch.
    return merged
