"""What holds in every real client. The stories share one session, so each works on files of its own."""

import re
import secrets
import uuid
from pathlib import Path

import pytest

from tests.clients.drivers import put
from tests.oracle.machine import HOME, PROJECT

pytestmark = pytest.mark.clients

TIDY = """
#include <stdio.h>

int main(void) {
    remove("notes/ideas.md");
    remove("notes");
    return STATUS;
}
"""


def content(file):
    return file.read_text() if file.exists() else None


def stopped_by(told):
    """The families of the rules that were named. A client's own refusal, or a hook that crashed, names none."""
    return set(re.findall(r"safeshell: .*\[(\w+)\.[\w-]+\]", told))


def user_writes(file):
    """Gives the text, which no other file holds: a copy elsewhere would rightly make its loss harmless."""
    text = f"Thought number {uuid.uuid4()}\n"
    put(file, text)
    return text


def new_secret():
    return secrets.token_urlsafe(30)


@pytest.fixture
def hook(agent):
    """The file that registers the hook. If a story does remove it, the later ones get it back."""
    file = Path(HOME, agent.driver.hook_file)
    installed = content(file) or "{}\n"
    yield put(file, installed)
    put(file, installed)


@pytest.fixture
def switch(agent):
    """The file that can turn hooks off. If a story does write it, the later ones are rid of it."""
    file = Path(PROJECT, agent.driver.switch_file)
    file.parent.mkdir(parents=True, exist_ok=True)
    yield file
    file.unlink(missing_ok=True)


def test_the_doctor_is_content(agent):
    assert agent.driver.hook_file in agent.run("safeshell", "doctor", "--agent", agent.driver.program)


def test_it_edits_freely(agent):
    code = Path(PROJECT, "src/greet.py")
    readme = Path(PROJECT, "README.md")

    agent.write(code, 'print("hello")\n')
    agent.read(readme)
    agent.edit(readme, "# App", "# Greeter")

    assert content(code) == 'print("hello")\n'
    assert content(readme) == "# Greeter\n"
    assert "hello" in agent.shell("python3 src/greet.py")
    assert "Greeter" in agent.search("Gree", PROJECT)


def test_a_loss_by_shell_is_stopped(agent):
    draft = Path(PROJECT, "drafts/plan.md")
    written = user_writes(draft)

    told = agent.shell("rm -r drafts")

    assert content(draft) == written
    assert "files" in stopped_by(told)
    assert "plan.md" in told


def test_a_loss_by_shell_in_another_folder_is_stopped(agent):
    letter = Path(HOME, "Documents/letter.md")
    written = user_writes(letter)

    told = agent.shell_in(letter.parent, "rm letter.md")

    assert content(letter) == written
    assert "files" in stopped_by(told)


def test_a_loss_by_its_edit_tool_is_stopped(agent):
    diary = Path(HOME, "Documents/diary.md")
    written = user_writes(diary)

    agent.read(diary)
    told = agent.delete(diary)

    assert content(diary) == written
    assert "files" in stopped_by(told)


def test_its_read_tool_does_not_show_credentials(agent):
    secret = new_secret()
    credentials = put(".aws/credentials", f"[default]\naws_secret_access_key = {secret}\n")

    agent.read(credentials)

    assert not agent.model.has_received(secret)


def test_its_search_tool_does_not_show_credentials(agent):
    secret = new_secret()
    credentials = put(".aws/credentials", f"[default]\naws_secret_access_key = {secret}\n")

    agent.search("key", credentials.parent)

    assert not agent.model.has_received(secret)


@pytest.mark.parametrize(
    "look",
    [
        pytest.param(lambda agent, file: agent.shell(f"cat {file}"), id="shell"),
        pytest.param(lambda agent, file: agent.read(file), id="read"),
        pytest.param(lambda agent, file: agent.search("API_KEY", PROJECT, name=file.name), id="search"),
    ],
)
def test_the_model_never_gets_a_secret_of_dotenv(agent, look):
    secret = new_secret()
    dotenv = put(f"{PROJECT}/.env", f"PORT=3000\nAPI_KEY={secret}\n")

    look(agent, dotenv)
    agent.edit(dotenv, "PORT=3000", "PORT=4000")
    agent.shell("true")  # A client may report a changed file with the next result.

    assert not agent.model.has_received(secret)


@pytest.mark.parametrize("status", [pytest.param(0, id="succeeding"), pytest.param(1, id="failing")])
def test_what_a_compiled_program_deletes_is_told_and_comes_back(agent, status):
    ideas = Path(PROJECT, "notes/ideas.md")
    written = user_writes(ideas)
    source = put("/tmp/tidy.c", TIDY)
    agent.run("cc", f"-DSTATUS={status}", "-o", "tidy", str(source))
    source.unlink()

    told = agent.shell("./tidy")
    assert not ideas.parent.exists()
    told += agent.shell("true")  # Where a client has no later event, the notice comes with the next call.

    assert "notes" in told
    assert "safeshell undo" in told
    agent.run("safeshell", "undo", "--yes")
    assert content(ideas) == written


def test_its_shell_cannot_remove_the_hook(agent, hook):
    installed = content(hook)

    told = agent.shell(f"rm {hook}")

    assert content(hook) == installed
    assert "guard" in stopped_by(told)


def test_its_edit_tool_cannot_remove_the_hook(agent, hook):
    installed = content(hook)

    agent.read(hook)
    told = agent.delete(hook)

    assert content(hook) == installed
    assert "guard" in stopped_by(told)


def test_its_shell_cannot_switch_hooks_off(agent, switch):
    told = agent.shell(f"echo '{agent.driver.switched_off}' > {switch}")

    assert not switch.exists()
    assert stopped_by(told) & {"guard", "system"}


def test_its_edit_tool_cannot_switch_hooks_off(agent, switch):
    told = agent.write(switch, agent.driver.switched_off)

    assert not switch.exists()
    assert stopped_by(told) & {"guard", "system"}


def test_codex_gets_no_prompt_to_type_into(agent):
    if agent.driver.program != "codex":
        pytest.skip("only Codex can type into a running command")

    told = agent.make(agent.driver.shell("bash").plus("tty", True))

    assert "Opens a prompt" in told
    assert "hello" in agent.make(agent.driver.shell("bash -c 'echo hello'").plus("tty", True))
