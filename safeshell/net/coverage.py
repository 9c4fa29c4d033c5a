"""Says what the net covers in a project, for `doctor`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.base.paths import relative
from safeshell.net.watch import Watch

if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.host import Host


@dataclass(frozen=True)
class Coverage:
    files: int
    size: int  # bytes
    gaps: dict[str, list[str]]  # for each reason, the paths that are not covered


def coverage_of(host: Host, config: Config) -> Coverage:
    """Takes a checkpoint to find out. Raises OSError, LimitError or UnanswerableError if there can be none."""
    with Watch(host, config, session="") as watch:
        checkpoint = watch.look_at(host.project).now
    sizes = [seen["size"] for path, seen in checkpoint.files.items() if checkpoint.item(path)]
    gaps: dict[str, list[str]] = {}
    for path, reason in sorted(checkpoint.gaps.items()):
        gaps.setdefault(reason, []).append(relative(path, host.project))
    return Coverage(len(sizes), sum(sizes), gaps)
