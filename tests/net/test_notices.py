import pytest

from tests.net.agent import Agent

IDEAS = "notes/ideas.md"


@pytest.mark.parametrize("ends", ["PostToolUse", "PostToolUseFailure"])
def test_a_loss_is_told_once_with_a_way_back_that_works(agent, desk, ends):
    told = agent.program(lambda: agent.remove("notes", ".env"), ends=ends)
    assert ".env, notes/ideas.md" in told
    assert agent.program() == ""
    desk.undo(*told.rpartition("`safeshell undo")[2].strip("`").split())
    assert (desk.project / IDEAS).read_text() == f"the only copy of {IDEAS}"


def test_emptying_and_discarding_are_losses_too(agent, desk):
    assert IDEAS in agent.program(lambda: desk.put(IDEAS, "\n"))
    assert "src/main.py" in agent.program(lambda: desk.git("checkout", "src/main.py"))


def test_ordinary_work_gives_none(agent, desk):
    def commit_after_a_formatter():
        desk.put("src/main.py", "formatted")
        desk.git("commit", "-qam", "x")

    def rebuild():
        agent.remove("dist")
        desk.put("dist/other.js")

    steps = [
        lambda: desk.put(IDEAS, "edited"),
        rebuild,
        lambda: agent.move("notes", "thoughts"),
        lambda: desk.git("stash", "-u"),
        lambda: desk.git("stash", "pop"),
        commit_after_a_formatter,
        lambda: agent.remove("README.md"),
    ]
    assert [agent.program(step) for step in steps] == [""] * len(steps)


def test_what_the_user_deletes_or_approves_gives_none(agent):
    agent.program()
    agent.remove(".env")
    assert agent.program() == ""
    assert agent.call("rm -r notes", lambda: agent.remove("notes", "src/main.py"), approved=True) == "ask"
    assert "src/main.py" in agent.told
    assert IDEAS not in agent.told


def test_a_move_gives_one_only_if_it_is_to_a_temp_folder(agent, desk):
    assert agent.call("mv notes ~/kept", lambda: agent.move("notes", "../kept")) == "pass"
    assert agent.told == ""
    agent.call("mv src/main.py /var/tmp/aside.py", lambda: agent.remove("src/main.py"))
    assert "src/main.py" in agent.told


def test_with_no_later_event_the_next_call_tells(desk):
    agent = Agent(desk, has_later_events=False)
    assert agent.program(lambda: agent.remove("notes")) == ""
    agent.call("ls")
    assert IDEAS in agent.told


def test_an_interrupted_call_is_told_of_at_the_next_prompt(agent):
    assert agent.program(lambda: agent.remove("notes"), ends="") == ""
    assert IDEAS in agent.prompt()


def test_a_call_in_the_background_is_told_of_when_it_ends(agent):
    agent.program(response={"backgroundTaskId": "b1"})
    agent.remove("notes")
    assert IDEAS in agent.prompt("<task-notification><tool-use-id>call-1</tool-use-id>")


def test_the_session_that_made_the_call_is_told_whoever_sees_it_first(agent, desk):
    other = Agent(desk, "two")

    def lose_while_the_other_works():
        agent.remove("notes")
        assert other.program() == ""

    assert IDEAS in agent.program(lose_while_the_other_works)


def test_a_name_stays_text(agent, desk):
    desk.put("notes/\x1b[2Ja\nb.md")
    assert "\\x1b[2Ja\\nb.md" in agent.program(lambda: agent.remove("notes"))


def test_a_declined_call_is_not_blamed_for_another_sessions_loss(agent, desk):
    assert agent.call("rm -r notes") == "ask"
    assert IDEAS in Agent(desk, "two").program(lambda: agent.remove("notes"))
    assert agent.prompt() == ""


@pytest.mark.parametrize(("command", "is_told"), [("some-program &", True), ("some-program", False)])
def test_what_a_call_leaves_running_is_watched_until_the_user_speaks(agent, command, is_told):
    agent.call(command)
    agent.program()
    agent.remove("notes")
    assert (IDEAS in agent.prompt()) == is_told
    agent.remove(".env")
    assert agent.prompt() == ""


def test_a_tests_database_is_saved_but_gives_none(agent, desk):
    desk.put("test.db")
    desk.put("shop.db")
    assert agent.program(lambda: agent.remove("test.db")) == ""
    assert "shop.db" in agent.program(lambda: agent.remove("shop.db"))
    desk.undo("--yes", "test.db")
    assert (desk.project / "test.db").exists()
