"""What a list or a dict holds when the code may have gone any of several ways."""

from __future__ import annotations

from safeshell.languages.interpreter.values import UNDEFINED, Scope, Unplaced, candidates, either, unplaced_once

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.values import Container, Value


def merged(container: Container, versions: list[list[Value]]) -> list[Value]:
    """One content that stands for all these versions of a list, or of an entry."""
    if isinstance(container, list):
        return _merged_list(versions)
    values = [value for version in versions for value in version]
    # To read a name that was never bound is an error, but to look for a missing entry is not.
    if values and len(values) < len(versions) and not isinstance(container, Scope):
        values.append(UNDEFINED)
    return values[:1] if all(value is values[0] for value in values) else [either(values)]


def _merged_list(versions: list[list[Value]]) -> list[Value]:
    """The start that all versions share keeps its place."""
    shortest = min(versions, key=len)
    if all(len(version) == len(shortest) and Unplaced not in map(type, version) for version in versions):
        return [either(column) for column in zip(*versions, strict=True)] if versions[1:] else shortest
    shared = len(shortest)
    for version in versions:
        if version is not shortest and version[:shared] != shortest[:shared]:
            shared = next(index for index in range(shared) if version[index] != shortest[index])
    start = shortest[:shared]
    rest = unplaced_once([item for version in versions for item in version[shared:]])
    last = start[-1] if start else None
    is_repeat = isinstance(last, Unplaced) and not last.is_sure and candidates(rest) == [last.item]
    return start if is_repeat else start + rest
