"""`docker run` and `docker exec`: the command, and what it can reach of this machine."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, show, unknown
from safeshell.base.options import Grammar
from safeshell.programs.containers import AN_ID
from safeshell.programs.index import module_of
from safeshell.world.effects import Place, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Of the hundred long options of `run` and `exec`, all but the flags here take a value.
RUN = """-v|--volume= --mount= --volumes-from= --entrypoint= -w|--workdir= -e|--env= --env-file= -p|-u|-l|-h|-m|-a|-c=
    -d|--detach --help --dry-run --rm|--init|--tty
    --interactive|--no-healthcheck|--oom-kill-disable|--privileged|--publish-all|--read-only|--sig-proxy|--build
    --use-api-socket|--no-deps|--no-tty|--no-TTY|--quiet-build|--quiet-pull|--remove-orphans|--service-ports
    --use-aliases|--disable-content-trust|--replace|--rmi|--env-host|--no-hosts|--tls-verify|--quiet"""


class Container:
    """What is known of a container before the options of `run` or `exec` add to it."""

    def __init__(self, is_new: bool = False) -> None:
        self.is_new = is_new  # If so, it has no files of its own to lose.
        self.mounts: dict[str, str] = {}  # as `Place` takes them
        self.read_only: list[str] = []  # where the other mounts are
        self.variables: dict[str, str | None] = {}
        self.directory = ""
        self.entrypoint: list[str] = []
        self.command: list[str] = []


def read_options(call: Call, words: list[str]) -> Call:
    options = call.sub(words)
    valued = [word + "=" for word in words if word.startswith("--") and word.replace("-", "").isalnum()]
    options.read(Grammar(" ".join([*valued, RUN]), "ordered"), words)
    return options


def start(call: Call, container: Container) -> Effects:
    """`call` has read the options of `run` or `exec`."""
    if not call.operands or call.has("--help", "--dry-run"):
        return
    name, *words = call.operands
    if call.has("--entrypoint"):
        words = call.value("--entrypoint").split() + words
    else:
        words = container.entrypoint + (words or container.command)
    is_throwaway = container.is_new and not call.has("--volumes-from")
    place = Place(f"the container {show(name)}", container.mounts | _mounts(call), is_throwaway, container.read_only)
    directory = call.value("--workdir", container.directory) or None
    is_detached = call.has("--detach")
    yield Run(words, cwd=directory, env=container.variables | _variables(call), place=place, capture=is_detached)
    if is_detached:
        yield Print(AN_ID)


def _variables(call: Call) -> dict[str, str | None]:
    """`-e NAME` without a value hands on the one from here."""
    variables: dict[str, str | None] = {}
    for path in call.values("--env-file"):
        variables.update(env_file(call, path))
    settings = (word.partition("=") for word in call.values("--env"))
    return variables | {name: value if equals else call.environment().get(name) for name, equals, value in settings}


def _mounts(call: Call) -> dict[str, str]:
    """The paths that the container may write through, as `Place` takes them."""
    sources = {}
    for volume in call.values("--volume"):
        sources.update(writable_volume(volume))
    for mount in call.values("--mount"):  # type=bind,source=…,target=…,readonly
        fields = {name: value for name, _, value in (field.partition("=") for field in mount.split(","))}
        source = fields.get("source") or fields.get("src", "")
        target = fields.get("target") or fields.get("dst") or fields.get("destination", "")
        is_read_only = fields.get("readonly", fields.get("ro")) in ("", "true", "1")
        if source and not is_read_only:
            sources[target] = source
    return located(call, sources, call.cwd)


def writable_volume(volume: str) -> dict[str, str]:
    """The source by the target for `source:target:mode`, unless it is read-only or has no source."""
    source, _, rest = volume.partition(":")
    target, _, mode = rest.partition(":")
    return {target: source} if target and "ro" not in mode.split(",") else {}


def read_only_target(volume: str) -> str:
    """The target in `source:target:mode`, or "" if it may be written."""
    target, _, mode = volume.partition(":")[2].partition(":")
    return target if "ro" in mode.split(",") else ""


def located(call: Call, sources: dict[str, str], directory: str) -> dict[str, str]:
    return {
        target: "" if _is_volume_name(source) else call.disk.resolve(source, directory)
        for target, source in sources.items()
    }


def _is_volume_name(source: str) -> bool:
    return source[:1] not in ("", ".", "/") and is_known(source[:1])


def image_program(image: str, first_argument: str) -> str:
    """The program that an image is named after, as in `amazon/aws-cli`, unless its first argument is a command."""
    name = image.partition("@")[0].rpartition("/")[2].partition(":")[0]
    if not _family(name):
        name = name.removesuffix("-cli")
    if not first_argument or first_argument.startswith("-"):
        return name
    if "/" not in image or not _family(name):  # Official images, such as `python`, take a whole command.
        return ""
    if first_argument == "rm" and _family(name) == "cloud":  # There it is a subcommand, as in `minio/mc rm`.
        return name
    is_command = "/" in first_argument or _family(first_argument)
    return "" if is_command else name


def _family(name: str) -> str:
    """The module or package that describes a program, or ""."""
    _, module = module_of(name)
    return module.partition(".")[0]


def env_file(call: Call, path: str) -> dict[str, str]:
    """A secret's value is a hole, and so may its name be."""
    from safeshell.known.settings_text import dotenv_variables  # lazy

    text = call.data(path) or ""
    variables = dotenv_variables(text)
    for line in text.splitlines():
        name, _, value = line.strip().partition("=")
        if not is_known(name) and not name.startswith("#"):
            variables[unknown("name", NAME)] = value or line
    return variables
