"""Which variables make puts into the environment of a command."""

from __future__ import annotations

from safeshell.base.holes import unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.expansion import Expander
    from safeshell.languages.make.variables import Mark, Origin, Scope, Variable
    from safeshell.languages.recipe_shell import Computed

# No variable has these names. Their marks are those of a bare `export`, and of `.EXPORT_ALL_VARIABLES`.
EVERY_NAME = " export"
BY_SPECIAL_TARGET = " special target"
VARIABLE_COST = 200  # Passing on a variable takes about as long as copying this many characters.


class Exports:
    def __init__(self, inherited: dict[str, str]) -> None:
        self._inherited = inherited
        self._unmarked: dict[str, None] = {}  # those that may be exported for where they come from
        self._forgotten: set[str] = set()

    def note_assignment(self, name: str, origin: Origin) -> None:
        if origin == "command line" or name in self._inherited:
            self._unmarked[name] = None

    def forget(self, scope: Scope, name: str) -> None:
        """After `undefine`, a new variable of this name owes nothing to the old one."""
        scope.exports.pop(name, None)
        self._forgotten.add(name)

    @staticmethod
    def mark(scope: Scope, name: str, is_exported: bool, is_doubtful: bool) -> None:
        earlier = scope.exports.get(name, (None,)) if is_doubtful else ()
        scope.exports[name] = tuple(dict.fromkeys([is_exported, *earlier]))

    def environment(self, expander: Expander, text: str, is_for_output: bool) -> Computed[dict[str, str | None]]:
        """What differs from make's own environment when it runs the text. None unsets a variable."""
        exports_all = any(_mark_of(expander, name) for name in (EVERY_NAME, BY_SPECIAL_TARGET))
        names = dict(self._unmarked)
        for scope in expander.scopes:
            names |= dict.fromkeys([*scope.exports, *filter(str.isidentifier, scope.variables if exports_all else ())])
        expander.spend(len(names) * VARIABLE_COST)
        env: dict[str, str | None] = {}
        for name in names:
            expander.is_minor = name not in text
            mark, variable = _mark_of(expander, name), expander.lookup(name)
            is_exported = self._goes_unmarked(name, variable, exports_all) if mark is None and variable else mark
            if mark is None and name == "SHELL":  # Commands get the user's shell, and not the makefile's.
                continue
            if not is_exported or variable is None:
                env |= {name: None} if name in self._inherited else {}
            elif variable.origin in ("environment", "environment override") or name in expander.active:
                env[name] = self._inherited.get(name)
            elif variable.is_private:  # make may pass on the value that this one hides.
                env[name] = unknown(f"$({name})")
            elif is_for_output and expander.is_minor and variable.is_recursive and "$" in variable.text:
                env[name] = unknown(f"$({name})")  # Each such variable may run a command that needs all the others.
            else:
                env[name] = yield from expander.value(name)
        expander.is_minor = False
        if env.get("MAKEFLAGS") is not None and (overrides := (yield from expander.value("MAKEOVERRIDES"))):
            env["MAKEFLAGS"] = f"{env['MAKEFLAGS']} -- {overrides}"
        level = self._inherited.get("MAKELEVEL", "0")
        env["MAKELEVEL"] = str(int(level) + 1) if level.isdecimal() else level
        return env

    def _goes_unmarked(self, name: str, variable: Variable, exports_all: bool) -> bool:
        if variable.origin in ("default", "automatic"):
            return False
        is_inherited = name in self._inherited and name not in self._forgotten
        return exports_all or is_inherited or variable.origin == "command line"


def _mark_of(expander: Expander, name: str) -> Mark:
    """That of the innermost scope which has one. With no room for the other possibilities, `export` counts."""
    for scope in reversed(expander.scopes):
        marks = scope.exports.get(name, (None,))
        choice = expander.choose(f"export {name}", len(marks)) if len(marks) > 1 else 0
        if choice is None:
            return True
        mark = marks[choice]
        if mark is not None:
            return mark
    return None
