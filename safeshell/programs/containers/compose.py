"""A compose file's services: what they mount, run and have in their environment."""

from __future__ import annotations

import re
import shlex

from safeshell.base.holes import SECRET, labels, quote, taints, unknown
from safeshell.base.paths import normal, parent, with_home
from safeshell.known.secrets import is_secret_variable
from safeshell.programs.containers.inside import (
    Container,
    env_file,
    image_program,
    located,
    read_only_target,
    read_options,
    start,
    writable_volume,
)
from safeshell.programs.documents import as_list, table, text_at, texts
from safeshell.programs.documents.files import nearest, read_document
from safeshell.world.effects import Code, Place, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
UP = """-d|--detach|--wait --no-deps --no-start|--dry-run|-h|--help -t|--timeout|--wait-timeout|--scale|--pull=
    --exit-code-from|--attach|--no-attach="""
CONFIG = """-q|--quiet|--services|--volumes|--images|--profiles|--networks|--models|--variables|-h|--help --hash=
    --format= -o|--output= --environment --no-interpolate --no-env-resolution"""
VARIABLE = re.compile(r"\$(?:\$|(\w+)|\{(\w+)(?:(:?[-?+])((?:[^{}]|\{[^{}]*\})*+))?\})")
WORKDIR = re.compile(r"^[ \t]*WORKDIR[ \t]+\"?(/[^\s\"$]*)\"?[ \t\r]*$", re.IGNORECASE | re.MULTILINE)
MAX_FILES = 32  # with those that are included
ADDED_UP = ("volumes", "env_file", "environment", "depends_on")  # A later file replaces a service's other keys.


def follow(call: Call, verb: str, words: list[str]) -> Effects:
    """`call` has read compose's own options, and `words` follow the verb."""
    if verb in ("run", "exec"):
        options = read_options(call, words)
        container = Project(call).container(options.operand(0), is_new=verb == "run")
        yield from start(options, container)
    elif verb == "up":
        yield from _up(call, call.sub(words, UP))
    else:
        yield from _config(call, call.sub(words, CONFIG))


def container_named(call: Call, name: str) -> Container | None:
    """The running container of a service here, by the name that the file or compose gives it."""
    project = Project(call.sub([], "-f|--file= --env-file= --project-directory= --profile="))
    for service, keys in project.services.items():
        if name == keys.get("container_name") or name.replace("_", "-").endswith(f"-{service}-1"):
            return project.container(service, is_new=False)
    return None


def _up(call: Call, options: Call) -> Effects:
    if options.has("--no-start"):
        return
    project = Project(call)
    for name in project.started(options.operands, with_dependencies=not options.has("--no-deps")):
        container = project.container(name, is_new=True)
        if words := container.entrypoint + container.command:
            place = Place(f"the container {name}", container.mounts, throwaway=True)
            directory = container.directory or None
            code = Code(cwd=directory, env=container.variables, place=place, capture=options.has("--detach"))
            yield code.of("shell", " ".join(map(quote, words)), path=project.files[0], label=f"the service {name}")


def _config(call: Call, options: Call) -> Effects:
    """It prints the file with every variable filled in, and the content of each `env_file`."""
    if options.has("--quiet", "--hash", "--output"):
        return
    project = Project(call)
    shown = list(project.settings.values()) if options.has("--environment") else []
    for name in options.operands or project.services:
        if not options.has("--no-interpolate"):
            shown += [project.filled(text) for text in _assignments(project.services.get(name, {}).get("environment"))]
            if not options.has("--no-env-resolution"):
                shown += project.from_env_files(name).values()
    yield Print(unknown("the services") + taints("".join(shown)) + "\n")


class Project:
    """The services of the files that a call of compose reads. With no file, there are none."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.files = _files(call)
        first_folder = parent(self.files[0]) if self.files else call.cwd
        self._directory = call.path(call.value("--project-directory", first_folder))
        self.settings: dict[str, str] = {}
        for path in call.values("--env-file") or [f"{self._directory}/.env"]:
            self.settings |= env_file(call, path)
        self._environment = {**self.settings, **call.environment(), "PWD": call.cwd}
        self.services: dict[str, dict[str, object]] = {}
        self._folders: dict[str, str] = {}  # what each service's paths are relative to
        self._read_files()

    def _read_files(self) -> None:
        pending = [(path, self._directory) for path in self.files]
        for _ in range(MAX_FILES):
            if not pending:
                return
            path, folder = pending.pop(0)
            document = read_document(self._call, path)
            services = table(document.get("services"))
            for name, keys in services.items():
                extends = table(keys).get("extends")
                base = extends if isinstance(extends, str) else text_at(extends, "service")
                self._add(name, table(services.get(base)))
                self._add(name, table(keys))
                self._folders.setdefault(name, folder)
            for entry in as_list(document.get("include")):
                included = [normal(word, folder) for word in texts(table(entry).get("path", entry))]
                pending += [(file, parent(file)) for file in included]

    def _add(self, name: str, keys: dict[str, object]) -> None:
        service = self.services.setdefault(name, {})
        for key, value in keys.items():
            service[key] = as_list(service.get(key)) + as_list(value) if key in ADDED_UP else value

    def started(self, named: list[str], with_dependencies: bool) -> list[str]:
        """The services that `up` starts."""
        profiles = {*self._call.values("--profile"), *self._environment.get("COMPOSE_PROFILES", "").split(",")}
        needed = {name: texts(keys.get("profiles")) for name, keys in self.services.items()}
        enabled = [name for name, own in needed.items() if not own or not profiles.isdisjoint([*own, "*"])]
        pending = list(named or enabled)
        found: dict[str, None] = {}
        while pending:
            name = pending.pop()
            if name not in found and with_dependencies:
                needs = as_list(self.services.get(name, {}).get("depends_on"))
                pending += [other for entry in needs for other in texts(entry) or table(entry)]
            found[name] = None
        return list(reversed(found))

    def container(self, name: str, is_new: bool) -> Container:
        """A service that we don't find has mounts that we don't see, so its container is no throwaway."""
        if name not in self.services:
            return Container()
        service = self.services[name]
        container = Container(is_new and "volumes_from" not in service and "extends" not in service)
        container.mounts = self._mounts(name)
        container.read_only = self._read_only(name)
        container.directory = self._working_directory(name, container.mounts)
        container.variables.update(self.from_env_files(name))
        for assignment in _assignments(service.get("environment")):
            variable, _, value = assignment.partition("=")
            container.variables[variable] = self.filled(value)
        if is_new:
            container.command = self._words(service.get("command"))
            container.entrypoint = self._words(service.get("entrypoint"))
            if "entrypoint" not in service and container.command:
                container.entrypoint = image_program(text_at(service, "image"), container.command[0]).split()
        return container

    def from_env_files(self, name: str) -> dict[str, str]:
        variables: dict[str, str] = {}
        for entry in as_list(self.services.get(name, {}).get("env_file")):
            word = entry if isinstance(entry, str) else text_at(entry, "path")
            path = normal(self.filled(word), self._folders[name])
            if self._call.kind(path):
                variables |= env_file(self._call, path)
        return variables

    def _mounts(self, name: str) -> dict[str, str]:
        sources: dict[str, str] = {}
        for volume in as_list(self.services[name].get("volumes")):
            if isinstance(volume, str):
                text = self.filled(volume)
                sources |= writable_volume(with_home(text, self._environment.get("HOME", "")))
            elif text_at(volume, "source") and text_at(volume, "read_only") != "true":
                source = self.filled(text_at(volume, "source"))
                if text_at(volume, "type") == "bind":
                    source = normal(source, self._folders[name])
                sources[self.filled(text_at(volume, "target"))] = source
        return located(self._call, sources, self._folders[name])

    def _read_only(self, name: str) -> list[str]:
        targets = []
        for volume in as_list(self.services[name].get("volumes")):
            if isinstance(volume, str):
                targets.append(read_only_target(self.filled(volume)))
            elif text_at(volume, "read_only") == "true":
                targets.append(self.filled(text_at(volume, "target")))
        return list(filter(None, targets))

    def _working_directory(self, name: str, mounts: dict[str, str]) -> str:
        """The service's own, or its Dockerfile's. Failing those, it is likely where the project is mounted."""
        service = self.services[name]
        if directory := text_at(service, "working_dir"):
            return self.filled(directory)
        build = service.get("build")
        context = normal(build if isinstance(build, str) else text_at(build, "context") or ".", self._folders[name])
        dockerfile = self._call.data(normal(text_at(build, "dockerfile") or "Dockerfile", context)) if build else ""
        guesses = [target for target, source in mounts.items() if source == context]
        return next(reversed(guesses + WORKDIR.findall(dockerfile or "")), "")

    def _words(self, command: object) -> list[str]:
        if not isinstance(command, str):
            return [self.filled(word) for word in texts(command)]
        try:
            return shlex.split(self.filled(command))
        except ValueError:  # compose refuses it too.
            return []

    def filled(self, text: str) -> str:
        """The text with its `${VARIABLES}` filled in."""
        return VARIABLE.sub(self._variable, text)

    def _variable(self, match: re.Match[str]) -> str:
        bare, braced, operator, word = match.groups("")
        name = bare or braced
        if not name:
            return "$"
        value = self._environment.get(name, "")
        if operator.endswith("+"):
            return word if value else ""
        if value:
            return value
        may_be_hidden = any(labels(setting) for setting in self.settings)  # The names in a secret file aren't known.
        if may_be_hidden and is_secret_variable(name):
            return unknown(f"${name}", SECRET)
        if operator.endswith("-"):
            return word if "$" not in word else unknown(f"${name}")
        return unknown(f"${name}") if may_be_hidden else ""


def named_files(call: Call) -> list[str]:
    """The compose files that the options or the environment ask for."""
    return call.values("--file") or list(filter(None, call.environment().get("COMPOSE_FILE", "").split(":")))


def _files(call: Call) -> list[str]:
    if named := named_files(call):
        return [call.path(word) for word in named if call.kind(word) == "file"]
    main = nearest(call, FILES, call.value("--project-directory", "."))
    stem = main.rpartition(".")[0]
    overrides = [f"{stem}.override.{ending}" for ending in ("yml", "yaml")]
    return [main, *filter(call.kind, overrides)] if main else []


def _assignments(environment: object) -> list[str]:
    """A service's `environment` as `NAME=value`. A name alone hands on the variable of that name."""
    assignments = []
    for entry in as_list(environment):
        pairs = table(entry).items()
        assignments += texts(entry) or [f"{name}={value}" if isinstance(value, str) else name for name, value in pairs]
    return [text if "=" in text else f"{text}=${{{text}}}" for text in assignments]
