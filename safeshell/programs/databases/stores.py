"""Stores that don't speak SQL: key-value, document, graph and time-series databases, queues and backups."""

from __future__ import annotations

from safeshell.languages.sql.locations import at_location, on_server
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, is_listing
from safeshell.world.database_effects import ChangeData, Database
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
    kopia snapshot|snap delete|rm|remove|expire --delete|--unsafe-ignore-source
    kopia blob|content|manifest delete|remove|rm
    duplicity remove-* --force
    duplicacy|bupstash prune|rm|remove unless -d
    rdiff-backup --remove-older-than
    rdiff-backup remove
    tarsnap -d|--nuke
    pgbackrest expire|stanza-delete
    pgbackrest restore --delta|--force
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
REDIS_WRITES = frozenset(
    """set setex psetex setnx setrange setbit mset msetnx getset getdel append incr incrby incrbyfloat decr decrby del
    unlink rename renamenx move copy restore expire pexpire expireat persist hset hsetnx hmset hdel hincrby lpush rpush
    lpop rpop lset lrem ltrim linsert lmove sadd srem spop smove zadd zrem zincrby zpopmin zpopmax zremrangebyscore
    zremrangebyrank xadd xdel xtrim pfadd geoadd swapdb json.set json.del""".split()
)
CYPHER = "-f|--file= -a|--address|--uri|-u|--username|-p|--password|-d|--database|-P|--param|--format|--host|--port="
SCRIPT_SHELL = """--eval|-e|--javascript.execute-string= -f|--file|--javascript.execute= -u|-p|--port=
    --host= --username|--password|--authenticationDatabase="""
STRING = r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?"""
MONGO_SWITCH = r"""\buse[ (]+["']?([\w-]+)|\b(?:getSiblingDB|getDB|connect)\((?:["']([\w-]+)["']\))?"""
LINE_COMMENT = r"//.*"
BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"


@program("redis-cli valkey-cli keydb-cli", REDIS)
def redis(call: Call) -> Effects:
    lines = [" ".join(call.operands)] if call.operands else call.lines("-")
    for line in lines:
        verb, _, rest = line.strip().lower().partition(" ")
        if _deletes_keys_in_bulk(call, verb, rest):
            yield ChangeData(_redis_server(call), f"Deletes keys in bulk: {verb}", destroys=True)
        elif verb in REDIS_WRITES:
            yield ChangeData(_redis_server(call), f"Changes keys with {verb}")


def _redis_server(call: Call) -> Database:
    return at_location(call.value("-u"), call, on_server(call, "", call.value("-h"), ""))


def _deletes_keys_in_bulk(call: Call, verb: str, rest: str) -> bool:
    if verb in ("del", "unlink"):
        return is_listing(call.operands)
    if verb == "eval":
        lists_keys = "'keys'" in rest.replace('"', "'")
        return "flush" in rest or (lists_keys and "del" in rest)
    if verb == "shutdown":
        return rest == "nosave"
    return verb in ("flushall", "flushdb", "graph.delete")


def script_shell(names: str, *wipes: str, writes: str = "", line_end: str = "\n") -> None:
    """Registers a store's shell by how its statements that take a whole database or collection read.

    `wipes` are regular expressions, for the code without its blanks, comments and strings. `writes` is one for
    lesser changes.
    """

    @program(names, SCRIPT_SHELL)
    def describe(call: Call) -> Effects:
        import re  # lazy

        files = call.values("--file") + [word for word in call.operands if word.endswith((".js", ".groovy", ".surql"))]
        text = line_end.join([*call.values("--eval"), *call.lines(*files, "-")])
        code = re.sub(rf"\s+|{LINE_COMMENT}|{BLOCK_COMMENT}|{STRING}", "", text)
        if found := re.search("|".join(wipes), code):
            what = f"Destroys a whole collection or database: {found[0].strip('.;:({})')}"
            yield from [ChangeData(database, what, destroys=True) for database in _shell_databases(call, text)]
        elif writes and (found := re.search(writes, code)):
            what = f"Changes documents with {found[0].strip('.(')}"
            yield from [ChangeData(database, what) for database in _shell_databases(call, text)]


def _shell_databases(call: Call, text: str) -> list[Database]:
    """The one that the shell is given, and those that Mongo's code switches to."""
    import re  # lazy

    if not call.name.startswith("mongo"):
        return [Database(host=call.value("--host"))]
    address = next((word for word in call.operands if not word.endswith(".js")), "")
    if "/" in address and "://" not in address:
        address = f"mongodb://{address}"
    given = at_location(address, call, on_server(call, "", call.value("--host"), ""))
    switches = list(re.finditer(MONGO_SWITCH, text))
    others = [given.named(switch[1] or switch[2] or "") for switch in switches]
    is_left_at_once = switches and switches[0][0].startswith("use") and not text[: switches[0].start()].strip()
    return others if is_left_at_once else [given, *others]


script_shell(
    "mongosh mongo",
    r"\.drop(Database|AllUsers)?\(",
    r"\.(deleteMany|remove|updateMany)\((\{\}|\))",  # with an empty filter
    r"\(\{drop(Database)?:",  # through runCommand
    writes=r"\.((insert|update|delete|replace)(One|Many)?|remove|bulkWrite|find(One)?And\w+|(create|drop)Index\w*)\(",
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


@program("mongorestore mongoimport", "--uri= -h|--host= -d|--db= --drop --dryRun -c|--collection= --file= -u= -p=")
def mongo_loader(call: Call) -> Effects:
    url = call.value("--uri") or next((word for word in call.operands if "://" in word), "")
    database = at_location(url, call, Database("", call.value("--host"), call.value("--db")))
    if call.has("--drop") and not call.has("--dryRun"):
        yield ChangeData(database, "Drops each collection before it loads it", destroys=True)
    elif not call.has("--dryRun"):
        yield ChangeData(database, "Loads documents")
