"""Platforms that host applications, databases and secrets, and run commands and SQL on them."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, prints_secret
from safeshell.world.effects import Code, Place, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RESETS = """
    supabase|neon|neonctl db|branches reset
    supabase stop --no-backup
    supabase migration down
    heroku pg:reset|pg:backups:restore|pg:copy
    firebase firestore:delete|firestore:databases:delete|database:remove
"""
DESTRUCTIONS = """
    bq rm
    vagrant destroy
    heroku|netlify|ntl|firebase destroy|*:destroy|*:delete
    heroku|netlify|ntl addons:remove
    firebase hosting:disable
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
    supabase projects api-keys
    doppler|infisical secrets unless ... set|upload|download unless --only-names
    doppler|infisical secrets download --no-file
    doppler|infisical export
"""
destroys("database.destroy", RESETS)
destroys("cloud.destroy", DESTRUCTIONS)
prints_secret(SECRETS)

PLATFORM = "-a|--app= -c|-C|--command= -f|--file= -r= -s|--service= -e|--environment= --zone= --project="
SQL_VERBS = frozenset(("pg:psql", "psql", "execute", "shell", "query", "connect"))


@program("heroku fly flyctl railway wrangler turso supabase bq vagrant", PLATFORM)
def platform(call: Call) -> Effects:
    place = Place(call.value("--app") or call.name)
    verb = call.operand(0)
    if verb == "run" and call.name == "railway":  # It runs here, with the service's variables.
        yield Run(_after_run(call))
    elif verb == "run" and call.name == "heroku":
        yield Code(place=place).of("shell", " ".join(_after_run(call)))
    elif verb == "ssh":
        yield Code(place=place).of("shell", call.value("--command"))
    elif verb in SQL_VERBS or call.operand(1) in SQL_VERBS:
        from safeshell.programs.databases.clients import run_sql  # lazy

        script = call.text(call.value("--file", "-")) or ""
        yield from run_sql(call, [call.value("--command"), script, *call.operands[1:]])
    else:
        yield from by_table(call)


def _after_run(call: Call) -> list[str]:
    return call.sub(call.args[call.args.index("run") + 1 :], PLATFORM, "ordered").operands


@program("doppler infisical", "--command= -p|--project= -c|--config= --env=")
def secrets_manager(call: Call) -> Effects:
    if call.operand(0) != "run":
        yield from by_table(call)
    elif call.has("--command"):
        yield Code().of("shell", call.value("--command"))
    else:
        yield Run(call.operands[1:])
