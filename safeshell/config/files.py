"""Finds the files of settings, says on whose authority each speaks, and caches what they come to."""

from __future__ import annotations

from safeshell import __version__
from safeshell import config as configuration
from safeshell.base import jsontext
from safeshell.config import Allowance, Config, CustomRule, is_there
from safeshell.host import FileError, locations, state_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Literal

    from safeshell.host import Host

    Authority = Literal["managed", "user", "trusted project", "untrusted project", "changed project"]
    Json = dict[str, Any]  # an object in the state directory

PINS = "trusted.json"
SIZE = 100_000  # bytes of one file
SLOTS = 251  # Projects share this many cache files, so none ever needs clearing away. A prime spreads them evenly.


class Layer:
    """One file of settings, and on whose authority it speaks. `text` is None if it can't be read."""

    def __init__(self, path: str, text: str | None, authority: Authority) -> None:
        self.path = path
        self.text = text
        self.authority = authority


def config_from(host: Host, layers: Sequence[Layer], write: bool) -> Config:
    """With `write`, the result is cached."""
    settings = _combined(host, layers, write)
    custom = [CustomRule(**fields) for fields in settings.pop("custom")]
    allow = [Allowance(**fields) for fields in settings.pop("allow")]
    config = Config(**settings, custom=custom, allow=allow)
    if layers[-1].authority == "changed project":
        config.lapsed = (
            f"{layers[-1].path} has changed since it was trusted, so it can only tighten."
            " To trust it again, read it and run `safeshell trust` in your own terminal."
        )
    return config


def find_layers(host: Host, file: str | None = None) -> list[Layer]:
    """The files that apply, each to be laid over those before it."""
    layers = []
    if is_there(host, path := configuration.MANAGED_FILE):
        layers.append(Layer(path, text_of(host, path), "managed"))
    if file:
        return [*layers, Layer(file, text_of(host, file), "user")]
    if is_there(host, path := configuration.user_file(host)):
        layers.append(Layer(path, text_of(host, path), "user"))
    if is_there(host, path := configuration.project_file(host)):
        text = text_of(host, path)
        layers.append(Layer(path, text, _authority_of(host, path, text)))
    return layers


def _authority_of(host: Host, path: str, text: str | None) -> Authority:
    pinned = pins(host)
    trusted = [pinned[path]] if path in pinned else []
    if text not in trusted and pinned.keys() - {path}:
        from safeshell.config.trust import pins_of_other_trees  # lazy

        trusted += [pinned[other] for other in pins_of_other_trees(host, pinned)]
    if text is not None and text in trusted:
        return "trusted project"
    return "changed project" if trusted else "untrusted project"


def text_of(host: Host, path: str) -> str | None:
    """None if it can't be read. One byte more than a file may have is read, to tell that it is too long."""
    try:
        return host.read(path, SIZE + 1)
    except FileError:
        return None


def pins(host: Host) -> dict[str, str]:
    """Each trusted project file, with the text that it had then."""
    return _read_state(host, PINS)


def _read_state(host: Host, name: str) -> Json:
    """Empty if the file is missing, damaged or can't be read."""
    try:
        return dict(jsontext.loads(host.read(f"{locations.state_dir(host)}/{name}", -1) or "{}"))
    except (ValueError, TypeError, FileError):
        return {}


def _combined(host: Host, layers: Sequence[Layer], write: bool) -> Json:
    """Importing tomllib would double a hook's cost, so the outcome is cached beside all that it was made from."""
    installed = host.stat(__file__)  # Two installs from git can have one version but different rules.
    inputs = [__version__, installed and installed.st_ctime_ns, [[one.path, one.text, one.authority] for one in layers]]
    slot = int.from_bytes(layers[-1].path.encode(errors="replace")) % SLOTS
    name = f"config-{slot}.json"
    cached = _read_state(host, name)
    if cached.get("inputs") == inputs:
        return dict(cached["settings"])

    from safeshell.config.layers import combine  # lazy

    settings = combine(layers)
    if write and not settings["problems"]:  # A broken file may be a link to anything, such as a key.
        try:
            state_files.save(host, name, {"inputs": inputs, "settings": settings})
        except OSError:
            pass
    return settings
