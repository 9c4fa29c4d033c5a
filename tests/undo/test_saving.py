"""What the hook saves, and what it says about that."""

import json
import os
import subprocess
import sys

import pytest

from safeshell import api
from safeshell.host import Host
from safeshell.install import entries
from safeshell.net import watch
from safeshell.undo import protecting
from safeshell.undo.items import Ref
from safeshell.undo.packs import EMPTY_SIZE, keep_packs
from safeshell.undo.store import DAY, Store, Writer

WHOLE, PART, NOTHING = "This can be undone", "only that, not the rest", "Nothing was saved"
IDEAS, MAIN = "notes/ideas.md", "src/main.py"


@pytest.mark.parametrize(
    ("command", "decision", "saved", "said"),
    [
        ("rm notes/ideas.md", "pass", {IDEAS}, ""),
        ("rm README.md", "pass", set(), ""),
        ("cat > src/main.py <<E\nnew\nE", "pass", {MAIN}, ""),
        ("echo new > README.md", "pass", set(), ""),
        ("echo more >> src/main.py", "pass", set(), ""),
        ("sort -o src/main.py src/main.py", "pass", {MAIN}, ""),
        ("sort -o src/main.py src/main.py; rm src/main.py", "pass", {MAIN}, ""),
        ("mv README.md notes/ideas.md", "pass", {IDEAS}, ""),
        ("mv notes/ideas.md old.md", "pass", set(), ""),
        ("mv notes/ideas.md old.md && rm old.md", "pass", {IDEAS}, ""),
        ("mv ~/Documents/thesis.md /dev/shm/old.md", "pass", {"../Documents/thesis.md"}, ""),
        ("mv notes /dev/null", "ask", {IDEAS}, WHOLE),
        ("cp notes/ideas.md old.md && rm notes/ideas.md", "pass", set(), ""),
        ("git add -A && git commit -m x && rm -r notes", "pass", set(), ""),
        ("rm -rf dist", "pass", set(), ""),
        ("rm -rf notes dist src", "ask", {IDEAS, MAIN}, WHOLE),
        ("rm .env", "ask", {".env"}, WHOLE),
        ("git checkout .", "ask", {MAIN}, WHOLE),
        ("git clean -fdx", "ask", {IDEAS, ".env"}, WHOLE),
        ("git add -A && git reset --hard", "ask", {IDEAS, MAIN}, WHOLE),
        ("git stash && git stash drop", "ask", {MAIN}, WHOLE),
        ("git commit -am x && git reset --hard HEAD~", "ask", {MAIN, "ref refs/heads/main"}, WHOLE),
        ("rm -r ~/Documents", "ask", {"../Documents/thesis.md"}, WHOLE),
        ("echo x >> ~/Documents/thesis.md", "pass", set(), ""),
        ("rm -r notes; rm -rf ~", "deny", set(), ""),
        ("shred -u notes/ideas.md", "ask", set(), "never saved"),
        ("echo > notes/ideas.md; shred notes/ideas.md", "pass", set(), "never saved"),
        ("rm ~/.ssh/id_rsa", "ask", set(), "never saved"),
        ("rm -r notes ~/.ssh/id_rsa", "ask", {IDEAS}, PART),
        ('rm -r notes "$(some-tool)"', "ask", {IDEAS}, PART),
        ("rm -r notes; git push -f origin wip", "ask", {IDEAS}, PART),
        ("git push -f origin wip", "ask", set(), NOTHING),
        ("cat .env", "ask", set(), ""),
    ],
)
def test_saves_only_what_would_be_lost(desk, command, decision, saved, said):
    got, text = desk.hook(command)
    assert (got, desk.saved()) == (decision, saved)
    assert said in text if said else "undo" not in text


def test_file_tools_rely_on_the_checkpoint_inside_the_project(desk):
    with desk.running(tool="Write", file_path=MAIN, content="x"):
        assert desk.saved() == set()
        desk.put(MAIN, "x")
    assert desk.saved() == {MAIN}
    assert WHOLE in desk.hook(tool="Edit", file_path="../Documents/thesis.md", old_string="only", new_string="x")[1]


def test_outside_the_project_a_name_is_not_trusted(desk):
    for name in ("logs/2020.md", "draft.orig", "node_modules/x.js"):
        desk.put(f"../Documents/{name}")
    desk.hook("rm -r ~/Documents")
    assert desk.saved() == {f"../Documents/{name}" for name in ("thesis.md", "logs/2020.md", "draft.orig")}


def test_check_and_the_switch_write_nothing(desk):
    assert api.check("rm -r notes").verdict == "ask"
    desk.configure('undo = false\non_loss = "snapshot"')
    decision, said = desk.hook("rm -r notes")
    assert (decision, "undo" in said, desk.store.exists()) == ("ask", False, False)


def test_a_client_that_cannot_ask_refuses_without_saving(desk):
    assert (desk.hook("rm -r notes", agent="codex")[0], desk.saved()) == ("deny", set())
    desk.configure('on_loss = "snapshot"')
    assert (desk.hook("rm -r notes", agent="codex")[0], desk.saved()) == ("pass", {IDEAS})


@pytest.mark.parametrize(
    ("settings", "command", "decision"),
    [
        ("", "rm -r notes; git reset --hard", "pass"),
        ("", "rm ~/Documents/thesis.md", "pass"),
        ("", "rm ~/Documents/thesis.md ~/Documents/missing.md", "ask"),
        ("", "rm ~/Documents/app.db", "ask"),
        ("", "rm -r notes; rm .env", "ask"),
        ("", "rm -r notes; cat .env", "ask"),
        ("", "rm -r notes; git push -f origin wip", "ask"),
        ("", 'rm -r notes "$(some-tool)"', "ask"),
        ("", 'rm -r "notes/$(some-tool)"', "ask"),
        ("", 'git checkout -- "$(some-tool)"', "ask"),
        ("", "shred notes/ideas.md", "ask"),
        ("undo_max_files = 1", "rm -r notes src", "ask"),
        ('profile = "strict"', "rm -rf notes", "ask"),
    ],
)
def test_on_loss_snapshot(desk, settings, command, decision):
    desk.put("../Documents/app.db")
    desk.configure(f'on_loss = "snapshot"\n{settings}')
    assert desk.hook(command)[0] == decision
    assert decision == "ask" or desk.saved()


@pytest.mark.parametrize(("setting", "said"), [("undo_max_mb = 1", "1 MB"), ("undo_max_files = 1", "1 files")])
def test_past_a_limit_the_rest_is_saved(desk, setting, said):
    desk.put("notes/big", "x" * 1_000_001)
    desk.configure(setting)
    decision, text = desk.hook("rm -r notes")
    assert (decision, desk.saved()) == ("ask", {IDEAS})
    assert PART in text and "notes/big" in text and f"more than {said}" in text


def test_a_held_lock_is_not_waited_for_past_the_deadline(desk, monkeypatch):
    monkeypatch.setattr(protecting, "SECONDS", -0.9)
    monkeypatch.setattr(watch, "SECONDS", 0.1)
    with Writer(Store(Host())):
        assert "take too long" in desk.hook("rm -r notes")[1]
    assert desk.snapshots() == []


def test_a_fault_in_saving_makes_only_a_loss_ask(desk, monkeypatch):
    monkeypatch.setattr(Writer, "commit", lambda *_: 1 / 0)
    assert [desk.hook(command)[0] for command in ("rm README.md", f"rm {IDEAS}")] == ["pass", "ask"]
    assert NOTHING in desk.hook(f"rm {IDEAS}")[1]


def test_a_fifo_is_not_opened(desk):
    os.mkfifo(desk.project / "notes/pipe.txt")
    desk.hook("rm -r notes")
    assert desk.saved() == {IDEAS}


def test_store_is_private_redacted_and_free_of_duplicates(desk):
    desk.put("notes/same.md", (desk.project / IDEAS).read_text())
    for _ in range(2):
        desk.hook("API_TOKEN=hunter2hunter2 rm -r notes .env")
    files = [path for path in desk.store.rglob("*") if path.is_file()]
    assert [path.read_bytes() for path in files].count((desk.project / IDEAS).read_bytes()) == 1
    assert not any(path.stat().st_mode & 0o077 for path in [desk.store, *desk.store.rglob("*")])
    assert not any(b"hunter2" in path.read_bytes() for path in files)
    assert all(api.check(f"cat {path}").verdict != "allow" for path in files)


@pytest.mark.long
def test_saving_leaves_the_repository_alone(desk):
    desk.git("stash")
    desk.git("switch", "-qc", "wip")
    desk.commit("wip.py")
    desk.git("switch", "-q", "main")
    desk.git("add", "notes")

    def state():
        return {path: path.read_bytes() for path in (desk.project / ".git").rglob("*") if path.is_file()}

    before = state()
    assert WHOLE in desk.hook("git reset --hard; git stash clear; git branch -D wip")[1]
    assert desk.saved() == {IDEAS, f"staged {IDEAS}", "stash", "ref refs/heads/wip"}
    assert state() == before


def age(desk, days):
    for path in desk.store.glob("v2/snapshots/*"):
        record = json.loads(path.read_text())
        path.write_text(json.dumps(record | {"time": record["time"] - days * DAY}))
    (desk.store / "v2/lock").write_text("")


def test_a_full_store_asks_and_eviction_spares_the_first_day(desk):
    desk.configure('undo_store_mb = 1\non_loss = "snapshot"')
    for name in "ab":
        desk.put(f"../Documents/{name}", name * 600_000)
    assert desk.hook("rm ~/Documents/a") == ("pass", "")
    (desk.home / "Documents/a").unlink()
    desk.after()
    decision, said = desk.hook("rm ~/Documents/b")
    assert (decision, "store is full" in said, desk.saved()) == ("ask", True, {"../Documents/a"})
    age(desk, 20)
    assert desk.hook("rm ~/Documents/b") == ("pass", "")
    assert (len(desk.snapshots()), desk.saved()) == (1, {"../Documents/b"})


def imports(desk, command):
    event = json.dumps({"cwd": str(desk.project), "tool_name": "Bash", "tool_input": {"command": command}})
    # Not through the launcher, whose shortcut hides our modules from this report.
    root = str(entries.PACKAGE.parent)
    script = f"import sys; sys.path.append({root!r}); import safeshell.agents.hook as h; h.main()"
    argv = [sys.executable, "-I", "-S", "-X", "importtime", "-c", script]
    done = subprocess.run(argv, input=event, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("command", ["ls 2>/dev/null", "git status"])
@pytest.mark.long
def test_commands_that_only_read_load_none_of_it(desk, command):
    loaded = imports(desk, command)
    assert "safeshell.agents.respond" in loaded
    assert not [name for name in loaded if "undo" in name or "stakes" in name]


def test_saving_files_loads_nothing_slow(desk):
    for _ in range(2):  # Packing the history is slower, but is done once.
        desk.hook("some-program")
    loaded = imports(desk, "rm -r notes")
    assert "safeshell.undo.store" in loaded
    assert loaded.isdisjoint({"re", "json", "hashlib", "shutil", "tempfile", "subprocess", "typing", "contextlib"})


def test_leaving_a_detached_commit_is_saved_even_with_its_rule_off(desk):
    desk.configure('[rules]\n"git.strand" = "allow"')
    assert (desk.hook("git switch -c topic")[0], desk.saved()) == ("pass", set())
    desk.git("switch", "-q", "--detach")
    desk.commit("trial.py")
    assert (desk.hook("git switch main")[0], desk.saved()) == ("pass", {"ref HEAD"})


def test_an_edit_in_another_repository_passes_once_it_is_saved(desk):
    draft = desk.put("../library/draft.md", "mine\nand more\n")
    desk.git("init", "-q", "../library")
    assert desk.hook(tool="Edit", file_path=str(draft), old_string="mine", new_string="the agent's") == ("pass", "")
    draft.write_text("the agent's\nand more\n")
    assert desk.after() == ""
    desk.undo("--yes", str(draft))
    assert draft.read_text() == "mine\nand more\n"


def test_a_remotes_head_does_not_keep_the_commits_of_its_branch(desk):
    tip = desk.commit("pushed.py").strip()
    desk.git("update-ref", "refs/remotes/origin/main", tip)
    desk.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    desk.git("reset", "-q", "--soft", "HEAD~")
    ref = Ref(str(desk.project), "refs/remotes/origin/main", tip)
    with Writer(Store(Host())) as writer:
        [pack] = keep_packs([ref], {ref.name}, writer).values()
        assert os.path.getsize(writer.store.object_path(pack)) > EMPTY_SIZE
