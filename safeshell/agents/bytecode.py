"""A shortcut for importing our own modules, which saves the hook a tenth of its time.

Python's own import lists each directory and builds several objects for every module. This goes straight to the
module's cached bytecode. Whenever that is missing or stale it stands aside, and Python compiles and caches as usual.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(__spec__)  # `importlib` would cost half of what this saves.

ROOT = __file__.removesuffix("/safeshell/agents/bytecode.py")
MAGIC_SIZE = 4  # A cache file starts with the bytecode's version. PEP 552 gives the rest of its header.
NO_FLAGS = bytes(4)


def _read_cache(source: str) -> bytes:
    folder, _, name = source.removesuffix(".py").rpartition("/")
    folder = sys.pycache_prefix + folder if sys.pycache_prefix else folder + "/__pycache__"
    with open(f"{folder}/{name}.{sys.implementation.cache_tag}.pyc", "rb", buffering=0) as cache:
        return cache.read()


def _word(number: float) -> bytes:
    return (int(number) & 0xFFFFFFFF).to_bytes(4, "little")


class Importer:
    """A finder and a loader, as `sys.meta_path` takes them."""

    def __init__(self, magic: bytes) -> None:
        self.magic = magic

    def find_spec(self, name: str, _path: object = None, _target: object = None, /) -> ModuleSpec | None:
        if not name.startswith("safeshell."):
            return None
        path = f"{ROOT}/{name.replace('.', '/')}"
        is_package = not os.access(path + ".py", os.F_OK)
        source = path + "/__init__.py" if is_package else path + ".py"
        try:
            facts = os.stat(source)
            cache = _read_cache(source)
        except OSError:
            return None
        header = self.magic + NO_FLAGS + _word(facts.st_mtime) + _word(facts.st_size)
        if not cache.startswith(header):
            return None
        spec = ModuleSpec(name, self, origin=source, loader_state=cache[len(header) :])  # type: ignore[arg-type]
        spec.submodule_search_locations = [path] if is_package else None
        return spec

    def create_module(self, _spec: ModuleSpec) -> None:
        """Leaves that to Python."""

    def exec_module(self, module: "ModuleType") -> None:
        spec = module.__spec__
        assert spec is not None
        module.__file__ = spec.origin
        code = marshal.loads(spec.loader_state)
        spec.loader_state = None
        exec(code, vars(module))


def install() -> None:
    try:
        magic = _read_cache(__file__)[:MAGIC_SIZE]  # Python has just checked or written this one.
    except OSError:
        return
    sys.meta_path.insert(0, Importer(magic))
