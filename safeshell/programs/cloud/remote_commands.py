"""Tools that run a command on servers: kamal, ansible's single tasks, and the kin of ssh."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, prints_secret
from safeshell.world.effects import Code, Place, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

REMOVALS = """
    kamal remove
    kamal app|accessory|proxy remove
"""
SECRETS = """
    kamal config
    kamal secrets print|fetch|extract
    ansible-vault view
    ansible-vault decrypt --output=-
"""
destroys("cloud.destroy", REMOVALS)
prints_secret(SECRETS)

ANSIBLE = """-m|--module-name= -a|--args= -C|--check|--list-hosts -i|--inventory= -u|--user= -l|--limit= -f|--forks=
    -e|--extra-vars= --become-user= --private-key= -c|--connection="""


@program("kamal", "-d|--destination= -c|--config-file= -r|--roles= -h|--hosts= --version= -e|--env=")
def kamal(call: Call) -> Effects:
    group = call.operand(0)
    if call.operand(1) == "exec":
        words = call.operands[3 if group == "accessory" else 2 :]  # An accessory is named first.
        yield Code(place=Place("kamal's servers")).of("shell", " ".join(words))
    else:
        yield from by_table(call)


@program("ansible", ANSIBLE)
def ansible(call: Call) -> Effects:
    module = call.value("--module-name", "command").rpartition(".")[2]
    hosts = call.operand(0)
    place = None if hosts == "localhost" else Place(hosts)
    if call.has("--check"):
        return
    if module in ("command", "shell", "raw"):
        yield Code(place=place).of("shell", call.value("--args"))
    elif module == "file" and "state=absent" in call.value("--args").split():
        for word in call.value("--args").split():
            name, _, path = word.partition("=")
            if name in ("path", "dest", "name"):
                yield Run(["rm", "-r", "--", path.strip("'\"")], place=place)


@program("tsh tailscale", style="raw")
def with_ssh(call: Call) -> Effects:
    if "ssh" in call.args:
        yield Run(["ssh", *call.args[call.args.index("ssh") + 1 :]]).as_last()


@program("pssh parallel-ssh pdsh", "-h|--hosts|-H|--host|-w= -l|-p|-o|-e|-t|-O|-x|-X|-f|-R=", "ordered")
def on_many(call: Call) -> Effects:
    yield Code(place=Place(call.value("--hosts", "the hosts"))).of("shell", " ".join(call.operands))
