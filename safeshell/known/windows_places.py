"""Folders, services and processes that every Windows machine has, native or seen from WSL. Case never matters."""

from __future__ import annotations

from safeshell.base.paths import within
from safeshell.base.windows_paths import outside, root_of
from safeshell.known.places import START_UP, within_any

# All are in lower case and start at a drive's root, with `~` for any user's profile.
SYSTEM = (
    *"/windows /windows/system32 /windows/syswow64 /windows/winsxs /windows/system32/drivers /boot /recovery".split(),
    *"/windows/system32/config /programdata /programdata/microsoft /users /$recycle.bin".split(),
    "/program files",
    "/program files (x86)",
    "/system volume information",
    *"~/appdata ~/appdata/local ~/appdata/locallow ~/appdata/roaming".split(),
)
POWERSHELL_FOLDERS = ("documents/powershell", "documents/windowspowershell")
POWERSHELL_PROFILES = ("profile.ps1", "microsoft.powershell_profile.ps1", "microsoft.vscode_profile.ps1")
SETTINGS = (
    "/windows",
    "/boot",
    "/bootmgr",
    "/programdata/ssh",
    "/programdata/microsoft/windows/start menu/programs/startup",
    "/program files/powershell/7/profile.ps1",
    "~/appdata/roaming/microsoft/windows/start menu/programs/startup",
    "~/ntuser.dat",
    "~/.wslconfig",
    *[f"~/{name.lower()}" for name in START_UP],
    *[
        f"{holder}/{folder}/{name}"
        for holder in ("~", "~/onedrive")
        for folder in POWERSHELL_FOLDERS
        for name in POWERSHELL_PROFILES
    ],
)
TEMP = (
    *"/temp /tmp /windows/temp /windows/softwaredistribution/download ~/.cache ~/.nuget/packages".split(),
    *[
        f"~/appdata/local/{name}"
        for name in """temp npm-cache pip/cache uv/cache yarn/cache pnpm/store pnpm-cache go-build nuget/v3-cache
        pypoetry/cache node-gyp/cache electron/cache crashdumps d3dscache microsoft/windows/inetcache""".split()
    ],
    "~/appdata/roaming/npm-cache",
)
SOFTWARE = (
    *"/windows /programdata/chocolatey ~/scoop ~/appdata/roaming/npm ~/appdata/roaming/nvm".split(),
    *"~/appdata/local/programs ~/appdata/local/microsoft/windowsapps ~/appdata/local/microsoft/winget".split(),
    "/program files",
    "/program files (x86)",
)
# Without these, Windows stops, logs the user out or goes unguarded.
VITAL_PROCESSES = "csrss lsass services smss svchost wininit winlogon dwm explorer msmpeng".split()
VITAL_SERVICES = {  # each with the name that it is displayed by
    "bfe": "base filtering engine",
    "dhcp": "dhcp client",
    "dnscache": "dns client",
    "eventlog": "windows event log",
    "lanmanworkstation": "workstation",
    "mpssvc": "windows defender firewall",
    "rpcss": "remote procedure call (rpc)",
    "sshd": "openssh ssh server",
    "termservice": "remote desktop services",
    "vss": "volume shadow copy",
    "windefend": "microsoft defender antivirus service",
    "winrm": "windows remote management (ws-management)",
    "wuauserv": "windows update",
}


def _general(path: str, drives: str) -> str:
    """A path on a drive or a share as the tables spell it."""
    below = path.removeprefix(root_of(path, drives)).lower()
    if not below.startswith("/users/"):
        return below
    _, slash, in_profile = below.removeprefix("/users/").partition("/")
    return "~" + slash + in_profile


def critical(path: str, drives: str) -> str:
    """What a path on a drive or a share is, if no task needs to remove or re-own it as a whole; else ""."""
    general = _general(path, drives)
    name = outside(path, drives)
    if not general:
        return f"all of {name}"
    if general == "~":
        return f"the user profile {name}"
    return f"the system directory {name}" if general in SYSTEM else ""


def is_setting(path: str, drives: str) -> bool:
    return within_any(_general(path, drives), SETTINGS) and not temp_of(path, drives)


def is_software(path: str, drives: str) -> bool:
    return within_any(_general(path, drives), SOFTWARE)


def temp_of(path: str, drives: str) -> str:
    """The temp or cache folder that holds a path on a drive, or ""."""
    general = _general(path, drives)
    for temp in TEMP:
        if within(general, temp):
            depth_below = general.count("/") - temp.count("/")
            return path.rsplit("/", depth_below)[0]
    return ""


def usual_variables(user: str) -> dict[str, str]:
    """What Windows sets for a user, unless it was installed in an unusual way."""
    profile = rf"C:\Users\{user}"
    return {
        "USERNAME": user,
        "USERPROFILE": profile,
        "HOMEDRIVE": "C:",
        "HOMEPATH": profile.removeprefix("C:"),
        "APPDATA": rf"{profile}\AppData\Roaming",
        "LOCALAPPDATA": rf"{profile}\AppData\Local",
        "TEMP": rf"{profile}\AppData\Local\Temp",
        "TMP": rf"{profile}\AppData\Local\Temp",
        "SYSTEMDRIVE": "C:",
        "SYSTEMROOT": r"C:\Windows",
        "WINDIR": r"C:\Windows",
        "COMSPEC": r"C:\Windows\System32\cmd.exe",
        "PROGRAMFILES": r"C:\Program Files",
        "PROGRAMFILES(X86)": r"C:\Program Files (x86)",
        "PROGRAMDATA": r"C:\ProgramData",
        "OS": "Windows_NT",
    }
