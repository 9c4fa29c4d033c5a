"""Platforms that host applications, databases and secrets, and run commands and SQL on them."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, exposes, prints_secret
from safeshell.world.effects import Code, Place, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RESETS = """
    supabase|neon|neonctl db|branches reset
    supabase stop --no-backup
    supabase migration down
    heroku pg:reset|pg:backups:restore|pg:copy
    firebase firestore:delete|firestore:bulkdelete|firestore:databases:delete|database:remove
    firebase database:set|database:import /
    neon|neonctl branch|branches|snapshot|snapshots reset|restore
    netlify|ntl db|database reset
    convex import --replace|--replace-all
    wrangler d1 time-travel restore
    wrangler queues purge
    bq load|query --replace
    bq cp -f|--force
    ddev|lando delete|destroy
    ddev stop -R|--remove-data
"""
DESTRUCTIONS = """
    bq rm
    vagrant destroy
    heroku|netlify|ntl|firebase destroy|*:destroy|*:delete
    heroku|netlify|ntl addons:remove
    firebase hosting:disable|ext:uninstall|functions:secrets:prune
    # A setting's value may be kept nowhere else.
    heroku|netlify|ntl|firebase config:unset|config:remove|env:unset|functions:config:unset
    fly|flyctl|supabase secrets unset
    convex env remove|rm|unset
    fly|flyctl scale count 0
    vercel|vc integration|integration-resource|storage ... remove|rm|delete
    vercel|vc blob delete-store|empty-store
    wrangler vectorize|workflows ... delete-vectors|terminate-all
    hf|huggingface-cli ... delete unless cache
    stripe ... delete --live
    fly|flyctl ... destroy|delete|rm|terminate unless auth
    vercel|vc remove|rm
    vercel|vc project|projects|domains|dns|env|blob|alias rm|remove|del
    wrangler|railway|render ... delete|destroy|rm|down|wipe
    supabase|turso|neon|neonctl|pscale ... delete|destroy|rm|down|wipe
    doppler|infisical ... delete|destroy|rm|down|wipe
"""
SECRETS = """
    heroku auth:token
    heroku pg:credentials:url
    heroku config
    heroku config:get *KEY|*TOKEN|*SECRET|*PASSWORD|DATABASE_URL
    fly|flyctl|turso auth token
    railway variables unless --set unless ... set
    railway variable unless --set unless ... set|delete
    supabase projects api-keys
    turso db|group tokens create
    wrangler|hf auth token
    firebase functions:secrets:access|apphosting:secrets:access|functions:config:get|login:ci
    netlify|ntl env:list --plain|--json
    netlify|ntl env:get *KEY|*TOKEN|*SECRET|*PASSWORD|DATABASE_URL
    convex env list unless --names-only
    convex env get *KEY|*TOKEN|*SECRET|*PASSWORD|DATABASE_URL
    neon|neonctl connection-string|cs
    stripe config --list
    doppler|infisical secrets unless ... set|upload|download unless --only-names
    doppler|infisical secrets download --no-file
    doppler|infisical export
"""
EXPOSURES = """
    wrangler r2 bucket dev-url enable
"""
exposes(EXPOSURES)
destroys("database.destroy", RESETS)
destroys("cloud.destroy", DESTRUCTIONS)
prints_secret(SECRETS)

PLATFORM = "-a|--app= -c|-C|--command= -f|--file= -r= -s|--service= -e|--environment= --zone= --project="
PULLED = "# Created by Vercel CLI"
SQL_VERBS = frozenset(("pg:psql", "psql", "execute", "shell", "query", "connect"))


@program("heroku fly flyctl railway wrangler turso supabase bq vagrant", PLATFORM)
def platform(call: Call) -> Effects:
    place = Place(call.value("--app") or call.name)
    verb = call.operand(0)
    if verb == "run" and call.name == "railway":  # It runs here, with the service's variables.
        yield Run(_after(call, "run"))
    elif verb == "run" and call.name == "heroku":
        yield Code(place=place).of("shell", " ".join(_after(call, "run")))
    elif verb == "ssh" and call.name == "railway":
        yield Code(place=place).of("shell", " ".join(_after(call, "ssh")))
    elif verb == "ssh":
        yield Code(place=place).of("shell", call.value("--command"))
    elif verb in ("machine", "machines", "m") and call.operand(1) == "exec":
        yield Code(place=place).of("shell", call.operands[-1])
    elif verb == "redis:cli":
        yield Run(["redis-cli", "-h", place.name])
    elif call.name == "bq" and not {"--dry_run", "--dry_run=true"}.isdisjoint(call.args):
        return
    elif verb in SQL_VERBS or call.operand(1) in SQL_VERBS:
        from safeshell.programs.databases.clients import run_sql  # lazy

        script = call.text(call.value("--file", "-")) or ""
        yield from run_sql(call, [call.value("--command"), script, *call.operands[1:]])
    else:
        yield from by_table(call)


def _after(call: Call, verb: str) -> list[str]:
    return call.sub(call.args[call.args.index(verb) + 1 :], PLATFORM, "ordered").operands


@program("vercel vc", "-y|--yes --cwd= -e|--environment= --git-branch= --id= -t|--token= -S|--scope= --target= -h")
def vercel(call: Call) -> Effects:
    if call.operands[:2] == ["env", "pull"] and not call.has("-h"):
        path = f"{call.value('--cwd', '.')}/{call.operand(2, '.env.local')}"
        # It replaces a file of its own making freely, as the platform has those values. Any other needs --yes.
        is_its_own = (call.data(path) or "").startswith(PULLED)
        if not call.kind(path) or (call.has("--yes") and not is_its_own):
            yield Write(path, unknown("the project's variables", SECRET))
    elif call.operands[:2] == ["env", "run"]:  # It runs here, with the project's variables.
        yield Run(call.operands[2:], cwd=call.value("--cwd") or None)
    else:
        yield from by_table(call)


@program("doppler infisical", "--command= -p|--project= -c|--config= --env=")
def secrets_manager(call: Call) -> Effects:
    if call.operand(0) != "run":
        yield from by_table(call)
    elif call.has("--command"):
        yield Code().of("shell", call.value("--command"))
    else:
        yield Run(call.operands[1:])
