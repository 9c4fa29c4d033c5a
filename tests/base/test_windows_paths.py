import pytest

from safeshell.base.holes import unknown
from safeshell.base.windows_paths import inside, outside, unmounted

HERE = "/c/work/app"


@pytest.mark.parametrize(
    ("word", "path"),
    [
        (r"C:\Users\dev", "/c/Users/dev"),
        ("d:/my app\\x", "/d/my app/x"),
        (r"src\..\notes", "/c/work/app/notes"),
        ("C:", HERE),
        ("C:notes", "/c/work/app/notes"),
        ("D:notes", "/d/notes"),
        ("D:", "/d"),
        ("\\", "/c"),
        ("\\\\", "/c"),
        (r"\Windows", "/c/Windows"),
        (r"..\..\..\..\Users", "/c/Users"),
        ("notes. .", "/c/work/app/notes"),
        ("notes\\", "/c/work/app/notes/"),
        ("a.txt::$DATA", "/c/work/app/a.txt"),
        ("NUL", "/dev/null"),
        ("null", "/c/work/app/null"),
        (r"\\.\nul", "/dev/null"),
        (r"\\?\C:\work\nul", "/c/work/nul"),
        ("\\\\?\\D:\\", "/d"),
        (r"\\.\PhysicalDrive1", "/dev/disk1"),
        (r"\\Server\Share\..\Dir", "/unc/server/share/Dir"),
        (r"\\?\UNC\server\share\x", "/unc/server/share/x"),
        (r"\\localhost\C$\Users", "/c/Users"),
        (r"\\wsl$\Ubuntu\home", "/unc/wsl$/ubuntu/home"),
        (unknown("x") + r"\y", unknown("x") + "/y"),
    ],
)
def test_a_word_on_native_windows(word, path):
    assert inside(word, HERE, "") == path
    assert inside(path, "/d/elsewhere", "") == path


@pytest.mark.parametrize(
    ("word", "path"),
    [(r"C:\Users", "/mnt/c/Users"), (r"\\wsl.localhost\Ubuntu\home\dev", "/home/dev"), (r"a\b", "/home/dev/a/b")],
)
def test_a_word_under_wsl(word, path):
    assert inside(word, "/home/dev", "/mnt") == path
    assert inside(outside(path, "/mnt", "Ubuntu"), "/", "/mnt") == path


@pytest.mark.parametrize(
    ("word", "path"),
    [
        ("/c/Users", "/c/Users"),
        ("/D/x", "/d/x"),
        ("/cygdrive/d/x", "/d/x"),
        ("/mnt/d", "/d"),
        ("/tmp/x", "/c/Temp/x"),
        ("/", "/"),
        ("/etc/profile", "/etc/profile"),
        ("/Users/dev", "/c/Users/dev"),
        ("//server/share", "//server/share"),
    ],
)
def test_git_bashs_mounts(word, path):
    assert unmounted(word, HERE, "", "/c/Temp") == path


@pytest.mark.parametrize("word", [r"C:\Users\dev", "D:\\", r"\\server\share\x", "NUL"])
def test_the_way_back(word):
    assert outside(inside(word, HERE, ""), "") == word
