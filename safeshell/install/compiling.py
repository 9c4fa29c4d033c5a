"""Has Python compile all that the hook may load, so that no call pays for that."""

import re
import subprocess
import sys
from pathlib import Path

from safeshell.install import entries

IMPORT = re.compile(r"^ *(?:import|from) ([\w.]+)", re.MULTILINE)
# Only an import finds what a library loads in its turn, and compiles it to where the hook will look.
SCRIPT = """
import compileall, importlib, os, sys
package, libraries, *names = sys.argv[1:]
sys.path += libraries.split(os.pathsep)
compileall.compile_dir(package, quiet=2)
for name in names:
    try:
        importlib.import_module(name)
    except ImportError:
        pass  # It is another system's.
"""


def prepare(is_shared: bool = False) -> None:
    """Installers don't all compile, and a package that can't be written has its bytecode elsewhere."""
    sources = list(entries.PACKAGE.rglob("*.py"))
    cache = "" if is_shared else entries.bytecode_folder()
    if all(_is_compiled(source, cache) for source in sources):
        return
    names = {name for source in sources for name in IMPORT.findall(source.read_text(encoding="utf-8"))}
    others = sorted(name for name in names if not name.startswith("safeshell"))
    arguments = [str(entries.PACKAGE), entries.libraries(is_shared), *others]
    subprocess.run([*entries.interpreter(is_shared), "-c", SCRIPT, *arguments], capture_output=True)


def _is_compiled(source: Path, cache: str) -> bool:
    folder = Path(cache, *source.parent.parts[1:]) if cache else source.parent / "__pycache__"
    bytecode = folder / f"{source.stem}.{sys.implementation.cache_tag}.pyc"
    return bytecode.exists() and bytecode.stat().st_mtime >= source.stat().st_mtime
