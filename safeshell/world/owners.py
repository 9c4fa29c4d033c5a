"""The effect of chown."""

from __future__ import annotations

from safeshell.world.effects import Permit


class Give(Permit):
    """Makes `owner`, a name or a number, the owner."""

    def __init__(self, path: str, owner: str, recursive: bool = False) -> None:
        super().__init__(path, recursive=recursive)
        self.owner = owner
