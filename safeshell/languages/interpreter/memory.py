"""Changes to lists, dicts and scopes: taking them back, merging what several ways leave, and forgetting."""

from __future__ import annotations

from safeshell.languages.interpreter.values import (
    COMPUTED,
    UNDEFINED,
    Bound,
    Class,
    Either,
    Environment,
    Foreign,
    Function,
    Handle,
    Scope,
    Unplaced,
    candidates,
    choices_of,
    either,
    identity,
    is_number,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.values import Container, Value

    Copies = dict[int, "Copy"]  # by the id of the container

ITEMS_PER_STEP = 16  # Copying this many costs about as much as following one node.


class Copy:
    """What a container held at some time."""

    def __init__(self, container: Container) -> None:
        self.container = container
        self.content = container.copy()


class Journal:
    """The containers that a stretch of code has changed, as they were before, and those that it has made."""

    def __init__(self) -> None:
        self.before: Copies = {}
        self.made: dict[int, Container] = {}  # Holding them keeps their ids from being used again.


class Memory:
    """Whatever changes a container calls `will_change` first. Journals are open while the code may not really run."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self.journals: list[Journal] = []
        self.spend = spend

    def note_new(self, container: Container) -> None:
        """Nothing earlier can hold this container, so its changes are never in doubt."""
        if self.journals:
            self.journals[-1].made[id(container)] = container

    def will_change(self, container: Container) -> None:
        if self.journals:
            journal = self.journals[-1]
            if id(container) not in journal.before and id(container) not in journal.made:
                self.spend(len(container) // ITEMS_PER_STEP)
                journal.before[id(container)] = Copy(container)

    def begin(self) -> None:
        self.journals.append(Journal())

    def take_back(self) -> Copies:
        """Undoes the changes since `begin`, and gives the containers as those had left them."""
        journal = self.journals.pop()
        if self.journals:
            self.journals[-1].made.update(journal.made)
        ends = {key: Copy(copy.container) for key, copy in journal.before.items()}
        for copy in journal.before.values():
            _refill(copy.container, [copy.content])
        return ends

    def merge(self, ways: Sequence[Copies], returning: Sequence[Copies] = (), local: Sequence[Scope] = ()) -> None:
        """Makes each container hold whatever any way left in it. Those `returning` don't count for `local` scopes."""
        changed = {key: copy.container for way in (*ways, *returning) for key, copy in way.items()}
        for key, container in changed.items():
            counting = ways if key in map(id, local) else (*ways, *returning)
            self.will_change(container)
            _refill(container, [way[key].content if key in way else container.copy() for way in counting])

    def doubt_since(self, depth: int) -> None:
        """Closes the journals beyond this many. The code may have stopped where any of them began."""
        while len(self.journals) > depth:
            self.merge([self.take_back(), {}])

    def changed_since(self, depth: int) -> Copies:
        """The containers that have changed in the journals beyond this many, as they are now."""
        changed = {key: copy.container for journal in self.journals[depth:] for key, copy in journal.before.items()}
        return {key: Copy(container) for key, container in changed.items()}

    def end_round(self, widen: bool) -> bool:
        """Closes the journal of a round that may not have run, and says whether another round could start differently.

        With `widen`, what has changed may be anything from now on, which stands for all later rounds.
        """
        before = self.journals[-1].before
        self.doubt_since(len(self.journals) - 1)
        has_changed = False
        for copy in before.values():
            container, old = copy.container, copy.content
            if isinstance(container, dict) and isinstance(old, dict):
                for key in [key for key in old if not _is_same(old[key], container[key])]:
                    has_changed = True
                    if widen:
                        container[key] = _widened(container[key])
            elif isinstance(container, list) and len(container) != len(old):
                has_changed = True
                if widen:
                    container.append(Unplaced(COMPUTED))
        return has_changed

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
        self.will_change(container)
        self.spend(len(container))
        if isinstance(container, list):
            held = candidates(container)
            container[:] = _unplaced([*held, COMPUTED])
            return held
        held = list(container.values())
        for key, value in container.items():
            container[key] = _widened(value)
        container.setdefault(COMPUTED, COMPUTED)
        return held


def _is_same(old: Value, new: Value) -> bool:
    return old is new or set(map(identity, choices_of(old))) == set(map(identity, choices_of(new)))


def _widened(value: Value) -> Value:
    if isinstance(value, Function | Bound | Foreign):
        return value
    return either([value, COMPUTED]) if not is_number(value) else either([value, 0, 1])


def _unplaced(items: Sequence[Value]) -> list[Value]:
    return [Unplaced(item) for item in {identity(item): item for item in candidates(items)}.values()]


def _refill(container: Container, versions: Sequence[Container]) -> None:
    if isinstance(container, list):
        container[:] = _merged_list([version for version in versions if isinstance(version, list)])
        return
    # To read a name that was never bound is an error, but to look for a missing entry is not.
    missing: list[Value] = [] if isinstance(container, Scope) else [UNDEFINED]
    merged = _merged_dict([version for version in versions if isinstance(version, dict)], missing)
    container.clear()
    container.update(merged)


def _merged_dict(versions: list[dict[str, Value]], missing: list[Value]) -> dict[str, Value]:
    merged, *others = versions
    for other in others:
        differing = [key for key, value in other.items() if key not in merged or merged[key] is not value]
        changes = {key: either([*([merged[key]] if key in merged else missing), other[key]]) for key in differing}
        if missing:
            changes |= {key: either([merged[key], *missing]) for key in merged if key not in other}
        merged = merged | changes
    return merged


def _merged_list(versions: list[list[Value]]) -> list[Value]:
    """The start that all versions share keeps its place."""
    shortest = min(versions, key=len)
    if all(len(version) == len(shortest) and Unplaced not in map(type, version) for version in versions):
        return [either(column) for column in zip(*versions, strict=True)] if versions[1:] else shortest
    shared = len(shortest)
    for version in versions:
        if version[:shared] != shortest[:shared]:
            shared = next(index for index in range(shared) if version[index] != shortest[index])
    start = shortest[:shared]
    rest = _unplaced([item for version in versions for item in version[shared:]])
    last = start[-1] if start else None
    is_repeat = isinstance(last, Unplaced) and not last.is_sure and candidates(rest) == [last.item]
    return start if is_repeat else start + rest
