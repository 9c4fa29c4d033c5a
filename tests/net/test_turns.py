"""The agent's own work, and refusals. Both last until the user speaks."""

import os

import pytest

from safeshell.host import Host, sessions
from tests.net.agent import Agent

IDEAS = "notes/ideas.md"


def test_its_own_files_go_without_a_prompt_or_a_notice_and_are_saved(agent, desk):
    agent.write("scratch/a.md")
    agent.program(lambda: desk.put("scratch/run.sqlite"))
    agent.write("README.md")
    agent.call("mv scratch trial", lambda: agent.move("scratch", "trial"))
    assert agent.call("git checkout README.md") == "pass"
    assert agent.call("rm -rf trial", lambda: agent.remove("trial")) == "pass"
    assert agent.told == ""
    desk.undo("--yes", "trial")
    assert sorted(os.listdir(desk.project / "trial")) == ["a.md", "run.sqlite"]
    assert agent.call("git reset --hard") == "ask"
    assert "1 file: src/main.py" in agent.reason


def test_the_credit_ends_when_the_user_speaks_and_not_at_the_clients_own_notice(agent):
    agent.write("scratch/a.md")
    agent.prompt("<task-notification>done")
    assert agent.call("rm -rf scratch") == "pass"
    agent.prompt()
    assert agent.call("rm -rf scratch") == "ask"


def test_a_change_by_the_user_ends_it_for_good(agent, desk):
    agent.write("scratch/a.md")
    desk.put("scratch/a.md", "the user's own words")
    assert agent.call("rm -rf scratch") == "ask"
    agent.program(lambda: desk.put("scratch/a.md", "the user's own words, formatted"))
    assert agent.call("rm -rf scratch") == "ask"


@pytest.mark.parametrize("way", ["moved", "packed", "copied", "from outside"])
def test_the_users_work_never_becomes_its_own(agent, desk, way):
    agent.write("scratch/a.md")
    os.utime(desk.home / "Documents/thesis.md", (0, 0))
    if way == "moved":
        agent.program(lambda: agent.move(IDEAS, "scratch/b.md"))
    elif way == "packed":
        agent.program(lambda: (desk.put("scratch/b.gz", "packed"), agent.remove(IDEAS)))
    elif way == "copied":
        agent.program(lambda: desk.put("scratch/b.md", f"the only copy of {IDEAS}"))
        agent.program(lambda: agent.remove(IDEAS))
    else:
        agent.program(lambda: agent.move("../Documents/thesis.md", "scratch/b.md"))
    assert agent.call("rm -rf scratch") == "ask"
    assert "1 file: scratch/b." in agent.reason


@pytest.mark.long
def test_nor_by_a_stash_or_a_commit(agent, desk):
    agent.call("git stash", lambda: desk.git("stash"))
    assert agent.call("git stash drop") == "ask"
    agent.call("git stash pop", lambda: desk.git("stash", "pop"))
    assert agent.call("git checkout .") == "ask"
    agent.call("git commit -am x", lambda: desk.git("commit", "-qam", "x"))
    assert agent.call("git reset --hard HEAD~") == "ask"


@pytest.mark.long
def test_a_trial_commit_and_a_trial_stash_are_its_own(agent, desk):
    desk.git("commit", "-qam", "the user's")
    agent.write("README.md", "one try")
    agent.call("git stash", lambda: desk.git("stash"))
    assert agent.call("git stash drop") == "pass"
    agent.write("README.md", "another")
    agent.call("git commit -am x", lambda: desk.git("commit", "-qam", "x"))
    assert agent.call("git reset --hard HEAD~") == "pass"
    assert agent.call("git reset --hard HEAD~2") == "ask"


@pytest.mark.long
def test_dropping_them_gives_no_notice(agent, desk):
    desk.git("commit", "-qam", "the user's")
    agent.call("git switch -c trial", lambda: desk.git("switch", "-c", "trial"))
    agent.write("README.md")
    agent.call(
        "git commit -am x; git switch main", lambda: (desk.git("commit", "-qam", "x"), desk.git("switch", "main"))
    )
    assert agent.call("git branch -D trial", lambda: desk.git("branch", "-D", "trial")) == "pass"
    assert agent.told == ""


def test_what_it_made_outside_the_project_is_its_own_too(agent, desk):
    agent.call("mkdir ~/trial && some-program > ~/trial/out.md", lambda: desk.put("../trial/out.md"))
    assert agent.write("../trial/out.md") == "pass"
    agent.call("cd ~/trial && some-program", lambda: desk.put("../trial/more.md"))
    assert agent.call("rm -r ~/trial") == "pass"
    agent.call("cd ~/Documents && some-program")
    assert agent.call("rm -r ~/Documents") == "ask"
    desk.put("../trial/the user's.md")
    assert agent.call("rm -r ~/trial") == "ask"


def test_unpacked_files_are_its_own_though_they_look_old(agent, desk):
    agent.call("mkdir unpacked && tar xf a.tar -C unpacked", lambda: os.utime(desk.put("unpacked/a.py"), (0, 0)))
    assert agent.call("rm -r unpacked") == "pass"


@pytest.mark.long
def test_amending_the_users_commit_is_no_trial(agent, desk):
    desk.git("commit", "-qam", "the user's")
    agent.write("README.md")
    agent.call("git commit -a --amend --no-edit", lambda: desk.git("commit", "-qa", "--amend", "--no-edit"))
    assert agent.call("git reset --hard HEAD~") == "ask"


@pytest.mark.parametrize(("folder", "decision"), [("scaffold", "pass"), ("notes", "ask")])
@pytest.mark.long
def test_a_repository_that_it_started_is_its_own_unless_the_users_files_are_in_it(agent, desk, folder, decision):
    def scaffold():
        desk.put(f"{folder}/index.js")
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "start"]):
            desk.git("-C", folder, *words)

    agent.program(scaffold)
    assert agent.call(f"rm -rf {folder}") == decision


@pytest.mark.parametrize("why", ["another session", "no later events", 'profile = "strict"', "undo = false"])
def test_where_there_is_no_credit(desk, why):
    desk.configure(why if "=" in why else "# nothing")
    agent = Agent(desk, has_later_events=why != "no later events")
    agent.write("scratch/a.md")
    assert (Agent(desk, "two") if why == "another session" else agent).call("rm -r scratch") == "ask"


@pytest.mark.long
def test_a_refusal_holds_under_other_spellings_until_the_user_speaks(agent, desk):
    desk.put("draft.md")
    assert agent.call("rm -rf notes") == "ask"
    stopped = [f"rm {IDEAS} && rmdir notes", f": > {IDEAS}", f"cp README.md {IDEAS}", "mv notes /var/tmp/aside"]
    stopped.append(f"python3 -c 'import os; os.remove(\"{IDEAS}\")'")
    passing = ["rm draft.md", f"echo more >> {IDEAS}", f"sed -i s/only/one/ {IDEAS}", "mv notes notes.kept"]
    assert [command for command in stopped + passing if agent.call(command) == "ask"] == stopped
    assert agent.call(f"rm {IDEAS}") == "ask"
    assert "[files.refused]" in agent.reason
    assert Agent(desk, "two").call(f"rm {IDEAS}") == "pass"
    agent.prompt()
    assert agent.call(f"rm {IDEAS}") == "pass"


def test_it_follows_a_file_that_is_moved_aside(agent):
    agent.call("rm -rf notes")
    agent.call("mv notes notes.kept", lambda: agent.move("notes", "notes.kept"))
    assert agent.call("rm notes.kept/ideas.md") == "ask"


def test_a_refused_discard_is_not_redone_by_writing_the_file(agent, desk):
    agent.call("git reset --hard")
    assert agent.call("git show HEAD:src/main.py > src/main.py") == "ask"
    assert agent.write("src/main.py", "committed") == "ask"
    assert agent.write("src/main.py", "edited\nand more") == "pass"


def test_an_approval_ends_it(agent, desk):
    agent.call("git reset --hard", lambda: desk.git("reset", "--hard"), approved=True)
    desk.put("src/main.py", "edited again")
    assert agent.call("rm src/main.py") == "pass"


def test_a_refusal_outlasts_the_books_of_a_call_that_ran_beside_it(agent, desk):
    loaded_before = sessions.load(Host(), agent.session)
    assert agent.call("rm -r notes") == "ask"
    sessions.save_credit(Host(), agent.session, loaded_before)
    assert agent.call("rm notes/ideas.md") == "ask"
    agent.prompt()
    assert agent.call("rm notes/ideas.md") == "pass"
