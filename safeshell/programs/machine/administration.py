"""The tools that administer a machine: its storage, power, users, firewall, services and settings."""

from __future__ import annotations

from safeshell.known.applications import VITAL
from safeshell.programs import program
from safeshell.programs.tables import Table
from safeshell.programs.verbs import QUOTED_LENGTH
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DISKS = """
    diskutil ... eraseDisk|eraseVolume|zeroDisk|randomDisk|secureErase|reformat
    diskutil ... partitionDisk|splitPartition
    asr ... restore --erase
"""
STORAGE = """
    diskutil ... delete*|mergePartitions
    tmutil ... delete*|thinlocalsnapshots
    tmutil ... disable
    zfs|zpool ... destroy|rollback|labelclear unless -n
    zfs|zpool ... create -f unless -n
    lvremove|vgremove|pvremove|lvreduce unless -t|--test
    lvm ... lvremove|vgremove|pvremove|lvreduce unless -t|--test
    btrfs|snapper|dmsetup ... delete|del|remove|remove_all|wipe_table
    btrfs|timeshift --delete|--delete-all
    virsh ... undefine --remove-all-storage|--storage*|--wipe-storage
    virsh ... vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert
    trash-empty unless --dry-run|-h|--version
    mdadm --zero-superblock
    mdadm -C|--create
    mdadm -S|--stop
    mdadm --fail|-r|--remove
"""
POWER = """
    shutdown unless -c|-k|--show
    reboot|poweroff|halt unless -w|--wtmp-only
    init|telinit ... 0|1|6|s
    systemctl|loginctl ... poweroff|halt|reboot|soft-reboot|kexec unless --dry-run
    systemctl|loginctl ... suspend|suspend-then-hibernate|hibernate|hybrid-sleep unless --dry-run
    systemctl|loginctl ... rescue|emergency unless --dry-run
    systemctl ... start ... reboot.target|poweroff.target unless --dry-run
    launchctl ... reboot
    pmset ... sleepnow
    kexec -e|--exec
"""
KILLS = """
    killall5|slay
    loginctl ... terminate-*|kill-*
"""
USERS = """
    useradd|adduser|userdel|deluser|usermod|chpasswd unless -h
    groupadd|addgroup|groupdel|delgroup|groupmod|gpasswd unless -h
    passwd|visudo|vipw unless -S|--status|-c|--check|-h|-V
    chage|chsh unless -l|--list*|-h
    dscl -create|-delete|-append|-passwd
    dseditgroup ... edit
    sysadminctl -addUser|-deleteUser|-resetPasswordFor
    ssh-copy-id unless -n|-h
    setcap unless -v
"""
NETWORK = """
    iptables|ip6tables|iptables-legacy|iptables-nft -F|--flush
    iptables|ip6tables|iptables-legacy|iptables-nft -P|--pol*
    iptables|ip6tables|iptables-legacy|iptables-nft -A|--app*|-I|--ins*|-R
    iptables|ip6tables|iptables-legacy|iptables-nft -D|-X|--del*
    iptables-restore|ip6tables-restore|ifdown unless --test
    # A whole command may be one quoted word.
    nft ... flush*|delete*|destroy*|add*|insert*|replace* unless -c|--check
    nft -f unless -c|--check
    ufw ... disable|enable|reset|default unless --dry-run
    ufw ... allow|deny|reject|limit|delete|insert unless --dry-run
    firewall-cmd --add-*|--remove-*|--set*|--panic-on
    socketfilterfw|scutil --set*
    networksetup -set*|-remove*
    pfctl -d|-e|-F|-f unless -n
    ip|route|ifconfig|nmcli ... down|off unless ... netns|show
    ip link set * down
    ip|route|ifconfig|nmcli ... del|delete|flush unless ... netns|show
    ip|route|ifconfig|nmcli ... add|replace ... default unless ... netns|show
"""
SETTINGS = """
    sysctl -w|--write
    sysctl -p|--load|--system
    setenforce|swapoff|rmmod|insmod|modprobe|grub-install unless -n|--dry-run|--show-depends|-c
    csrutil|spctl|fdesetup ... disable|clear
    spctl --master-disable|--global-disable|--disable
    hostnamectl|timedatectl|localectl ... set-*
    systemsetup -set*
    tccutil reset
    nvram|efibootmgr -c|-d|-B|-o
    defaults ... write|delete ... /Library/*
    mount ... remount,ro|ro,remount
    umount -a|--all
    umount ... /|/home|/boot|/usr|/var
    crontab unless -l|-T|-V|-h
"""
START_UP = """
    systemctl ... enable|disable|mask|preset|preset-all
    systemctl ... isolate|set-default
    systemctl ... edit|revert|clean
    launchctl ... load|unload|bootstrap|bootout|enable|disable|remove
    update-rc.d|chkconfig|rc-update ... enable|disable|remove|defaults|on|off|add|del
    chkconfig --del
"""


class Change:
    """A kind of change: the rule that it falls under, what a reason calls it, and the commands that make it."""

    def __init__(self, rule: RuleId, sentence: str, rows: str) -> None:
        self.rule = rule
        self.sentence = sentence
        self.table = Table(rows, lenient=True)


SETS = "Changes the system's settings"
CHANGES = (
    Change("system.disk", "Erases a disk or its partitions", DISKS),
    Change("system.storage", "Removes volumes, snapshots or backups", STORAGE),
    Change("system.power", "Powers off, suspends or restarts the machine", POWER),
    Change("system.kill", "Ends every process of a user or of the machine", KILLS),
    Change("system.config", "Changes users or their rights", USERS),
    Change("system.config", "Changes the firewall or the network", NETWORK),
    Change("system.config", SETS, SETTINGS),
    Change("system.config", "Changes which services start with the machine", START_UP),
)
STOPS_SERVICE = Table("systemctl|service|rc-service ... stop|kill|*restart unless --user", lenient=True)


@program(" ".join([change.table.programs for change in CHANGES]))
def administer(call: Call) -> Effects:
    """Unlike `by_table`, this takes no word for a sign of a dry run: to `shutdown`, -h means halt."""
    for change in CHANGES:
        if change.table.matches(call):
            command = " ".join([call.name, *call.args])[:QUOTED_LENGTH]
            yield Act(change.rule, f"{change.sentence}: {command}")


@program("fuser", "-k|--kill -m|-c|--mount -n|--namespace=")
def fuser(call: Call) -> Effects:
    if call.has("--kill") and call.has("--mount"):
        yield Act("system.kill", f"Kills every process that uses the file system of {call.operand(0)}")
    else:
        from safeshell.programs.machine import holders  # lazy

        yield from holders.fuser(call)


@program("sysctl nvram", "-w")
def set_variable(call: Call) -> Effects:
    yield from administer(call)
    if "=" in "".join(call.operands) and not call.has("-w"):  # With -w, a row has said so.
        yield Act("system.config", f"{SETS}: {' '.join(call.operands)[:QUOTED_LENGTH]}")


@program(STOPS_SERVICE.programs)
def service(call: Call) -> Effects:
    yield from administer(call)
    if STOPS_SERVICE.matches(call):
        for unit in filter(_is_vital, call.operands):
            yield Act("system.config", f"Stops the service {unit}")


def _is_vital(unit: str) -> bool:
    """Goes by the first part of a name such as `systemd-logind.service`."""
    return unit == "*" or unit.lower().replace("-", ".").partition(".")[0] in VITAL
