"""The files that a goal or a prerequisite stands for, where it is more than a plain name."""

from __future__ import annotations

from safeshell.base.holes import fill, unknown
from safeshell.languages.make.patterns import stem_of, with_stem
from safeshell.languages.make.text import file_names
from safeshell.languages.make.variables import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.build import Step
    from safeshell.languages.make.expansion import Expander
    from safeshell.languages.make.rules import Rule, Rules
    from safeshell.languages.recipe_shell import Computed
    from safeshell.world.call import Call

EARLIER_SOURCES = dict.fromkeys("<^+|", unknown("prerequisites"))  # in a second expansion


def fill_in(expander: Expander, step: Step, target: str, rule: Rule, directory: str) -> Computed[None]:
    """Gives the step the rule's prerequisites for this target, and the other targets that it makes."""
    if rule.pattern:
        step.stem = stem_of(rule.pattern, target) or ""
    stem = step.stem.removeprefix(directory)
    text = rule.prerequisites
    if rule.expands_again and "$" in text:
        expander.scopes.append(Scope(EARLIER_SOURCES | {"@": target, "*": step.stem}))
        text = " ".join((yield from expander.each_expansion(text.replace("%", "$*") if stem else text)))
        expander.scopes.pop()
    sources, _, order_only = text.partition("|")
    for written, names in ((sources, step.sources), (order_only, step.order_only)):
        for name in file_names(written):
            has_stem = "%" in name and bool(stem or rule.pattern)
            names += _matching(expander.call, directory + with_stem(name, stem) if has_stem else name)
    is_general = bool(stem) and not rule.pattern
    if rule.is_grouped or is_general:
        step.also_makes = [directory + with_stem(name, stem) for name in rule.targets]


def _matching(call: Call, name: str) -> list[str]:
    """A prerequisite may be a wildcard."""
    if name == ".WAIT":
        return []
    has_wildcard = "*" in name or "?" in name or "[" in name
    return (call.disk.glob(name, call.cwd) if has_wildcard else []) or [name]


def search(call: Call, name: str, paths: list[tuple[str, str]]) -> str:
    """Where the file is. Each of `paths` is a pattern, and the directories for the names that fit it."""
    if name.startswith("/") or call.kind(name):
        return name
    listed = [directories for pattern, directories in paths if stem_of(pattern, name) is not None]
    directories = " ".join(listed).replace(":", " ").split()
    return next(filter(call.kind, (f"{one.rstrip('/')}/{name}" for one in directories)), name)


def targets_meant(rules: Rules, goal: str) -> list[str]:
    """A goal that we don't wholly know may be any target that fits."""
    from safeshell.base.patterns import matcher  # lazy

    fits = matcher(fill(goal, "*"))
    return [*[name for name in rules.explicit if not name.startswith(".") and fits(name)], goal]
