"""tox: the commands of the environments that a call selects, from its INI or its TOML form."""

from __future__ import annotations

import configparser
import re
import shlex

from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.paths import lineage, normal, parent
from safeshell.programs import program
from safeshell.programs.databases.suites import script_of_tests
from safeshell.programs.documents import as_list, table, text_at, text_table, texts, value_at
from safeshell.programs.documents.files import read_document, unparsed
from safeshell.programs.globs import alternatives
from safeshell.programs.runners.bounds import enter_task
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = """-e= -m|-f= -c|--conf= --root= --workdir|-x|--override|--installpkg|--result-json|--hashseed|--skip-env=
    -l|-a|--listenvs|--listenvs-all|--showconfig|-n|--notest|--version|-h"""
# Each file, with what shows that it has settings for tox.
FILES = {"tox.ini": "", "setup.cfg": "[tox:tox]", "pyproject.toml": "[tool.tox", "tox.toml": ""}
RUNNING = ("", "run", "r", "run-parallel", "p", "legacy", "le", "auto", "all")
COMMANDS = ("commands_pre", "commands", "commands_post")
SUBSTITUTION = re.compile(r"(?<![\\$])\{([^{}]*)\}")
CONDITION = re.compile(r"([\w!{},.-]+):\s+(.*)")
NAMES = re.compile(r"(?:[^,\s{]|\{[^{}]*\})+")  # of a list, whose braces may hold commas
TESTING = ("", "py", "pypy", "test", "tests", "unit", "integration", "e2e")
ROUNDS = 4  # of substitutions inside substitutions


@program("tox", OPTIONS)
def tox(call: Call) -> Effects:
    own = call.operands[: call.dashes]
    posargs = call.operands[len(own) :]
    verb = "".join(own[:1])
    if verb in ("exec", "e"):
        yield Code().of("shell", " ".join(map(quote, posargs)))
    elif verb in RUNNING and not call.has("--listenvs") and (path := _file(call)):
        settings = Settings(call, path, posargs)
        if any(map(_is_for_tests, settings.selected())):
            yield from script_of_tests(call)
        for name in settings.selected():
            yield from settings.run(name)


def _is_for_tests(environment: str) -> bool:
    """As `py312`, `3.12-django` and `integration-tests` are."""
    return any(factor.rstrip("0123456789.") in TESTING for factor in environment.split("-"))


def _file(call: Call) -> str:
    start = call.path(call.value("--conf", "."))
    if call.kind(start) == "file":
        return start
    for folder in lineage(start):
        for name, sign in FILES.items():
            if call.kind(path := f"{folder}/{name}") and sign in (call.text(path) or ""):
                return path
    return ""


def _names(text: str) -> list[str]:
    return [name for pattern in NAMES.findall(text) for name in alternatives(pattern)]


class Settings:
    def __init__(self, call: Call, path: str, posargs: list[str]) -> None:
        self._call = call
        self._path = path
        self._root = call.path(call.value("--root", parent(path)))
        self._posargs = posargs
        self._sections: dict[str, dict[str, object]] = {}  # by their names in the INI form
        text = call.text(path) or ""
        if path.endswith(".toml"):
            document = read_document(call, path)
            core = table(value_at(document, "tool.tox")) or document
            text = text_at(core, "legacy_tox_ini")
            self._sections = {f"testenv:{name}": table(keys) for name, keys in table(core.get("env")).items()}
            self._sections |= {"tox": core, "testenv": table(core.get("env_run_base"))}
        self._read_ini(text)

    def _read_ini(self, text: str) -> None:
        parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
        try:
            parser.read_string(text)
        except configparser.Error:
            raise unparsed(self._path) from None
        for section in parser.sections():
            for name in alternatives(section):
                self._sections[name.removeprefix("tox:")] = dict(parser[section])

    def selected(self) -> list[str]:
        """A label or a factor may select any."""
        call = self._call
        core = self._sections.get("tox", {})
        listed = _names(",".join(texts(core.get("env_list", core.get("envlist")))))
        asked = ",".join(call.values("-e")) or call.environment().get("TOXENV", "")
        if call.has("-m") or asked == "ALL" or not is_known(asked):
            own = [name.removeprefix("testenv:") for name in self._sections if name.startswith("testenv:")]
            return list(dict.fromkeys(listed + own))
        return _names(asked) or listed or ["py"]

    def run(self, name: str) -> Effects:
        enter_task(self._call, depth=0)
        keys = self._sections.get("testenv", {}) | self._sections.get(f"testenv:{name}", {})
        declared = keys.get("set_env", keys.get("setenv"))
        pairs = [line.partition("=") for line in _lines(declared, name)] if isinstance(declared, str) else []
        written = text_table(declared) | {key.strip(): value.strip() for key, equals, value in pairs if equals}
        env = {key: self._filled(value, name, {}) for key, value in written.items()}
        folder = "".join(_lines(text_at(keys, "change_dir", "changedir"), name)[-1:])
        directory = normal(self._filled(folder, name, env) or ".", self._root)
        for words in [words for key in COMMANDS for words in self._commands(keys.get(key), name, env)]:
            if words[:1] in (["-"], ["!"]):  # These say how its status counts.
                del words[0]
            code = Code([word for word in self._posargs if not is_known(word)], cwd=directory, env=env)
            line = " ".join([quote(word.lstrip("-!") if not index else word) for index, word in enumerate(words)])
            yield code.of("shell", line, path=self._path, label=f"tox -e {name}")

    def _commands(self, value: object, name: str, env: dict[str, str]) -> list[list[str]]:
        """No shell reads them, so a pattern stays as it is."""
        if not isinstance(value, str):
            return [[word for item in as_list(row) for word in self._words(item, name, env)] for row in as_list(value)]
        text = self._filled("\n".join(_lines(value, name)), name, env)
        try:
            return [shlex.split(line) for line in _lines(text, name)]
        except ValueError:
            raise unparsed(self._path) from None

    def _words(self, item: object, name: str, env: dict[str, str]) -> list[str]:
        """One item of a command in TOML."""
        if item == "{posargs}" or text_at(item, "replace") == "posargs":
            return self._posargs or texts(table(item).get("default"))
        return [self._filled(item, name, env) if isinstance(item, str) else unknown("a setting of tox")]

    def _filled(self, text: str, name: str, env: dict[str, str]) -> str:
        for _ in range(ROUNDS):
            text = SUBSTITUTION.sub(lambda match: self._substitute(match, name, env), text)
        return text

    def _substitute(self, match: re.Match[str], name: str, env: dict[str, str]) -> str:
        key, _, rest = match[1].partition(":")
        work = f"{self._root}/.tox"
        places = {"toxinidir": self._root, "toxroot": self._root, "toxworkdir": work, "workdir": work, "/": "/"}
        places |= {"envdir": f"{work}/{name}", "envtmpdir": f"{work}/{name}/tmp", "envlogdir": f"{work}/{name}/log"}
        places |= {"tempdir": f"{work}/.tmp", "envbindir": f"{work}/{name}/bin", "envname": name, "envpython": "python"}
        if key == "posargs":
            value = shlex.join(self._posargs) or rest
        elif key == "env":
            variable, _, default = rest.partition(":")
            value = env.get(variable, self._call.environment().get(variable, default))
        elif key.startswith("["):
            section, _, option = match[1][1:].partition("]")
            value = text_at(self._sections.get(section), option)
        else:
            value = places.get(key.replace("_", ""), unknown(key) if key.isidentifier() else match[0])
        self._call.disk.host.budget.spend("TEXT", len(value))
        return value


def _lines(text: str, environment: str) -> list[str]:
    """The lines that hold for an environment. One may start with its factors, as in `py312,!lint: pytest`."""
    factors = set(environment.split("-"))
    lines = []
    for line in filter(None, map(str.strip, text.replace("\\\n", " ").splitlines())):
        condition = CONDITION.fullmatch(line)
        if not condition:
            lines.append(line)
        elif any(_holds(choice, factors) for choice in _names(condition[1])):
            lines.append(condition[2])
    return lines


def _holds(choice: str, factors: set[str]) -> bool:
    return all((factor.removeprefix("!") in factors) != factor.startswith("!") for factor in choice.split("-"))
