"""mise's files: where they are, and the variables and tasks that they define."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from safeshell.base.holes import SECRET, is_known, labels, unknown
from safeshell.base.paths import basename, lineage, normal, parent, relative, within
from safeshell.programs.documents import as_list, strings, table, texts
from safeshell.programs.runners.mise.templates import Scope
from safeshell.world.call import Call
from safeshell.world.effects import Code

# Within a folder, each outranks those before it. Each may be followed by `.local`, `.ENV` or both, and then `.toml`.
STEMS = """.config/mise/config .config/mise/mise .config/mise .mise/config mise/config .rtx mise .mise""".split()
PROFILE_STEMS = ".config/mise/config .config/mise mise/config mise .mise/config .mise".split()
TASK_FOLDERS = ("mise-tasks", ".mise-tasks", ".mise/tasks", ".config/mise/tasks", "mise/tasks")
HEADER = re.compile(r"^(?:#|//|::) ?\[?(MISE|USAGE|mise(?= \w+=))\]? (.*)", re.MULTILINE)
ASSIGNMENT = re.compile(r"""(?:export )?(\w+)=(?:"([^"$\\]*)"|'([^']*)'|([^\s"'$\\]*))""")


class Task(NamedTuple):
    name: str
    fields: dict[str, object]
    path: str  # of the file that defines it
    root: str  # "" for one of the user's own, which runs in whatever project they are in
    default_directory: object = None


class File(NamedTuple):
    path: str
    root: str
    fields: dict[str, object]


class Project:
    """All that mise loads in a directory."""

    def __init__(self, call: Call, cwd: str) -> None:
        self.call = call
        self.flaws: list[str] = []  # a hole for each file that can't be read
        self.environment = call.environment()
        self.home = self.environment.get("HOME", call.disk.host.home)
        self.directories = lineage(cwd)[::-1]
        paths = {} if call.has("--no-config") else self._paths()
        self.files = [File(path, root, self._read(path)) for path, root in paths.items() if call.kind(path)]
        self.root = next((file.root for file in reversed(self.files) if not self._is_shared(file.path)), "")
        self.scope = Scope("", cwd, cwd, self.environment)
        self._roots = paths
        self._scopes: dict[str, Scope] = {}  # after the last file of each folder
        for file in self.files:
            self.scope.path = file.path
            self.scope.root = file.root
            self.define(self.scope, file.fields)
            self._scopes[file.root] = self.scope.inside(file.path, file.root)

    def scopes(self, task: Task) -> list[Scope]:
        """A task from further up may get the variables of its own folder, without those that nearer files change."""
        own = self._scopes.get(self._roots.get(task.path, task.root), self.scope)
        is_overridden = own.exports.items() - self.scope.exports.items() or own.names.items() - self.scope.names.items()
        return [self.scope, own] if is_overridden else [self.scope]

    def _paths(self) -> dict[str, str]:
        """The files that mise looks for, weakest first, each with the folder that its tasks run in."""
        profiles = self._profiles()
        endings = ["", ".local", *[f".{name}{local}" for name in profiles for local in ("", ".local")]]
        paths = {f"{folder}/config{end}.toml": self.home for folder in self._shared_folders() for end in endings}
        if chosen := self.environment.get("MISE_GLOBAL_CONFIG_FILE"):
            paths[chosen] = self.home
        for directory in self.directories:
            names = self.call.disk.glob(".config/mise/conf.d/*.toml", directory)
            for end in endings:
                names += [f"{stem}{end}.toml" for stem in (STEMS if end in ("", ".local") else PROFILE_STEMS)]
            for variable in ("MISE_DEFAULT_CONFIG_FILENAME", "MISE_OVERRIDE_CONFIG_FILENAMES"):
                names += filter(None, self.environment.get(variable, "").split(":"))
            for name in names:
                path = f"{directory}/{name}"
                paths[path] = parent(path) if name.startswith(".config/mise/mise.") else directory
        return paths

    def _shared_folders(self) -> list[str]:
        settings = self.environment.get("XDG_CONFIG_HOME") or f"{self.home}/.config"
        return ["/etc/mise", self.environment.get("MISE_CONFIG_DIR") or f"{settings}/mise"]

    def _is_shared(self, path: str) -> bool:
        return any(within(path, folder) for folder in self._shared_folders())

    def _profiles(self) -> list[str]:
        names = self.call.values("--env") or texts(self.environment.get("MISE_ENV"))
        for directory in reversed(self.directories):
            for path in filter(self.call.kind, (f"{directory}/.miserc.toml", f"{directory}/.config/miserc.toml")):
                names = names or texts(self._read(path).get("env"))
        self.flaws += [name for name in names if not is_known(name)]
        return [part for name in names for part in name.split(",")]

    def _read(self, path: str) -> dict[str, object]:
        try:
            return tomllib.loads(self.call.text(path) or "")
        except (ValueError, RecursionError):
            self.flaws.append(unknown(f"{basename(path)}, which can't be read"))
            return {}

    def define(self, scope: Scope, fields: dict[str, object]) -> None:
        """Adds the `vars` and `env` of a file or a task."""
        for name, value in table(fields.get("vars")).items():
            scope.names[f"vars.{name}"] = _setting(scope, name, value) or ""
        for group in [] if self.call.has("--no-env") else as_list(fields.get("env")):
            for name, value in table(group).items():
                if name == "_":
                    self._load(scope, table(value))
                elif not isinstance(value, dict) or "value" in value or name not in self.environment:
                    scope.exports[name] = _setting(scope, name, value)
                    scope.doubted.pop(name, None)

    def _load(self, scope: Scope, directives: dict[str, object]) -> None:
        """`_.file` and `_.source`. What we can't read in them may change any variable."""
        for kind in ("file", "source"):
            for entry in as_list(directives.get(kind)):
                path = normal(scope.render(str(table(entry).get("path", entry))), scope.root)
                if kind == "source":
                    scope.started.append(Code(cwd=scope.root, capture=True).of("shell", path=path))
                for line in filter(None, map(str.strip, self.call.lines(path))):
                    if labels(line, SECRET) and self.call.kind(path):
                        from safeshell.languages.settings_file import SettingsFile  # lazy

                        scope.settings = SettingsFile(path)
                    if plain := ASSIGNMENT.fullmatch(line):
                        name, *values = plain.groups("")
                        scope.exports[name] = "".join(values)
                    elif not line.startswith("#"):
                        scope.doubted = dict.fromkeys(scope.exports, unknown(f"what {basename(path)} sets"))

    @cached_property
    def tasks(self) -> dict[str, list[Task]]:
        """By name. Where a folder has both a script and an entry of one name, mise's versions differ: both count."""
        found: dict[str, list[Task]] = {}
        roots = {self.home: None} | dict.fromkeys(self.directories) | {file.root: None for file in self.files}
        for root in sorted(roots, key=lambda root: (root != self.home, len(root.removesuffix("/.config/mise")))):
            found |= self._tasks_of(root)
        return found

    def _tasks_of(self, root: str) -> dict[str, list[Task]]:
        found: dict[str, list[Task]] = {}
        settings: dict[str, object] = {}
        for file in self.files:
            if file.root == root:
                own_settings = table(file.fields.get("task_config"))
                settings |= own_settings
                for task in _entries(file.fields.get("tasks"), file.path, root):
                    found[task.name] = [self._placed(task, own_settings)]
        for task in self._included(root, settings):
            found.setdefault(task.name, []).append(self._placed(task, settings))
        return found

    def _placed(self, task: Task, settings: dict[str, object]) -> Task:
        """The task with what says where it runs. `settings` are those of `task_config`."""
        root = "" if self._is_shared(task.path) else task.root
        return task._replace(root=root, default_directory=settings.get("dir"))

    def template(self, name: object) -> dict[str, object] | None:
        """What a task's `extends` names."""
        templates = [table(file.fields.get("task_templates")) for file in reversed(self.files)]
        return next((table(one[str(name)]) for one in templates if str(name) in one), None)

    def _included(self, root: str, settings: dict[str, object]) -> Iterator[Task]:
        names = strings(settings["includes"]) if "includes" in settings else list(TASK_FOLDERS)
        if root == self.home:
            names += [f"{folder}/tasks" for folder in self._shared_folders()]
        paths: dict[str, None] = {}
        for name in map(self.scope.inside("", root).render, names):
            if "::" in name or not is_known(name):
                self.flaws.append(unknown(f"the tasks in {name}"))
            paths |= dict.fromkeys([normal(word, root) for word in self.call.disk.glob(name.rstrip("/"), root)])
        for path in paths:
            if self.call.kind(path) == "file":
                yield from _entries(self._read(path), path, root)
            else:
                yield from self._scripts(self.call.path(path), root)

    def _scripts(self, folder: str, root: str) -> Iterator[Task]:
        for path, kind in self.call.disk.walk(folder):
            name = relative(path, folder).replace("/", ":").removesuffix(":_default")
            if not is_known(name):
                self.flaws.append(name)
            elif name.endswith(".toml"):
                yield from _entries(self._read(path), path, root)
            elif kind != "dir":
                yield Task(name, self._header(path) | {"file": path}, path, root)

    def _header(self, path: str) -> dict[str, object]:
        """The keys in a script's `#MISE` and `#USAGE` comments."""
        comments = HEADER.findall(self.call.text(path) or "")
        usage = "\n".join(text for mark, text in comments if mark == "USAGE")
        try:
            keys = tomllib.loads("\n".join(text.strip() for mark, text in comments if mark != "USAGE"))
        except (ValueError, RecursionError):
            keys = {"#MISE": "unreadable"}  # As a key that we don't know, it makes only this task unknown.
        return keys | {"usage": usage}


def _entries(tasks: object, path: str, root: str) -> Iterator[Task]:
    for name, value in table(tasks).items():
        yield Task(name, value if isinstance(value, dict) else {"run": value}, path, root)


def _setting(scope: Scope, name: str, value: object) -> str | None:
    """A variable's value, or None for `false`, which unsets it."""
    if isinstance(value, dict):
        value = value.get("value", value.get("default", unknown(name)))
    if isinstance(value, bool):
        return "true" if value else None
    return scope.render(str(value))
