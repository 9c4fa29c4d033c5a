"""The paths that a cmdlet is aimed at: by `-Path`, by `-LiteralPath` or by the pipeline, less those filtered out."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known
from safeshell.base.paths import basename
from safeshell.base.wording import found
from safeshell.evaluate.powershell.paths import expanded, located, wildcard
from safeshell.evaluate.powershell.session import StatementError
from safeshell.evaluate.powershell.values import Block, Item, Mutable, Record, collapsed, is_partial, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

LITERAL = "LiteralPath|PSPath|LP="
FILTERS = "Filter= Include= Exclude="


class Target:
    """A word as it was given. It `is_literal` if its wildcards mean nothing."""

    def __init__(self, word: str, is_literal: bool) -> None:
        self.word = word
        self.is_literal = is_literal

    def paths(self, ps: Session, with_hidden: bool) -> list[str]:
        return [located(ps, self.word)] if self.is_literal else expanded(ps, self.word, with_hidden)


def targets(ps: Session, use: Use, takes_inputs: bool = True) -> list[Target]:
    """A path that is `$null` or empty is an error, and then nothing is done."""
    name = "literalpath" if "literalpath" in use.given else "path"
    if name not in use.given:
        piped = [_piped(ps, item) for item in use.inputs or ()] if takes_inputs else []
        return [target for target in piped if actual(target.word)]
    if use.inputs is not None and takes_inputs:  # A block gives the path for each item.
        words = [text_of(value) for item in use.inputs for value in ps.enumerated(for_item(ps, use.given[name], item))]
        return [Target(word, name == "literalpath") for word in words]
    words = [text_of(value) for given in use.values(name) for value in (given if isinstance(given, tuple) else [given])]
    if use.given[name] is None or not all(map(actual, words)):
        raise StatementError
    return [Target(word, name == "literalpath") for word in words]


def _piped(ps: Session, item: Value) -> Target:
    if isinstance(item, Record | Mutable):
        from safeshell.evaluate.powershell.members import member  # lazy

        is_entry = isinstance(item, Record) and "pspath" in item.fields
        return Target(found(text_of(member(ps, item, "pspath" if is_entry else "path"))), is_entry)
    return Target(text_of(item), isinstance(item, Item))


def for_item(ps: Session, value: Value, item: Value) -> Value:
    """A parameter's value for one piped item: a block is run on the item."""
    if not isinstance(value, Block):
        return value
    from safeshell.evaluate.powershell.blocks import apply  # lazy

    return collapsed(apply(ps, value, item))


def name_test(ps: Session, use: Use, *parameters: str) -> Callable[[str], bool]:
    """Whether a name gets past these of `-Filter`, `-Include` and `-Exclude`. An unknown pattern keeps every name."""
    given = {name: use.texts(name) for name in parameters if name in use.given}
    tests: list[Callable[[str], bool]] = []
    if given.get("filter"):
        from safeshell.evaluate.powershell.walking import by_filter  # lazy

        tests.append(by_filter(ps, given["filter"][0]))
    if given.get("include") and is_known("".join(given["include"])):
        included = [wildcard(pattern) for pattern in given["include"]]
        tests.append(lambda name: any(fits(name) for fits in included))
    if given.get("exclude") and not is_partial(use.given["exclude"]):
        excluded = [wildcard(pattern) for pattern in given["exclude"] if is_known(pattern)]
        tests.append(lambda name: not any(fits(name) for fits in excluded))
    if not is_known("".join([pattern for patterns in given.values() for pattern in patterns])):
        use.is_doubtful = True
    return lambda name: not is_known(name) or all(test(name) for test in tests)


def filtered_paths(ps: Session, use: Use, takes_inputs: bool = True) -> list[str]:
    fits = name_test(ps, use, "filter", "include", "exclude")
    paths = [path for target in targets(ps, use, takes_inputs) for path in target.paths(ps, use.has("force"))]
    return [path for path in paths if fits(basename(path))]
