"""Files by name, each either loose or in a bundle. docs/undo-store.md gives the format.

A new file is loose, which is quick to write. Later the small ones are compressed together into a bundle, so that they
no longer take a disk block each. A bundle never changes: it is replaced, and is in place before what it replaces goes.
"""

from __future__ import annotations

from io import BytesIO

from safeshell.base import jsontext
from safeshell.system import native, os
from safeshell.undo.store import on_disk, remove, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

NAME_SIZE = 8  # bytes
DRAFT = "draft"
MOST_UNBUNDLED = 8  # bundles that are kept in memory


class Shelf:
    """Reading needs no lock, and changing needs the store's. A loose file hides a bundled one of its name."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.bundles = folder + "-bundled"
        self._indexes: dict[str, dict[str, int]] = {}  # for each bundle, the size of each file in it
        self._homes: dict[str, str] = {}  # for each bundled file, its bundle
        self._unbundled: dict[str, dict[str, bytes]] = {}  # the files of the bundles last read, the latest last

    def path(self, name: str) -> str:
        """Where it is while it is loose."""
        return f"{self.folder}/{name}"

    def loose(self) -> list[str]:
        return names_in(self.folder)

    def names(self) -> list[str]:
        """Those of one bundle come together, which is the quickest order to read them in."""
        loose = self.loose()  # First, so that none is missed by being bundled meanwhile.
        self._refresh()
        return list(dict.fromkeys([*self._homes, *loose]))

    def read(self, name: str) -> bytes:
        """Raises OSError."""
        try:
            with open(native(self.path(name)), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return self.read_bundled(name)

    def read_bundled(self, name: str) -> bytes:
        """Raises OSError."""
        if name not in self._homes or not os.path.exists(self._homes[name]):
            self._refresh()
        if name not in self._homes:
            raise FileNotFoundError("its saved copy is no longer in the store")
        return self._unbundle(self._homes[name])[name]

    def sizes(self) -> dict[str, float]:
        """What each file takes on the disk. A bundle's size is shared out among its files."""
        self._refresh()
        sizes: dict[str, float] = {}
        for bundle, index in self._indexes.items():
            shrinkage = on_disk(size_of(bundle) or 0) / (sum(index.values()) or 1)
            for name, size in index.items():
                sizes[name] = sizes.get(name, 0) + size * shrinkage
        for name in self.loose():
            sizes[name] = sizes.get(name, 0) + on_disk(size_of(self.path(name)) or 0)
        return sizes

    def size(self) -> int:
        return round(sum(self.sizes().values()))

    def bundle(self, names: Collection[str]) -> None:
        """Moves these loose files into a new bundle."""
        self._refresh()
        files = {name: self.read(name) for name in names}
        self._write_bundle({name: data for name, data in files.items() if not self._has_bundled(name, data)})
        remove(map(self.path, names))

    def keep_only(self, staying: Collection[str]) -> None:
        """What needs no free space is done first."""
        remove([self.path(name) for name in self.loose() if name not in staying])
        self._refresh()
        left = {bundle: [name for name in index if name in staying] for bundle, index in self._indexes.items()}
        remove([bundle for bundle, names in left.items() if not names])
        for bundle, names in left.items():
            if 0 < len(names) < len(self._indexes[bundle]):
                try:
                    files = self._unbundle(bundle)
                except DamageError:
                    pass
                else:
                    self._write_bundle({name: files[name] for name in names})
                remove([bundle])

    def _has_bundled(self, name: str, data: bytes) -> bool:
        try:
            return name in self._homes and self.read_bundled(name) == data
        except DamageError:
            remove([self._homes[name]])  # Else it could hide the good copy.
            self._refresh()
            return False

    def _refresh(self) -> None:
        paths = [f"{self.bundles}/{name}" for name in names_in(self.bundles)]
        if self._indexes.keys() != set(paths):
            self._indexes = {path: self._indexes.get(path) or _index_of(path) for path in paths}
            self._homes = {name: path for path, index in self._indexes.items() for name in index}

    def _unbundle(self, bundle: str) -> dict[str, bytes]:
        self._unbundled[bundle] = self._unbundled.pop(bundle, {}) or _files_in(bundle, self._indexes[bundle])
        if len(self._unbundled) > MOST_UNBUNDLED:
            del self._unbundled[next(iter(self._unbundled))]
        return self._unbundled[bundle]

    def _write_bundle(self, files: Mapping[str, bytes]) -> None:
        import zlib  # lazy

        if not files:
            return
        index = jsontext.dumps({name: len(data) for name, data in files.items()})
        os.makedirs(self.bundles, 0o700, exist_ok=True)
        draft = f"{self.bundles}/{DRAFT}"
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(index.encode() + b"\n" + zlib.compress(b"".join(files.values()), zlib.Z_BEST_SPEED))
                file.flush()
                os.fsync(file)  # A power cut must not cost what was already safe.
            os.rename(draft, f"{self.bundles}/{os.urandom(NAME_SIZE).hex()}")
        finally:
            remove([draft])


class DamageError(OSError):
    def __init__(self) -> None:
        super().__init__("its saved copy is damaged")


def _index_of(bundle: str) -> dict[str, int]:
    """Empty for a damaged bundle, and for a draft that a crash has left."""
    if bundle.endswith(DRAFT):
        return {}
    try:
        with open(native(bundle), "rb") as file:
            return {name: int(size) for name, size in jsontext.loads(file.readline().decode()).items()}
    except (FileNotFoundError, AttributeError, TypeError, ValueError):
        return {}


def _files_in(bundle: str, index: Mapping[str, int]) -> dict[str, bytes]:
    import zlib  # lazy

    with open(native(bundle), "rb") as file:
        file.readline()
        try:
            data = BytesIO(zlib.decompress(file.read()))
        except zlib.error:
            raise DamageError from None
    return {name: data.read(size) for name, size in index.items()}


def names_in(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) else []
