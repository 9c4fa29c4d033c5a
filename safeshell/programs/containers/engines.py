"""Docker, its look-alikes, and managers of local virtual machines."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.containers import AN_ID
from safeshell.programs.subcommands import FOR_A_CLUSTER, by_table, destroys, is_listing, prints_secret
from safeshell.world.effects import Act, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

REMOVALS = """
    docker|podman|nerdctl|finch volume rm|remove|prune
    docker|podman|nerdctl|finch system prune|reset
    docker|podman|nerdctl|finch container|pod prune
    docker|podman|nerdctl|finch image prune -a|--all
    docker|podman|nerdctl|finch ... rm|rmi|remove -a|--all
    docker|podman|nerdctl|finch ... rm|rmi|remove -v|--volumes
    docker|podman|nerdctl|finch compose down -v|--volumes
    docker|podman|nerdctl|finch machine rm|reset
    docker-compose|podman-compose down|rm -v|--volumes
    docker|podman|nerdctl|finch compose up -V|--renew-anon-volumes
    docker-compose|podman-compose up -V|--renew-anon-volumes
    colima|limactl|multipass|lxc|incus delete|purge
"""
SWARM_REMOVALS = """
    docker stack rm|remove|down
    docker service|secret|config|node rm|remove
    docker swarm leave -f|--force
"""
destroys("container.destroy", REMOVALS)
destroys("cluster.destroy", SWARM_REMOVALS, hint=FOR_A_CLUSTER)
prints_secret("docker swarm join-token|unlock-key")

ENGINE = """-H|--host|-c|--context|--config|-l|--log-level|--tlscacert|--tlscert|--tlskey=
    -n|--namespace|--connection|--url|--root="""
COMPOSE = "-f|--file= -p|--project-name= --profile= --env-file= --project-directory= --ansi= --progress= --parallel="
REMOVING = "-a|--all -v|--volumes -V|--renew-anon-volumes"  # the options that make a command remove more
READING_VERBS = ("run", "exec", "up", "config", "convert")  # of compose: its file says what they do


@program("docker podman nerdctl finch", ENGINE, "ordered")
@program("docker-compose podman-compose", COMPOSE, "ordered")
def docker(call: Call) -> Effects:
    words = call.operands
    compose = call if call.name.endswith("compose") else None
    if call.operand(0) == "compose":
        compose = call.sub(words[1:], COMPOSE, "ordered")
        words = compose.operands
    if words[:1] in (["container"], ["image"]):  # `docker container rm` is `docker rm`.
        words = words[1:]
    verb, *rest = words or [""]
    leading = call.args[: len(call.args) - len(rest)]

    if compose and verb in READING_VERBS and "--dry-run" not in leading:
        from safeshell.programs.containers.compose import follow  # lazy

        yield from follow(compose, verb, rest)
        if verb == "up":
            yield from _by_table(call)
    elif compose and verb == "down" and _is_test_stack(call, compose):
        return
    elif verb in ("run", "exec") and "--dry-run" not in leading:
        yield from _run_inside(call, verb, rest)
    elif verb in ("login", "create") or "dangling=true" in "".join(rest):
        yield Print(AN_ID)  # Nothing of the input, and no listing of things that matter.
        yield from _by_table(call)
    elif verb in ("rm", "rmi", "remove") and is_listing(rest):
        yield Act("container.destroy", "Removes every container or image in a listing")
    elif verb == "cp" and len(rest) > 1:
        yield from _copy(call, source=rest[-2], target=rest[-1])
    else:
        yield from _by_table(call)


def _run_inside(call: Call, verb: str, words: list[str]) -> Effects:
    """`words` are those after `run` or `exec`."""
    from safeshell.programs.containers.inside import Container, image_program, read_options, start  # lazy

    options = read_options(call, words)
    container = Container(is_new=verb == "run")
    if verb == "exec" and options.operand(1) in ("env", "printenv"):
        from safeshell.programs.containers.compose import container_named  # lazy

        container = container_named(call, options.operand(0)) or container
    if entrypoint := image_program(options.operand(0), options.operand(1)):
        container.entrypoint = [entrypoint]
    return start(options, container)


def _is_test_stack(call: Call, compose: Call) -> bool:
    """The engine's own options may point at another machine."""
    if (call is not compose and call.given) or not (compose.given or compose.assigned()):
        return False
    from safeshell.programs.containers.stacks import is_test_stack  # lazy

    return is_test_stack(compose)


def _by_table(call: Call) -> Effects:
    """The engine's grammar stops at the first subcommand, but rows need the options after it too."""
    whole = call.sub(call.args, REMOVING)
    for effect in by_table(whole):
        if isinstance(effect, Act) and effect.rule == "container.destroy":
            effect.what = " ".join([effect.what, *[name for name in ("-a", "-v", "-V") if whole.has(name)]])
        yield effect


def _copy(call: Call, source: str, target: str) -> Effects:
    """A copy out of a container replaces what is here."""
    _container, colon, path = source.partition(":")
    if colon and target != "-":
        name = path.rpartition("/")[2]
        yield Write(f"{target}/{name}" if call.kind(target) == "dir" else target)
