"""Claude Code's Skill, which runs the commands that are written into the skill, and shows none of them to hooks."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.base.paths import lineage, parent, within
from safeshell.host import ForbiddenError
from safeshell.host.locations import client_folder
from safeshell.known.clients import CLAUDE, CLAUDE_PLUGIN_LIST
from safeshell.known.switches import as_list, as_table, parse
from safeshell.world.effects import Code, Run

if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.host import Host
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

COMMAND = re.compile(r"```!(?P<block>.*?)(?:```|\Z)|(?<!\S)!`(?P<inline>[^`]++)`", re.DOTALL)
PLACEHOLDER = re.compile(r"\$(?:ARGUMENTS\[\d+\]|\{CLAUDE_\w+\}|\w+)")
FRONT_BYTES = 4_000  # of a skill, in which its name is looked for
NESTED = ":(glob)**/.claude/skills/*/SKILL.md"  # The client loads these once it has read a file near them.


@dataclass(frozen=True)
class Skill:
    path: str
    text: str
    folder: str  # the one that holds `skills` and `commands`

    def setting(self, name: str) -> list[str]:
        """The words of a field of its front matter, which may be a list."""
        front = self.text.partition("\n---")[0] if self.text.startswith("---") else ""
        field = re.search(rf"^{name}:(.*(?:\n[ \t]*+- .*)*+)", front, re.MULTILINE)
        return re.findall(r"\w[\w:.-]*", field[1]) if field else []


def effects(use: Use, call: Call) -> Effects:
    host = call.disk.host
    for skill in _skills_called(host, use.text("skill").strip().removeprefix("/")):
        values = _placeholders(host, skill, use.text("args"))
        for found in COMMAND.finditer(skill.text):
            host.budget.spend("TEXT", found[0].count("$") * len(values["$ARGUMENTS"]))
            command = _filled(found["block"] or found["inline"] or "", values)
            if skill.setting("shell") == ["powershell"]:
                yield Run(["pwsh", "-Command", command])
            else:
                yield Code().of("shell", command, path=skill.path)


def _filled(command: str, values: dict[str, str]) -> str:
    """The client pastes the values in with no quotes."""
    return PLACEHOLDER.sub(lambda found: values.get(found[0], found[0]), command.strip())


def _placeholders(host: Host, skill: Skill, arguments: str) -> dict[str, str]:
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()
    names = ["$" + name for name in skill.setting("arguments")]
    values = dict.fromkeys(names, "") | dict(zip(names, words, strict=False))
    for number, word in enumerate(words):
        values |= {f"${number}": word, f"$ARGUMENTS[{number}]": word}
    return values | {
        "$ARGUMENTS": arguments,
        "${CLAUDE_SKILL_DIR}": parent(skill.path),
        "${CLAUDE_PLUGIN_ROOT}": skill.folder,
        "${CLAUDE_PROJECT_DIR}": host.client_directory,
    }


def _skills_called(host: Host, name: str) -> list[Skill]:
    """Each that the name may stand for, as the user's, the project's or a plugin's. A built-in one has no file."""
    own_folder = client_folder(host, CLAUDE.folder)
    places = [host.client_directory, *[path for path in lineage(host.cwd) if within(path, host.project or host.cwd)]]
    folders = list(dict.fromkeys([own_folder, *[f"{place}/{CLAUDE.folder.usual}" for place in places]]))
    plugin, _, in_plugin = name.partition(":")
    found = [skill for folder in _plugin_folders(host, own_folder, plugin) for skill in _in(host, folder, in_plugin)]
    found += [skill for folder in folders for skill in _in(host, folder, name)]
    if found or not host.project or not host.git(host.project).exists:
        return found
    files = host.git(host.project).names("ls-files", "--cached", "--others", "--exclude-standard", "--", NESTED)
    nested = dict.fromkeys([f"{host.project}/{file.rpartition('/skills/')[0]}" for file in files])
    return [skill for folder in nested for skill in _in(host, folder, name.rpartition(":")[2])]


def _plugin_folders(host: Host, own_folder: str, plugin: str) -> list[str]:
    listed = as_table(parse(host.read(f"{own_folder}/{CLAUDE_PLUGIN_LIST}") or "").get("plugins"))
    copies = [copy for key, value in listed.items() if key.partition("@")[0] == plugin for copy in as_list(value)]
    return [host.real(folder) for copy in copies if isinstance(folder := as_table(copy).get("installPath"), str)]


def _in(host: Host, folder: str, name: str) -> list[Skill]:
    """A skill goes by its folder's name or by the one that it gives itself, and a command by its path."""

    paths = [
        f"skills/{entry}/SKILL.md"
        for entry in host.entries(f"{folder}/skills")
        if _is_called(host, folder, entry, name)
    ]
    skills = [_read(host, folder, path) for path in [*paths, f"commands/{name.replace(':', '/')}.md"]]
    return [skill for skill in skills if skill.text]


def _is_called(host: Host, folder: str, entry: str, name: str) -> bool:
    try:
        return entry == name or name in _read(host, folder, f"skills/{entry}/SKILL.md", FRONT_BYTES).setting("name")
    except ForbiddenError:
        return False  # The client can't read it either.


def _read(host: Host, folder: str, file: str, size: int | None = None) -> Skill:
    path = host.real(f"{folder}/{file}")
    return Skill(path, (host.read(path, size) or "").removeprefix("\ufeff"), folder)
