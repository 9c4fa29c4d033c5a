"""Has Python compile all that the hook may load, so that no call pays for that."""

import re
import subprocess
from pathlib import Path

from safeshell.agents import bytecode
from safeshell.install import entries

IMPORT = re.compile(r"^ *(?:import|from) ([\w.]+)", re.MULTILINE)
# Only an import finds what a library loads in its turn, and compiles it to where the hook will look.
SCRIPT = """
import compileall, importlib, os, sys
package, libraries, *names = sys.argv[1:]
sys.path += [os.path.dirname(package), *libraries.split(os.pathsep)]
importlib.import_module("safeshell.install.bundling").make()
for name in names:
    try:
        module = importlib.import_module(name)
    except ImportError:
        continue  # It is another system's.
    if name.partition(".")[0] not in sys.stdlib_module_names:  # A library may load more of itself later.
        for folder in getattr(module, "__path__", ()):
            compileall.compile_dir(folder, quiet=2)
"""


def prepare(is_shared: bool = False) -> None:
    """If this fails the hook only starts more slowly, so it says nothing."""
    sources = list(entries.PACKAGE.rglob("*.py"))
    cache = "" if is_shared else entries.bytecode_folder()
    folder = Path(cache, *entries.PACKAGE.parts[1:]) if cache else entries.PACKAGE / "__pycache__"
    bundle = folder / Path(bytecode.bundle_path()).name
    if bundle.exists() and bundle.stat().st_ctime > max(source.stat().st_ctime for source in sources):
        return
    names = {name for source in sources for name in IMPORT.findall(source.read_text(encoding="utf-8"))}
    others = sorted(name for name in names if not name.startswith("safeshell"))
    if is_shared:
        others.append("safeshell")  # Users can't compile the command line for themselves.
    arguments = [str(entries.PACKAGE), entries.libraries(is_shared), *others]
    subprocess.run([*entries.interpreter(is_shared), "-c", SCRIPT, *arguments], capture_output=True)
