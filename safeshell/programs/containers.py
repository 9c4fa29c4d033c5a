"""Containers and clusters. What runs inside one is followed in its own place."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, show, unknown
from safeshell.base.options import Grammar
from safeshell.programs import program
from safeshell.programs.index import module_of
from safeshell.programs.subcommands import by_table, is_listing, table
from safeshell.world.effects import Act, Place, Print, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CONTAINERS = """
    docker podman nerdctl finch: volume rm|remove|prune; system prune|reset; container|pod prune; image prune -a|--all
    docker podman nerdctl finch: ... rm|rmi|remove -a|--all|-v|--volumes; compose down -v|--volumes; machine rm|reset
    docker-compose podman-compose: down|rm -v|--volumes
    colima limactl multipass lxc incus: delete|purge
"""
CLUSTERS = """
    docker: stack rm|remove|down; service|secret|config|node rm|remove; swarm leave -f|--force
    kubectl oc k: delete !pod|pods|po|pod/*; delete --all|-A|--all-namespaces|-l|--selector|--field-selector
    kubectl oc k: drain|delete-project; apply --prune; replace --force
    helm helmfile: uninstall|delete|del|un|destroy
    kind k3d minikube eksctl kops argocd flux velero skaffold istioctl kubeadm: ... delete|uninstall|reset !image|cache
    nomad: ... stop -p|--purge; ... delete|purge
"""
SECRETS = """
    kubectl oc k: get secret|secrets|secret/*|secrets/*|secrets,*|*,secrets -o !name|wide|*.metadata.name}
    kubectl oc k docker: config view --raw|--flatten; create token; whoami -t|--show-token; swarm join-token|unlock-key
"""
table("container.destroy", CONTAINERS)
table("cluster.destroy", CLUSTERS)
table("secret", SECRETS)

ENGINE = """-H|--host|-c|--context|--config|-l|--log-level|--tlscacert|--tlscert|--tlskey=
    -n|--namespace|--connection|--url|--root="""
COMPOSE = "-f|--file= -p|--project-name= --profile= --env-file= --project-directory= --ansi= --progress= --parallel="
# Of the hundred long options of `run` and `exec`, all but these flags take a value.
RUN = """-v|--volume= -w|--workdir= -e|--env= -p|-u|-l|-h|-m|-a|-c= -d|--detach --help --dry-run --rm|--init|--tty
    --interactive|--no-healthcheck|--oom-kill-disable|--privileged|--publish-all|--read-only|--sig-proxy|--build
    --use-api-socket|--no-deps|--no-tty|--no-TTY|--quiet-build|--quiet-pull|--remove-orphans|--service-ports
    --use-aliases|--disable-content-trust|--replace|--rmi|--env-host|--no-hosts|--tls-verify|--quiet"""
KUBECTL = """-o|--output|--template= -n|--namespace= --context= --kubeconfig= --cluster= --user= -s|--server= --as=
    -c|--container= -l|--selector= -f|--filename= --image= --env= --as-group= --as-uid= --token= --request-timeout=
    -v|--v= --cache-dir= --certificate-authority= --client-certificate= --client-key= --tls-server-name=
    --pod-running-timeout= --retries="""


@program("docker podman nerdctl finch", ENGINE, "ordered")
@program("docker-compose podman-compose", COMPOSE, "ordered")
def docker(call: Call) -> Effects:
    words, is_compose = call.operands, call.name.endswith("compose")
    if words[:1] == ["compose"]:
        words, is_compose = call.sub(words[1:], COMPOSE, "ordered").operands, True
    verb, *rest = (words[1:] if words[:1] in (["container"], ["image"]) else words) or [""]
    if verb in ("run", "exec") and "--dry-run" not in call.args[: len(call.args) - len(rest)]:
        yield from _inside(call.sub(rest), is_new=verb == "run" and not is_compose)
    elif verb in ("login", "create") or "dangling=true" in "".join(rest):
        yield Print(unknown("an id", NAME) + "\n")  # Nothing of the input, and no listing of things that matter.
        yield from by_table(call.sub(call.args))
    elif verb in ("rm", "rmi", "remove") and is_listing(rest):
        yield Act("container.destroy", "Removes every container or image in a listing")
    elif verb == "cp" and len(rest) > 1 and ":" in rest[-2] and rest[-1] != "-":
        is_directory = call.kind(rest[-1]) == "dir"
        yield Write(f"{rest[-1]}/{rest[-2].partition(':')[2].rpartition('/')[2]}" if is_directory else rest[-1])
    else:
        yield from by_table(call.sub(call.args))


def _mounts(call: Call) -> dict[str, str]:
    """The paths that the container may write through, as `Place` takes them."""
    writable = {}
    for volume in call.values("-v"):
        source, _, rest = volume.partition(":")
        target, _, mode = rest.partition(":")
        if target and "ro" not in mode.split(","):
            writable[target] = source
    for mount in call.values("--mount"):
        fields = dict(field.partition("=")[::2] for field in mount.split(","))
        source = fields.get("source") or fields.get("src", "")
        if source and fields.get("readonly", fields.get("ro")) not in ("", "true", "1"):
            writable[fields.get("target") or fields.get("dst") or fields.get("destination", "")] = source
    return {
        target: call.path(source) if source[:1] in "./" or not is_known(source[:1]) else ""
        for target, source in writable.items()
    }


def _inside(call: Call, is_new: bool) -> Effects:
    valued = [word + "=" for word in call.args if word[:2] == "--" and word.replace("-", "").isalnum()]
    call.read(Grammar(" ".join([*valued, RUN]), "ordered"), call.args)
    if not call.operands or call.has("--help", "--dry-run"):
        return
    name, *words = call.operands
    place = Place(f"the container {show(name)}", _mounts(call), throwaway=is_new and not call.has("--volumes-from"))
    given = (word.partition("=") for word in call.values("-e"))
    env = {key: value if equals else call.environment().get(key) for key, equals, value in given}
    if entrypoint := call.value("--entrypoint", _entrypoint(name, call.operand(1))):
        words.insert(0, entrypoint)
    yield Run(words, cwd=call.value("-w") or None, env=env, place=place, capture=call.has("-d"))
    if call.has("-d"):
        yield Print(unknown("an id", NAME) + "\n")


def _entrypoint(image: str, first: str) -> str:
    """The program that an image is named after, as in `amazon/aws-cli`, unless its first argument is a command."""
    name = image.partition("@")[0].rpartition("/")[2].partition(":")[0]
    name = name if module_of(name)[1] else name.removesuffix("-cli")
    family = module_of(name)[1] if "/" in image else ""  # Official images, such as `python`, take a whole command.
    is_command = "/" in first or (module_of(first)[1] and (family, first) != ("cloud", "rm"))
    return name if first[:1] in ("", "-") or (family and not is_command) else ""


@program("kubectl oc k minikube microk8s k3s", KUBECTL)
def kubectl(call: Call) -> Effects:
    verb, name, *rest = [*call.operands, "", ""]
    if "kubectl" in (verb, name) and call.name in ("minikube", "microk8s", "k3s"):
        words = call.args[call.args.index("kubectl") + 1 :]
        yield Run(["kubectl", *(words[1:] if words[:1] == ["--"] else words)])
    elif verb in ("exec", "rsh", "run", "debug"):
        words = rest[:-2] if call.dashes is None else call.operands[call.dashes :]
        yield Run(words, place=Place(f"the pod {show(name)}", throwaway=verb == "run"))
    elif verb == "cp" and ":" in rest[0]:
        yield Send(call.taints(name), rest[0].partition(":")[0])
    elif verb == "delete" and is_listing(rest):
        yield from by_table(call.sub([*call.args, "--all"], KUBECTL))  # The names come from a listing.
    else:
        yield from by_table(call)
