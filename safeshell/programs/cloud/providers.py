"""The command lines of cloud providers and of their object stores."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.cloud import transfers
from safeshell.programs.cloud.platforms import PLATFORM, platform
from safeshell.programs.subcommands import by_table, destroys, exposes, prints_secret
from safeshell.programs.verbs import is_rehearsal
from safeshell.world.effects import Code, Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DESTRUCTIONS = """
    aws * delete* unless ... delete-message*|delete-tags|delete-change-set
    aws * batch-delete*|admin-delete-*
    aws * terminate-*|purge-*
    aws * deregister-image|schedule-key-deletion|close-account|release-address
    aws s3 rm|rb

    gcloud ... delete|destroy|rm|purge unless config|components unless alpha|beta config
    gcloud ... bulk-delete|batch-delete|delete-all|delete-now|delete-instances|delete-version
    gcloud ... sql backups restore
    gcloud ... sql import sql|bak

    az|azd ... delete|delete-batch|delete-instances unless config|cache
    # Purging a content delivery network only empties its cache.
    az|azd ... purge|flush unless config|cache|cdn|afd
    az|azd down
    az storage remove
    az storage blob sync
    # In this mode, whatever the template leaves out is deleted.
    az deployment group create ... Complete|complete
    az deployment group create --mode=Complete|--mode=complete

    doctl|hcloud|linode-cli|vultr-cli|scw|civo|oci ... destroy|delete|rm|terminate unless auth|context
    hcloud|doctl ... rebuild
    oci ... bulk-delete|bulk-delete-versions

    gsutil|s3cmd|mc|mcli|b2|azcopy rm|rb|del|remove|delete*|removebucket*
    gsutil|s3cmd|mc|mcli|b2|azcopy bucket delete
    rclone purge|delete|deletefile|cleanup unless -n
    rclone bisync --force unless -n
    rclone dedupe unless -n unless ... list unless --dedupe-mode=list
"""
SECRETS = """
    aws secretsmanager get-secret-value|batch-get-secret-value
    aws ssm get-parameter* --with-decryption
    aws configure export-credentials
    aws configure get *secret_access_key|*session_token
    aws iam create-access-key
    aws sts assume-role*|get-federation-token
    aws * get-*-credentials|get-credentials*
    aws * get-password-data|get-login-password
    aws * get-authorization-token|get-session-token|get-token|generate-db-auth-token

    gcloud ... print-*-token|get-auth-string
    gcloud ... secrets versions access unless --out-file

    az account get-access-token
    az keyvault secret show
    az ad sp create-for-rbac
    az storage|iot * show-connection-string
    az ... keys list
    az ... credential show|reset
    az ... list-keys|list-connection-strings|list-publishing-*|list-credentials

    doctl auth token
    rclone config show|dump
"""
EXPOSURES = """
    aws s3api put-bucket-acl|put-object-acl ... public-read|public-read-write
    aws s3api put-bucket-acl|put-object-acl --acl=public-read*
    aws ec2 modify-snapshot-attribute ... all unless ... remove
    aws rds modify-db-instance --publicly-accessible
    aws rds modify-db-snapshot-attribute|modify-db-cluster-snapshot-attribute ... all --values-to-add
    gcloud ... add-iam-policy-binding --member=allUsers|--member=allAuthenticatedUsers
    gcloud ... add-iam-policy-binding ... allUsers|allAuthenticatedUsers
    gsutil iam|acl ch ... allUsers:*|AllUsers:* unless -d
    gsutil acl|defacl set public-read*
    az storage container set-permission ... blob|container --public-access
    s3cmd setacl -P|--acl-public
    mc|mcli anonymous|policy set public|download
    rclone link unless --unlink
"""
exposes(EXPOSURES)
destroys("cloud.destroy", DESTRUCTIONS)
prints_secret(SECRETS)


@program("az doctl hcloud", "-o|--output= --context= --config=")
def with_global_options(call: Call) -> Effects:
    """Their values are listed so that they hide no exception."""
    yield from by_table(call)


def _carried_by_aws(call: Call) -> Effects:
    """The SQL and the shell commands that a call hands to a service."""
    if is_rehearsal(call):
        return
    call = call.sub(call.args, "--sql|--query-string= --parameters=")
    if call.has("--sql"):
        from safeshell.programs.databases.clients import run_sql  # lazy

        yield from run_sql(call, call.values("--sql"))
    elif "send-command" in call.operands:  # as `commands=["a","b"]`, or the same in JSON
        listed = call.value("--parameters").partition("commands")[2].strip("\"'=:[]{} ")
        yield Code(place=Place("the instances")).of("shell", listed.replace('", "', "\n").replace('","', "\n"))


@program("aws gcloud gsutil rclone s3cmd azcopy", transfers.OPTIONS)
def provider(call: Call) -> Effects:
    if transfer := transfers.read(call):
        yield from transfers.effects(call, transfer)
        return
    if call.name == "rclone" and call.operand(0) in transfers.DELETING and ":" not in call.operand(1, ":"):
        yield from transfers.delete_here(call)
        return
    yield from by_table(call)
    if call.name == "aws":
        yield from _carried_by_aws(call)
    if call.name == "gcloud" and "ssh" in call.operands[:3]:  # at most `beta compute ssh`
        yield from platform(call.sub(call.args[call.args.index("ssh") :], PLATFORM))
