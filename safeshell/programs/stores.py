"""Stores that don't speak SQL: key-value, document, graph and time-series databases, queues and backups."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, is_listing
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DATABASES = """
    influx|influxdb3 delete
    influx|influxdb3 bucket|org delete
    influx|influxdb3 restore --full
    etcdctl del --prefix|--from-key
    # Two keys are a range.
    etcdctl del * *
    etcdctl rm -r|--recursive
    etcdctl member remove
    consul kv delete -recurse|--recurse
    consul snapshot restore
    zkCli|zkCli.sh|zookeeper-shell|zookeeper-shell.sh ... deleteall|rmr
    nodetool clearsnapshot|truncatehints
    nodetool decommission|removenode|assassinate
    neo4j-admin ... load|restore|import --force|--overwrite-destination
    memflush|memcflush unless --version
"""
QUEUES = """
    kafka-topics|kafka-topics.sh --delete
    kafka-consumer-groups|kafka-consumer-groups.sh --delete|--delete-offsets|--execute
    kafka-delete-records|kafka-delete-records.sh --offset-json-file
    rpk|kaf|pulsar-admin topic|topics|group|namespaces|tenants|cluster delete*|trim*|truncate|clear-backlog
    nats stream|str|s|kv|object|obj|consumer purge|rm|del|delete
    rabbitmqctl reset|force_reset
    rabbitmqctl purge_queue|delete_queue|delete_vhost
    rabbitmqadmin purge
    rabbitmqadmin delete queue|vhost|exchange|stream
    rabbitmqadmin queues|vhosts|exchanges|streams purge|delete*
    celery|rq purge|empty
    celery amqp queue.purge|queue.delete
"""
BACKUPS = """
    restic|rustic|resticprofile|autorestic forget|prune unless -n
    restic|rustic|resticprofile|autorestic rewrite --forget unless -n
    restic|rustic|resticprofile|autorestic restore --delete
    restic|rustic|resticprofile|autorestic key remove
    borg|borgmatic delete|prune|compact|rdelete|repo-delete unless -n|--cache-only
    kopia snapshot|snap delete|rm|remove|expire --delete|--unsafe-ignore-source
    kopia blob|content|manifest delete|remove|rm
    duplicity remove-* --force
    duplicacy|bupstash prune|rm|remove unless -d
    rdiff-backup --remove-older-than
    rdiff-backup remove
    tarsnap -d|--nuke
    pgbackrest expire|stanza-delete
    barman delete
    wal-g delete --confirm
    proxmox-backup-client prune|forget
    proxmox-backup-client snapshot|group forget
"""
destroys("database.destroy", DATABASES)
destroys("database.destroy", QUEUES)
destroys("system.storage", BACKUPS)
program("etcdctl", "--endpoints|--user|--password|--cacert|--cert|--key|-w|--write-out|--command-timeout=")(by_table)

REDIS = """-h|-p|-a|--pass|-n|-u|-s|-r|-i|-t|-d|-D|--user|--sni|--cacert|--cacertdir|--cert|--key|--tls-ciphers=
    --cluster=="""
CYPHER = "-f|--file= -a|--address|--uri|-u|--username|-p|--password|-d|--database|-P|--param|--format|--host|--port="
SCRIPT_SHELL = """--eval|-e|--javascript.execute-string= -f|--file|--javascript.execute= -u|-p|--host|--port="""
STRING = r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?"""
LINE_COMMENT = r"//.*"
BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"


@program("redis-cli valkey-cli keydb-cli", REDIS)
def redis(call: Call) -> Effects:
    lines = [" ".join(call.operands)] if call.operands else call.lines("-")
    for line in lines:
        verb, _, rest = line.strip().lower().partition(" ")
        if _deletes_keys_in_bulk(call, verb, rest):
            yield Act("database.destroy", f"Deletes keys in bulk: {verb}")


def _deletes_keys_in_bulk(call: Call, verb: str, rest: str) -> bool:
    if verb in ("del", "unlink"):
        return is_listing(call.operands)
    if verb == "eval":
        lists_keys = "'keys'" in rest.replace('"', "'")
        return "flush" in rest or (lists_keys and "del" in rest)
    if verb == "shutdown":
        return rest == "nosave"
    return verb in ("flushall", "flushdb", "graph.delete")


def script_shell(names: str, *wipes: str, line_end: str = "\n") -> None:
    """Registers a store's shell by how its statements that take a whole database or collection read.

    `wipes` are regular expressions, for the code without its blanks, comments and strings.
    """

    @program(names, SCRIPT_SHELL)
    def describe(call: Call) -> Effects:
        import re  # lazy

        files = call.values("--file") + [word for word in call.operands if word.endswith((".js", ".groovy", ".surql"))]
        text = line_end.join([*call.values("--eval"), *call.lines(*files, "-")])
        code = re.sub(rf"\s+|{LINE_COMMENT}|{BLOCK_COMMENT}|{STRING}", "", text)
        if found := re.search("|".join(wipes), code):
            yield Act("database.destroy", f"Destroys a whole collection or database: {found[0].strip('.;:({})')}")


script_shell(
    "mongosh mongo",
    r"\.drop(Database|AllUsers)?\(",
    r"\.(deleteMany|remove|updateMany)\((\{\}|\))",  # with an empty filter
    r"\(\{drop(Database)?:",  # through runCommand
)
script_shell("arangosh", r"\._?(drop|dropDatabase|truncate)\(")
script_shell("gremlin gremlin.sh", r"\.[VE]\(\)(\.hasLabel\(\))?\.drop\(")
script_shell("hbase", r"(^|;)(drop|truncate)(_all|_preserve|_namespace)?(;|$)", line_end=";")
script_shell("surreal", r"(?i)(^|;)remove(table|database|namespace|db|ns)")


@program("cypher-shell mgconsole", CYPHER)
def cypher(call: Call) -> Effects:
    import re  # lazy

    text = "\n".join([*call.operands, *call.lines(*call.values("--file"), "-")]).upper()
    # A batching procedure takes its statements as strings. Anywhere else a string is only data.
    ignored = "[\"']" if "APOC.PERIODIC." in text else f"{STRING}|{LINE_COMMENT}"
    for statement in re.sub(ignored, " ", text).split(";"):
        selection, *deleted = re.split(r"(?<![\w.:$])DELETE\s", statement, maxsplit=1)
        is_narrowed = re.search(r"\bWHERE\b|\{\s*+\w++\s*+:", selection)  # by a condition, or by a property
        if deleted and not is_narrowed:
            yield Act("database.destroy", "Deletes every node or relationship that a bare pattern matches")
        elif re.match(r"\s*+(DROP|CREATE\s++OR\s++REPLACE)\s++(COMPOSITE\s++)?(DATABASE|GRAPH)", statement):
            yield Act("database.destroy", "Drops a graph database")


@program("influx", "-execute|--execute= -database|-host|-port|-username|-password|-format|-precision=", "words")
def influx(call: Call) -> Effects:
    from safeshell.programs.databases.clients import run_sql  # lazy

    yield from run_sql(call, call.values("-execute") or [call.stdin or ""])
    yield from by_table(call)
