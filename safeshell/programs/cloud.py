"""Clouds, hosting platforms and infrastructure tools."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, unknown
from safeshell.base.paths import basename
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, table
from safeshell.programs.verbs import is_rehearsal
from safeshell.world.effects import Act, Code, Delete, MakeDirectory, Place, Print, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DATABASES = """
    supabase neon neonctl: db|branches reset; stop --no-backup; migration down
    heroku: pg:reset|pg:backups:restore|pg:copy
    firebase: firestore:delete|firestore:databases:delete|database:remove
"""
DESTROYS = """
    aws: * delete*|terminate-*|purge-*|batch-delete*|admin-delete-* !delete-message*|delete-tags|delete-change-set
    aws: s3 rm|rb; * deregister-image|schedule-key-deletion|close-account|release-address
    gcloud: ^config|components|help ... delete|destroy|rm|purge|bulk-delete|batch-delete|delete-all|delete-now
    gcloud: ... delete-instances|delete-version; ... sql backups restore
    gsutil s3cmd mc mcli b2 azcopy bq: rm|rb|del|remove|delete*|removebucket*; bucket delete
    az azd: ^config|cache|cdn|afd ... delete|delete-batch|delete-instances|purge|flush; down
    az: storage remove; storage blob sync; deployment group create ... Complete|complete
    rclone: purge|delete|deletefile|cleanup !-n; dedupe !-n !list
    terraform tofu terragrunt: destroy; run* destroy; ... apply -destroy|--destroy|-auto-approve|--auto-approve; apply <
    terraform tofu terragrunt: apply * !--terragrunt-*; state rm|push; workspace delete; force-unlock
    pulumi: destroy|down|dn; up|update -y|--yes|-f|--skip-preview; stack|env rm; state delete
    cdk cdktf: destroy; deploy --require-approval|--auto-approve
    serverless sls sst sam amplify copilot eb vagrant: remove|delete|destroy|terminate; app|env|svc delete|remove
    heroku netlify ntl firebase: destroy|*:destroy|*:delete|addons:remove|hosting:disable
    fly flyctl doctl hcloud linode-cli vultr-cli scw civo oci: ... destroy|delete|rm|terminate !auth|context
    vercel vc: remove|rm; project|projects|domains|dns|env|blob|alias rm|remove|del
    wrangler supabase turso neon neonctl pscale railway render doppler infisical: ... delete|destroy|rm|down|wipe
"""
SECRETS = """
    aws: secretsmanager get-secret-value|batch-get-secret-value; ssm get-parameter* --with-decryption
    aws: configure export-credentials; configure get *secret_access_key|*session_token; iam create-access-key
    aws: sts assume-role*|get-federation-token; * get-*-credentials|get-credentials*|get-password-data
    aws: * get-login-password|get-authorization-token|get-session-token|get-token|generate-db-auth-token
    gcloud: ... print-*-token|get-auth-string; ... secrets versions access !--out-file
    az: account get-access-token; keyvault secret show; ... keys list; ... credential show|reset; ad sp create-for-rbac
    az: storage|iot * show-connection-string; ... list-keys|list-connection-strings|list-publishing-*|list-credentials
    rclone: config show|dump
    heroku: auth:token|config|pg:credentials:url; config:get *KEY|*TOKEN|*SECRET|*PASSWORD|DATABASE_URL
    fly flyctl turso doctl: auth token
    railway: variables !--set !set
    supabase: projects api-keys
    pulumi: ... --show-secrets
    doppler infisical: secrets !set|upload|download !--only-names; secrets download --no-file; export
"""
table("database.destroy", DATABASES)
table("cloud.destroy", DESTROYS)
table("secret", SECRETS)
TERRAFORM = "-var|-var-file|-target|-replace|-exclude|-state|-parallelism|-lock-timeout|--working-dir="
STORAGE = """--include|--exclude|--filter|--include-from|--exclude-from|--filter-from|--files-from= --profile= --region=
    --endpoint-url|--backup-dir|--config|--log-file|--ca-bundle|--project|--output|-h|-o= -r|-R|--recursive -n
    -d|--delete|--delete-removed|--delete-unmatched-destination-objects|--remove"""
TRANSFERS = ("cp", "mv", "sync", "rsync", "copy", "copyto", "move", "moveto", "put", "get", "cat", "rcat")


@program("terraform tofu terragrunt", TERRAFORM, "words")
def terraform(call: Call) -> Effects:
    call.take_options_from("TF_CLI_ARGS", *[f"TF_CLI_ARGS_{word}" for word in call.operands[:3]])
    yield from by_table(call)


@program("pulumi")
def pulumi(call: Call) -> Effects:
    environment = call.environment()
    if any(environment.get(name) in ("1", "true") for name in ("PULUMI_SKIP_CONFIRMATIONS", "PULUMI_OPTION_YES")):
        call.args.insert(0, "--yes")
    yield from by_table(call)


@program("aws gcloud gsutil rclone s3cmd azcopy", STORAGE)
def storage(call: Call) -> Effects:
    # Too many options take a value to list them. What follows an unlisted one counts only if it names something.
    unlisted = set(call.unlisted)
    values = {word for before, word in zip(call.args, call.args[1:], strict=False) if before in unlisted}
    values -= {*TRANSFERS, "s3", "storage", "-"}
    words = [word for word in call.operands if word not in values or ":" in word or call.kind(word)]
    if call.name in ("aws", "gcloud"):
        words = words[1:] if words[:1] in (["alpha"], ["beta"]) else words
        words = words[1:] if words[:1] in (["s3"], ["storage"]) else []
    if len(words) < 2 or words[0] not in TRANSFERS or is_rehearsal(call):
        yield from by_table(call)
        if call.name == "gcloud" and "ssh" in call.operands[:3]:
            yield from platform(call.sub(call.args[call.args.index("ssh") :], PLATFORM))
    elif not (call.has("-n") and ("sync" in words[0] or call.name == "rclone")):
        verb, *sources, target = [*words, "-"] if words[0] == "cat" else words
        mirrors = "sync" in verb and (call.has("-d") or call.name == "rclone")
        if ":" in target:
            # With a filter, a folder's secrets may well stay behind.
            sent = [s for s in sources or ["-"] if call.kind(s) != "dir" or not call.has("-x", "--include")]
            yield Send("".join([call.taints(source) for source in sent if ":" not in source]), target)
            if mirrors:
                yield Act("cloud.destroy", f"Deletes whatever else is in {target}")
        elif sources and ":" in sources[0]:
            content = unknown(sources[0], DOWNLOADED)
            for name in call.disk.entries(call.path(target)) if mirrors else ():
                yield Delete(f"{target}/{name}", recursive=True)
            if target == "-":
                yield Print(content)
            elif "sync" in verb or call.has("-r") or verb in ("copy", "move"):
                yield MakeDirectory(target, content)
            else:
                yield Write(f"{target}/{basename(sources[0])}" if call.kind(target) == "dir" else target, content)
        elif mirrors:
            yield Run(["rsync", "-r", "--delete", *[source + "/" for source in sources], target])


PLATFORM = "-a|--app= -c|-C|--command= -f|--file= -r= -s|--service= -e|--environment= --zone= --project="


@program("heroku fly flyctl railway wrangler turso supabase bq vagrant", PLATFORM)
@program("doppler infisical", "--command= -p|--project= -c|--config= --env=")
def platform(call: Call) -> Effects:
    """Besides their tables, these run commands and SQL on what they host."""
    words, place = call.operands, Place(call.value("-a") or call.name)
    if words[:1] == ["run"] and call.name in ("doppler", "infisical"):
        yield Code().of("shell", call.value("--command")) if call.has("--command") else Run(words[1:])
    elif words[:1] == ["run"] and call.name in ("heroku", "railway"):
        command = call.sub(call.args[call.args.index("run") + 1 :], PLATFORM, "ordered").operands
        yield Run(command) if call.name == "railway" else Code(place=place).of("shell", " ".join(command))
    elif words[:1] == ["ssh"]:
        yield Code(place=place).of("shell", call.value("-c"))
    elif not {"pg:psql", "psql", "execute", "shell", "query", "connect"}.isdisjoint(words[:2]):
        from safeshell.programs.databases import run_sql  # lazy

        yield from run_sql(call, [call.value("-c"), call.text(call.value("-f", "-")) or "", *words[1:]])
    else:
        yield from by_table(call)
