"""The platform module, on the real system."""

import stat
import subprocess
import sys
import threading
import time

import pytest

from safeshell import system
from safeshell.host import Host
from safeshell.system import from_native, native, os


@pytest.fixture
def folder(tmp_path):
    return from_native(str(tmp_path.resolve()))


def put(path, data=b""):
    with open(native(path), "wb") as file:
        file.write(data)


@pytest.mark.parametrize(
    ("theirs", "ours"), [("C:\\", "/c"), (r"D:\a b\C", "/d/a b/C"), (r"\\box\share\x", "/unc/box/share/x")]
)
def test_spellings(theirs, ours):
    assert (from_native(theirs), from_native(ours), native(ours)) == (ours, ours, theirs)


def test_a_path_on_no_drive_is_not_looked_for_on_the_current_one(folder, monkeypatch):
    monkeypatch.chdir(native(folder))
    assert (Host().kind(folder), Host().kind(folder[len("/c") :])) == ("dir", "")


def test_the_root_holds_the_drives(folder):
    assert Host().entries("/")[folder[1]] == "dir"


def test_names_that_no_file_can_have_are_absent(folder):
    assert [Host().kind(f"{folder}/{name}") for name in ("a*", "a?", "a<b", "x" * 300)] == [""] * 4
    assert Host().entries(folder + "/a*") == {}


def test_real_letter_case(folder):
    os.makedirs(folder + "/Src")
    assert Host().real(native(folder).upper() + r"\SRC\new") == folder + "/Src/new"


def test_long_paths(folder):
    deep = folder + "/node_modules" * 25
    os.makedirs(deep)
    put(deep + "/a", b"text")
    assert (Host().read(deep + "/a"), Host().entries(deep)) == ("text", {"a": "file"})


def test_a_junction_is_a_link(folder):
    import _winapi

    os.makedirs(folder + "/target")
    try:
        _winapi.CreateJunction(native(folder + "/target"), native(folder + "/way"))
    except OSError:
        pytest.skip("wine has no junctions")
    host = Host()
    assert (host.kind(folder + "/way"), host.entries(folder)["way"]) == ("link", "link")
    assert host.link_target(folder + "/way") == host.real(folder + "/way") == folder + "/target"


def test_replacing_a_file_that_is_read_only_or_open(folder):
    put(folder + "/old")
    put(folder + "/new", b"new")
    os.chmod(folder + "/old", stat.S_IRUSR)
    with open(native(folder + "/old"), "rb") as reader:
        with pytest.raises(PermissionError):
            os.replace(folder + "/new", folder + "/old")
        assert not os.access(folder + "/old", os.W_OK)
        threading.Timer(0.1, reader.close).start()
        os.replace(folder + "/new", folder + "/old")
    assert Host().read(folder + "/old") == "new"


def test_a_lock_excludes_others_but_lets_them_read(folder):
    put(folder + "/lock", b"a\r\n\x1ab")
    first, second = [os.open(folder + "/lock", os.O_RDWR) for _ in range(2)]
    assert (system.try_lock(first), system.try_lock(second)) == (True, False)
    assert os.pread(second, 9, 0) == b"a\r\n\x1ab"
    os.close(first)
    system.lock(second)
    os.close(second)


def test_a_child_takes_and_gives_more_than_a_pipe_holds():
    echo = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.exit('no')"
    data = bytes(range(256)) * 2000
    child = system.Child([sys.executable, "-c", echo], dict(os.environ))
    output = b"".join(child.output([data], time.monotonic() + 60))
    assert (child.status, output, child.complaint) == (1, data, b"no\r\n")


def test_a_child_that_hangs_is_given_up():
    child = system.Child([sys.executable, "-c", "import time; time.sleep(600)"], dict(os.environ))
    with pytest.raises(TimeoutError):
        list(child.output([b"x" * 500_000], time.monotonic() + 0.5))


def test_the_deadline_ends_a_process_that_waits():
    script = (
        "import os, time; from safeshell import system; system.set_deadline(1, lambda: os._exit(7)); time.sleep(99)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 7


def test_messages_spell_paths_as_windows_does(folder):
    os.makedirs(folder + "/a b")
    text = f"Deletes {folder}/a b/c and src/x (see `ls /d/x/y`, not `rd /s /q x` or https://h/c/d)"
    wanted = f"Deletes {native(folder)}\\a b\\c and src/x (see `ls D:/x/y`, not `rd /s /q x` or https://h/c/d)"
    assert system.with_native_paths(text) == wanted
