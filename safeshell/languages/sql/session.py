"""Follows the statements and the client's own commands of one connection, in order."""

from __future__ import annotations

import posixpath
import re

from safeshell.base.holes import DOWNLOADED, fill, is_known, labels, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.languages.sql import WRITING, Manner, files
from safeshell.languages.sql.blocks import running
from safeshell.languages.sql.dialects import DIALECTS, Dialect, dialects_for
from safeshell.languages.sql.ledger import TEMPORARY, Tables, Transactions
from safeshell.languages.sql.locations import at_location, in_file
from safeshell.languages.sql.losses import DROPS_TABLE, Loss, may_destroy, names_at, of_administration
from safeshell.languages.sql.scanning import HEAD, QUOTED, Command, Statement, scan
from safeshell.world.call import BYTE_ORDER_MARK
from safeshell.world.database_effects import ChangeData, Database
from safeshell.world.disk import hole_for
from safeshell.world.effects import Print, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MAX_DEPTH = 8  # of includes and of code in strings. A file may include itself.
MAX_PARSED = 100_000  # characters of one connection. The rest gets the cautious reading.
MAX_REPORTED = 3  # destructions for each database
MAX_ATTACHED = 10
RELATIVE_INCLUDES = ("\\ir", "\\include_relative", "@@")  # These start from the including file's folder.
INCLUDES = ("\\i", "\\include", "\\.", ".read", "source", ":r", "@", *RELATIVE_INCLUDES)
RUN_A_STRING = ("(", "IMMEDIATE", "FORMAT", "SP_EXECUTESQL", "SP_MSFOREACHTABLE", "SYS")  # after EXECUTE
WITHOUT_SCHEMAS = ("mysql", "clickhouse", "cassandra")  # There, what stands before a table's name is a database.
OF_A_DATABASE = ("Drops the database", "Drops the keyspace", "Restores a backup over", "Deletes the binary logs")
BRANCHES = ("IF", "WHILE", "ELSE")
GENERATED = re.compile(r"'((?:DROP|TRUNCATE|DELETE FROM) [^']*)'", re.IGNORECASE)


def follow_script(texts: list[str], call: Call, database: Database, manner: Manner) -> Effects:
    for dialect in dialects_for(database.engine, "".join(texts)):
        session = Session(call, database, dialect, manner)
        for text in texts:
            yield from session.read(text)
        yield from session.lasting_changes()
    if call.wanted and (generated := _generated("".join(texts))):
        yield Print(generated + unknown(call.name))


def _generated(text: str) -> str:
    """The destructive statements that a text builds from strings, to be run later or by the next client in a pipe."""
    starts = GENERATED.findall(text)
    is_narrowed = " WHERE " in " ".join(text.split("'")[1::2]).upper()
    return "".join([f"{start} …;" for start in starts if not (is_narrowed and start.upper().startswith("DELETE"))])


class Session:
    def __init__(self, call: Call, database: Database, dialect: Dialect, manner: Manner) -> None:
        self.call = call
        self.database = database
        self.dialect = dialect
        self.halts = manner.halts
        self.transactions = Transactions(dialect)
        self.tables = Tables()
        self.attached: dict[str, Database] = {}
        self._folder = manner.folder
        self._depth = 0
        self._parsed = 0
        self._generated: list[str] = []  # statements that have been built, and not yet run
        if manner.in_transaction:
            self.transactions.begin()

    def lasting_changes(self) -> Effects:
        """For each database its first few destructions, or else one write."""
        by_database: dict[str, dict[str, ChangeData]] = {}
        for change in self.transactions.changes:
            by_database.setdefault(repr(change.database), {}).setdefault(change.what, change)
        for by_sentence in by_database.values():
            changes = list(by_sentence.values())
            yield from [change for change in changes if change.destroys][:MAX_REPORTED] or changes[:1]

    def read(self, text: str) -> Effects:
        if labels(text, DOWNLOADED) and not fill(text, "").strip("; \n"):
            yield Unread(text)
            return
        if "\0" in text or self.call.disk.unread_in(text):
            yield from self._read_excerpts(text)
            if "\0" in text:
                return
        for error in self.call.disk.unread_in(text):
            text = text.replace(hole_for(error), ";COMMIT;")  # It may have held one.
        # Each file that was joined into the text may have brought a byte order mark.
        for piece in running(scan(text.replace(BYTE_ORDER_MARK, ""), self.dialect)):
            if isinstance(piece, Command):
                yield from self._command(piece)
            elif not piece.is_refused():
                yield from self._statement(piece)
                self.transactions.after(piece)

    def _read_excerpts(self, text: str) -> Effects:
        """Follows what may matter in the parts that can't be taken as they are: large files, and UTF-16."""
        from safeshell.host.large import blocks  # lazy
        from safeshell.languages.sql.excerpts import excerpts  # lazy

        disk = self.call.disk
        sources = [(hole_for(error), blocks(disk.host, error.path)) for error in disk.unread_in(text)]
        if "\0" in text:
            sources.append((unknown("a text in UTF-16"), iter([fill(text, " ").encode(errors="surrogateescape")])))
        self._change("Runs a script that may change data")
        if self.database.engine == "mysql":  # A dump may well have a USE, which the excerpts leave out.
            self._use(unknown("the dump's database"))
        for hole, content in sources:
            try:
                found = excerpts(content)
            except UnanswerableError:
                yield Unread(hole, "SQL")
                continue
            for excerpt in found:
                yield from self.read(excerpt)
        self.transactions.commit()

    def _read_inner(self, text: str, label: str) -> Effects:
        if self._depth < MAX_DEPTH:
            self.call.disk.host.budget.spend("STEPS")
            self.call.disk.host.budget.spend("TEXT", len(text))
            self._depth += 1
            yield from self.read(text)
            self._depth -= 1
        elif text:
            yield Unread(unknown(f"{label}, which is included too deeply"), "SQL")

    def _include(self, path: str) -> Effects:
        outer = self._folder
        self._folder = posixpath.dirname(path)
        yield from self._read_inner(self.call.data(path) or "", path)
        self._folder = outer

    def _run_generated(self) -> Effects:
        text = "".join(self._generated)
        self._generated.clear()
        self._change("Runs SQL that a query builds")
        yield from self._read_inner(text, "generated SQL")

    # Statements.

    def _statement(self, statement: Statement) -> Effects:
        verb = statement.verb
        if verb != "INSERT":
            self._generated.append(_generated(statement.text))
        if verb in BRANCHES or (verb == "BEGIN" and statement.words[1:2] == ["CATCH"]):
            self.transactions.is_branching = True
        if verb in ("DO", "EXEC", "EXECUTE", "PREPARE"):
            yield from self._run_code(statement)
        elif verb in ("EXPLAIN", "DESCRIBE", "ANALYZE"):
            yield from self._explain(statement)
        elif verb == "USE":
            self._use(statement.value(1))
        elif verb == "ATTACH":
            self._attach(statement)
        else:
            yield from files.of_statement(statement, self.database)
            self._account_for(statement)

    def _run_code(self, statement: Statement) -> Effects:
        """A statement that holds others. One that is prepared counts as run."""
        words = [*statement.words, "", ""]
        strings = statement.strings()
        if statement.verb == "PREPARE" and "AS" in words and words[2] != "FROM":
            yield from self._read_inner(statement.part(words.index("AS") + 1).text, "a statement")
        elif statement.verb == "DO":
            self.transactions.is_branching = True
            yield from self._read_inner(";".join(strings), "a block")
        elif words[2] == "FROM" or words[1] in RUN_A_STRING or words[1].startswith(QUOTED):
            # Names may be joined in between the strings, and after them.
            yield from self._read_inner(" … ".join(strings) + " …", "a string") if strings else self._run_generated()
        elif statement.verb != "PREPARE":
            self._change("Runs a stored statement")
            if self._depth:  # Inside a block, it names a variable.
                yield from self._run_generated()

    def _explain(self, statement: Statement) -> Effects:
        """With ANALYZE, the statement really runs."""
        words = statement.words
        start = next((index for index, word in enumerate(words) if word in WRITING or word == "WITH"), 0)
        options = [*words[:start], ""]
        pairs = zip(options, options[1:], strict=False)
        if any(word in ("ANALYZE", "ANALYSE") and value not in ("FALSE", "OFF", "0") for word, value in pairs):
            yield from self._read_inner(statement.part(start).text, "a statement")

    def _account_for(self, statement: Statement) -> None:
        count = len(self.transactions.changes)
        for loss in self._losses(statement):
            if not self.tables.spares(loss, self.halts):
                changes = self._change(f"{loss.action} {loss.name}", loss.name, destroys=True)
                if loss.action == DROPS_TABLE and self.halts and len(changes) == 1:
                    self.tables.note_drop(loss.name, changes[0])
        if not self.transactions.is_branching or not set(TEMPORARY).isdisjoint(statement.head[:3]):
            self.tables.note(statement)
        if statement.verb in ("ROLLBACK", "ABORT"):
            self.tables = Tables()  # What was made may be gone, and an older table of that name back.
        if len(self.transactions.changes) == count:
            self._note_write(statement)

    def _losses(self, statement: Statement) -> list[Loss]:
        if (self.database.is_scratch and not self.attached) or not may_destroy(statement):
            return of_administration(statement)
        from safeshell.languages.sql import cautious, parsed  # lazy

        self._parsed += len(statement.text)
        return parsed.losses_of(statement) if self._parsed <= MAX_PARSED else list(cautious.losses_of(statement))

    def _note_write(self, statement: Statement) -> None:
        verb = statement.verb
        if not verb and not is_known(statement.text):
            self._change("Runs SQL that can't be read")
        elif verb in WRITING or (verb in ("WITH", "SELECT", "COPY") and _writes_inside(statement)):
            table = ""
            if self.attached or self.tables.temporary or "." in statement.text[:HEAD]:
                words = statement.head
                table = names_at(words, words.index("TABLE") if "TABLE" in words[:5] else 1)[0]
            if not self.tables.is_temporary(table):
                self._change(f"Changes the database with {verb}", table)

    def _change(self, what: str, table: str = "", destroys: bool = False) -> list[ChangeData]:
        """Notes a change to each database that the table may be in."""
        qualifier, is_qualified, _ = table.partition(".")
        has_no_schemas = self.database.engine in WITHOUT_SCHEMAS
        is_whole = what.startswith(OF_A_DATABASE) or (has_no_schemas and what.startswith("Drops the schema"))
        if is_qualified and qualifier in self.attached:
            databases = [self.attached[qualifier]]
        elif table.count(".") >= (1 if has_no_schemas else 2) and not self.database.path:
            databases = [self.database.named(qualifier)]
        elif is_whole and not self.database.path:
            databases = [self.database.named(table)]
        elif self.database.engine == "sqlite" and not is_qualified:  # It looks for the table in all of them.
            databases = [self.database, *self.attached.values()]
        else:
            databases = [self.database]
        changes = [ChangeData(database, what, destroys) for database in databases if not database.is_scratch]
        self.transactions.changes += changes
        return changes

    # Other databases.

    def _use(self, name: str) -> None:
        self.tables = Tables()
        if name.lower() in self.attached:
            self.database = self.attached[name.lower()]
        elif self.database.engine not in ("sqlite", "duckdb"):
            self.database = self.database.named(name)

    def _attach(self, statement: Statement) -> None:
        words = statement.words
        start = next((index for index, word in enumerate(words) if word.startswith(QUOTED)), 1)
        location = statement.value(start)
        is_server = "://" in location or ("=" in location and not location.startswith("file:"))
        database = at_location(location, self.call) if is_server else in_file(self.database.engine, location, self.call)
        is_missing = is_known(database.path) and database.path and not self.call.disk.kind(database.path)
        database.is_scratch = database.is_scratch or "READ_ONLY" in words or bool(is_missing)
        stem = location.rpartition("/")[2].partition(".")[0]
        alias = statement.value(words.index("AS") + 1) if "AS" in words else stem
        if len(self.attached) < MAX_ATTACHED:
            self.attached[alias.lower()] = database
        else:
            self._connect(Database(self.database.engine))

    def _connect(self, database: Database) -> None:
        self.database = database
        self.tables = Tables()
        self.transactions.commit()

    # The client's own commands.

    def _command(self, command: Command) -> Effects:
        name = command.name
        operands = [word for word in files.words_of(command.argument) if not word.startswith("-") or word == "-"]
        match [name, *operands]:
            case [_, path, *_] if name in INCLUDES:
                yield from self._include(posixpath.join(self._folder, path) if name in RELATIVE_INCLUDES else path)
            case ["use", database, *_]:
                self._use(database.strip("`[]"))
            case ["\\gexec", *_]:
                yield from self._run_generated()
            case ["\\copy", *_]:
                statement = Statement(f"COPY {command.argument}", DIALECTS["postgres"])
                yield from files.of_copy(statement)
                self._account_for(statement)
            case ["\\c" | "\\connect" | "\\u", location, *rest]:
                host = rest[1] if rest[1:] and rest[1] != "-" else self.database.host
                server = Database(self.database.engine, host, self.database.name)
                self._connect(at_location("" if location == "-" else location, self.call, server))
            case [".open", *paths]:
                self._connect(in_file(self.database.engine, "".join(paths[:1]), self.call))
                if "--new" in command.argument.split():
                    self._change("Empties the whole database", destroys=True)
            case [".restore", *_, path]:
                self._change(f"Replaces the whole database with {path}", destroys=True)
                self.transactions.commit()
            case [".import", *_]:
                self._change("Imports rows")
            case ["\\if", *_]:
                self.transactions.is_branching = True
            case ["\\set", "AUTOCOMMIT", value]:
                self.transactions.set_autocommit(value)
            case ["\\set", "ON_ERROR_STOP", value] | [".bail", value]:
                self.halts = value.lower() not in ("0", "off", "false")
            case _:
                yield from files.of_command(command, operands)


def _writes_inside(statement: Statement) -> bool:
    """Whether a statement that usually reads changes data, as by `SELECT … INTO` or in a WITH clause."""
    words = statement.words
    if statement.verb == "COPY" and any(word == "FROM" for _, word in statement.outer_words()):
        return True
    for before, word, after in zip(["", *words], words, words[1:], strict=False):
        if word == "INTO" and after not in ("OUTFILE", "DUMPFILE") and not after.startswith(("@", "#")):
            return True
        if word in ("DELETE", "UPDATE") and before in ("(", ")") and after != ")":
            return True
    return False
