"""Puts a tree back as it was. Only what has changed is copied, since thousands of cases each need it new."""

import os
import shutil


def stamp(path):
    found = os.lstat(path)
    return found.st_ino, found.st_mode, found.st_size, found.st_mtime_ns, found.st_ctime_ns


class Stock:
    def __init__(self, tree, spare):
        self._tree = str(tree)
        self._spare = str(spare)
        self._stamps = {}
        shutil.copytree(tree, spare, symlinks=True)
        self._names = {folder.removeprefix(self._spare): folders + files for folder, folders, files in os.walk(spare)}

    def restore(self, name=""):
        path = self._tree + name
        is_as_left = os.path.lexists(path) and self._stamps.get(name) == stamp(path)
        if name in self._names:
            if not is_as_left:
                self._clear(name)
            for inner in self._names[name]:
                self.restore(f"{name}/{inner}")
            if self._stamps.get(name) != stamp(path):
                shutil.copystat(self._spare + name, path)
        elif not is_as_left:
            remove(path)
            shutil.copy2(self._spare + name, path, follow_symlinks=False)
        self._stamps[name] = stamp(path)

    def _clear(self, name):
        """Leaves a folder there, with nothing in it that doesn't belong."""
        path = self._tree + name
        if os.path.islink(path) or not os.path.isdir(path):
            remove(path)
            os.mkdir(path)
        os.chmod(path, 0o700)
        for extra in set(os.listdir(path)).difference(self._names[name]):
            remove(f"{path}/{extra}")


def remove(path):
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)
