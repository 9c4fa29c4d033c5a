"""A shortcut for importing our own modules, which saves the hook a sixth of its time.

Python's own import lists each directory, takes locks and builds several objects for every module. This goes straight
to the module's cached bytecode. Whenever that is missing or stale it stands aside, and Python compiles and caches as
usual. It takes no lock, so it is only for a process of our own, with one thread.
"""

import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import ModuleType
else:
    ModuleType = type(sys)

ROOT = __file__[: -len("/safeshell/agents/bytecode.py")]  # Windows takes either slash.
READING = os.O_RDONLY
if sys.platform == "win32":
    READING |= os.O_BINARY
MAGIC_SIZE = 4  # A cache file starts with the bytecode's version. PEP 552 gives the rest of its header.
NO_FLAGS = bytes(4)


def _read_cache(source: str) -> bytes:
    """Raises OSError. A file object would cost more than the reading."""
    folder, _, name = source.removesuffix(".py").replace(os.sep, "/").rpartition("/")
    folder = sys.pycache_prefix + folder if sys.pycache_prefix else folder + "/__pycache__"
    cache = os.open(f"{folder}/{name}.{sys.implementation.cache_tag}.pyc", READING)
    try:
        if sys.platform == "win32":
            return os.read(cache, os.fstat(cache).st_size)
        return os.pread(cache, os.lseek(cache, 0, os.SEEK_END), 0)
    finally:
        os.close(cache)


def _word(number: float) -> bytes:
    return (int(number) & 0xFFFFFFFF).to_bytes(4, "little")


class Importer:
    """Stands in for `__import__`. It loads what it can beforehand, and then lets the real one do the rest."""

    def __init__(self, magic: bytes) -> None:
        self._magic = magic
        self._real_import = builtins.__import__

    def import_(
        self,
        name: str,
        globals: "Mapping[str, object] | None" = None,
        locals: "Mapping[str, object] | None" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> ModuleType:
        if name.startswith("safeshell") and not level:
            names = vars(module) if (module := self._module(name)) else {}
            if "__path__" in names:  # What is taken from a package may be a module.
                for part in fromlist or ():
                    if part not in names:
                        self._module(f"{name}.{part}")
        return self._real_import(name, globals, locals, fromlist or (), level)

    def _module(self, name: str) -> ModuleType | None:
        """None if it has to be left to Python."""
        if name in sys.modules:
            return sys.modules[name]
        package_name, _, part = name.rpartition(".")
        package = self._module(package_name) if package_name else None
        if package and name not in sys.modules and (module := self._load(name)):  # The package may import it itself.
            setattr(package, part, module)
        return sys.modules.get(name)

    def _load(self, name: str) -> ModuleType | None:
        module = ModuleType(name)
        path = f"{ROOT}/{name.replace('.', '/')}"
        module.__file__ = path + ".py"
        bytecode = self._fresh_bytecode(module.__file__)
        if not bytecode:  # It may be a package.
            module.__file__ = path + "/__init__.py"
            module.__path__ = [path]
            bytecode = self._fresh_bytecode(module.__file__)
        if not bytecode:
            return None
        sys.modules[name] = module
        try:
            exec(marshal.loads(bytecode), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def _fresh_bytecode(self, source: str) -> bytes:
        """Empty unless it was made from the source as it is now, by this Python."""
        try:
            facts = os.stat(source)
            cache = _read_cache(source)
        except OSError:
            return b""
        header = self._magic + NO_FLAGS + _word(facts.st_mtime) + _word(facts.st_size)
        return cache[len(header) :] if cache.startswith(header) else b""


def install() -> None:
    try:
        magic = _read_cache(__file__)[:MAGIC_SIZE]  # Python has just checked or written this one.
    except OSError:
        return
    builtins.__import__ = Importer(magic).import_
