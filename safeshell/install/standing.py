"""Says how the entries in a file stand to those that this copy would write.

A file holds today's entries, whole, or else an earlier version's: one entry before a call, with the bare command and at
least the core tools. Anything between the two has been edited. The wording of messages is free.
"""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.install import entries
from safeshell.install.probes import shell_tool
from safeshell.install.registration import JUDGED_FIELDS, Found, Registration, ours
from safeshell.install.settings import Settings, read
from safeshell.known.client_record import Entry, Script
from safeshell.known.switches import as_table, members

if TYPE_CHECKING:
    from safeshell.known.client_record import Json

EDITED = "command was edited, or is for another copy of safeshell"
UNLIKE = "it is not set up as this installation would do it"
SCRIPT_COMMAND = re.compile(r'^const COMMAND = (".*");$', re.MULTILINE)
SCRIPT_LATER = re.compile(r"^const LATER = \{\n(?:  .*\n)*\};$", re.MULTILINE)


@dataclass(frozen=True)
class Standing:
    fault: str = ""  # If there is one, nothing is run: a repository can put any command in its files.
    command: str = ""  # the one to try
    remark: str = ""  # how it falls short, although it guards


def standing_of(wanted: Registration) -> Standing | None:
    """None if the file has no entry of ours. Raises SettingsError."""
    hook = wanted.client.hook
    if isinstance(hook, Script):
        text = read(wanted.path).replace("\r\n", "\n")
        standing = _of_script(wanted, hook, text) if text else None
    else:
        standing = _of_settings(wanted, hook, Settings(wanted.path))
    is_todays = standing and not standing.fault and (wanted.resident or not standing.remark)
    if is_todays and any(change.path != wanted.path for change in wanted.changes(install=True)):
        return Standing(UNLIKE)  # Its server or its lock is missing.
    return standing


def _of_settings(wanted: Registration, shape: Entry, settings: Settings) -> Standing | None:
    items = wanted.items(shape)
    present = {place.event: ours(settings, place) for place, _ in items}
    before = present[shape.event]
    if not before:
        return Standing(f"the {shape.event} entry is missing") if any(present.values()) else None
    command = str(before[0].entry.get(entries.field_of(shape), ""))
    is_marked = command.startswith(entries.MARKS) or before[0].entry == wanted.entry(shape)
    if wanted.scope == "managed" and not command.startswith(f"{entries.MARK}managed;"):
        return _by_hand(wanted, shape, before[0])
    if not is_marked and sum(map(bool, present.values())) == 1:
        return _earlier(wanted, shape, before)

    is_foreign = wanted.commands.is_from_elsewhere(command)
    excused = [shape.command_field] if is_foreign else []
    for place, item in items:
        want = _fields(Found(item, as_table(members(item)[0])))
        if not present[place.event]:
            return Standing(f"the {place.event} entry is missing")
        for found in present[place.event]:
            if fault := _difference(place, _fields(found), want, excused):
                return Standing(fault)
    return _foreign(wanted) if is_foreign else Standing(command=command)


def _fields(found: Found) -> Json:
    return {"matcher": found.group.get("matcher", ""), **found.entry}


def _difference(shape: Entry, have: Json, want: Json, excused: list[str]) -> str:
    names = [name for name in have | want if name not in excused and have.get(name) != want.get(name)]
    starting = (shape.command_field, shape.windows_field, "args")
    reworded = [name for name in starting if entries.gist(have.get(name)) == entries.gist(want.get(name))]
    names = [name for name in names if name not in reworded]
    if names and all(name in starting for name in names):
        return f"the {shape.event} entry's {EDITED}"
    return f"the {shape.event} entry differs from this installation's in {', '.join(names)}" if names else ""


def _earlier(wanted: Registration, shape: Entry, present: list[Found]) -> Standing:
    want: Json = {"matcher": wanted.matcher(shape), **wanted.entry(shape)}
    if not wanted.resident:
        want.pop(shape.windows_field, None)
        want[shape.command_field] = wanted.commands.bare
    for found in present:
        have = _fields(found)
        excused = []
        if shape.matcher and set(wanted.client.core_tools) <= _tools(have["matcher"]) <= set(wanted.tools):
            excused.append("matcher")
        passed = as_table(have.get("input"))
        if passed.keys() >= set(JUDGED_FIELDS) and passed.items() <= as_table(want.get("input")).items():
            excused.append("input")  # The server can judge a call without the fields that only the net needs.
        if fault := _difference(shape, have, want, excused):
            return Standing(fault)
    covered = _tools(present[0].group.get("matcher")) if shape.matcher else set(wanted.tools)
    command = str(present[0].entry.get(shape.command_field, ""))
    return Standing(command=command, remark=_shortfall(wanted, "is an earlier version's", covered))


def _by_hand(wanted: Registration, shape: Entry, found: Found) -> Standing:
    """Only an administrator can write a managed file, so its command can be tried whatever it is."""
    matcher = found.group.get("matcher", "")
    covered = set(wanted.tools) if matcher in ("", "*", ".*") else _tools(matcher)
    names = [name for name in found.entry if name not in (*shape.fields, shape.command_field, "statusMessage")]
    if shell_tool(wanted.client.protocol) not in covered:
        names.append("matcher")
    if names:
        return Standing(f"the {shape.event} entry differs from this installation's in {', '.join(names)}")
    remark = _shortfall(wanted, "was not written by `install --scope managed`", covered)
    return Standing(command=str(found.entry.get(shape.command_field)), remark=remark)


def _foreign(wanted: Registration) -> Standing:
    remark = "the entry is for a copy that this machine doesn't have, so it has to search for one, which is slower"
    return Standing(command=wanted.commands.without_this_copy, remark=remark)


def _tools(matcher: object) -> set[str]:
    return set(str(matcher).removeprefix("^(").removesuffix(")$").split("|"))


def _shortfall(wanted: Registration, kind: str, covered: set[str]) -> str:
    client = wanted.client
    tools = ["MCP tools" if ".*" in tool else tool for tool in wanted.tools if tool not in covered]  # by a pattern
    unseen = [*dict.fromkeys(tools), *(other.event for other, _ in client.other_hooks)]
    unjudged = f" It doesn't cover {', '.join(unseen)}." if unseen else ""
    untold = f"It lacks {', '.join(client.protocol.later)}, so you hear of a loss only at the next call"
    return f"the entry {kind}.{unjudged} {untold}"


def _of_script(wanted: Registration, script: Script, text: str) -> Standing:
    """Code can't be compared part by part, so an earlier script is known by the digest of all but its command."""
    literal = SCRIPT_COMMAND.search(text)
    try:
        command = str(json.loads(literal[1])) if literal else ""
    except ValueError:
        return Standing(UNLIKE)
    code = SCRIPT_COMMAND.sub("", text, count=1)
    todays = SCRIPT_COMMAND.sub("", wanted.script(script), count=1)
    gist = entries.gist(command)
    if code == todays and gist == entries.gist(wanted.commands.before):
        return Standing(command=command)
    if SCRIPT_LATER.sub("", code) == SCRIPT_LATER.sub("", todays) and wanted.commands.is_from_elsewhere(command):
        return _foreign(wanted)
    if hashlib.sha256(code.encode()).hexdigest() in script.earlier and gist == entries.gist(wanted.commands.bare):
        remark = _shortfall(wanted, "is an earlier version's", set(wanted.client.core_tools))
        return Standing(command=command, remark=remark)
    return Standing(UNLIKE)
