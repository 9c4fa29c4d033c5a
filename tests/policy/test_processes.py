"""Kills, judged against a busy desktop."""

import pytest

from safeshell.base.options import Grammar
from safeshell.host import tmux
from safeshell.host.tmux import Pane, Slot
from safeshell.programs import PROGRAMS
from safeshell.programs.machine.holders import kill_port
from tests.desktop import APP, QUIET, Started

OTHER = "/home/dev/work/other"
BUSY = (
    *QUIET,
    Started(50, 1, "python3 old.py", "/tmp"),
    Started(60, 1, "postgres", "", "root", listens=5432),
    Started(70, 1, "nginx", "/"),
    Started(210, 200, "esbuild --service", "/"),
    Started(220, 120, "python3 crawl.py", OTHER),
    Started(230, 1, "python3 -m http.server", "/tmp", listens=8000, came_from=APP),
    Started(240, 1, "python3 mine.py", "/tmp", came_from=OTHER),
    Started(250, 1, f"ruby {APP}/worker.rb", "/"),
    Started(260, 1, "chrome --headless"),
    Started(270, 1, "java Api", OTHER, session="ours"),
    Started(280, 1, "java Job", "/tmp", came_from=APP, session="theirs"),
    Started(300, 1, "node shop.js --password=hunter2hunter2 \x1b[2J", OTHER, listens=4000),
    Started(310, 110, "nvim ."),
    Started(311, 310, "node tsserver.js"),
    Started(320, 100, "zsh -l"),
    Started(321, 320, "node /usr/bin/codex"),
    Started(322, 320, "cargo watch"),
    Started(330, 1, "firefox", connects=3000),
    Started(400, 1, "tmux", "/home/dev"),
    Started(410, 400, "bash"),
    Started(420, 400, "bash", OTHER),
    Started(430, 400, "bash"),
    Started(440, 400, "deno serve"),
    Started(450, 400, "emacs notes.md"),
    Started(460, 400, "Rscript fit.R", OTHER),
    Started(500, 1, "SCREEN -dmS train", OTHER),
    Started(501, 500, "julia train.jl", OTHER),
    Started(510, 1, "SCREEN -dmS web"),
    Started(511, 510, "php -S localhost"),
)
PANES = [
    Pane(410, False, "$0", "dev", Slot("@0"), Slot("%0")),
    Pane(420, False, "$1", "training", Slot("@1"), Slot("%1")),
    Pane(430, True, "$2", "main", Slot("@2"), Slot("%2")),
    Pane(440, False, "$3", "work", Slot("@3", "0", True, "web"), Slot("%3")),
    Pane(450, False, "$3", "work", Slot("@3", "0", True, "web"), Slot("%4", "1", False)),
    Pane(460, False, "$3", "work", Slot("@4", "1", False, "jobs"), Slot("%5")),
]


@pytest.fixture(autouse=True)
def panes(monkeypatch):
    monkeypatch.setattr(tmux, "list_panes", lambda *_: PANES)


def findings(world, command, running=BUSY):
    return world.judge({"command": command, "running": running, "env": {"CLAUDE_CODE_SESSION_ID": "ours"}}).findings


@pytest.mark.parametrize(
    ("stopped", "victim", "near_miss"),
    [
        ("killall node", 300, "killall nod"),
        ("pkill node", 311, "pkill -f vite"),
        ("pkill -f 'node.*shop'", 300, "pkill 'node.*shop'"),
        ("pkill -n node", 321, "pkill -o node"),
        ("pkill -P 110", 120, "pkill -P 200"),
        ("pkill -i NVIM", 310, "pkill -x vim"),
        ("pkill -STOP nvim", 310, "pkill -CONT nvim"),
        ("pkill nginx", 70, "pkill -HUP nginx"),
        ("pkill firefox", 330, "pkill chrome"),
        ("kill 120", 120, "kill -s 0 120"),
        ("kill 320", 320, "kill 322 210 220 250 999 %1 $!"),
        ("kill 240", 240, "kill 230"),
        ("kill 280", 280, "kill 270"),
        ("pgrep node | tail -3 | xargs kill", 300, "pgrep node | head -1 | xargs kill"),
        ("pgrep node | grep -v $$ | xargs kill", 300, "pgrep -f vite | grep -v $$ | xargs kill"),
        (
            "./start; ps aux | awk '/shop/ {print $2}' | xargs kill",
            300,
            "./start; ps x | awk '/vite/ {print $1}' | xargs kill",
        ),
        ("kill 50", 50, "kill 130 131"),
        ("sudo kill 60", 60, "kill 60"),
        ("kill -- -300", 300, "kill -- -200"),
        ("echo 300 > a.pid; kill $(cat a.pid)", 300, "echo 200 > a.pid; pkill -F a.pid"),
        ("kill $(pgrep -f shop)", 300, "kill $(pgrep -f vite)"),
        ("for p in $(pgrep node); do kill $p; done", 300, "for p in $(pgrep node); do echo $p; done"),
        ("kill $(pidof node)", 300, "kill $(pidof ruby)"),
        (
            "ps aux | grep shop | awk '{print $2}' | xargs kill",
            300,
            "ps aux | grep vite | awk '{print $2}' | xargs kill",
        ),
        ("ps -ef | awk '/shop/ {print $2}' | xargs kill", 300, "ps -ef | awk '/vite/ {print $2}' | xargs kill"),
        ("ps axo pid,args | grep shop | cut -d' ' -f1 | xargs kill", 300, "kill $(ps -C ruby -o pid=)"),
        ("lsof -ti :4000 | xargs kill -9", 300, "lsof -ti :8000 | xargs kill -9"),
        ("kill $(lsof -ti:3000)", 330, "kill $(lsof -ti tcp:3000 -sTCP:LISTEN)"),
        ("lsof -i :4000 | awk 'NR>1 {print $2}' | xargs kill", 300, "lsof -i :4000"),
        ('p=$(lsof -ti:4000); [ -n "$p" ] && kill $p', 300, "lsof -ti:4001 | xargs -r kill"),
        ("fuser -k 4000/tcp", 300, "fuser -k 3000/tcp"),
        ("fuser -k -TERM -n tcp 4000", 300, "fuser -k 4000/udp"),
        ("tmux kill-server", 420, "tmux kill-session -t dev"),
        ("tmux kill-session -t train", 420, "tmux kill-session -t =train"),
        ("tmux kill-session -t main", 430, "tmux kill-session -t gone"),
        ("tmux kill-session -t work", 450, "tmux kill-pane -t work"),
        ("tmux kill-window -t work", 450, "tmux kill-window -t dev"),
        ("tmux killw -t work:jobs", 460, "tmux killw -t work:7"),
        ("tmux kill-pane -t work:0.1", 450, "tmux kill-pane -t work:web.0"),
        ("tmux kill-pane -t %5", 460, "tmux kill-pane -t %3"),
        ("tmux kill-pane -a -t %3", 450, "tmux kill-pane -a -t %4"),
        ("tmux respawn-pane -k -t work:1", 460, "tmux respawn-pane -t work:1"),
        ("tmux send-keys -t work:1 C-c", 460, "tmux send-keys -t main C-c"),
        (
            r"kill $(ss -ltnp | grep :4000 | grep -oP 'pid=\K[0-9]+')",
            300,
            r"kill $(ss -ltnp | grep :8000 | grep -oP 'pid=\K[0-9]+')",
        ),
        (
            r"ss -lptn 'sport = :4000' | sed -n 's/.*pid=\([0-9]*\).*/\1/p' | xargs kill",
            300,
            r"ss -lptn 'sport = :8000' | sed -n 's/.*pid=\([0-9]*\).*/\1/p' | xargs kill",
        ),
        (
            "kill $(netstat -tlnp | grep :4000 | awk '{print $7}' | cut -d/ -f1)",
            300,
            "kill $(netstat -tlnp | grep :8000 | awk '{print $7}' | cut -d/ -f1)",
        ),
        (
            "python3 -c 'import os, signal; os.kill(300, signal.SIGKILL)'",
            300,
            "python3 -c 'import os; os.kill(300, 0); os.kill(200, 9); os.kill(os.getpid(), 9)'",
        ),
        ("python3 -c 'import os; os.killpg(300, 15)'", 300, "python3 -c 'import os; os.killpg(200, 15)'"),
        ("node -e 'process.kill(300)'", 300, "node -e 'process.kill(300, 0)'"),
        ("""ruby -e 'Process.kill("KILL", 300)'""", 300, "ruby -e 'Process.kill(0, 300)'"),
        ("screen -S train -X quit", 501, "screen -S web -X quit"),
        ("bash -c 'killall node'", 300, "docker exec web killall node"),
        ("kill 300", 300, "ssh box kill 300"),
    ],
)
def test_a_kill_asks_only_for_what_is_not_the_projects(world, stopped, victim, near_miss):
    [finding] = findings(world, stopped)
    assert finding.rule == "system.kill" and f"(pid {victim}," in finding.reason
    assert not findings(world, near_miss)


def test_victims_are_named_safely_and_the_way_forward_passes(world):
    [finding] = findings(world, "killall node")
    assert "in ~/work/other, other work" in finding.reason and "an editor" in finding.reason
    assert "hunter2" not in finding.reason and finding.reason.isprintable()
    assert finding.hint.endswith(": kill 200") and not findings(world, "kill 200")


@pytest.mark.parametrize("command", ["pkill vite", "kill 200", "ps aux | grep vite | awk '{print $2}' | xargs kill"])
def test_a_table_that_cant_be_read_is_not_an_empty_one(world, command):
    assert "can't be listed" in findings(world, command, running=())[0].reason


@pytest.mark.parametrize("command", ["ps aux | grep vite", "echo $(pgrep vite)", "kill %1 $!", "kill -0 200"])
def test_the_table_matters_only_to_a_signal(world, command):
    assert not findings(world, command, running=())


def test_a_hidden_holder_of_a_port_matters_only_to_root(world):
    assert findings(world, "sudo fuser -k 5432/tcp") and findings(world, "sudo lsof -ti:5432 | sudo xargs kill")
    assert not findings(world, "fuser -k 5432/tcp")


def test_kill_port_reaches_only_the_listener(world, monkeypatch):
    monkeypatch.setitem(PROGRAMS, "kill-port", (Grammar(), kill_port))
    assert "(pid 300," in findings(world, "npx kill-port 3000 4000")[0].reason
    assert not findings(world, "npx kill-port --port 3000")
