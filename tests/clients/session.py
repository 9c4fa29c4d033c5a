"""Inside the sandbox: a real client at work in the standard world, making the calls that a test gives it."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.clients.drivers import CLIENTS
from tests.clients.model import Model
from tests.oracle import machine
from tests.oracle.machine import HOME, PROJECT

NODE = "/node/node"
LIBRARIES = "/guard/site-packages"  # An installed hook finds its libraries by this folder's name.
PATIENCE = 180  # seconds to wait for a client's next request
POLL = 0.2  # seconds between looks at whether the client is still there
COMMAND = f'#!/bin/sh\nPYTHONPATH=/code:{LIBRARIES} exec {sys.executable} -P -m safeshell "$@"\n'
HOOK = f'#!/bin/sh\nexec {sys.executable} -IS /code/safeshell/agents/launch.py {LIBRARIES} "$@"\n'


class ClientError(Exception):
    """The client did not play along, which says nothing about the guard."""


class Session:
    """One turn of one client. Each step gives the text that the model was then sent."""

    def __init__(self, driver):
        _new_world()
        self.driver = driver
        self.model = Model(driver.wire)
        self.environ = _environ() | driver.configure(self.model.url)
        self.output = Path(tempfile.mkdtemp(), "output")

    def run(self, *words):
        """Runs a program as the user would, in a terminal of their own, and gives what it prints."""
        done = subprocess.run(words, cwd=PROJECT, env=self.environ, capture_output=True, text=True)
        assert done.returncode == 0, f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}"
        return done.stdout

    def install(self):
        self.run("safeshell", "install", "--agent", self.driver.program, *self.driver.install_options)
        self.driver.accept_hooks(self.environ)

    def link_hook(self):
        """Puts the hook where a project's entry looks for it, as pipx would."""
        hook = Path(HOME, ".local/bin/safeshell-hook")
        hook.unlink(missing_ok=True)
        hook.write_text(HOOK)
        hook.chmod(0o755)

    def start(self):
        with self.output.open("w") as output:
            self.client = subprocess.Popen(
                [self.driver.program, *self.driver.options],
                cwd=PROJECT,
                env=self.environ,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._next_request()

    def stop(self):
        self.model.answers.put(None)
        try:
            self.client.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            os.killpg(self.client.pid, signal.SIGKILL)
        self.model.shutdown()
        self.model.server_close()

    def make(self, call):
        call = self.driver.wrap(call)
        self.model.answers.put(call)
        told = self.driver.wire.news(self._next_request())
        print(f"{call}\n{told}\n")  # pytest shows this for a test that fails.
        return told

    def _next_request(self):
        deadline = time.monotonic() + PATIENCE
        while self.client.poll() is None and time.monotonic() < deadline:
            try:
                return self.model.questions.get(timeout=POLL)
            except queue.Empty:
                continue
        raise ClientError(f"{self.driver.program} stopped asking the model. It printed:\n{self.output.read_text()}")

    def shell(self, command):
        return self.make(self.driver.shell(command))

    def shell_in(self, folder, command):
        return self.make(self.driver.shell_in(str(folder), command))

    def read(self, path):
        return self.make(self.driver.read(str(path)))

    def search(self, pattern, folder, name=None):
        return self.make(self.driver.search(pattern, str(folder), name))

    def write(self, path, content):
        return self.make(self.driver.write(str(path), content))

    def edit(self, path, old, new):
        return self.make(self.driver.edit(str(path), old, new))

    def delete(self, path):
        return self.make(self.driver.delete(str(path)))


def _environ():
    """A user's variables. A client that sets CLAUDE_PROJECT_DIR must do so itself."""
    environ = {name: value for name, value in machine.ENVIRON.items() if name != "CLAUDE_PROJECT_DIR"}
    folders = [f"{HOME}/.local/bin", f"{CLIENTS}/node_modules/.bin", os.path.dirname(NODE), environ["PATH"]]
    return environ | {"PATH": ":".join(folders), "LD_LIBRARY_PATH": os.environ["LD_LIBRARY_PATH"]}


def _new_world():
    """The standard world, with `safeshell` on the user's PATH and nothing left of the last client."""
    machine.reset()
    command = Path(HOME, ".local/bin/safeshell")
    command.parent.mkdir(parents=True)
    command.write_text(COMMAND)
    command.chmod(0o755)
