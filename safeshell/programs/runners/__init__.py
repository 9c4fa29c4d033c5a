"""Task runners, and tools that run a command in an environment of their making."""

from safeshell.programs.runners import launchers, mise, recipes  # noqa: F401  Loading registers them.
