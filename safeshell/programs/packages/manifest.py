"""A package's package.json, and running the scripts in it."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.paths import lineage
from safeshell.programs.documents import read_object, text_table
from safeshell.world.effects import Code, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OTHER_FORMATS = ("package.yaml", "package.json5")  # which only pnpm reads
EXPORTED_FIELDS = ("name", "version", "config", "engines", "bin", "main")
NOT_PASSED_ON = ("workspace", "workspaces")  # the settings that npm keeps from a script
EXPORTED_DEPTH = 4  # of nested fields; it bounds the work on a hostile file


class Package:
    """The package in a directory. Its file is read again once the disk changes: one script may edit the next."""

    def __init__(self, call: Call, directory: str) -> None:
        self.call = call
        self.directory = directory
        self.path = f"{directory}/package.json"
        self._read_at: tuple[int, int] | None = None  # the disk's changes when `_fields` was made
        self._fields: dict[str, object] | None = {}

    def may_exist(self) -> bool:
        return bool(self.call.kind(self.path)) or bool(self.flaw())

    def _read(self) -> dict[str, object] | None:
        """None if the file is there, but we can't tell what it holds."""
        changes = (self.call.disk.surely, self.call.disk.possibly)
        if changes != self._read_at:
            self._read_at = changes
            self._fields = self._parse()
        return self._fields

    def _parse(self) -> dict[str, object] | None:
        text = self.call.text(self.path) if self.call.kind(self.path) else None
        if text is None:
            others = OTHER_FORMATS if self.call.name == "pnpm" else ()
            is_hidden = not is_known(self.directory.rpartition("/")[2]) and self._is_unlisted()
            return None if is_hidden or any(self.call.kind(f"{self.directory}/{name}") for name in others) else {}
        try:
            return read_object(text)
        except ValueError:
            from safeshell.programs.packages.rewriting import fields_before  # lazy

            return fields_before(self, text)

    def _is_unlisted(self) -> bool:
        """Whether this stands for the packages in a folder that can't be listed."""
        above, _, name = self.directory.rpartition("/")
        return name in self.call.disk.entries(above or "/") and self.call.disk.is_unlisted(above, name)

    def flaw(self) -> str:
        """A hole if the scripts can't be known, or else ""."""
        return unknown("package.json, which can't be read") if self._read() is None else ""

    def fields(self) -> dict[str, object]:
        """The content of package.json: nothing if it is missing, or has a `flaw`."""
        return self._read() or {}

    def name(self) -> str:
        return str(self.fields().get("name", ""))

    def scripts(self) -> dict[str, str]:
        return text_table(self.fields().get("scripts"))

    def setting(self, name: str) -> str:
        """A setting of the package manager, from the environment, .npmrc or the command line."""
        given = {key.lower(): value for key, value in self.call.assigned().items()}
        variable = "npm_config_" + name.replace("-", "_")
        return given.get(variable) or given.get("p" + variable) or self._settings().get(name, "")

    def run_script(self, name: str, args: Sequence[str]) -> Effects:
        """Runs a script between its `pre` and `post` scripts."""
        if name in self.scripts() or self.flaw():
            is_alone = ignores_scripts(self.call) and "--ignore-scripts" not in args
            steps = [name] if is_alone else [f"pre{name}", name, f"post{name}"]
            yield from self.run_lifecycle(steps, {name: args})

    def run_lifecycle(self, steps: Sequence[str], args: Mapping[str, Sequence[str]] | None = None) -> Effects:
        """Runs those of the scripts that the package has. `args` has the arguments of those that get any."""
        if flaw := self.flaw():
            yield Unread(flaw, "scripts")
        fields = self.fields()
        for step in steps:
            yield from self._run_step(fields, step, (args or {}).get(step, []))

    def _run_step(self, fields: dict[str, object], step: str, args: Sequence[str]) -> Effects:
        script = text_table(fields.get("scripts")).get(step)
        if not script:
            return
        tool = self.call.name if self.call.name in ("pnpm", "yarn", "bun") else "npm"
        variables = self._variables(fields) | {"npm_lifecycle_event": step}
        # What is unknown in the arguments is the caller's doing, however trusted the script is.
        code = Code([word for word in args if not is_known(word)], cwd=self.directory, env=variables)
        yield code.of("shell", " ".join([script, *map(quote, args)]), path=self.path, label=f"{tool} run {step}")

    def _variables(self, fields: dict[str, object]) -> dict[str, str]:
        """The variables that a package manager gives to scripts."""
        exported = {name: fields[name] for name in EXPORTED_FIELDS if name in fields}
        settings = {"local_prefix": self.directory, "user_agent": self.call.name, **self._settings()}
        settings = {name: value for name, value in settings.items() if name not in NOT_PASSED_ON}
        variables = _flattened("npm_package", exported) | _flattened("npm_config", settings)
        variables.update(NODE="node", npm_node_execpath="node", npm_execpath="npm")
        variables.update(npm_package_json=self.path, INIT_CWD=self.call.cwd)
        if self.call.name != "npm":
            variables.update(PROJECT_CWD=self.directory, PNPM_SCRIPT_SRC_DIR=self.directory)
        return variables

    def _settings(self) -> dict[str, str]:
        """Those of .npmrc, then the long options before `--`."""
        lines = self.call.lines(f"{self.directory}/.npmrc")
        lines += [word.removeprefix("--") for word in _own_args(self.call) if word.startswith("--")]
        settings = {}
        for line in lines:
            name, equals, value = line.strip().partition("=")
            if name[:1].isalpha():  # The others are credentials and comments.
                settings[name.strip()] = value.strip() if equals else "true"
        return settings


def enclosing_package(call: Call, start: str = ".") -> Package:
    """The nearest package at or above `start`, or else an empty one there."""
    for directory in lineage(call.path(start)):
        if (package := Package(call, directory)).may_exist():
            return package
    return Package(call, call.path(start))


def _own_args(call: Call) -> list[str]:
    """What follows `--` is the script's."""
    return call.args[: call.args.index("--")] if "--" in call.args else call.args


def ignores_scripts(call: Call) -> bool:
    """Whether an option turns off the scripts that weren't asked for by name."""
    own_args = _own_args(call)
    is_off = "--ignore-scripts" in own_args or "--ignore-scripts=true" in own_args
    return is_off and "false" not in own_args and "--no-ignore-scripts" not in own_args


def _flattened(prefix: str, value: object, depth: int = 0) -> dict[str, str]:
    """Nested fields as variables, such as `npm_package_config_out`."""
    if isinstance(value, str):
        return {prefix: value}
    if not isinstance(value, dict | list):
        return {prefix: jsontext.dumps(value)}
    found: dict[str, str] = {}
    if depth < EXPORTED_DEPTH:
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in entries:
            found |= _flattened(f"{prefix}_{key}".replace("-", "_"), inner, depth + 1)
    return found
