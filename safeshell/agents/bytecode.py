"""A shortcut for importing our own modules, which are most of what a call costs.

Python's own import lists each directory, takes locks and builds several objects for every module. This goes straight
to the module's code: in the bundle that `install/bundling.py` has made, or else in Python's own cache. Whenever that is
missing or stale it stands aside, and Python compiles and caches as usual. It takes no lock, so it is only for a process
of our own, with one thread.
"""

import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import CodeType, ModuleType

    Found = tuple[str, CodeType]  # a module's source and its code
    Index = dict[str, tuple[bool, int, int]]  # for each module: whether it is a package, and its part's start and size
else:
    ModuleType = type(sys)

ROOT = __file__[: -len("/safeshell/agents/bytecode.py")]  # Windows takes either slash.
READING = os.O_RDONLY
if sys.platform == "win32":
    READING |= os.O_BINARY
MAGIC_SIZE = 4  # A cache file starts with the bytecode's version. PEP 552 gives the rest of its header.
NO_FLAGS = bytes(4)
# The bundle has that version, the size of its index, the index, and a part for each module: a stamp, and its code.
HEADER_SIZE = 8


def cache_of(source: str) -> str:
    folder, _, name = source.removesuffix(".py").replace(os.sep, "/").rpartition("/")
    folder = sys.pycache_prefix + folder if sys.pycache_prefix else folder + "/__pycache__"
    return f"{folder}/{name}.{sys.implementation.cache_tag}.pyc"


def bundle_path() -> str:
    return cache_of(ROOT + "/safeshell/hook.py").removesuffix("pyc") + "bundle"


def stamp_of(source: str) -> bytes:
    """As Python's cache has it. Empty if there is no such file."""
    try:
        facts = os.stat(source)
    except OSError:
        return b""
    return word(facts.st_mtime) + word(facts.st_size)


def word(number: float) -> bytes:
    return (int(number) & 0xFFFFFFFF).to_bytes(4, "little")


def _read(path: str) -> bytes:
    """Empty if it can't be read. A file object would cost more than the reading."""
    try:
        file = os.open(path, READING)
    except OSError:
        return b""
    try:
        return os.read(file, os.fstat(file).st_size)
    finally:
        os.close(file)


class Bundle:
    """It has nothing if it is missing, or another Python's. It stays open, so a new one doesn't change it."""

    def __init__(self, magic: bytes) -> None:
        self._index: Index = {}
        try:
            self._file = os.open(bundle_path(), READING)
            header = os.read(self._file, HEADER_SIZE)
            size = int.from_bytes(header[MAGIC_SIZE:], "little")
            self._first_part = HEADER_SIZE + size
            if header.startswith(magic):
                self._index = marshal.loads(os.read(self._file, size))
        except (OSError, EOFError, ValueError):
            pass

    def find(self, name: str) -> "Found | None":
        if name not in self._index:
            return None
        is_package, start, size = self._index[name]
        os.lseek(self._file, self._first_part + start, os.SEEK_SET)
        part = os.read(self._file, size)
        return _if_fresh(_source_of(name, is_package), part, b"") if len(part) == size else None


def _source_of(name: str, is_package: bool) -> str:
    return f"{ROOT}/{name.replace('.', '/')}{'/__init__' if is_package else ''}.py"


def _if_fresh(source: str, cached: bytes, prefix: bytes) -> "Found | None":
    stamp = stamp_of(source)
    if not stamp or not cached.startswith(prefix + stamp):
        return None
    return source, marshal.loads(memoryview(cached)[len(prefix + stamp) :])


class Importer:
    """Stands in for `__import__`. It loads what it can beforehand, and then lets the real one do the rest."""

    def __init__(self, magic: bytes) -> None:
        self._magic = magic
        self._real_import = builtins.__import__
        self._bundle = Bundle(magic)

    def import_(
        self,
        name: str,
        globals: "Mapping[str, object] | None" = None,
        locals: "Mapping[str, object] | None" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> ModuleType:
        module = name.startswith("safeshell") and not level and (sys.modules.get(name) or self._module(name))
        if module and fromlist:
            names = module.__dict__
            for part in fromlist:  # What is taken from a package may be a module.
                if part not in names and not ("__path__" in names and self._module(f"{name}.{part}")):
                    break
            else:
                return module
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
        found = self._bundle.find(name) or self._from_cache(name)
        if not found:
            return None
        source, code = found
        module = ModuleType(name)
        module.__file__ = source
        if source.endswith("/__init__.py"):
            module.__path__ = [source.removesuffix("/__init__.py")]
        sys.modules[name] = module
        try:
            exec(code, module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def _from_cache(self, name: str) -> "Found | None":
        for source in (_source_of(name, is_package=False), _source_of(name, is_package=True)):
            if found := _if_fresh(source, _read(cache_of(source)), self._magic + NO_FLAGS):
                return found
        return None


def install() -> None:
    if magic := _read(cache_of(__file__))[:MAGIC_SIZE]:  # Python has just checked or written this one.
        builtins.__import__ = Importer(magic).import_
