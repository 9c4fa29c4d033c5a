"""SQL clients, and the tools that reset a database."""

from safeshell.programs.databases import clients, migrations  # noqa: F401  Loading registers them.
