"""A package's package.json, and running the scripts in it."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import is_known, quote
from safeshell.base.paths import lineage
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

EXPORTED_FIELDS = ("name", "version", "config", "engines", "bin", "main")
EXPORTED_DEPTH = 4  # of nested fields; it bounds the work on a hostile file


class Package:
    """The package in a directory. Its file is read at each question, since one script may change the next."""

    def __init__(self, call: Call, directory: str) -> None:
        self.call = call
        self.directory = directory
        self.path = f"{directory}/package.json"

    def fields(self) -> dict[str, object]:
        """The content of package.json: nothing if it is missing or broken."""
        try:
            found = jsontext.loads(self.call.text(self.path) or "{}")
        except (ValueError, RecursionError):
            return {}
        return found if isinstance(found, dict) else {}

    def scripts(self) -> dict[str, str]:
        return _scripts(self.fields())

    def run_script(self, name: str, args: Sequence[str]) -> Effects:
        """Runs a script between its `pre` and `post` scripts."""
        if name not in self.scripts():
            return
        steps = [name] if self.call.has("--ignore-scripts") else [f"pre{name}", name, f"post{name}"]
        fields = self.fields()
        for step in steps:
            yield from self._run_step(fields, step, args if step == name else [])

    def run_lifecycle(self, steps: Sequence[str]) -> Effects:
        """Runs those of the scripts that the package has."""
        fields = self.fields()
        for step in steps:
            yield from self._run_step(fields, step, [])

    def _run_step(self, fields: dict[str, object], step: str, args: Sequence[str]) -> Effects:
        script = _scripts(fields).get(step)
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
        variables = _flattened("npm_package", exported) | _flattened("npm_config", settings)
        variables.update(NODE="node", npm_node_execpath="node", npm_execpath="npm")
        variables.update(npm_package_json=self.path, INIT_CWD=self.call.cwd)
        if self.call.name != "npm":
            variables.update(PROJECT_CWD=self.directory, PNPM_SCRIPT_SRC_DIR=self.directory)
        return variables

    def _settings(self) -> dict[str, str]:
        """Those of .npmrc, then the long options before `--`."""
        args = self.call.args
        own_args = args[: args.index("--")] if "--" in args else args
        lines = self.call.lines(f"{self.directory}/.npmrc")
        lines += [word.removeprefix("--") for word in own_args if word.startswith("--")]
        settings = {}
        for line in lines:
            name, equals, value = line.strip().partition("=")
            if name[:1].isalpha():  # The others are credentials and comments.
                settings[name.strip()] = value.strip() if equals else "true"
        return settings


def enclosing_package(call: Call, start: str = ".") -> Package:
    """The nearest package at or above `start`, or else an empty one there."""
    for directory in lineage(call.path(start)):
        if call.kind(f"{directory}/package.json"):
            return Package(call, directory)
    return Package(call, call.path(start))


def _scripts(fields: dict[str, object]) -> dict[str, str]:
    found = fields.get("scripts")
    if not isinstance(found, dict):
        return {}
    return {name: text for name, text in found.items() if isinstance(text, str)}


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
