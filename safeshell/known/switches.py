"""Reads a client's settings for what would keep the hook from running.

The doctor asks it about files as they are, and the policy about files as a command would leave them. Those may hold
holes, which count as well-formed.
"""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import is_known
from safeshell.known.client_record import Entry, setting_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from safeshell.known.client_record import Client, Json

LOADERS = ("LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES")  # variables that put other code into any program


class Hook:
    """An entry in a settings file, with what decides when it runs."""

    def __init__(self, event: str, matcher: object, entry: object, position: str) -> None:
        self.event = event
        self.matcher = matcher
        self.entry = entry
        self.position = position  # of its group in the event's list, and its own in the group, as in "1:0"

    @property
    def identity(self) -> object:
        return self.event, self.matcher, self.entry

    @property
    def snake_event(self) -> str:
        return "".join([f"_{letter.lower()}" if letter.isupper() else letter for letter in self.event]).lstrip("_")

    @property
    def place(self) -> str:
        """As in a key of the table of trust, where it follows the file's path."""
        return f"{self.snake_event}:{self.position}"


def hooks_in(settings: Json) -> Iterator[Hook]:
    for event, groups in as_table(settings.get("hooks")).items():
        for group_number, group in enumerate(as_list(groups)):
            for number, entry in enumerate(as_list(as_table(group).get("hooks", group))):
                yield Hook(event, as_table(group).get("matcher"), entry, f"{group_number}:{number}")


def split_trust_key(key: str) -> tuple[str, str]:
    """The file and the place in it that a key such as `FILE:pre_tool_use:0:0` names."""
    file, *place = key.rsplit(":", 3)
    return file, ":".join(place)


def as_table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def is_hole(value: object) -> bool:
    return isinstance(value, str) and not is_known(value)


def is_on(value: object) -> bool:
    return value is not None and str(value).lower() not in ("", "0", "false")


def parse(text: str, *, is_toml: bool = False) -> Json:
    """Empty if the text holds no table of settings."""
    try:
        if is_toml:
            import tomllib  # lazy

            return tomllib.loads(text)
        return as_table(jsontext.loads(text))
    except (ValueError, RecursionError):
        return {}


def members(item: object) -> list[object]:
    """The entries in one item of an event's list, which is a group of them or a single one."""
    entries = as_table(item).get("hooks")
    return entries if isinstance(entries, list) else [item]


def variables_in(client: Client, settings: Json) -> Json:
    """Those that the settings give to hooks."""
    return as_table(settings.get(client.env_setting)) if client.env_setting else {}


def off_variables(client: Client, variables: Mapping[str, object]) -> list[str]:
    return [name for name in client.switches.variables if is_on(variables.get(name))]


def off_settings(client: Client, text: str, *, is_toml: bool = False) -> list[str]:
    """The dotted keys by which this text of a settings file turns the hook off."""
    switches = client.switches.settings.items()
    settings = parse(text, is_toml=is_toml)
    if not settings and not is_toml:
        text = _without_comments(text)
        settings = parse(text)
    if not settings:  # It has holes, or something else that the client may accept.
        return [key for key, off in switches if _spells(text, key, off)]
    keys = [key for key, off in switches if _is_off(setting_at(settings, key), off)]
    return keys + [f"{client.env_setting}.{name}" for name in off_variables(client, variables_in(client, settings))]


def _is_off(value: object, off: bool | str) -> bool:
    if isinstance(off, str):
        return off in as_list(value)
    return is_on(value) if off else value is not None and not value


def _without_comments(text: str) -> str:
    """Some clients take JSON with comments."""
    if "/" not in text:
        return text
    import re  # lazy

    return re.sub(r'("(?:[^"\\]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)', lambda found: found[1] or " ", text)


def _spells(text: str, key: str, off: bool | str) -> bool:
    """Whether text that can't be parsed seems to give the key this value."""
    *tables, name = key.split(".")
    bare = "".join(text.lower().replace('"', "").replace("=", ":").replace("[", "").split())
    listed = bare.partition(f"{name}:".lower())[2].partition("]")[0].split(",")
    has_value = off in listed if isinstance(off, str) else f"{name}:{off}".lower() in bare
    return has_value and all(table in text for table in tables)


def faults(client: Client, settings: Json) -> Iterator[str]:
    """What makes the client drop the hooks of this file, in words."""
    for kind, names in client.switches.setting_types.items():
        for name in names.split():
            if name in settings and not isinstance(settings[name], kind) and not is_hole(settings[name]):
                yield f"{name} has the wrong type, so the whole file is ignored"
    for name, value in client.hook.header.items() if isinstance(client.hook, Entry) else ():
        if settings.get(name, value) != value and not is_hole(settings[name]):
            yield f"{name} is not {value}, so the file may be ignored"
    if client.switches.entry_types and isinstance(client.hook, Entry):
        event = client.hook.event
        for number, group in enumerate(as_list(as_table(settings.get("hooks")).get(event, [])), 1):
            if not _is_sound_group(client, group):
                yield f"{event} entry {number} is malformed, which turns off the others in this file"


def _is_sound_group(client: Client, group: object) -> bool:
    entries = as_table(group).get("hooks")
    if is_hole(group) or is_hole(entries):
        return True
    if not isinstance(entries, list) or not isinstance(as_table(group).get("matcher", ""), str):
        return False
    return all(is_hole(entry) or _is_sound_entry(client, as_table(entry)) for entry in entries)


def _is_sound_entry(client: Client, entry: Json) -> bool:
    needed = client.switches.entry_types.get(str(entry.get("type")))
    timeout = entry.get("timeout", 0)
    has_needed = needed is not None and isinstance(entry.get(needed), str)
    return has_needed and (isinstance(timeout, int | float) or is_hole(timeout))
