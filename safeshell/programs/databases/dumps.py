"""Programs that write a database out as SQL."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.outputs import by_option

program("pg_dump pg_dumpall mysqldump mariadb-dump", style="raw")(by_option)
