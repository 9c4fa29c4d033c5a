"""The names inside an archive."""

import shutil

import pytest

from safeshell.host import FileError, Host
from safeshell.host.archives import member_names


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_names_are_listed_unless_the_archive_is_broken(tmp_path, form):
    (tmp_path / "a.txt").write_text("text")
    path = shutil.make_archive(str(tmp_path / "packed"), form, tmp_path, "a.txt")
    assert member_names(Host(tmp_path), path) == ["a.txt"]
    with open(path, "r+b") as file:
        file.truncate(20)
    with pytest.raises(FileError, match="damaged"):
        member_names(Host(tmp_path), path)
