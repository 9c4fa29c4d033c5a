"""`apply_patch`, which Codex also takes as a shell command."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.outputs import by_option

program("apply_patch applypatch", style="raw")(by_option)
