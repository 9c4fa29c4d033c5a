"""The names inside an archive."""

import shutil

import pytest

from safeshell.host import FileError, Host, archives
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


def test_list_that_would_be_cut_short_is_an_error(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("text")
    path = shutil.make_archive(str(tmp_path / "packed"), "gztar", tmp_path, "in")
    for limit in ("MAX_NAMES", "MAX_BYTES"):
        with monkeypatch.context() as patch, pytest.raises(FileError, match="too large"):
            patch.setattr(archives, limit, 1)
            member_names(Host(tmp_path), path)


def test_unknown_packing_is_an_error_but_text_is_no_archive(tmp_path):
    (tmp_path / "a.tar.zst").write_bytes(b"\x28\xb5\x2f\xfd" + bytes(range(256)) * 9)
    with pytest.raises(FileError, match="can't read"):
        member_names(Host(tmp_path), str(tmp_path / "a.tar.zst"))
    (tmp_path / "a.tgz").write_text("<html>Not found</html>\n")
    assert member_names(Host(tmp_path), str(tmp_path / "a.tgz")) == []
