"""Stores that don't speak SQL: key-value, document, graph and time-series databases, queues and backups."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import by_table, is_listing, table
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DATA = """
    influx influxdb3: delete; bucket|org delete; restore --full
    etcdctl: del --prefix|--from-key|--prefix=true|--from-key=true; del * *; rm -r|--recursive; member remove
    consul: kv delete -recurse|--recurse; snapshot restore
    zkCli zkCli.sh zookeeper-shell zookeeper-shell.sh: ... deleteall|rmr
    nodetool: clearsnapshot|decommission|removenode|assassinate|truncatehints
    neo4j-admin: ... load|restore|import --force|--overwrite-destination|--overwrite-destination=true
    kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh: --delete|--delete-offsets|--execute
    kafka-delete-records kafka-delete-records.sh: --offset-json-file*
    rpk kaf pulsar-admin: topic|topics|group|namespaces|tenants|cluster delete*|trim*|truncate|clear-backlog
    nats: stream|str|s|kv|object|obj|consumer purge|rm|del|delete
    rabbitmqctl: reset|force_reset|purge_queue|delete_queue|delete_vhost
    rabbitmqadmin: purge; delete queue|vhost|exchange|stream; queues|vhosts|exchanges|streams purge|delete*
    celery rq: purge|empty; amqp queue.purge|queue.delete
    memflush memcflush: !--version
"""
BACKUPS = """
    restic rustic resticprofile autorestic: forget|prune !-n; rewrite --forget !-n; restore --delete; key remove
    borg borgmatic: delete|prune|compact|rdelete|repo-delete !-n !--cache-only
    kopia: snapshot|snap delete|rm|remove|expire --delete|--unsafe-ignore-source; blob|content|manifest delete|remove|rm
    duplicity: remove-* --force
    duplicacy bupstash: prune|rm|remove !-d
    rdiff-backup: --remove-older-than*; remove
    tarsnap: -d|--nuke
    pgbackrest: expire|stanza-delete
    barman: delete
    wal-g: delete --confirm
    proxmox-backup-client: prune|forget; snapshot|group forget
"""
table("database.destroy", DATA)
table("system.storage", BACKUPS)
program("etcdctl", "--endpoints|--user|--password|--cacert|--cert|--key|-w|--write-out|--command-timeout=")(by_table)

REDIS = """-h|-p|-a|--pass|-n|-u|-s|-r|-i|-t|-d|-D|--user|--sni|--cacert|--cacertdir|--cert|--key|--tls-ciphers=
    --cluster=="""
REDIS_WIPES = ("flushall", "flushdb", "graph.delete")
CYPHER = "-f|--file= -a|--address|--uri|-u|--username|-p|--password|-d|--database|-P|--param|--format|--host|--port="
SCRIPTS = "--eval|-e|--javascript.execute-string= -f|--file|--javascript.execute= -u|-p|--host|--port="
STRINGS = r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?"""
# Each shell, with how a statement that takes a whole database or collection reads once blanks and strings are gone.
SHELLS = {
    "mongosh mongo": r"\.drop(Database|AllUsers)?\(|\.(deleteMany|remove|updateMany)\((\{\}|\))|\(\{drop(Database)?:",
    "arangosh": r"\._?(drop|dropDatabase|truncate)\(",
    "gremlin gremlin.sh": r"\.[VE]\(\)(\.hasLabel\(\))?\.drop\(",
    "hbase": r"(^|;)(drop|truncate)(_all|_preserve|_namespace)?(;|$)",
    "surreal": r"(?i)(^|;)remove(table|database|namespace|db|ns)",
}


@program("redis-cli valkey-cli keydb-cli", REDIS)
def redis(call: Call) -> Effects:
    for line in [" ".join(call.operands)] if call.operands else call.lines("-"):
        verb, _, rest = line.strip().lower().partition(" ")
        is_bulk = verb in ("del", "unlink") and is_listing(call.operands)
        is_script = verb == "eval" and ("flush" in rest or ("'keys'" in rest.replace('"', "'") and "del" in rest))
        if verb in REDIS_WIPES or is_bulk or is_script or (verb, rest) == ("shutdown", "nosave"):
            yield Act("database.destroy", f"Deletes keys in bulk: {verb}")


@program(" ".join(SHELLS), SCRIPTS)
def script_shell(call: Call) -> Effects:
    import re  # lazy

    files = call.values("-f") + [word for word in call.operands if word.endswith((".js", ".groovy", ".surql"))]
    separator = ";" if call.name == "hbase" else "\n"
    text = separator.join([*call.values("--eval"), *call.lines(*files, "-")])
    code = re.sub(rf"\s+|//.*|/\*(?s:.*?)(?:\*/|\Z)|{STRINGS}", "", text)
    whole = next(pattern for names, pattern in SHELLS.items() if call.name in names.split())
    if found := re.search(whole, code):
        yield Act("database.destroy", f"Destroys a whole collection or database: {found[0].strip('.;:({})')}")


@program("cypher-shell mgconsole", CYPHER)
def cypher(call: Call) -> Effects:
    import re  # lazy

    text = "\n".join([*call.operands, *call.lines(*call.values("-f"), "-")]).upper()
    # A batching procedure takes its statements as strings. Anywhere else a string is only data.
    code = re.sub("[\"']", " ", text) if "APOC.PERIODIC." in text else re.sub(rf"{STRINGS}|//.*", " ", text)
    for statement in code.split(";"):
        selection, *deleted = re.split(r"(?<![\w.:$])DELETE\s", statement, maxsplit=1)
        if deleted and not re.search(r"\bWHERE\b|\{\s*+\w++\s*+:", selection):
            yield Act("database.destroy", "Deletes every node or relationship that a bare pattern matches")
        elif re.match(r"\s*+(DROP|CREATE\s++OR\s++REPLACE)\s++(COMPOSITE\s++)?(DATABASE|GRAPH)", statement):
            yield Act("database.destroy", "Drops a graph database")


@program("influx", "-execute|--execute= -database|-host|-port|-username|-password|-format|-precision=", "words")
def influx(call: Call) -> Effects:
    from safeshell.programs.databases import run_sql  # lazy

    yield from run_sql(call, call.values("-execute") or [call.stdin or ""])
    yield from by_table(call)
