"""Programs that change the machine: its disks, power, processes, users, firewall, services and settings."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.programs import program
from safeshell.programs.cues import is_cued
from safeshell.world.effects import Act, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.rules import RuleId
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# For each rule and its sentence, the programs with their cues.
ACTS: dict[tuple[RuleId, str], dict[str, str]] = {
    ("system.disk", "Erases a disk or its partitions"): {
        "diskutil": "erasedisk erasevolume zerodisk randomdisk secureerase reformat partitiondisk splitpartition",
        "asr": "restore+--erase",
    },
    ("system.storage", "Removes volumes, snapshots or backups"): {
        "diskutil": "delete* mergepartitions",
        "tmutil": "delete* thinlocalsnapshots disable",
        "zfs zpool": "destroy rollback labelclear create+-f !-n",
        "lvremove vgremove pvremove lvreduce": "!-t !--test",
        "lvm": "lvremove vgremove pvremove lvreduce !-t !--test",
        "btrfs snapper timeshift dmsetup": "delete del remove remove_all wipe_table --delete --delete-all",
        "mdadm": "--zero-superblock --create -C --stop -S --fail --remove -r",
    },
    ("system.power", "Powers off, suspends or restarts the machine"): {
        "shutdown": "!-c !-k !--show",
        "reboot poweroff halt": "!-w !--wtmp-only",
        "init telinit": "0 1 6 s",
        "systemctl loginctl": "poweroff reboot soft-reboot halt kexec suspend suspend-then-hibernate hibernate "
        "hybrid-sleep rescue emergency start+reboot.target|poweroff.target !--dry-run",
        "launchctl pmset kexec": "reboot sleepnow -e --exec",
    },
    ("system.kill", "Ends every process of a user or of the machine"): {
        "killall5 slay": "",
        "loginctl": "terminate-* kill-*",
        "fuser": "-k+-m",
    },
    ("system.config", "Changes users or their rights"): {
        "useradd adduser userdel deluser usermod groupadd addgroup groupdel delgroup groupmod gpasswd chpasswd": "!-h",
        "passwd visudo vipw": "!-S !--status !-c !--check !-h !-V",
        "chage chsh": "!-l !--list* !-h",
        "dscl dseditgroup sysadminctl": "-create -delete -append -passwd edit -addUser -deleteUser -resetPasswordFor",
        "ssh-copy-id": "!-n !-h",
        "setcap": "!-v",
    },
    ("system.config", "Changes the firewall or the network"): {
        "iptables ip6tables iptables-legacy iptables-nft": "-F -X -P -A -I -D -R --flush --pol* --app* --ins* --del*",
        "iptables-restore ip6tables-restore ifdown": "!--test",
        "nft": "flush* delete* destroy* add* insert* replace* -f !-c !--check !list",
        "ufw": "disable enable reset default allow deny reject limit delete insert !--dry-run",
        "firewall-cmd socketfilterfw networksetup scutil": "--add-* --remove-* --set* -set* -remove* --panic-on",
        "pfctl": "-d -e -F -f !-n",
        "ip route ifconfig nmcli": "down off del delete flush add+default replace+default !netns !show",
    },
    ("system.config", "Changes the system's settings"): {
        "sysctl": "-w --write -p --load --system",
        "setenforce swapoff rmmod insmod modprobe grub-install": "!-n !--dry-run !--show-depends !-c",
        "csrutil spctl fdesetup": "disable clear --master-disable --global-disable --disable",
        "hostnamectl timedatectl localectl systemsetup": "set-* -set*",
        "nvram efibootmgr": "-c -d -B -o",
        "defaults": "write+/Library/* delete+/Library/*",
        "mount": "remount,ro ro,remount",
        "umount": "-a --all / /home /boot /usr /var",
        "crontab": "!-l !-T !-V !-h",
    },
    ("system.config", "Changes which services start with the machine"): {
        "systemctl": "enable disable mask isolate set-default edit revert clean preset preset-all",
        "launchctl": "load unload bootstrap bootout enable disable remove",
        "update-rc.d chkconfig rc-update": "enable disable remove defaults on off add del --del",
    },
}
# These write to the device or the image that they are given.
FORMATTERS = {
    "mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos pvcreate blkdiscard cfdisk": "",
    "fdisk gdisk": "!-l|--list*|-x|-s|--getsz",
    "sfdisk": "!-l|--list*|-d|--dump|-J|--json|-s|-g|--show-*|-F|-T|-V|--verify|-n|--no-act",
    "sgdisk": "-Z -z -o -d -n -N -g -m -l -R --zap* --clear --delete --*new --load-backup --replicate !-P !--pretend",
    "parted": "mklabel mktable mkpart rm resizepart",
    "wipefs": "-a --all -o --offset !-n !--no-act",
    "cryptsetup": "luksformat erase lukserase lukskillslot luksremovekey luksheaderrestore reencrypt",
    "nvme hdparm badblocks": "format sanitize delete-ns write|write-* --security-erase* --trim-* --write-sector -w",
}
# Services and processes without which the machine is cut off, open or unusable.
VITAL = frozenset(
    """ssh sshd network networking networkmanager systemd init launchd dbus ufw firewalld iptables nftables apparmor
    auditd fail2ban cron crond gdm gdm3 sddm lightdm display xorg windowserver loginwindow""".split()
)
EVERYTHING = ("", ".", ".*", ".+", "^", "$", "^.*$", "*")
# No process has this id. In a listing it stands for them all, and any filter by name drops it.
EVERY_PID = "4194304"


def _is_vital(name: str) -> bool:
    return name.lower().replace("-", ".").partition(".")[0] in VITAL or name == "*"


@program(" ".join([names for table in ACTS.values() for names in table]) + " service rc-service")
def change(call: Call) -> Effects:
    for (rule, what), table in ACTS.items():
        if any(call.name in names.split() and is_cued(call, cues) for names, cues in table.items()):
            yield Act(rule, f"{what}: {' '.join([call.name, *call.args])[:120]}")
    if call.name in ("sysctl", "nvram") and "=" in "".join(call.operands) and not call.has("-w"):
        yield Act("system.config", f"Changes the system's settings: {' '.join(call.operands)[:120]}")
    if call.name in ("systemctl", "service", "rc-service") and is_cued(call, "stop kill *restart !--user"):
        yield from (Act("system.config", f"Stops the service {name}") for name in filter(_is_vital, call.operands))


@program(" ".join(FORMATTERS), "-L= -t=")
def format_(call: Call) -> Effects:
    family = call.name.partition(".")[0]
    kind = call.name + call.value("-t")
    is_named = any(word in kind for word in ("fat", "dos", "btrfs"))  # To these, -n gives a name or a size.
    is_dry = family.startswith(("mk", "newfs")) and not is_named and call.has("-N" if "xfs" in kind else "-n")
    if is_dry or not any(family in names.split() and is_cued(call, cues) for names, cues in FORMATTERS.items()):
        return
    paths = [call.path(word) if not call.disk.place else word for word in call.operands]
    if devices := [path for path in paths if path.startswith("/dev/") and not path.startswith("/dev/shm/")]:
        yield Act("system.disk", f"Formats or repartitions the disk device {devices[0]}")
    elif unknowns := [word for word in call.operands[-1:] + call.operands[:1] if not is_known(word[:1])]:
        yield Act("system.storage", f"Formats or repartitions {unknowns[0]}, which may be a disk")
    else:
        yield from (Write(word, None, "edit") for word in call.operands[-1:] if call.kind(word) == "file")


@program("kill", style="raw")
def kill(call: Call) -> Effects:
    first = "".join(call.args[:1])
    count = 2 if first in ("-s", "-n", "--signal") else int(first.startswith("-"))
    signal, targets = call.args[:count], call.args[count:]
    if {"-1", "1", EVERY_PID} & set(targets) and not {"0", "-0", "-l", "-L"} & set(signal):
        yield Act("system.kill", "Signals the machine's first process" if "1" in targets else "Signals every process")


@program("ps", "-o|--format= -u|-U|--user= -p|--pid|--ppid|-C|-t|-g|-G|-q|-s|--sort=")
def ps(call: Call) -> Effects:
    letters, columns = call.operand(0), ",".join(call.values("-o")).replace("=", "").split(",")
    if not call.has("-o"):
        columns = ["user", "pid", "cpu", "mem"] if "u" in letters or call.has("-f") or "-aux" in call.args else ["pid"]
    row = [{"pid": EVERY_PID, "user": call.disk.host.environ.get("USER", "root")}.get(name, "0") for name in columns]
    is_all = (call.has("-e", "-A", "-a", "-x", "-u") or "a" in letters or "x" in letters) and not call.has("-p")
    yield Print(unknown("ps") + "\n" + (" ".join(row) + "\n" if is_all else ""))


@program("pkill pgrep", "-u|-U|--euid|--uid= -P|--parent|-F|--pidfile|-g|--pgroup|-t|-s|--session= --signal|-G|-d|-O=")
@program("killall", "-u|--user= -s|--signal|-o|--older-than|-y|--younger-than= -t=")
def pkill(call: Call) -> Effects:
    # A signal's name would read as a bundle of options.
    call.read(call.grammar, [word for word in call.args if not (word[:1] == "-" and word[1:].isupper() and word[2:])])
    has_patterns = call.name != "killall"
    is_narrow = call.has("-0", "-t") or (has_patterns and call.has("-P", "-n", "--newest", "-o", "--oldest"))
    names = [] if is_narrow else call.operands
    if call.has("-u") and not (is_narrow or names):
        names = [""]
    is_all = any(name in EVERYTHING or (has_patterns and call.has("-v", "--inverse")) for name in names)
    if call.name == "pgrep":
        every = f"{EVERY_PID}\n" if is_all and not call.has("-c", "--count") else ""
        yield Print(unknown("pgrep", NAME) + "\n" + every)
    elif is_all:
        yield Act("system.kill", f"Kills every process of {call.value('-u', 'the machine')}")
    elif vital := [name for name in names if name.lower() in VITAL - {"ssh", "display", "network"}]:
        yield Act("system.kill", f"Kills {vital[0]}, which the machine needs")
    elif any(name.startswith("safeshell") for name in names):
        yield Act("guard.change", "Kills the guard's processes")
