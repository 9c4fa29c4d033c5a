"""Finds the pattern rule that makes a target which has no recipe of its own."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.make.patterns import Patterns
from safeshell.languages.make.rules import Rule
from safeshell.languages.make.text import file_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from safeshell.languages.make.build import Build, Step
    from safeshell.languages.make.rules import Rules
    from safeshell.languages.recipe_shell import Computed

MAX_CHAIN = 4  # of rules, each making what the one before needs
# Of make's own rules, those for objects, which other rules build on.
COMPILED = {".c": "$(COMPILE.c)", ".cc": "$(COMPILE.cc)", ".cpp": "$(COMPILE.cpp)"}


class ImplicitRules:
    """`is_at_hand` says whether a file exists or has a rule of its own."""

    def __init__(self, rules: Rules, build: Build, is_at_hand: Callable[[str], bool]) -> None:
        self._build = build
        self._is_at_hand = is_at_hand
        self._patterns = Patterns()
        self._rules: dict[str, dict[str, Rule]] = {}  # by pattern, and then by prerequisites
        self._order: dict[Rule, int] = {}
        for rule in rules.general:
            self._add(rule, replaces=True)
        for rule in _from_suffixes(rules):
            self._add(rule, replaces=False)

    def _add(self, rule: Rule, replaces: bool) -> None:
        """A rule takes the place of an earlier one for that pattern alone. Without a recipe, it only cancels that."""
        self._order[rule] = len(self._order)
        sources = " ".join(rule.prerequisites.split())
        key = sources if len(rule.targets) == 1 else f"{rule.targets}: {sources}"
        for pattern in rule.targets:
            self._patterns.add(pattern)
            rivals = self._rules.setdefault(pattern, {})
            earlier = rivals.get(sources)
            if earlier and replaces and rule.is_doubtful and rule is not earlier:
                rule.recipe = earlier.recipe + rule.recipe
            if replaces or not earlier:
                rivals.pop(sources, None)
                rivals[key] = rule

    def step_for(self, target: str, chain: tuple[Rule, ...] = ()) -> Computed[Step | None]:
        """A rule whose sources are at hand is preferred to one whose sources other pattern rules must make."""
        steps = []
        for rule, directory, stem in self._candidates(target, chain):
            step = yield from self._build.step(target, rule, stem, directory)
            if all(map(self._is_there, step.sources + step.order_only)):
                return step
            steps.append((rule, step))
        for rule, step in steps if len(chain) < MAX_CHAIN else ():
            if not rule.is_double and (yield from self._can_make_sources(step, (*chain, rule))):
                return step
        return None

    def _is_there(self, source: str) -> bool:
        return not is_known(source) or self._is_at_hand(source)

    def _can_make_sources(self, step: Step, chain: tuple[Rule, ...]) -> Computed[bool]:
        for source in step.sources + step.order_only:
            if not self._is_there(source) and not (yield from self.step_for(source, chain)):
                return False
        return True

    def _candidates(self, target: str, chain: tuple[Rule, ...]) -> list[tuple[Rule, str, str]]:
        """Each rule that fits, with the directory that its pattern leaves out and the stem. Short stems come first."""
        name = target.rpartition("/")[2]
        directory = target.removesuffix(name)
        fits = [(pattern, "", stem) for pattern, stem in self._patterns.fitting(target) if "/" in pattern]
        fits += [(pattern, directory, stem) for pattern, stem in self._patterns.fitting(name) if "/" not in pattern]
        is_specific = bool(chain) or self._build.has_known_suffix(name) or any(fit != "%" for fit, _, _ in fits)
        ranked = {
            (len(folder + stem), self._order[rule]): (rule, folder, stem)
            for pattern, folder, stem in fits
            for rule in self._rules[pattern].values()
            if rule.recipe and rule not in chain and (pattern != "%" or rule.is_double or not is_specific)
        }
        return [ranked[rank] for rank in sorted(ranked)]


def _from_suffixes(rules: Rules) -> Iterator[Rule]:
    """The pattern rules that old-fashioned ones such as `.c.o:` stand for, and then make's own."""
    for name, written in rules.explicit.items():
        for source in rules.suffixes if name.startswith(".") else ():
            made = name.removeprefix(source)
            if made != name and (not made or made in rules.suffixes):
                for original in reversed(written):
                    if original.recipe:
                        yield _suffix_rule(made, source, original.recipe, original.file)
    for source, compiler in COMPILED.items():
        if source in rules.suffixes and ".o" in rules.suffixes:
            yield _suffix_rule(".o", source, [f"{compiler} $(OUTPUT_OPTION) $<"], "")


def _suffix_rule(made: str, source: str, recipe: list[str], file: str) -> Rule:
    rule = Rule(file_names("%" + made), "%" + source, file)
    rule.recipe = recipe
    return rule
