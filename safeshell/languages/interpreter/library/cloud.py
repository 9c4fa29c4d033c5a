"""The SDKs of cloud providers, whose calls are judged by their verbs."""

from __future__ import annotations

from safeshell.base.addresses import is_loopback
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.values import COMPUTED, Foreign, UnmodelledError, mentions
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

CLOUD_SDKS = """boto3 aioboto3 botocore aws-sdk @aws-sdk google @google-cloud azure @azure kubernetes @kubernetes minio
    firebase_admin firebase-admin""".split()
DESTRUCTIVE_VERBS = ("delete", "terminate", "destroy", "purge", "remove_bucket")
ROUTINE_DELETES = "message tag _pod namespacedpod"  # Queues and clusters do these all day.


@acts("boto3.client|resource")
def cloud_client(machine: Machine, arguments: Arguments) -> Value:
    endpoint = arguments.option_text("endpoint_url")
    if not endpoint or not is_loopback(endpoint):
        raise UnmodelledError
    return Foreign("scratch")


@acts(" ".join([f"{package}.*" for package in CLOUD_SDKS]))
def cloud_call(machine: Machine, arguments: Arguments) -> Value:
    verb = arguments.name.lower().removeprefix("begin_").removeprefix("batch_")
    is_rehearsal = machine.is_mocked or machine.truth(arguments.option("DryRun", "dry_run"))
    if verb.startswith(DESTRUCTIVE_VERBS) and not is_rehearsal and not mentions(verb, ROUTINE_DELETES):
        package = arguments.dotted.partition(".")[0]
        machine.emit(Act("cloud.destroy", f"Calls {arguments.name} of {package}, which destroys cloud resources"))
    return COMPUTED
