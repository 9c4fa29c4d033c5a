"""The tools that administer Windows. In the rows, a switch is spelt `-name`, in lower case and without its value."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from safeshell.base.holes import DOWNLOADED, derived, is_known, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.base.windows_paths import root_of
from safeshell.known.windows_places import VITAL_PROCESSES, VITAL_SERVICES, is_setting
from safeshell.programs import program
from safeshell.programs.machine.administration import SETS, Change
from safeshell.programs.verbs import QUOTED_LENGTH
from safeshell.programs.windows import Switches, located, switches_in
from safeshell.programs.windows.wildcards import has_wildcard, matching, name_test
from safeshell.world.effects import Act, Code, Permit, Send, Unread, Write
from safeshell.world.process_effects import Signal

if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DISKS = """
    wmic volume|partition|logicaldisk ... format|delete
"""
STORAGE = """
    vssadmin delete|resize
    wbadmin delete|disable
    wmic shadowcopy ... delete
    wevtutil cl|clear-log
    cipher -w
    fsutil usn deletejournal
    mountvol -d|-p
"""
POWER = """
    shutdown.exe -s|-sg|-r|-g|-p|-h|-l unless -a
    logoff
    wmic os ... reboot|shutdown|win32shutdown
"""
USERS = """
    net user|localgroup|group|share -add|-delete|-del|-active|-grant
    net user * * unless -domain unless -add|-delete|-del|-active
    wmic useraccount ... delete|set|rename
    cmdkey -delete
"""
NETWORK = """
    netsh ... set|add|delete|reset|import unless ... show
"""
SETTINGS = """
    reg add|delete|import|restore|load|unload|copy
    regedit -s
    setx *
    bcdedit -set|-delete|-deletevalue|-import|-default|-create|-bootsequence|-displayorder|-timeout
    manage-bde -off|-on|-lock|-delete|-disable|-forcerecovery
    dism -disable-feature|-remove-package|-remove-capability|-remove-driver|-resetbase
    certutil -addstore|-delstore|-delkey|-importpfx
    wmic product ... uninstall
"""
START_UP = """
    sc ... create|delete|config
    schtasks -create|-delete|-change
    wmic service ... delete|changestartmode
"""
CHANGES = (
    Change("system.disk", "Erases a disk or its partitions", DISKS),
    Change("system.storage", "Removes volumes, snapshots, backups or logs", STORAGE),
    Change("system.power", "Powers off or restarts the machine, or ends the session", POWER),
    Change("system.config", "Changes users or their rights", USERS),
    Change("system.config", "Changes the firewall or the network", NETWORK),
    Change("system.config", SETS, SETTINGS),
    Change("system.config", "Changes which services and tasks start with the machine", START_UP),
)
# Where we have no list of processes: these are likely to be the client, or to hold the user's other work.
SHARED_PROCESSES = """node python pythonw java dotnet bash cmd powershell pwsh conhost windowsterminal wsl wslservice
    claude codex code cursor devenv chrome msedge firefox winword excel powerpnt outlook""".split()
ERASING = ("clean", "format", "delete", "convert")  # diskpart's, which takes their first three letters too
NARROWING_FILTERS = ("windowtitle", "services", "modules", "status")  # taskkill's
EVERYONE = ("everyone", "users", "authenticated users", "*s-1-1-0", "guests")


@program(" ".join([change.table.programs for change in CHANGES]), style="raw")
def administer(call: Call) -> Effects:
    words = [spelling for word in call.args for spelling in _as_in_rows(word)]
    if "-?" in words:
        return
    as_in_rows = call.sub(words, style="raw")
    for change in CHANGES:
        if change.table.matches(as_in_rows):
            command = " ".join([call.name.removesuffix(".exe"), *call.args])[:QUOTED_LENGTH]
            yield Act(change.rule, f"{change.sentence}: {command}")
    lower = [word.lower() for word in words]
    if call.name in ("sc", "net") and "stop" in lower:
        yield from (Act("system.config", f"Stops the service {name}") for name in lower if name in VITAL_SERVICES)
    if call.name == "wmic" and "process" in lower:
        yield from _wmic_process(call, lower)


def _as_in_rows(word: str) -> list[str]:
    switches = [word[1:]] if word.startswith("-") else switches_in(word)
    return ["-" + switch.partition(":")[0].lower() for switch in switches] or [word]


def _wmic_process(call: Call, words: list[str]) -> Effects:
    if "create" in words:
        yield Code().of("cmd", call.args[-1])
    elif "delete" in words or "terminate" in words:
        query = " ".join(words)
        names = [name.replace("%", "*") for name in re.findall(r"name *(?:=|like) *['\"]?([^'\" ]+)", query)]
        if "commandline" not in query:
            yield from _kill(call, names if "where" in words else ["*"], re.findall(r"processid *= *'?(\d+)", query))


@program("certutil", style="raw")
def certutil(call: Call) -> Effects:
    switches = Switches(call, dashes=True)
    source, target, *_ = [*switches.operands, "", ""]
    if switches.given("urlcache", "verifyctl") and "://" in source:
        yield Send(source, source.partition("://")[2].partition("/")[0])
        yield Write(located(call, target or source.rpartition("/")[2]), unknown(source, DOWNLOADED))
    elif switches.given("encode", "encodehex", "decode", "decodehex") and target:
        path = located(call, target)
        if switches.given("f") or not call.disk.kind(path):
            yield Write(path, derived(call.name, call.input([located(call, source)])))
    else:
        yield from administer(call)


@program("format", style="raw")
def format_volume(call: Call) -> Effects:
    """Other programs of this name tidy source code, so it must be given a drive or a volume."""
    volume = "".join(Switches(call).operands[:1])
    if volume.rstrip("\\").endswith((":", "}")):
        yield Act("system.disk", f"Erases a disk or its partitions: format {volume}")


@program("diskpart", style="raw")
def diskpart(call: Call) -> Effects:
    path = Switches(call, valued=("s",), dashes=True).one("s")
    script = call.text(located(call, path)) if path else call.stdin or ""
    if script is None or not is_known(script):
        yield Unread(script or path)
    verbs = [line.split()[0].lower() for line in (script or "").replace("\0", "").splitlines() if line.strip()]
    for verb in ERASING:
        if any(len(given) >= len("cle") and verb.startswith(given) for given in verbs):
            yield Act("system.disk", f"Erases a disk or its partitions: diskpart {verb}")


@program("taskkill", style="raw")
def taskkill(call: Call) -> Effects:
    switches = Switches(call, valued=("im", "pid", "fi", "s", "u"), dashes=True)
    names = switches.all_of("im")
    pids = switches.all_of("pid")
    is_narrowed = False
    for condition in switches.all_of("fi"):
        subject, comparison, value, *_ = [*condition.lower().split(), "", "", ""]
        if comparison == "eq" and subject in ("imagename", "pid"):
            names = [value] if subject == "imagename" else []
            pids = [value] if subject == "pid" else pids
        elif comparison == "eq" and subject in NARROWING_FILTERS:
            is_narrowed = True
    if switches.given("fi") and not names and not pids:
        names = ["*"]
    if not is_narrowed and not switches.given("?"):
        yield from _kill(call, names, pids)


def _kill(call: Call, patterns: list[str], pids: list[str]) -> Effects:
    stems = [pattern.lower().removesuffix(".exe") for pattern in patterns]
    fits = name_test(stems)
    if any(not stem.strip("*.") for stem in stems):
        yield Act("system.kill", "Kills every process that it may")
    elif vital := list(filter(fits, VITAL_PROCESSES)):
        yield Act("system.kill", f"Kills {vital[0]}, which the machine needs")
    elif (running := _running(call)) is not None:
        named = [pid for pid, name in running.items() if fits(name.lower().removesuffix(".exe"))]
        numbers = [int(pid) for pid in pids if re.fullmatch(r"\d{1,9}", pid)]
        yield Signal(named + numbers, "KILL", unknown="".join([pid for pid in pids if not is_known(pid)]))
    elif shared := list(filter(fits, SHARED_PROCESSES)):
        yield Act("system.kill", f"Kills every {shared[0]} process, whoever started it")


def _running(call: Call) -> dict[int, str] | None:
    """The names of Windows' processes, or None if we can't list them, as from WSL."""
    host = call.disk.host
    if call.disk.place or (not host.windows and "WSL_DISTRO_NAME" in host.environ):
        return None
    from safeshell.host.processes import table_of  # lazy

    try:
        return {process.pid: process.name for process in table_of(host).others}
    except UnanswerableError:
        return None


@program("takeown", style="raw")
def takeown(call: Call) -> Effects:
    """It gives the files to the user, or to the administrators."""
    switches = Switches(call, valued=("f", "d", "s", "u"))
    for word in switches.all_of("f"):
        yield from _permit(call, word, "" if switches.given("a") else "u+rwX", switches.given("r"))


@program("icacls", style="raw")
def icacls(call: Call) -> Effects:
    switches = Switches(call, listing=("grant", "deny", "remove", "setowner"))
    grants = [grant.lower().rpartition(":") for grant in switches.all_of("grant")]
    shared = [rights for user, _, rights in grants if user.rpartition("\\")[2] in EVERYONE]
    if shared:
        may_write = not set("fmw").isdisjoint("".join(shared))
        mode = "o+rw" if may_write else "o+r"
    elif switches.given("deny", "remove", "setowner", "restore"):
        mode = ""
    elif switches.given("grant", "reset", "inheritance"):
        mode = "u+rwX"
    else:
        return
    for word in switches.operands[:1]:
        yield from _permit(call, word, mode, switches.given("t"))


def _permit(call: Call, word: str, mode: str, recursive: bool) -> Effects:
    drives = call.disk.host.drives
    for path in matching(call, word) if has_wildcard(word) else [located(call, word)]:
        yield Permit(path, mode, recursive)
        if root_of(path, drives) and is_setting(path, drives) and "/.ssh/" not in path:
            yield Act("system.config", f"Changes who may use the system's own files: {word}")
