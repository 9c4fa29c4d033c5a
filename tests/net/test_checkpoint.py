import os
import time
from pathlib import Path

import pytest

from safeshell.host import Host, git_runner
from safeshell.net import checkpoint, stamps
from safeshell.net.history_changes import HistoryChanges
from safeshell.net.status import StatusRun
from safeshell.undo import save

RECENT_PROGRAMS = Path(__file__).parents[2] / ".tools/programs/bin"
ONLY_COPIES = {"src/main.py", "notes/ideas.md", ".env"}


def test_covers_the_only_copies_and_nothing_else(agent, desk):
    desk.put("node_modules/left-pad/index.js")
    desk.put("dist/shop.sqlite")
    desk.put("vendored/draft.py")
    desk.git("init", "-q", "vendored")
    desk.commit("settings.ini")
    desk.git("update-index", "--assume-unchanged", "settings.ini")
    desk.put("settings.ini", "an edit that git doesn't show")
    agent.program()
    covered = {path for path in agent.covered() if ".git/" not in path}
    assert covered == ONLY_COPIES | {"dist/shop.sqlite", "vendored/draft.py", "settings.ini"}


def test_without_git_all_but_output_is_an_only_copy(agent, monkeypatch):
    agent.remove(".git")
    agent.program()
    assert agent.covered() == ONLY_COPIES | {".gitignore", "README.md"}


@pytest.mark.parametrize(
    ("command", "is_taken"),
    [
        ("git status && git diff | head; ls src; sed -n 1p README.md", False),
        ("gh pr view 1; git branch --list; grep -r x . 2>/dev/null", False),
        ("gh pr checkout 1", True),
        ("gh pr comment 1 --body x; gh issue close 2; npm view left-pad version", False),
        ("gh pr close 1 --delete-branch", True),
        ("npm run view", True),
        ("./ls", True),
        ("git commit -m x", True),
        ("find . -exec some-program {} +", True),
        ("echo $(some-program)", True),
        ("cat README.md > copy.md", True),
    ],
)
def test_a_call_that_only_reads_takes_none(agent, command, is_taken):
    assert agent.call(command) == "pass"
    assert bool(agent.covered()) == is_taken


def test_an_unchanged_file_is_not_read_again(agent, desk, monkeypatch):
    time.sleep(stamps.FINE_TICK / stamps.SECOND)
    agent.program()
    read = []
    item_at = save.item_at
    monkeypatch.setattr(
        save, "item_at", lambda path, *more: read.append(os.path.basename(path)) or item_at(path, *more)
    )
    desk.put("notes/later.md")
    agent.program()
    assert set(read) == {"later.md"}


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(agent, desk):
    path = desk.put("notes/ideas.md", "one")
    agent.program()
    before = path.stat()
    desk.put("notes/ideas.md", "two")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    agent.program(path.unlink)
    desk.undo("--yes")
    assert path.read_text() == "two"


def test_nothing_in_the_repository_changes_and_nothing_of_its_runs(agent, desk):
    desk.git("config", "core.fsmonitor", "touch ran")
    desk.git("config", "filter.x.clean", "touch ran")
    desk.put(".gitattributes", "* filter=x")
    desk.put("README.md", "committex")
    before = {path: path.lstat().st_ctime_ns for path in desk.project.rglob("*")}
    agent.program()
    assert {path: path.lstat().st_ctime_ns for path in desk.project.rglob("*")} == before
    assert "README.md" in agent.covered()


@pytest.mark.parametrize("layout", ["{number}.png", "{shard}/{number}.png"])
def test_a_folder_of_data_crowds_out_neither_source_nor_a_database(agent, desk, layout):
    desk.configure("undo_max_files = 40")
    for number in range(120):
        desk.put("trial/data/" + layout.format(number=number, shard=number % 6))
    wanted = {"trial/src/model/train.py", "trial/plot.png", "trial/runs.db"}
    for name in wanted:
        desk.put(name)
    agent.program()
    assert agent.covered() >= ONLY_COPIES | wanted
    assert not any(name.startswith("trial/data") for name in agent.covered())
    assert list(agent.checkpoint().gaps) == [str(desk.project / "trial/data")]


def test_a_huge_file_is_a_gap_and_the_rest_is_saved(agent, desk):
    desk.configure("undo_max_mb = 1")
    desk.put("notes/video.mp4", "x" * 2_000_000)
    told = agent.program(lambda: agent.remove("notes"))
    assert "Not saved (see `safeshell doctor`): notes/video.mp4" in told
    desk.undo("--yes")
    assert os.listdir(desk.project / "notes") == ["ideas.md"]


def test_a_damaged_checkpoint_is_made_afresh(agent, desk):
    agent.program()
    for path in desk.store.glob("*/checkpoints/*"):
        path.write_text('{"files": 5')
    assert agent.covered() == set()
    agent.program()
    assert agent.covered() >= ONLY_COPIES


def test_notes_in_an_ignored_tmp_are_covered_and_its_leftovers_are_not(agent, desk):
    desk.commit(".gitignore", "tmp/\n.env\ndist/\n")
    for name in ("tmp/plan.md", "tmp/server.log", "tmp/cache/page.html", "dist/README.md"):
        desk.put(name)
    assert agent.call("rm -r tmp") == "pass"
    assert agent.covered() == ONLY_COPIES | {"tmp/plan.md"}


def test_a_look_at_the_status_is_no_change_to_the_history(agent, desk, monkeypatch):
    agent.program()
    compared = []
    monkeypatch.setattr(HistoryChanges, "compare", lambda *_: compared.append(True))
    agent.program(lambda: desk.git("status"))
    assert not compared
    agent.program(lambda: desk.git("branch", "topic"))
    assert compared


def test_git_runs_no_hook_from_its_settings_as_it_writes_our_copy(agent, desk, monkeypatch):
    if not (RECENT_PROGRAMS / "git").exists():
        pytest.skip("only a recent git has such hooks: use `make tools`")
    monkeypatch.setattr(git_runner, "search_path", lambda _: [str(RECENT_PROGRAMS), "/usr/bin", "/bin"])
    desk.git("config", "hook.note.event", "post-index-change")
    desk.git("config", "hook.note.command", "touch ../ran")
    os.utime(desk.project / "README.md", (1, 1))
    time.sleep(stamps.FINE_TICK / stamps.SECOND)
    assert StatusRun(Host(), str(desk.project)).reply().status == 0
    assert not (desk.home / "ran").exists()


def test_a_status_that_is_stopped_leaves_no_lock_on_our_copy(agent, desk):
    time.sleep(stamps.FINE_TICK / stamps.SECOND)
    status = StatusRun(Host(), str(desk.project))
    copy = min((desk.store.parent / "indexes").iterdir())
    lock = Path(f"{copy}.lock")
    lock.touch()
    status.stop()
    assert not lock.exists()


def test_git_refreshes_only_our_copy_of_its_index(agent, desk):
    index = desk.project / ".git/index"
    os.utime(desk.project / "README.md", (1, 1))  # Git must read it to see that it is unchanged.
    time.sleep(stamps.FINE_TICK / stamps.SECOND)
    before = index.read_bytes()
    agent.program()
    (copy,) = (desk.store.parent / "indexes").iterdir()
    assert index.read_bytes() == before != copy.read_bytes()
    copy.write_bytes(b"damaged")
    desk.put("README.md", "edited")
    agent.program()
    assert agent.covered() == ONLY_COPIES | {"README.md"}


@pytest.mark.parametrize(
    ("meanwhile", "is_saved"),
    [
        (lambda desk: None, False),
        (lambda desk: desk.put("docs/guide.md", "the user's"), True),
        (lambda desk: desk.git("reset", "-q", "HEAD~"), True),
        (lambda desk: (os.rename("docs", "../old"), os.rename("../drafts", "docs")), True),
    ],
)
def test_the_first_edit_of_a_file_asks_git_only_if_it_may_have_become_an_only_copy(
    agent, desk, monkeypatch, meanwhile, is_saved
):
    desk.commit("docs/guide.md")
    desk.put("../drafts/guide.md", "a draft")
    time.sleep(2 * stamps.FINE_TICK / stamps.SECOND)
    agent.program()
    meanwhile(desk)
    asked = []
    start = checkpoint.start_status
    monkeypatch.setattr(checkpoint, "start_status", lambda *where: asked.append(where) or start(*where))
    edit = {"file_path": str(desk.project / "docs/guide.md"), "old_string": "e", "new_string": "E"}
    assert agent.call(edit, tool="Edit", ends=None) == "pass"
    assert (bool(asked), "docs/guide.md" in agent.covered()) == (is_saved, is_saved)
