"""The readers of each system's process table."""

from subprocess import CompletedProcess

import pytest

from safeshell.base.limits import UnanswerableError
from safeshell.host.process_records import Socket
from safeshell.host.processes_linux import Proc
from safeshell.host.processes_macos import Listings

HELPER = "/Applications/Visual Studio Code.app/Contents/MacOS/Code Helper"
ANSWERS = {
    "comm=": f"  501 {HELPER}\n  502 -zsh\n",
    "args=": f"  501 1 501 0 ?? Ss 1-02:03:04 0.5 1.0 900 {HELPER} --type=x\n"
    " 502 501 502 0 ttys001 S+ 00:07 0 0 9 -zsh\n",
    "cwd": "p501\nfcwd\nn/\np502\nfcwd\nn/Users/dev/my app\n",
    "-i": "p501\nf7\nPTCP\nn[::1]:3000\nTST=LISTEN\nTQR=0\nTQS=0\nf8\nPUDP\nn10.0.0.2:5000->10.0.0.1:53\n",
}


def test_the_listings_of_macos_are_read():
    listings = Listings(lambda words: CompletedProcess(words, 0, ANSWERS[words[-1]], ""))
    helper, shell = listings.processes()
    assert (helper.name, helper.words, helper.age, helper.terminal) == ("Code Helper", (HELPER, "--type=x"), 93784, "")
    assert (shell.name, shell.parent, shell.terminal) == ("zsh", 501, "ttys001")
    assert listings.directory(502) == "/Users/dev/my app"
    assert listings.sockets() == [Socket(501, "tcp", 3000, 0, True), Socket(501, "udp", 5000, 53)]


def test_a_listing_that_fails_is_no_empty_one(tmp_path):
    listings = Listings(lambda words: CompletedProcess(words, 1, "", "not permitted"))
    proc = Proc(str(tmp_path))
    for look_up in (listings.processes, listings.sockets, proc.processes, proc.sockets):
        with pytest.raises(UnanswerableError):
            look_up()


def test_a_name_may_hold_brackets_and_a_process_may_end_while_it_is_read(tmp_path):
    (tmp_path / "uptime").write_text("100.0 0\n")
    for pid in ("7", "8"):
        (tmp_path / pid).mkdir()
    (tmp_path / "7/stat").write_text("7 (a) b (c) S 3 7 7 34817" + " 0" * 20)
    (tmp_path / "7/status").write_text("Name:\ta\nUid:\t5\t0\t0\t0\n")
    [process] = Proc(str(tmp_path)).processes()
    assert (process.name, process.parent, process.uid, process.terminal) == ("a) b (c", 3, 0, "pts/1")
