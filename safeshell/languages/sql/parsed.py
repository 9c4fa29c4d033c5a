"""Finds what a statement destroys from its tree."""

from __future__ import annotations

from collections.abc import Iterator

from sqlglot import exp

from safeshell.languages.sql import cautious, losses
from safeshell.languages.sql.conditions import takes_every_row
from safeshell.languages.sql.grammar import parse
from safeshell.languages.sql.losses import DEFINITIONS, Loss
from safeshell.languages.sql.scanning import Statement

# The parser takes some statements that it doesn't know for expressions, so no other kind of tree is trusted.
STATEMENTS = (
    exp.Delete, exp.Update, exp.Merge, exp.Insert, exp.Drop, exp.TruncateTable, exp.Alter, exp.Create, exp.Query,
)  # fmt: skip


def losses_of(statement: Statement) -> list[Loss]:
    is_misread = statement.words[1:2] == ["TOP"]  # The parser takes T-SQL's `DELETE TOP (1)` for a table.
    tree = None if is_misread else parse(statement)
    if not isinstance(tree, STATEMENTS):
        return list(cautious.losses_of(statement))
    if isinstance(tree, exp.Alter):
        return list(_altered(tree))
    # A WITH clause or a subquery may change data too.
    return [loss for node in tree.walk() if isinstance(node, exp.Expression) for loss in _of_node(node)]


def _of_node(node: exp.Expression) -> Iterator[Loss]:
    match node:
        case exp.Delete() | exp.Update() if not isinstance(node.parent, exp.When):
            yield from _emptied(node, _name(node.args.get("this") or node))
        case exp.Merge():
            yield from _merged(node)
        case exp.TruncateTable():
            yield from (Loss(losses.DELETES, _name(table)) for table in node.expressions)
        case exp.Drop():
            kind = str(node.args.get("kind")).upper()
            if not node.args.get("temporary") and (kind not in DEFINITIONS or node.args.get("cascade")):
                yield from (Loss(f"Drops the {kind.lower()}", _name(table)) for table in node.find_all(exp.Table))
        case exp.Create() if node.args.get("replace") and node.kind in ("TABLE", "SCHEMA", "DATABASE"):
            if not node.find(exp.TemporaryProperty):
                yield Loss(f"Replaces the {node.kind.lower()}", _name(node.this))
        case exp.Insert() if node.args.get("overwrite"):
            yield Loss(losses.OVERWRITES, _name(node.this))


def _name(node: exp.Expression) -> str:
    table = node.find(exp.Table)
    if not table:
        return node.name.lower()
    is_temporary = any(part.args.get("temporary") or part.args.get("global_") for part in table.parts)
    return ("#" if is_temporary else "") + ".".join([part.name for part in table.parts]).lower()  # as T-SQL spells it


def _emptied(node: exp.Delete | exp.Update, table: str) -> Iterator[Loss]:
    joins = [join for join in node.find_all(exp.Join) if not join.find_ancestor(exp.Select) and not join.side]
    conditions = [node.args.get("where"), *[join.args.get("on") for join in joins]]
    is_narrowed = any(condition and not takes_every_row(condition, table) for condition in conditions)
    if is_narrowed or node.args.get("limit") or any(join.args.get("using") for join in joins):
        return
    if isinstance(node, exp.Delete):
        yield Loss(losses.DELETES, table)
    else:
        yield Loss(losses.OVERWRITES, table, tuple([change.this.name.lower() for change in node.expressions]))


def _merged(merge: exp.Merge) -> Iterator[Loss]:
    """Rows that match the source are chosen ones. Those that don't are all the rest."""
    table = _name(merge.this)
    matches_all = bool(merge.args.get("on")) and takes_every_row(merge.args["on"])
    for when in merge.find_all(exp.When):
        condition, action = when.args.get("condition"), when.args["then"]
        is_broad = when.args.get("source") or (when.args.get("matched") and matches_all)
        if not is_broad or (condition and not takes_every_row(condition)):
            continue
        if isinstance(action, exp.Update):
            yield Loss(losses.OVERWRITES if matches_all else "Overwrites every unmatched row of", table)
        elif action.name.upper() == "DELETE":
            yield Loss(losses.DELETES if matches_all else "Deletes every unmatched row of", table)


def _altered(alter: exp.Alter) -> Iterator[Loss]:
    table = _name(alter.this)
    for action in alter.args.get("actions") or []:
        if isinstance(action, exp.Delete | exp.Update):
            yield from _emptied(action, table)
        elif isinstance(action, exp.DropPartition):
            yield Loss(losses.DROPS_PART, table)
        elif isinstance(action, exp.Drop) and str(action.args.get("kind")).upper() not in DEFINITIONS:
            columns = [column.name.lower() for column in action.find_all(exp.Column)]
            what = f"Drops the column {', '.join(columns)} of" if columns else losses.DROPS_PART
            yield Loss(what, table, tuple(columns))
