"""Mercurial, Subversion and DVC are judged by their own records, here written as the real programs write them."""

import hashlib
import sqlite3
import struct
from contextlib import closing

import pytest

import safeshell


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The files `clean` and `edited` are tracked, `new` is not, and `local` is ignored."""
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(root))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    for name in ("clean", "edited", "new", "local"):
        (root / name).write_text(f"{name} now\n")
    return root


def lost(command, project):
    return sorted(item for finding in safeshell.check(command, project).findings for item in finding.items)


def make_mercurial(root):
    """Just after a commit, the record has no size or time for a file, so its history has to say."""
    (root / ".hg/store/data").mkdir(parents=True)
    (root / ".hgignore").write_text("^\\.hgignore$\r\nsyntax: glob\r\nloc*\r\n")
    entries = [struct.pack(">ciiii", b"n", 0, -1, -1, len(name)) + name for name in (b"clean", b"edited")]
    (root / ".hg/dirstate").write_bytes(bytes(40) + b"".join(entries))
    for name, content in (("clean", b"clean now\n"), ("edited", b"before\n")):
        node = hashlib.sha1(bytes(40) + content).digest()
        (root / f".hg/store/data/{name}.i").write_bytes(struct.pack(">8xI12xii20s12x", 0, -1, -1, node))


def make_subversion(root):
    (root / ".svn").mkdir()
    clean = (root / "clean").stat()
    rows = [
        ("", "dir", None, None, b"(svn:ignore 5 loc*\n)"),
        ("clean", "file", clean.st_size, clean.st_mtime_ns // 1000, None),
        ("edited", "file", 1, 1, None),
    ]
    with closing(sqlite3.connect(root / ".svn/wc.db")) as database, database:
        columns = "local_relpath, kind, translated_size, last_mod_time, properties, op_depth, presence"
        database.execute(f"CREATE TABLE nodes ({columns})")
        database.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, 0, 'normal')", rows)


def make_dvc(root):
    digest = hashlib.md5(b"clean now\n").hexdigest()
    cached = root / ".dvc/cache/files/md5" / digest[:2] / digest[2:]
    cached.parent.mkdir(parents=True)
    cached.write_text("clean now\n")
    (root / "clean.dvc").write_text("outs:\n- path: clean\n")
    (root / "dvc.lock").write_text("stages:\n  train:\n    outs:\n    - path: edited\n")


@pytest.mark.parametrize(
    ("make", "command", "names"),
    [
        (make_mercurial, "hg update -C", ["edited"]),
        (make_mercurial, "hg revert --all", []),
        (make_mercurial, "hg revert --all --no-backup", ["edited"]),
        (make_mercurial, "hg revert -C clean", []),
        (make_mercurial, "hg purge", ["new"]),
        (make_mercurial, "hg purge --print", []),
        (make_mercurial, "hg purge --all -X .hgignore", ["local", "new"]),
        (make_subversion, "svn revert -R .", ["edited"]),
        (make_subversion, "svn revert .", []),
        (make_subversion, "svn revert clean", []),
        (make_subversion, "svn cleanup --remove-unversioned", ["new"]),
        (make_subversion, "svn cleanup --remove-ignored", ["local"]),
        (make_dvc, "dvc checkout --force", ["edited"]),
        (make_dvc, "dvc pull -f clean.dvc", []),
    ],
)
def test_only_what_the_record_lacks_is_lost(project, make, command, names):
    make(project)
    assert lost(command, project) == names


@pytest.mark.parametrize(
    ("make", "record", "command"),
    [
        (make_mercurial, ".hg/dirstate", "hg update -C"),
        (make_subversion, ".svn/wc.db", "svn revert -R ."),
        (make_dvc, "dvc.lock", "dvc checkout -f"),
    ],
)
def test_a_damaged_record_asks(project, make, record, command):
    make(project)
    (project / record).write_text("[damaged" * 20)
    assert [finding.rule for finding in safeshell.check(command, project).findings] == ["files.unknown"]
