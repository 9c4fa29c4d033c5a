"""Follows goals through their prerequisites, and runs the recipe of each target that is out of date."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import is_known
from safeshell.languages.make.options import flag_words, read_options
from safeshell.languages.make.recipes import run_recipe
from safeshell.languages.make.text import file_names
from safeshell.languages.make.variables import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.implicit import ImplicitRules
    from safeshell.languages.make.reader import Makefile
    from safeshell.languages.make.rules import Rule
    from safeshell.languages.recipe_shell import Computed
    from safeshell.world.call import Call

RULE_COST = 400  # Considering a rule takes about as long as copying this many characters.
NOT_PLAIN = ("$", "|", "*", "?", "[", ".WAIT")  # in a list of prerequisites
JUST_NOW = float("inf")  # the time of a file that the command itself has changed


class Step:
    """One check of a target against its sources, and the rules whose recipes run if it is out of date."""

    def __init__(self, stem: str = "") -> None:
        self.stem = stem
        self.sources: list[str] = []
        self.order_only: list[str] = []
        self.rules: list[Rule] = []  # more than one only if we can't tell which counts
        self.also_makes: list[str] = []

    def add_sources(self, other: Step) -> None:
        self.sources += other.sources
        self.order_only += other.order_only


class Build:
    def __init__(self, makefile: Makefile, call: Call) -> None:
        self._call = call
        self._makefile = makefile
        self._rules = makefile.rules
        self._expander = makefile.expander
        self._options = makefile.invocation.options
        self._phony = self._rules.listed_by(".PHONY")
        self._old = {  # -o doesn't hold back a target with `::` rules.
            name
            for name in file_names(" ".join(self._options.values("--old-file")))
            if not any(rule.is_double for rule in self._rules.explicit.get(name, ()))
        }
        self._visited = set(self._old)
        self._remade = set(file_names(" ".join(self._options.values("--what-if"))))
        self._implicit: ImplicitRules | None = None
        self._search_path = ""
        # As make does, we look for each file once.
        self._locations: dict[str, str] = {}
        self._times: dict[str, float | None] = {}
        self._remakes_all = self._pretends = self._ignores_errors = False
        self._failed: set[str] = set()  # the targets that surely can't be made

    def remake_makefiles(self) -> Computed[bool]:
        """make first brings its own files up to date, even in a dry run. Gives whether one of them has changed."""
        yield from self._read_settings()
        self._pretends = False
        texts = self._makefile.texts
        for path in [name for name in texts if name not in self._makefile.invocation.goals]:
            rules = self._rules.explicit.get(path, [])
            would_loop = path in self._phony or any(rule.is_double and not rule.prerequisites.strip() for rule in rules)
            if is_known(path) and not would_loop:
                yield from self._make(path, depth=0)
        return any(path in self._remade and self._call.text(path) != text for path, text in texts.items())

    def run(self) -> Computed[None]:
        yield from self._read_settings()
        goals = self._makefile.invocation.goals
        defaults = [] if goals else (yield from self._expander.each_expansion("$(.DEFAULT_GOAL)"))
        self._expander.doubts += len(defaults) > 1 or not all(map(is_known, goals + defaults))
        for goal in goals or " ".join(defaults).split():
            if is_known(goal):
                targets = file_names(goal.replace(" ", "\\ "))
            else:
                from safeshell.languages.make.prerequisites import targets_meant  # lazy

                targets = targets_meant(self._rules, goal)
            for target in targets:
                yield from self._make(target, depth=0)

    def _read_settings(self) -> Computed[None]:
        """The makefile may have added to MAKEFLAGS."""
        expander = self._expander
        added = [read_options(flag_words(flags)) for flags in (yield from expander.each_expansion("$(MAKEFLAGS)"))]
        self._pretends = self._options.has("-n", "-q", "-t") or all(one.has("-n", "-q", "-t") for one in added)
        self._remakes_all = any(options.has("-B") for options in [self._options, *added])
        self._ignores_errors = any(options.has("-i") for options in [self._options, *added])
        self._ignores_errors |= ".IGNORE" in self._rules.explicit
        if any(expander.top.get("VPATH")):
            self._search_path = " ".join((yield from expander.each_expansion("$(VPATH)")))

    def _make(self, target: str, depth: int) -> Computed[None]:
        if target in self._visited:
            return
        if depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of prerequisites")
        self._visited.add(target)
        outer = self._expander.scopes
        own = self._rules.scopes_for(target)
        self._expander.scopes = outer + own
        steps = yield from self._steps(target)
        # An `$(error)` ends the build only where make surely reaches it, and we may remake a file in vain.
        is_doubtful = any(rule.is_doubtful for rule in self._rules.explicit.get(target, ())) or (
            target not in self._phony and self._source_time(target) is not None
        )
        self._expander.doubts += is_doubtful
        for step in steps:
            self._expander.scopes = outer + [scope.inherited() for scope in own]
            for source in step.sources + step.order_only:
                yield from self._make(source, depth + 1)
            self._expander.scopes = outer + own
            if self._expander.doubts or self._failed.isdisjoint(step.sources + step.order_only):
                yield from self._update(target, step)
            else:
                self._failed.add(target)
        self._expander.doubts -= is_doubtful
        self._expander.scopes = outer

    # Which rules apply.

    def _steps(self, target: str) -> Computed[list[Step]]:
        rules = self._rules.explicit.get(target, [])
        steps = []
        for rule in rules:
            steps.append((yield from self.step(target, rule)))
        if any(rule.is_double for rule in rules):
            return steps
        # The last recipe replaces the others, and its rule's prerequisites come first.
        whole = Step()
        for step in steps:
            if step.rules:
                is_rival = step.rules[0].is_doubtful
                step.rules = whole.rules + step.rules if is_rival else step.rules
                step.add_sources(whole)
                whole = step
            else:
                whole.add_sources(step)
                whole.stem = whole.stem or step.stem
        if whole.rules or target in self._phony:
            return [whole]
        if general := (yield from self._implicit_step(target)):
            general.add_sources(whole)
            return [general]
        if not rules:
            whole.rules = [rule for rule in self._rules.explicit.get(".DEFAULT", []) if rule.recipe][-1:]
        return [whole]

    def _implicit_step(self, target: str) -> Computed[Step | None]:
        rules = self._rules
        if not rules.general and not rules.has_suffix_rules and not target.endswith(".o"):
            return None
        if self._implicit is None:
            from safeshell.languages.make.implicit import ImplicitRules  # lazy

            self._implicit = ImplicitRules(rules, self, self._is_at_hand)
        return (yield from self._implicit.step_for(target))

    def step(self, target: str, rule: Rule, stem: str = "", directory: str = "") -> Computed[Step]:
        """What one rule says about a target. `directory` is the part of its name that a pattern leaves out."""
        step = Step(directory + stem)
        step.rules = [rule] if rule.recipe else []
        self._expander.spend(len(rule.prerequisites) + RULE_COST)
        if stem or rule.pattern or rule.is_grouped or any(mark in rule.prerequisites for mark in NOT_PLAIN):
            from safeshell.languages.make.prerequisites import fill_in  # lazy

            yield from fill_in(self._expander, step, target, rule, directory)
        else:
            step.sources = file_names(rule.prerequisites)
        return step

    def has_known_suffix(self, name: str) -> bool:
        return "." + name.rpartition(".")[2] in self._rules.suffixes and "." in name

    # Files.

    def _is_at_hand(self, target: str) -> bool:
        return target in self._rules.explicit or target in self._phony or bool(self._call.kind(self._located(target)))

    def _located(self, name: str) -> str:
        """Where the file is, after a search of `vpath` and VPATH."""
        if name in self._phony or not (self._rules.search_paths or self._search_path):
            return name
        if name not in self._locations:
            from safeshell.languages.make.prerequisites import search  # lazy

            self._locations[name] = search(self._call, name, [*self._rules.search_paths, ("%", self._search_path)])
        return self._locations[name]

    def _modified(self, name: str) -> float | None:
        """When the file last changed, or None if it may not be there."""
        path = self._call.path(self._located(name))
        versions = self._call.disk.versions(path) if is_known(path) else []
        if not versions or not all(entry.kind for entry in versions):
            return None
        if any(entry.origin != path or entry.text or entry.edited for entry in versions):
            return JUST_NOW
        status = self._call.disk.host.stat(path)
        return status.st_mtime if status else None

    def _source_time(self, name: str) -> float | None:
        if name not in self._times:
            self._times[name] = self._modified(name)
        return self._times[name]

    def _is_newer(self, source: str, time: float) -> bool:
        if source in self._old:
            return False
        modified = None if source in self._remade or source in self._phony else self._source_time(source)
        return modified is None or modified > time or modified == JUST_NOW

    def _update(self, target: str, step: Step) -> Computed[None]:
        if not step.rules:
            return
        made = None if target in self._phony or self._remakes_all else self._modified(target)
        sources = list(dict.fromkeys(step.sources))
        newer = [source for source in sources if made is None or self._is_newer(source, made)]
        always_runs = step.rules[0].is_double and not sources and target in self._rules.explicit
        if made is not None and not newer and not always_runs:
            return
        self._remade.update([target, *step.also_makes])
        self._visited.update(step.also_makes)
        automatic = {
            "@": target,
            "<": self._listed(sources[:1]),
            "^": self._listed(sources),
            "+": self._listed(step.sources),
            "?": self._listed(newer),
            "|": self._listed([name for name in dict.fromkeys(step.order_only) if name not in sources]),
            "*": step.stem or (target.rpartition(".")[0] if self.has_known_suffix(target) else ""),
        }
        if ".DEFAULT" in step.rules[0].targets:
            automatic["<"] = target
        self._expander.scopes.append(Scope(automatic))
        modes = self._shell_modes()
        self._expander.doubts += len(modes) > 1
        for rule in step.rules:
            for one_shell in modes:
                recipe = run_recipe(self._expander, rule, target, one_shell, self._pretends, self._ignores_errors)
                surely_fails = yield from recipe
                if surely_fails:
                    self._failed.add(target)
        self._expander.doubts -= len(modes) > 1
        self._expander.scopes.pop()

    def _shell_modes(self) -> list[bool]:
        """Whether one shell runs a whole recipe: both answers, if `.ONESHELL` stands where we can't decide."""
        rules = self._rules.explicit.get(".ONESHELL", [])
        return [True, False] if rules and all(rule.is_doubtful for rule in rules) else [bool(rules)]

    def _listed(self, names: list[str]) -> str:
        """A file that has been remade is in this directory, wherever an older one was found."""
        return " ".join([name if name in self._remade else self._located(name) for name in names])
