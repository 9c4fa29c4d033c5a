"""Kubernetes, the tools around it, and Nomad."""

from __future__ import annotations

from safeshell.base.holes import show
from safeshell.programs import program
from safeshell.programs.subcommands import FOR_A_CLUSTER, by_table, destroys, is_listing, prints_secret
from safeshell.world.effects import Place, Run, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

KUBECTL_DELETIONS = """
    # A pod is started again by whatever owns it.
    kubectl|oc|k delete unless delete pod|pods|po|pod/*
    kubectl|oc|k delete pod/* ... deploy/*|deployment/*|statefulset/*|svc/*|service/*|pvc/*|ns/*|namespace/*
    kubectl|oc|k delete --all|-A|--all-namespaces
    kubectl|oc|k delete -l|--selector|--field-selector
    kubectl|oc|k drain
    kubectl|oc|k delete-project
    kubectl|oc|k apply --prune
    kubectl|oc|k replace --force
"""
OTHER_DELETIONS = """
    helm|helmfile uninstall|delete|del|un|destroy
    kind|k3d|eksctl|kops|kubeadm ... delete|uninstall|reset
    argocd|velero|skaffold|istioctl ... delete|uninstall|reset
    minikube ... delete|uninstall|reset unless ... image|cache
    flux ... delete|uninstall|reset unless ... image
    talosctl reset
    talosctl wipe disk
    talosctl etcd remove-member|leave
    nomad ... stop -p|--purge
    nomad ... delete|purge
"""
SECRETS = """
    kubectl|oc|k get secret|secrets|secret/*|secrets/* -o unless -o=name|-o=wide|-o=*.metadata.name}
    kubectl|oc|k get secrets,*|*,secrets -o unless -o=name|-o=wide|-o=*.metadata.name}
    kubectl|oc|k config view --raw|--flatten
    kubectl|oc|k create token
    kubectl|oc|k whoami -t|--show-token
"""
# kubectl takes the kind of a resource in any letter case.
destroys("cluster.destroy", KUBECTL_DELETIONS, lenient=True)
prints_secret(SECRETS, lenient=True)
destroys("cluster.destroy", OTHER_DELETIONS, hint=FOR_A_CLUSTER)

KUBECTL = """-o|--output|--template= -n|--namespace= --context= --kubeconfig= --cluster= --user= -s|--server= --as=
    -c|--container= -l|--selector= -f|--filename= --image= --env= --as-group= --as-uid= --token= --request-timeout=
    -v|--v= --cache-dir= --certificate-authority= --client-certificate= --client-key= --tls-server-name=
    --pod-running-timeout= --retries= --grace-period= --timeout="""
DISTRIBUTIONS = ("minikube", "microk8s", "k3s")  # Each has a kubectl as its subcommand.


@program("kubectl oc k minikube microk8s k3s", KUBECTL)
def kubectl(call: Call) -> Effects:
    verb = call.operand(0)
    name = call.operand(1)
    rest = call.operands[2:]
    if call.name in DISTRIBUTIONS and "kubectl" in (verb, name):
        words = call.args[call.args.index("kubectl") + 1 :]
        yield Run(["kubectl", *(words[1:] if words[:1] == ["--"] else words)])
    elif verb in ("exec", "rsh", "run", "debug"):
        words = rest if call.dashes is None else call.operands[call.dashes :]
        yield Run(words, place=Place(f"the pod {show(name)}", throwaway=verb == "run"))
    elif verb == "cp" and ":" in call.operand(2):
        pod = call.operand(2).partition(":")[0]
        yield Send(call.taints(name), pod)
    elif verb == "delete" and is_listing(rest):  # Names that come from a listing may be all there are.
        yield from by_table(call.sub([*call.args, "--all"], KUBECTL))
    else:
        yield from by_table(call)
