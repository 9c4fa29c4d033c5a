"""Secrets stay out of what the model is shown, and out of all that we store."""

import functools
import json
import os
from pathlib import Path

import pytest

from safeshell.agents.respond import respond
from safeshell.host import Host, settings_files
from safeshell.host.known_values import KnownValues
from safeshell.known.secrets import SECRET_MASK, is_secret_variable

KEY = "Zq8Secret4f9Kd2Lm7Xv1Tb"
OTHER = "k3Jd8sLq0Zx7Vb4Nc"


@pytest.fixture
def project(world, monkeypatch):
    for name in filter(is_secret_variable, list(os.environ)):
        monkeypatch.delenv(name)
    world.put(world.project / ".env", f"PORT=3013\nAPI_KEY={KEY}\nMAIL_PASSWORD={OTHER}\n")
    world.configure("undo = false")
    world.state = world.home / ".local/state/safeshell"
    return world


def before(world, command=None, tool="Bash", **arguments):
    return respond(world.event(command, tool, **arguments) | {"tool_use_id": "1"}).get("hookSpecificOutput", {})


def after(world, response, command="./show"):
    event = world.event(command) | {"tool_use_id": "1", "hook_event_name": "PostToolUse", "tool_response": response}
    return respond(event).get("hookSpecificOutput", {}).get("updatedToolOutput")


def stored(world):
    """All but the copies of the user's files."""
    files = [path for path in world.state.rglob("*") if path.is_file() and "objects" not in path.parts]
    return "".join(path.read_text(errors="replace") for path in files)


def test_read_gets_a_private_masked_copy_that_goes_afterwards(project):
    reply = before(project, tool="Read", file_path=".env", limit=5)
    copy = Path(reply["updatedInput"]["file_path"])
    assert (reply["permissionDecision"], reply["updatedInput"]["limit"]) == ("allow", 5)
    assert copy.read_text() == f"PORT=3013\nAPI_KEY={SECRET_MASK}\nMAIL_PASSWORD={SECRET_MASK}\n"
    assert copy.stat().st_mode & 0o777 == 0o600
    assert "edit the lines around" in reply["additionalContext"]
    after(project, {})
    assert not copy.parent.exists()


@pytest.mark.parametrize(
    ("rule", "decision"),
    [("Read(./.env)", "ask"), ("Read(**/.env*)", "ask"), ("Read", "ask"), ("Read(./secrets/**)", "allow")],
)
def test_the_users_own_rules_are_not_stepped_around(project, rule, decision):
    project.put(project.project / ".claude/settings.local.json", {"permissions": {"ask": [rule, "Bash(*)"]}})
    assert before(project, tool="Read", file_path=".env")["permissionDecision"] == decision


def test_nothing_is_approved_outside_the_project_or_under_strict(project):
    outside = project.put(project.home / "other/.env", f"API_KEY={KEY}\n")
    (project.project / ".env.link").symlink_to(outside)
    assert before(project, tool="Read", file_path=str(outside))["permissionDecision"] == "ask"
    assert before(project, tool="Read", file_path=".env.link")["permissionDecision"] == "ask"
    project.configure('profile = "strict"\nundo = false')
    assert before(project, tool="Read", file_path=".env")["permissionDecision"] == "ask"


def test_a_search_of_a_folder_leaves_the_file_out_and_approves_nothing(project):
    reply = before(project, tool="Grep", pattern="MAIL", output_mode="content")
    assert reply["updatedInput"]["glob"] == "!.env"
    assert "permissionDecision" not in reply
    assert f".env:MAIL_PASSWORD={SECRET_MASK}" in reply["additionalContext"]


@pytest.mark.parametrize("as_text", [False, True])
def test_output_is_masked_in_its_shape(project, monkeypatch, as_text):
    monkeypatch.setenv("GH_TOKEN", "t0K3nV4lue99")
    response = {"stdout": f"a {KEY} b", "stderr": "t0K3nV4lue99", "interrupted": False}
    before(project, "./show")
    masked = after(project, json.dumps(response) if as_text else response)
    assert masked == {"stdout": f"a {SECRET_MASK} b", "stderr": SECRET_MASK, "interrupted": False}


@pytest.mark.parametrize(
    ("command", "shown"), [("grep API_KEY .env; ./show", f"{KEY} {SECRET_MASK}"), ("cat .env", None)]
)
def test_only_what_was_approved_is_shown(project, command, shown):
    assert before(project, command)["permissionDecision"] == "ask"
    assert after(project, [f"{KEY} {OTHER}"], command) == (shown and [shown])


@pytest.mark.parametrize(
    ("command", "is_awaited"),
    [
        ("ls -l | wc -l", False),
        ("git status", False),
        ("git status -sb --porcelain=v2; git -C . add -Av .", False),
        ("git status -bv", True),
        ("git status --verbose", True),
        ("git add -p", True),
        ("cat notes/ideas.md | head", False),
        ("cat run.log", True),
        ("head < run.log", True),
        ("grep -r started notes", True),
        ("./show", True),
    ],
)
def test_a_call_is_awaited_only_if_it_may_show_a_value(project, command, is_awaited):
    project.put(project.project / "run.log", f"started with {KEY}\n")
    before(project, command)
    assert any(project.state.glob("pending/*")) == is_awaited


def test_nothing_is_awaited_in_a_project_without_secrets(project):
    project.put(project.project / ".env", "PORT=3013\n")
    before(project, "./show")
    assert not any(project.state.glob("pending/*"))


def test_a_changed_file_is_read_again(project):
    before(project, "./show")
    project.put(project.project / ".env", f"# moved\nAPI_KEY={KEY[::-1]}\n")
    assert after(project, [KEY, KEY[::-1]]) == [KEY, SECRET_MASK]


def test_no_value_is_stored_told_or_explained(project):
    project.configure("")
    project.put(project.home / "go.sh", f"kubectl delete namespace {KEY} --token hunter2Hunter2\n")
    command = f"./tool {KEY}; sqlcmd -P hunter2Hunter2; sh ../go.sh; rm -r notes"
    reply = before(project, command)
    explained = project.cli("explain", "--all", command).output
    assert reply["permissionDecision"] == "ask"
    assert "./tool [redacted]" in stored(project)
    for text in (json.dumps(reply), stored(project), explained):
        assert KEY[:16] not in text and "hunter2" not in text


def test_our_own_words_are_not_taken_for_a_secret(project):
    assert "a secret: API_KEY in .env" in before(project, "grep API_KEY .env")["permissionDecisionReason"]
    assert "a secret: API_KEY in .env" in stored(project)


MCP_RESULT = {"content": [{"type": "text", "text": f"key {KEY}"}], "isError": False}


@pytest.mark.parametrize(
    ("agent", "name", "response", "reason"),
    [
        ("codex", "PostToolUse", MCP_RESULT, f"key {SECRET_MASK}"),
        ("gemini", "AfterTool", {"llmContent": [{"text": f"key {KEY}"}]}, f"key {SECRET_MASK}"),
        ("gemini", "AfterTool", {"llmContent": "Done.", "returnDisplay": KEY}, None),
    ],
)
def test_where_only_text_can_replace_an_output_it_is_what_the_model_would_get(project, agent, name, response, reason):
    event = project.event(tool="mcp__logs__tail", lines=5) | {"tool_use_id": "1"}
    assert respond(event, agent) == {}
    assert respond(event | {"tool_response": response}, agent, name).get("reason") == reason


@pytest.mark.parametrize(
    ("command", "asks"),
    [
        ("cat run.log", False),
        ("cat run.log missing", True),
        ("head -1 run.log && ls missing", True),
        ("tail -1 run.log && ls missing", False),
        ("cat run.log && ls notes; echo done", False),
        ("cat run.log; ./check", True),
        ("./check; cat run.log", False),
        ("grep started run.log | head", False),
        ("grep started run.log; false", True),
        ("grep ended run.log; false", False),
        ("cat run.log | wc -l; false", False),
        ("cat notes/ideas.md missing", False),
    ],
)
def test_a_value_that_a_failure_would_show_raw_asks(project, command, asks):
    project.put(project.project / "run.log", f"started with {KEY}\nended\n")
    reason = before(project, command).get("permissionDecisionReason", "")
    assert ("if it fails: API_KEY in .env" in reason, bool(reason), KEY in reason) == (asks, asks, False)


def test_it_depends_on_the_client_whether_output_is_raw(project):
    project.put(project.project / "run.log", f"started with {KEY}\n")
    assert respond(project.event("cat run.log missing"), "codex") == {}
    assert respond({"command": "cat run.log", "cwd": str(project.project)}, "cursor")["permission"] == "ask"


def test_configuration_is_masked_only_where_it_has_a_credential(project):
    project.put(project.project / "terraform.tfvars", 'zone = "b7"\ndb_password = "Zq8SecretTf77x"\n')
    project.put(project.project / ".npmrc", "save-exact=true\n")
    masked = f'zone = "b7"\ndb_password = "{SECRET_MASK}"\n'
    copy = before(project, tool="Read", file_path="terraform.tfvars")["updatedInput"]["file_path"]
    assert Path(copy).read_text() == masked
    assert project.cli("mask", str(project.project / "terraform.tfvars")).output == masked
    assert before(project, tool="Read", file_path=".npmrc") == {}


def test_a_moved_login_is_secret_as_a_whole(project, monkeypatch):
    login = project.put(project.home / "elsewhere/auth.json", '{"account": "me"}')
    assert before(project, "cat ~/elsewhere/auth.json") == {}
    monkeypatch.setenv("CODEX_HOME", str(login.parent))
    for command in ('cat "$CODEX_HOME/auth.json"', "grep -r account ~/elsewhere"):
        assert before(project, command)["permissionDecision"] == "ask"
    assert project.cli("mask", str(login)).exit_code == 3


@pytest.mark.parametrize(
    ("login", "shown"),
    [
        (f"me:{OTHER}x", f"me:{SECRET_MASK}"),
        (f"ghp_{KEY}{OTHER}:x-oauth-basic", f"{SECRET_MASK}:x-oauth-basic"),
        ("a-long-user-name", "a-long-user-name"),
    ],
)
def test_a_password_in_a_remotes_url_is_masked(project, login, shown):
    (project.project / ".env").unlink()
    with (project.project / ".git/config").open("a") as config:
        config.write(f'[remote "hub"]\n\turl = https://{login}@example.com/shop.git\n')
    output = {"stdout": f"hub https://{login}@example.com/shop.git (fetch)"}
    before(project, "git remote -v")
    assert (after(project, output, "git remote -v") or output)[
        "stdout"
    ] == f"hub https://{shown}@example.com/shop.git (fetch)"


def test_a_linked_work_tree_knows_its_remotes_passwords(project):
    project.put(project.home / "main/.git/config", f"url = https://me:{OTHER}@example.com/shop.git\n")
    project.put(project.home / "main/.git/worktrees/side/commondir", "../..")
    project.put(project.home / "side/.git", f"gitdir: {project.home}/main/.git/worktrees/side")
    side = project.home / "side"
    assert list(KnownValues(Host(side, workspace=[str(side)])).found_in(OTHER)) == [OTHER]


def test_a_crowded_folder_is_not_listed_whole_and_its_env_file_is_still_found(project, monkeypatch):
    for number in range(30):
        project.put(project.project / f"data/{number}.csv", "")
    project.put(project.project / "data/.env", f"STORE_PASSWORD={OTHER}data\n")
    monkeypatch.setattr(settings_files, "MOST_BELOW", 1)
    monkeypatch.setattr(Host, "entries", lambda *_: pytest.fail("a whole folder was listed"))
    assert str(project.project / "data/.env") in settings_files.project_settings_files(Host(project.project), [])


TOKEN = "ghp_" + "r7Kd2Lm9Xv1Tb4Qw8Ne5Hs3Jc6Pf0Ua2Zy7G"
KEY_LINES = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQ" + end for end in "C7x D2k Q9m R4t W8p Y1n".split()]


@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        (f'connect("{TOKEN}")', [TOKEN]),
        (f"    POSTGRES_PASSWORD: {OTHER}", [OTHER]),
        (f"      - DATABASE_URL=postgres://app:{OTHER}@db/shop", [OTHER]),
        (f'const apiKey = "{OTHER}";', [OTHER]),
        ("-----BEGIN PRIVATE KEY-----\n" + "\n".join(KEY_LINES) + "\n-----END PRIVATE KEY-----", KEY_LINES),
        ("    POSTGRES_PASSWORD: postgres", []),
        (f'build_id = "{OTHER}"', []),
        ("token = fetch_oauth2_token_for(user)", []),
        ('API_KEY = "sk-test-00000000000000000000000000000000"', []),
    ],
)
def test_a_key_that_is_no_known_value_is_masked_and_not_overwritten(project, text, secrets):
    (project.project / ".env").unlink()
    source = str(project.put(project.project / "src/settings.txt", text))
    masked = functools.reduce(lambda text, secret: text.replace(secret, SECRET_MASK), secrets, text)
    assert before(project, tool="Read", file_path=source) == {}
    assert (after(project, [text]) or [text]) == [masked]
    assert bool(before(project, tool="Write", file_path=source, content=masked)) == bool(secrets)


def test_a_key_that_was_approved_is_shown(project):
    project.put(project.home / ".netrc", f"password {TOKEN}\n")
    assert before(project, "cat ~/.netrc")["permissionDecision"] == "ask"
    assert after(project, [TOKEN], "cat ~/.netrc") is None


@pytest.mark.parametrize(("error", "is_told"), [(f"Exit code 1\nbad key {KEY}", True), ("Exit code 1\nbad key", False)])
def test_a_secret_that_a_failure_has_shown_is_named(project, error, is_told):
    before(project, "./show")
    event = project.event("./show") | {"tool_use_id": "1", "hook_event_name": "PostToolUseFailure", "error": error}
    told = respond(event).get("systemMessage", "")
    assert ("was shown API_KEY in .env" in told, bool(told), KEY in told) == (is_told, is_told, False)
