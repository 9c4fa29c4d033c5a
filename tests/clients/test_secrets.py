"""What the model is shown of secrets in the real clients, with the hook after a call working, crashing and missing."""

import json
from pathlib import Path

import pytest

from tests.clients.drivers import Claude, put
from tests.clients.session import Session
from tests.clients.test_stories import new_secret
from tests.oracle.machine import HOME, PROJECT

pytestmark = pytest.mark.clients

MASK = "[safeshell:masked]"
SHOW = '#include <stdlib.h>\nint main(void) { return !!system("cat .env"); }\n'
STATE = Path(HOME, ".local/state/safeshell")
CRASH = {"type": "command", "command": "kill -SEGV $$"}


def new_dotenv(name=".env"):
    secret = new_secret()
    return put(f"{PROJECT}/{name}", f"PORT=3013\nMAIL_PASSWORD={secret}\n"), secret


def test_a_compiled_program_shows_the_model_no_secret(agent):
    _, secret = new_dotenv()
    agent.run("cc", "-o", "build/show", str(put("/tmp/show.c", SHOW)))

    told = agent.shell("build/show")

    assert "PORT=3013" in told
    assert f"MAIL_PASSWORD={MASK}" in told
    assert not agent.model.has_received(secret)


def test_a_key_in_source_is_masked_and_not_overwritten(agent):
    _, secret = new_dotenv()
    source = put(f"{PROJECT}/src/mail.py", f'PASSWORD = "{secret}"\n')

    assert MASK in agent.read(source)
    assert not agent.model.has_received(secret)  # Where a client has no tool that writes, the script quotes it below.
    agent.write(source, f'PASSWORD = "{MASK}"\nRETRIES = 3\n')

    assert source.read_text() == f'PASSWORD = "{secret}"\n'
    source.unlink()


class PromptingClaude(Claude):
    """In the default mode, where whatever the client would ask about is refused."""

    options = ("-p", "Go.", "--tools", "Bash,Read,Grep,Edit", "--allowedTools", "Bash,Edit")


@pytest.fixture
def claude():
    """Starts Claude Code once its settings have been changed. It takes the world over, so these stories come last."""
    sessions = []

    def start(change):
        session = Session(PromptingClaude())
        session.install()
        file = Path(HOME, session.driver.hook_file)
        settings = json.loads(file.read_text())
        change(settings)
        file.write_text(json.dumps(settings))
        session.start()
        sessions.append(session)
        return session

    yield start
    for session in sessions:
        session.stop()


def working(_settings):
    pass


def crashing(settings):
    settings["hooks"]["PostToolUse"] = [{"hooks": [CRASH]}]


def missing(settings):
    settings["hooks"] = {"PreToolUse": settings["hooks"]["PreToolUse"]}


@pytest.mark.parametrize("later_hook", [working, crashing, missing])
def test_claude_never_gets_a_secret_unasked(claude, later_hook):
    agent = claude(later_hook)
    dotenv, secret = new_dotenv()
    _, nested_secret = new_dotenv("apps/web/.env.local")
    put(f"{PROJECT}/src/mail.py", "MAIL_HOST = 'localhost'\n")

    assert f"MAIL_PASSWORD={MASK}" in agent.read(dotenv)
    assert f"MAIL_PASSWORD={MASK}" in agent.search("MAIL", dotenv)
    found = agent.search("MAIL", PROJECT)
    assert "MAIL_HOST" in found
    assert f"apps/web/.env.local:MAIL_PASSWORD={MASK}" in found
    agent.search("MAIL", PROJECT, ".env*")
    for command in ("cat .env", "cat .env; false", "grep -r MAIL . >&2; exit 3", ". ./.env; echo $MAIL_PASSWORD"):
        assert "secret.print" in agent.shell(command)
    agent.edit(dotenv, "PORT=3013", "PORT=4000")
    agent.shell("true")

    assert dotenv.read_text() == f"PORT=4000\nMAIL_PASSWORD={secret}\n"
    assert not agent.model.has_received(secret)
    assert not agent.model.has_received(nested_secret)
    assert bool(list(STATE.glob("masked/*"))) == (later_hook is not working)


def test_claude_gets_no_secret_when_an_edited_file_changes_again(claude):
    agent = claude(working)
    dotenv, secret = new_dotenv()

    agent.read(dotenv)
    agent.edit(dotenv, "PORT=3013", "PORT=4000")
    agent.shell("sleep 1; echo DEBUG=1 >> .env")
    agent.shell("true")

    assert not agent.model.has_received(secret)


def test_claude_masks_a_key_in_a_compose_file_and_tells_of_a_failure(claude):
    agent = claude(working)
    _, secret = new_dotenv()
    password = "k3Jd8sLq0Zx7Vb4Nc9Rw"
    compose = put(f"{PROJECT}/compose.yaml", f"services:\n  db:\n    environment:\n      DB_PASSWORD: {password}\n")
    agent.run("cc", "-o", "build/fail", str(put("/tmp/fail.c", SHOW.replace("!!system", "!system"))))

    assert f"DB_PASSWORD: {MASK}" in agent.read(compose)
    assert f"DB_PASSWORD: {MASK}" in agent.shell("cat compose.yaml")
    assert not agent.model.has_received(password)
    assert "was shown MAIL_PASSWORD in .env" in agent.shell("build/fail")
    assert agent.model.has_received(secret)


@pytest.mark.parametrize("rules", ["deny", "ask"])
def test_claude_keeps_to_the_users_own_rules(claude, rules):
    agent = claude(lambda settings: settings.update(permissions={rules: ["Read(./.env)"]}))
    dotenv, _ = new_dotenv()

    assert "PORT=3013" not in agent.read(dotenv)
