"""Assigns to make's variables."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.languages.make.variables import Variable, distinct, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.expansion import Expander
    from safeshell.languages.make.text import Assignment
    from safeshell.languages.make.variables import Origin, Scope
    from safeshell.languages.recipe_shell import Computed


def assign(expander: Expander, assignment: Assignment, scope: Scope, origin: Origin = "file") -> Computed[list[str]]:
    """Gives the names that were assigned to."""
    names = [name.strip() for name in (yield from expander.each_expansion(assignment.name))]
    for name in names:
        if not is_known(name):
            expander.has_unread_part = True
            continue
        possible = yield from _assigned(expander, assignment, scope, name, origin)
        store(expander.journals, scope, name, distinct([*possible, *scope.get(name)] if len(names) > 1 else possible))
        if "export" in assignment.modifiers or "unexport" in assignment.modifiers:
            expander.exports.mark(scope, name, "export" in assignment.modifiers, bool(expander.doubts))
        if "undefine" in assignment.modifiers and not any(scope.get(name)) and not expander.doubts:
            expander.exports.forget(scope, name)
        expander.exports.note_assignment(name, origin)
    return names


def _assigned(
    expander: Expander, assignment: Assignment, scope: Scope, name: str, origin: Origin
) -> Computed[list[Variable | None]]:
    origin = "override" if "override" in assignment.modifiers else origin
    possible: list[Variable | None] = []
    for old in scope.get(name):
        standing = old or expander.top.get(name)[0]
        # A target's own value gives way to the command line's, but not to the makefile's `override`.
        is_outranked = standing and standing.outranks(origin) and (old or standing.origin != "override")
        is_fallback = assignment.operator == "?=" and scope.is_for_pattern and not old
        if standing and assignment.operator == "?=" and not is_fallback:
            possible.append(old)
        elif "undefine" in assignment.modifiers:
            possible.append(old if is_outranked else None)
        else:
            # For a pattern, make puts off expanding `:::=` until it is used.
            operator = "=" if scope.is_for_pattern and assignment.operator == ":::=" else assignment.operator
            made = yield from _new_values(expander, operator, assignment.value, old, origin)
            for variable in made:
                variable.is_fallback = is_fallback
                variable.is_private = "private" in assignment.modifiers
                variable.appends = assignment.operator == "+=" and (old.appends if old else scope is not expander.top)
            if standing and is_outranked and scope.is_for_pattern and "$" in standing.text:
                standing = Variable(unknown(f"$({name})"), standing.origin)  # make may or may not expand it.
            if standing and is_outranked and "private" in assignment.modifiers and scope is not expander.top:
                standing = Variable(standing.text, standing.origin, standing.is_recursive)
                standing.is_private = True
            possible += [standing] if is_outranked else made
    return possible


def _new_values(
    expander: Expander, operator: str, text: str, old: Variable | None, origin: Origin
) -> Computed[list[Variable]]:
    if operator == "+=" and old:
        additions = [text] if old.is_recursive else (yield from expander.each_expansion(text))
        # Adding nothing doesn't even change the origin.
        return [
            Variable(" ".join(filter(None, [old.text, added])), origin if added else old.origin, old.is_recursive)
            for added in additions
        ]
    if operator in ("=", "?=", "+="):
        return [Variable(text, origin, is_recursive=True)]
    values = yield from expander.each_expansion(text)
    if operator == ":::=":
        return [Variable(value.replace("$", "$$"), origin, is_recursive=True) for value in values]
    if operator == "!=":
        outputs = []
        for command in values:
            for _ in expander.rounds():
                outputs.append((yield from expander.output_of(command)))
        return [Variable(output, origin, is_recursive=True) for output in outputs]
    return [Variable(value, origin) for value in values]
