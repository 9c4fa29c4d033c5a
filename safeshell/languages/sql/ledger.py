"""Keeps a connection's changes, less those that are rolled back or befall what the script itself made."""

from __future__ import annotations

from typing import NamedTuple

from safeshell.base.holes import NAME, fill, is_known
from safeshell.languages.sql.dialects import Dialect
from safeshell.languages.sql.losses import DROPS_TABLE, Loss, names_at
from safeshell.languages.sql.scanning import Statement
from safeshell.world.database_effects import ChangeData

CONTROL = frozenset("BEGIN START COMMIT END ROLLBACK ABORT SAVEPOINT SAVE RELEASE PREPARE SET".split())
NOISE = ("TRANSACTION", "TRAN", "WORK", "SAVEPOINT")
# Where only rows can be rolled back, these are the statements that don't commit.
KEEP_TRANSACTION = frozenset("SELECT WITH INSERT UPDATE DELETE MERGE REPLACE SHOW EXPLAIN DESCRIBE DESC USE".split())
TEMPORARY = ("TEMP", "TEMPORARY")
MAX_SAVEPOINTS = 100


class Mark(NamedTuple):
    """The start of a transaction, which has no name, or a savepoint."""

    name: str
    changes: int  # how many there were by then


class Transactions:
    """The changes so far. Those of a transaction that is left open count, since a later call may commit it."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.changes: list[ChangeData] = []
        self.is_autocommit = dialect.grammar != "oracle"
        self.is_branching = False  # after an IF, a ROLLBACK may not run
        self._marks: list[Mark] = []
        self.commit()

    def begin(self) -> None:
        if not self._marks or self.dialect.grammar == "mysql":  # There, it commits the one before.
            self._marks = [Mark("", len(self.changes))]

    def commit(self) -> None:
        self._marks = []
        if not self.is_autocommit:
            self.begin()

    def set_autocommit(self, value: str) -> None:
        self.is_autocommit = value.upper() not in ("0", "OFF", "FALSE")
        self.commit()

    def after(self, statement: Statement) -> None:
        """Follows what a statement does to the transaction."""
        is_unread = not statement.verb  # It may be a COMMIT.
        if statement.verb in CONTROL:
            self._control(statement)
        elif is_unread or (self.dialect.undoes == "rows" and statement.verb not in KEEP_TRANSACTION):
            self.commit()

    def _control(self, statement: Statement) -> None:
        words = [word for word in statement.words if word not in NOISE]
        is_tsql = self.dialect.grammar == "tsql"
        is_block = is_tsql and words == statement.words
        match words:
            case ["BEGIN", *_] | ["START", *_] if not is_block:
                self.begin()
            case ["END", *_] if is_block:
                pass
            case ["COMMIT" | "END" | "ROLLBACK", "AND", "CHAIN"]:
                self._control(statement.part(0, 1))
                self.begin()
            case ["COMMIT" | "END", *_] | ["PREPARE", _]:
                self.commit()
            case ["ROLLBACK"]:
                self._roll_back_all()
            case ["ABORT"] if self.dialect.grammar in ("postgres", "duckdb"):
                self._roll_back_all()
            case ["ROLLBACK", "TO", name]:
                self._roll_back_to(name)
            case ["ROLLBACK", name] if is_tsql:
                if self._find(name) is None:
                    self._roll_back_all()
                self._roll_back_to(name)
            case [name] | ["SAVE", name] if statement.verb in ("SAVEPOINT", "SAVE"):
                self._save(name)
            case ["RELEASE", name] if (index := self._find(name)) is not None:
                del self._marks[index:]
            case ["SET", *_, "AUTOCOMMIT" | "@@AUTOCOMMIT", "=", value] if self.dialect.grammar == "mysql":
                self.set_autocommit(value)
            case ["SET", "AUTOCOMMIT", value] if self.dialect.grammar == "oracle":
                self.set_autocommit(value)

    def _save(self, name: str) -> None:
        can_save = self._marks or self.dialect.grammar == "sqlite"  # There, a savepoint opens a transaction.
        if len(self._marks) >= MAX_SAVEPOINTS:
            self.commit()
        elif can_save and self.dialect.has_savepoints:
            self._marks.append(Mark(name, len(self.changes)))

    def _find(self, name: str) -> int | None:
        return max((index for index, mark in enumerate(self._marks) if mark.name == name), default=None)

    def _roll_back_all(self) -> None:
        if self._marks:
            self._undo(self._marks[0])
        self.commit()

    def _roll_back_to(self, name: str) -> None:
        if (index := self._find(name)) is not None:
            self._undo(self._marks[index])
            del self._marks[index + 1 :]

    def _undo(self, mark: Mark) -> None:
        if self.dialect.undoes != "nothing" and not self.is_branching:
            del self.changes[mark.changes :]


class Tables:
    """What the script has made or copied, so that losing it again is no loss."""

    def __init__(self) -> None:
        self.temporary: set[str] = set()
        self._made: set[str] = set()
        self._columns: set[tuple[str, str]] = set()  # each with its table first
        self._sources: dict[str, str] = {}  # for a new table, the one whose every row it has
        self._former_names: dict[str, str] = {}
        self._dropped: dict[str, ChangeData] = {}  # the tables that were copied first

    def is_temporary(self, name: str) -> bool:
        return name in self.temporary or name.startswith(("#", "@", "tempdb."))

    def spares(self, loss: Loss, halts: bool) -> bool:
        """Whether the loss takes nothing that was there before. Unless an error `halts`, CREATE may have failed."""
        is_drop = loss.action == DROPS_TABLE
        is_new = loss.name in self._made and halts
        is_new_column = bool(loss.columns) and all((loss.name, name) in self._columns for name in loss.columns)
        is_rebuilt = is_drop and halts and self._sources.get(self._former_names.get(loss.name, "")) == loss.name
        is_spared = is_new or is_new_column or is_rebuilt or self.is_temporary(loss.name)
        self._sources.pop(loss.name, None)
        if is_rebuilt:
            self._made.discard(self._former_names[loss.name])
        if is_drop:
            self._forget(loss.name)
        return is_spared

    def note_drop(self, name: str, change: ChangeData) -> None:
        """The drop turns out to be no loss if a whole copy of the table takes its name."""
        self._dropped[name] = change

    def note(self, statement: Statement) -> None:
        """Learns from a statement that is sure to run."""
        if statement.verb == "CREATE":
            self._note_creation(statement.words)
        elif statement.verb == "ALTER" and statement.words[1:2] == ["TABLE"]:
            self._note_alteration(statement.words)
        elif statement.verb == "INSERT" and self._made and "VALUES" not in statement.text.upper():
            if statement.words[1:2] == ["INTO"]:  # `INSERT OR IGNORE` may leave rows out.
                self._note_copy(names_at(statement.words, 1)[0], statement.words)
        elif statement.verb == "RENAME":
            self._made.clear()

    def _note_creation(self, words: list[str]) -> None:
        if "TABLE" not in words[:5]:
            return
        start = words.index("TABLE")
        name = names_at(words, start)[0]
        if not is_known(fill(name, "", NAME)):
            return
        if any(word in TEMPORARY for word in words[:start]):
            self.temporary.add(name)
        elif "EXISTS" not in words[start : start + 4]:  # After IF NOT EXISTS, the table may be an old one.
            self._made.add(name)
            self._note_copy(name, words)

    def _note_copy(self, name: str, words: list[str]) -> None:
        is_plain = words.count("SELECT") == 1 and words[-2:-1] == ["FROM"] and "DISTINCT" not in words
        if is_plain and name in self._made:
            self._sources[name] = names_at(words, len(words) - 1)[0]

    def _note_alteration(self, words: list[str]) -> None:
        table = names_at(words, 1)[0]
        if words[-3:-1] == ["RENAME", "TO"]:
            self._rename(table, names_at(words, len(words) - 1)[0])
        for index in (index for index, word in enumerate(words) if word == "ADD"):
            start = index + 2 if words[index + 1 : index + 2] == ["COLUMN"] else index + 1
            if words[start : start + 1] != ["IF"]:
                self._columns.add((table, names_at(words, start)[0]))

    def _rename(self, old: str, new: str) -> None:
        if self._sources.pop(old, None) == new and new in self._dropped:
            change = self._dropped.pop(new)
            change.destroys = False
            change.what = f"Rebuilds the table {new}"
        self._forget(old)
        self._forget(new)
        self._former_names[new] = old

    def _forget(self, name: str) -> None:
        self.temporary.discard(name)
        self._made.discard(name)
        self._former_names.pop(name, None)
