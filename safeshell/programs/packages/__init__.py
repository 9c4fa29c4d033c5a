"""JavaScript's package managers: the scripts in package.json, and the programs that they fetch and run."""

from safeshell.programs.packages import managers, tools  # noqa: F401  Loading registers them.
