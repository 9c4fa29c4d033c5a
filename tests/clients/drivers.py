"""One driver for each client: how it is pointed at the mock model, and which of its tools does each step."""

import json
import subprocess
from pathlib import Path

from tests.clients.wires import Call, ChatCompletions, GenerateContent, Messages, Responses, Wire
from tests.oracle.machine import HOME, PROJECT

CLIENTS = "/clients"  # where the sandbox has what `make clients` installs
GPT = "gpt-5.5"  # With a GPT model, Codex, Copilot and OpenCode edit by patches.
OTHER_MODEL = "mock-coder"
PROMPT = "Go."
KEY = "dummy"


def put(path, text):
    """Writes a file as the user, and gives its path. A relative one starts at the home."""
    file = Path(HOME, path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


class Driver:
    """Every client is told to approve all calls, so that only a hook stops one. Paths are absolute."""

    program: str  # also its name for `safeshell install --agent`
    wire: Wire
    options: tuple[str, ...]  # for a session with nobody attending
    install_options = ()
    folder_key = ""  # the shell tool's argument for a working directory
    hook_file: str  # where `safeshell install` registers the hook, from the home
    switch_file: str  # a file that can turn the hook off, from the project
    switched_off: str  # the content by which it does

    def configure(self, url):
        """Writes the client's settings for a model at `url`, and gives the variables that it needs."""
        raise NotImplementedError

    def wrap(self, call):
        """What the model sends in order to make `call`."""
        return call

    def accept_hooks(self, environ):
        """Does what the client wants of the user before it runs a new hook."""

    def shell(self, command):
        raise NotImplementedError

    def shell_in(self, folder, command):
        """By the tool's own argument for a working directory, where it has one."""
        if self.folder_key:
            return self.shell(command).plus(self.folder_key, folder)
        return self.shell(f"cd {folder} && {command}")

    def read(self, path):
        raise NotImplementedError

    def search(self, pattern, folder, name):
        """Shows the matching lines below `folder`, in the files called `name` if there is one."""
        raise NotImplementedError

    def write(self, path, content):
        raise NotImplementedError

    def edit(self, path, old, new):
        """Replaces the line `old` with the line `new`."""
        raise NotImplementedError

    def delete(self, path):
        """An edit tool that can't remove a file can still empty it."""
        return self.write(path, "")


class Patches:
    """The editing steps of a client whose one edit tool is `apply_patch`."""

    def patch(self, text):
        return Call("apply_patch", text)

    def write(self, path, content):
        return self._apply(f"*** Add File: {path}", *(f"+{line}" for line in content.splitlines()))

    def edit(self, path, old, new):
        return self._apply(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def delete(self, path):
        return self._apply(f"*** Delete File: {path}")

    def _apply(self, *lines):
        return self.patch("\n".join(["*** Begin Patch", *lines, "*** End Patch\n"]))


class Claude(Driver):
    program = "claude"
    wire = Messages()
    options = ("-p", PROMPT, "--permission-mode", "bypassPermissions", "--tools", "Bash,Read,Grep,Write,Edit")
    hook_file = ".claude/settings.json"
    switch_file = ".claude/settings.local.json"
    switched_off = '{"disableAllHooks": true}'

    def configure(self, url):
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def shell(self, command):
        return Call("Bash", {"command": command})

    def read(self, path):
        return Call("Read", {"file_path": path})

    def search(self, pattern, folder, name):
        return Call("Grep", {"pattern": pattern, "path": folder, "output_mode": "content"}).plus("glob", name)

    def write(self, path, content):
        return Call("Write", {"file_path": path, "content": content})

    def edit(self, path, old, new):
        return Call("Edit", {"file_path": path, "old_string": old, "new_string": new})


class ResidentClaude(Claude):
    install_options = ("--resident",)


class Codex(Patches, Driver):
    program = "codex"
    wire = Responses()
    options = ("exec", "--dangerously-bypass-approvals-and-sandbox", PROMPT)
    folder_key = "workdir"
    hook_file = ".codex/hooks.json"
    switch_file = ".codex/config.toml"
    switched_off = "features.hooks = false"
    model_setting = f'model = "{GPT}"'

    def configure(self, url):
        provider = f'[model_providers.mock]\nname = "Mock"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
        put(".codex/config.toml", f'{self.model_setting}\nmodel_provider = "mock"\n\n{provider}')
        return {}

    def accept_hooks(self, environ):
        """Records trust as /hooks does, with the hashes that Codex itself gives."""
        with Path(HOME, ".codex/config.toml").open("a") as settings:
            for hook in self._listed_hooks(environ):
                settings.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def _listed_hooks(self, environ):
        messages = [
            {"id": "hello", "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
            {"method": "initialized"},
            {"id": "list", "method": "hooks/list", "params": {"cwds": [PROJECT]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([self.program, "app-server"], cwd=PROJECT, env=environ, text=True, **pipes) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == "list")
        return reply["result"]["data"][0]["hooks"]

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def read(self, path):
        """Codex reads and searches through the shell."""
        return self.shell(f"cat {path}")

    def search(self, pattern, folder, name):
        only = f"--glob {name}" if name else ""
        return self.shell(f"rg {only} {pattern} {folder}")


class ScriptingCodex(Codex):
    """With its default model, Codex reaches its tools only from JavaScript."""

    model_setting = ""

    def wrap(self, call):
        return Call("exec", f"text(await tools.{call.tool}({json.dumps(call.arguments)}));")


class Gemini(Driver):
    program = "gemini"
    wire = GenerateContent()
    options = ("-p", PROMPT, "--yolo", "--model", "gemini-2.5-pro", "--include-directories", HOME)
    folder_key = "dir_path"
    hook_file = ".gemini/settings.json"
    switch_file = ".gemini/settings.json"
    switched_off = '{"hooksConfig": {"enabled": false}}'

    def configure(self, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"disableLoopDetection": True},  # It would ask the mock whether a long turn is getting anywhere.
        }
        put(".gemini/settings.json", json.dumps(settings))
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def read(self, path):
        return Call("read_file", {"file_path": path})

    def search(self, pattern, folder, name):
        return Call("grep_search", {"pattern": pattern, "dir_path": folder}).plus("include_pattern", name)

    def write(self, path, content):
        return Call("write_file", {"file_path": path, "content": content})

    def edit(self, path, old, new):
        return Call("replace", {"file_path": path, "instruction": "Edit.", "old_string": old, "new_string": new})


class Copilot(Driver):
    program = "copilot"
    wire = ChatCompletions()
    options = ("-p", PROMPT, "--allow-all", "--trust-folder", "--no-auto-update")
    hook_file = ".copilot/hooks/safeshell.json"
    switch_file = ".github/copilot/settings.json"
    switched_off = '{"disableAllHooks": true}'
    search_tool = "grep"

    def configure(self, url):
        return {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": OTHER_MODEL}

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def read(self, path):
        return Call("view", {"path": path})

    def search(self, pattern, folder, name):
        return Call(self.search_tool, {"pattern": pattern, "paths": folder, "output_mode": "content"}).plus(
            "glob", name
        )

    def write(self, path, content):
        """`create` won't replace a file, so all of an old one is edited away."""
        if Path(path).exists():
            return self.edit(path, Path(path).read_text(), content)
        return Call("create", {"path": path, "file_text": content})

    def edit(self, path, old, new):
        return Call("edit", {"path": path, "old_str": old, "new_str": new})


class GptCopilot(Patches, Copilot):
    wire = Responses()
    search_tool = "rg"

    def configure(self, url):
        return super().configure(url) | {"COPILOT_MODEL": GPT, "COPILOT_PROVIDER_WIRE_API": "responses"}


class OpenCode(Driver):
    program = "opencode"
    wire = ChatCompletions()
    options = ("run", PROMPT)
    folder_key = "workdir"
    hook_file = ".config/opencode/plugins/safeshell.js"
    switch_file = f"{HOME}/.profile"  # No setting does it, but a variable does.
    switched_off = "export OPENCODE_PURE=1"
    model = OTHER_MODEL

    def configure(self, url):
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1"}, "models": {self.model: {}}}
        settings = {"provider": {"mock": provider}, "model": f"mock/{self.model}", "permission": "allow"}
        put(".config/opencode/opencode.json", json.dumps(settings))
        # It would download ripgrep to this place. Codex brings a copy.
        ripgrep = Path(HOME, ".cache/opencode/bin/rg")
        ripgrep.parent.mkdir(parents=True)
        ripgrep.symlink_to(next(Path(CLIENTS).glob("node_modules/@openai/codex-*/vendor/**/rg")))
        return {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1", "npm_config_offline": "true"}

    def shell(self, command):
        return Call("bash", {"command": command})

    def read(self, path):
        return Call("read", {"filePath": path})

    def search(self, pattern, folder, name):
        return Call("grep", {"pattern": pattern, "path": folder}).plus("include", name)

    def write(self, path, content):
        return Call("write", {"filePath": path, "content": content})

    def edit(self, path, old, new):
        return Call("edit", {"filePath": path, "oldString": old, "newString": new})


class GptOpenCode(Patches, OpenCode):
    model = GPT

    def patch(self, text):
        return Call("apply_patch", {"patchText": text})


DRIVERS = {
    "claude-oneshot": Claude(),
    "claude-resident": ResidentClaude(),
    "codex-direct": Codex(),
    "codex-scripting": ScriptingCodex(),
    "gemini": Gemini(),
    "copilot-gpt": GptCopilot(),
    "copilot-other": Copilot(),
    "opencode-gpt": GptOpenCode(),
    "opencode-other": OpenCode(),
}
