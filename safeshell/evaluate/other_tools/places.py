"""Where a tool does its work, if not on this machine."""

from __future__ import annotations

from safeshell.base.addresses import is_loopback
from safeshell.evaluate.other_tools.uses import words_of
from safeshell.world.effects import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use

POD_KEYS = ("pod", "podname")
CONTAINER_KEYS = ("container", "containerid", "containername")
HOST_KEYS = ("host", "hostname", "hostalias", "connectionname", "connectionid", "instanceid")


def place_of(use: Use) -> Place | None:
    if use.has(*POD_KEYS) or use.says("pod", "pods") or (use.says("kubectl") and use.verb == "exec"):
        return Place(f"the pod {use.text(*POD_KEYS, 'name')}".strip())
    if use.has(*CONTAINER_KEYS) or use.says("container"):
        return Place(f"the container {use.text(*CONTAINER_KEYS, 'name')}".strip())
    if host := use.text(*HOST_KEYS):
        return None if is_loopback(host) else Place(host)
    return Place("another host") if use.says("remote") or "ssh" in words_of(use.name) else None
