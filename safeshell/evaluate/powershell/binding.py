"""Gives a command's arguments to its parameters: by name, by a prefix of one, or by position."""

from __future__ import annotations

from safeshell.evaluate.powershell.values import Dashed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.evaluate.powershell.commands import Argument
    from safeshell.evaluate.powershell.values import Value


class Slot:
    """A parameter. `names` are in lower case, its own before its aliases."""

    def __init__(
        self, names: Sequence[str], is_switch: bool, position: int | None = None, takes_rest: bool = False
    ) -> None:
        self.names = names
        self.name = names[0]
        self.is_switch = is_switch
        self.position = position
        self.takes_rest = takes_rest


def slots_of(spec: str) -> list[Slot]:
    """`Force` is a switch, `LiteralPath|LP=` takes a value, `Path=0` also by position, and `Object=0*` all the rest."""
    slots = []
    for entry in spec.lower().split():
        names, takes_value, place = entry.partition("=")
        position = int(place[0]) if place else None
        slots.append(Slot(names.split("|"), not takes_value, position, place.endswith("*")))
    return slots


COMMON = slots_of(
    """Verbose|vb Debug|db ErrorAction|ea= WarningAction|wa= InformationAction|infa= ProgressAction|proga=
    ErrorVariable|ev= WarningVariable|wv= InformationVariable|iv= OutVariable|ov= OutBuffer|ob= PipelineVariable|pv=
    WhatIf|wi Confirm|cf"""
)


class Binding:
    """`given` has each parameter's value by its name. `rest` is what none took, as in `$args`.

    A function that `takes_any_name` leaves a name that it lacks in the rest, together with the value after it.
    """

    def __init__(
        self,
        slots: Sequence[Slot],
        arguments: Sequence[Argument],
        common: Sequence[Slot] = COMMON,
        takes_any_name: bool = False,
    ) -> None:
        self.given: dict[str, Value] = {}
        self.rest: list[Value] = []
        self.is_doubtful = False  # a name is unknown or ambiguous, so a cmdlet may refuse the call
        self._unnamed: list[int] = []  # the places in the rest of what a parameter can take by position
        self._takes_any_name = takes_any_name
        self._take_named(slots, common, arguments)
        self._take_positional(slots)

    def _take_named(self, slots: Sequence[Slot], common: Sequence[Slot], arguments: Sequence[Argument]) -> None:
        pending = list(reversed(arguments))
        follows_unknown_name = False
        has_names = True  # After `--`, nothing is a name.
        while pending:
            argument = pending.pop()
            if has_names and argument.name == "-":
                has_names = False
            elif not has_names or not argument.name:
                if not (follows_unknown_name and self._takes_any_name):
                    self._unnamed.append(len(self.rest))
                self.rest.append(_as_value(argument))
                follows_unknown_name = False
            else:
                slot = self._slot(argument.name.lower(), slots, common)
                follows_unknown_name = slot is None
                if slot is None:
                    self.rest += [Dashed("-" + argument.name), *([argument.value] if argument.has_value else [])]
                elif argument.has_value or slot.is_switch:
                    self.given[slot.name] = argument.value if argument.has_value else True
                elif pending:
                    self.given[slot.name] = _as_value(pending.pop())

    def _slot(self, name: str, slots: Sequence[Slot], common: Sequence[Slot]) -> Slot | None:
        for slot in (*slots, *common):
            if name in slot.names:
                return slot
        for group in (slots, common):
            fitting = [slot for slot in group if any(full.startswith(name) for full in slot.names)]
            if fitting:
                self.is_doubtful = self.is_doubtful or len(fitting) > 1
                return fitting[0]
        self.is_doubtful = True
        return None

    def _take_positional(self, slots: Sequence[Slot]) -> None:
        free = [slot for slot in slots if slot.position is not None and slot.name not in self.given]
        if "literalpath" in self.given:
            free = [slot for slot in free if slot.name not in ("path", "filepath")]
        left = dict(enumerate(self.rest))
        unnamed = self._unnamed[::-1]
        for slot in sorted(free, key=lambda slot: slot.position or 0):
            if slot.takes_rest and len(left) > 1 and (unnamed or self._takes_any_name):
                self.given[slot.name] = tuple(left.values())
                left.clear()
                break
            if unnamed:
                self.given[slot.name] = left.pop(unnamed.pop())
        self.rest = list(left.values())


def _as_value(argument: Argument) -> Value:
    """Where a value is due, even a name is one."""
    return f"-{argument.name}" if argument.name else argument.value
