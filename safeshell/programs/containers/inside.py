"""`docker run` and `docker exec`: the command, and what it can reach of this machine."""

from __future__ import annotations

from safeshell.base.holes import is_known, show
from safeshell.base.options import Grammar
from safeshell.programs.index import module_of
from safeshell.world.effects import Place, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Of the hundred long options of `run` and `exec`, all but the flags here take a value.
RUN = """-v|--volume= --mount= --volumes-from= --entrypoint= -w|--workdir= -e|--env= -p|-u|-l|-h|-m|-a|-c=
    -d|--detach --help --dry-run --rm|--init|--tty
    --interactive|--no-healthcheck|--oom-kill-disable|--privileged|--publish-all|--read-only|--sig-proxy|--build
    --use-api-socket|--no-deps|--no-tty|--no-TTY|--quiet-build|--quiet-pull|--remove-orphans|--service-ports
    --use-aliases|--disable-content-trust|--replace|--rmi|--env-host|--no-hosts|--tls-verify|--quiet"""


def run_inside(call: Call, is_new: bool, detached_output: str) -> Effects:
    """`call` holds the words after `run` or `exec`. A container that `is_new` has no files of its own to lose."""
    valued = [word + "=" for word in call.args if word.startswith("--") and word.replace("-", "").isalnum()]
    call.read(Grammar(" ".join([*valued, RUN]), "ordered"), call.args)
    if not call.operands or call.has("--help", "--dry-run"):
        return
    name, *words = call.operands
    if entrypoint := call.value("--entrypoint", _entrypoint(name, call.operand(1))):
        words.insert(0, entrypoint)
    place = Place(f"the container {show(name)}", _mounts(call), throwaway=is_new and not call.has("--volumes-from"))
    is_detached = call.has("--detach")
    yield Run(words, cwd=call.value("--workdir") or None, env=_variables(call), place=place, capture=is_detached)
    if is_detached:
        yield Print(detached_output)


def _variables(call: Call) -> dict[str, str | None]:
    """`-e NAME` without a value hands on the one from here."""
    settings = (word.partition("=") for word in call.values("--env"))
    return {name: value if equals else call.environment().get(name) for name, equals, value in settings}


def _mounts(call: Call) -> dict[str, str]:
    """The paths that the container may write through, as `Place` takes them."""
    sources = {}
    for volume in call.values("--volume"):  # source:target:mode
        source, _, rest = volume.partition(":")
        target, _, mode = rest.partition(":")
        if target and "ro" not in mode.split(","):
            sources[target] = source
    for mount in call.values("--mount"):  # type=bind,source=…,target=…,readonly
        fields = {name: value for name, _, value in (field.partition("=") for field in mount.split(","))}
        source = fields.get("source") or fields.get("src", "")
        target = fields.get("target") or fields.get("dst") or fields.get("destination", "")
        is_read_only = fields.get("readonly", fields.get("ro")) in ("", "true", "1")
        if source and not is_read_only:
            sources[target] = source
    return {target: "" if _is_volume_name(source) else call.path(source) for target, source in sources.items()}


def _is_volume_name(source: str) -> bool:
    return source[:1] not in ("", ".", "/") and is_known(source[:1])


def _entrypoint(image: str, first_argument: str) -> str:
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
