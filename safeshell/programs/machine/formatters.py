"""Programs that format or partition the device or the image that they are given."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.programs import program
from safeshell.programs.tables import Table
from safeshell.world.effects import Act, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

ROWS = """
    mkfs|mke2fs|mkswap|mkdosfs|mkntfs
    newfs|newfs_apfs|newfs_hfs|newfs_msdos
    pvcreate|blkdiscard|cfdisk
    fdisk|gdisk unless -l|--list*|-x|-s|--getsz
    sfdisk unless -l|--list*|-d|--dump|-J|--json|-s|-g|--show-*|-F|-T|-V|--verify unless -n|--no-act
    sgdisk -Z|-z|--zap*|-o|--clear unless -P|--pretend
    sgdisk -d|--delete|-n|-N|--*new unless -P|--pretend
    sgdisk -g|-m|-l|--load-backup|-R|--replicate unless -P|--pretend
    parted ... mklabel|mktable|mkpart|rm|resizepart
    wipefs -a|--all|-o|--offset unless -n|--no-act
    cryptsetup ... luksFormat|reencrypt
    cryptsetup ... erase|luksErase|luksKillSlot|luksRemoveKey|luksHeaderRestore
    nvme ... format|sanitize|delete-ns|write|write-*
    hdparm --security-erase*|--trim-*|--write-sector
    hdparm|badblocks -w
"""
WRITES = Table(ROWS, lenient=True)


@program(WRITES.programs, "-L= -t= -n -N")
def format_device(call: Call) -> Effects:
    family = call.name.partition(".")[0]  # `mkfs` for `mkfs.ext4`
    if _is_dry_run(call) or not WRITES.matches(call, family):
        return
    paths = call.operands if call.disk.place else [call.path(word) for word in call.operands]
    devices = [path for path in paths if path.startswith("/dev/") and not path.startswith("/dev/shm/")]
    last, first = call.operands[-1:], call.operands[:1]  # Each tool has its device at one end.
    unknowns = [word for word in last + first if not is_known(word[:1])]
    if devices:
        yield Act("system.disk", f"Formats or repartitions the disk device {devices[0]}")
    elif unknowns:
        yield Act("system.storage", f"Formats or repartitions {unknowns[0]}, which may be a disk")
    elif last and call.kind(last[0]) == "file":
        yield Write(last[0], None, "edit")


def _is_dry_run(call: Call) -> bool:
    """For the makers of file systems, whose option for it depends on the kind."""
    if not call.name.startswith(("mk", "newfs")):
        return False
    kind = call.name + call.value("-t")
    if any(name in kind for name in ("fat", "dos", "btrfs")):
        return False  # To these, -n gives a name or a size.
    return call.has("-N" if "xfs" in kind else "-n")
