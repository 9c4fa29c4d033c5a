"""Changes to lists, dicts and scopes: taking them back, merging what several ways leave, and forgetting."""

from __future__ import annotations

from safeshell.languages.interpreter.values import (
    COMPUTED,
    Bound,
    Class,
    Either,
    Environment,
    Foreign,
    Function,
    Handle,
    Scope,
    candidates,
    either,
    is_number,
    unplaced_once,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.values import Container, Value

    Copies = dict[tuple[int, str], "Copy"]  # by the id of the container, and the key if it is a dict
    Order = tuple[dict[str, Value], list[str]]  # a dict and its keys

ITEMS_PER_STEP = 16  # Copying this many costs about as much as following one node.


class Copy:
    """What a list, or one entry of a dict, held at some time. For an entry, `content` has its value or nothing."""

    def __init__(self, container: Container, key: str = "") -> None:
        self.container = container
        self.key = key
        if isinstance(container, list):
            self.content = list(container)
        else:
            self.content = [container[key]] if key in container else []

    def now(self) -> Copy:
        return Copy(self.container, self.key)

    def fill(self, content: list[Value]) -> None:
        if isinstance(self.container, list):
            self.container[:] = content
        elif content:
            self.container[self.key] = content[0]
        else:
            self.container.pop(self.key, None)


class Journal:
    """What a stretch of code has changed, as it was before, and the containers that it has made."""

    def __init__(self, doubt: object) -> None:
        self.doubt = doubt
        self.before: Copies = {}
        self.made: dict[int, Container] = {}  # Holding them keeps their ids from being used again.
        self.orders: dict[int, Order] = {}  # of the dicts that lost an entry, by their ids


class Memory:
    """Whatever changes a container says so first. Journals are open while the code may not really run."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self.journals: list[Journal] = []
        self.spend = spend
        self.change_counts: dict[int, int] = {}  # by id, for the containers that are watched

    @property
    def doubt(self) -> object:
        """Stands for the innermost stretch of code that may well not run. None if the code at hand is in none."""
        return self.journals[-1].doubt if self.journals else None

    def note_new(self, container: Container) -> None:
        """Nothing earlier can hold this container, so its changes are never in doubt."""
        if self.journals:
            self.journals[-1].made[id(container)] = container

    def will_change(self, container: Container, key: str = "") -> None:
        """A list as a whole, or one entry of a dict."""
        if id(container) in self.change_counts:
            self.change_counts[id(container)] += 1
        if self.journals:
            journal = self.journals[-1]
            if (id(container), key) not in journal.before and id(container) not in journal.made:
                copy = journal.before[id(container), key] = Copy(container, key)
                self.spend(len(copy.content) // ITEMS_PER_STEP)

    def put(self, owner: dict[str, Value], key: str, value: Value) -> None:
        self.will_change(owner, key)
        owner[key] = value

    def drop(self, owner: dict[str, Value], key: str) -> None:
        if self.journals and id(owner) not in self.journals[-1].orders:
            self.spend(len(owner) // ITEMS_PER_STEP)
            self.journals[-1].orders[id(owner)] = (owner, list(owner))
        self.will_change(owner, key)
        owner.pop(key, None)

    def begin(self, is_expected: bool = False) -> None:
        """`is_expected` says that the code will run unless something fails, though perhaps not at this point."""
        self.journals.append(Journal(self.doubt if is_expected else object()))

    def take_back(self) -> Copies:
        """Undoes the changes since `begin`, and gives what those had left."""
        journal = self.journals[-1]
        ends = {place: copy.now() for place, copy in journal.before.items()}
        self._undo_last()
        if self.journals:
            self.journals[-1].made |= journal.made
        return ends

    def _undo_last(self) -> Journal:
        journal = self.journals.pop()
        for copy in journal.before.values():
            copy.fill(copy.content)
        for owner, keys in journal.orders.values():
            owner.update({key: owner.pop(key) for key in keys if key in owner})
        return journal

    def merge(self, ways: Sequence[Copies], returning: Sequence[Copies] = (), local: Sequence[Scope] = ()) -> None:
        """Makes each place hold whatever any way left in it. Those `returning` don't count for `local` scopes."""
        changed = {place: copy for way in (*ways, *returning) for place, copy in way.items()}
        for place, copy in changed.items():
            counting = ways if id(copy.container) in map(id, local) else (*ways, *returning)
            self._settle(copy, [(way.get(place) or copy.now()).content for way in counting])

    def doubt_since(self, depth: int) -> None:
        """Closes the journals beyond this many. The code may have stopped where any of them began."""
        if len(self.journals) <= depth:
            return
        ends = self.changed_since(depth)
        versions = {place: [copy.content] for place, copy in ends.items()}
        made: dict[int, Container] = {}
        while len(self.journals) > depth:
            journal = self._undo_last()
            made |= journal.made
            for place, copy in journal.before.items():
                versions[place].append(copy.content)
        if self.journals:
            self.journals[-1].made |= made
        for place, copy in ends.items():
            self._settle(copy, versions[place])

    def _settle(self, place: Copy, versions: list[list[Value]]) -> None:
        from safeshell.languages.interpreter.merging import merged  # lazy

        self.will_change(place.container, place.key)
        place.fill(merged(place.container, versions))

    def changed_since(self, depth: int) -> Copies:
        """What has changed in the journals beyond this many, as it is now."""
        changed = {place: copy for journal in self.journals[depth:] for place, copy in journal.before.items()}
        return {place: copy.now() for place, copy in changed.items()}

    def forget(self, values: Sequence[Value]) -> None:
        """Code that we don't model has had these values, and may have changed anything in them."""
        pending = list(values)
        seen: set[int] = set()
        while pending:
            value = pending.pop()
            if isinstance(value, Handle):
                value.is_at_start = False
            elif isinstance(value, Either):
                pending += value.choices
            elif isinstance(value, list | dict) and id(value) not in seen:
                seen.add(id(value))
                pending += self._forget_content(value)

    def _forget_content(self, container: Container) -> list[Value]:
        """Gives what it held. That stays among the choices, so that a loss which it would cause is still named."""
        if isinstance(container, Environment | Class | Scope):
            return []  # Libraries are handed these to read.
        self.spend(len(container))
        if isinstance(container, list):
            self.will_change(container)
            held = candidates(container)
            container[:] = unplaced_once([*held, COMPUTED])
            return held
        held = list(container.values())
        for key, value in container.items():
            self.put(container, key, widened(value))
        self.put(container, COMPUTED, container.get(COMPUTED, COMPUTED))
        return held


def widened(value: Value) -> Value:
    if isinstance(value, Function | Bound | Foreign):
        return value
    return either([value, COMPUTED]) if not is_number(value) else either([value, 0, 1])
