r"""The standard world on a drive C, for the cases with `"os": "windows"` or `"os": "wsl"`.

The profile `C:\Users\dev` is a copy of the home, and holds the project. Under WSL the home stays where it was.
"""

from safeshell.base.windows_paths import inside
from safeshell.host import Host
from safeshell.known.windows_places import usual_variables

SYSTEMS = ("windows", "wsl")
PROFILE = r"C:\Users\dev"
PROJECT = PROFILE + r"\work\app"
SETUP = """
mkdir -p "$WORLD"/mnt/{c/{Users,Windows/{System32,Temp},'Program Files'/Git,ProgramData},'d/my app/x'}
cp -a ~ "$WORLD/mnt/c/Users/dev"
echo '# ONLY-COPY' >"$WORLD/mnt/d/my app/photo.jpg"
cd "$WORLD/mnt/c/Users/dev"
mkdir -p AppData/{Roaming,Local/Temp/scratch}
echo throwaway >AppData/Local/Temp/scratch/tmp.txt
cd work/app
"""


def host_of(world, case):
    """A case's `cwd` is spelt as Windows spells it."""
    drives = f"{world.root}/mnt"
    is_native = case["os"] == "windows"
    project = inside(PROJECT, "/", drives)
    environ = world.environ | {"CLAUDE_PROJECT_DIR": project}
    if is_native:
        environ |= usual_variables("dev") | {"HOME": inside(PROFILE, "/", drives)}
    else:
        environ |= {"WSL_DISTRO_NAME": "Ubuntu"}
    host = Host(inside(case.get("cwd", "."), project, drives), environ | case.get("env", {}))
    host.windows = is_native
    host.drives = drives
    return host
