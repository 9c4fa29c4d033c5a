"""What an undo starts from: the history, brought up to date, and whether an agent is the one who runs it."""

import sys
import time
from contextlib import suppress

from safeshell import config as configuration
from safeshell.base.limits import LimitError, UnanswerableError, cause_of
from safeshell.cli.output import warn
from safeshell.host import Host
from safeshell.net import pending
from safeshell.net.checkpoint import Checkpointer
from safeshell.net.watch import SECONDS, Watch
from safeshell.system import os
from safeshell.undo.history import History, OpenCall, belonging_here, roots_here
from safeshell.undo.store import Store, Writer

AGENT_VARIABLES = ("CLAUDECODE", "GEMINI_CLI")  # Clients set these for their commands.


class Scene:
    def __init__(self, id: str = "", everywhere: bool = False) -> None:
        """If `id` is a snapshot's, that snapshot's project is taken in too."""
        self.host = Host()
        self._config = configuration.load(self.host)
        self._store = Store(self.host)
        named = self._store.archive.snapshot(id) if id.isalnum() else None
        self._catch_up([*roots_here(self.host), *([named.project] if named else [])], everywhere)

        snapshots = self._store.archive.snapshots()
        if not everywhere:
            projects = {snapshot.project for snapshot in snapshots if snapshot.id == id}
            here = set(belonging_here(self.host, snapshots))
            snapshots = [snapshot for snapshot in snapshots if snapshot in here or snapshot.project in projects]
        calls = {
            call["snapshot"]: OpenCall(call["session"], call["was_asked"], call["time"])
            for call in pending.every(self.host)
        }
        self.history = History(self.host, self._store, snapshots, calls)

    def is_unapproved(self) -> bool:
        """Whether this runs in an agent's call that passed unasked, on the ground that it would replace nothing."""
        if (sys.stdin and sys.stdin.isatty()) or self._config.rules.get("guard.change") == "allow":
            return False
        calls = [call for call in pending.every(self.host) if pending.may_be_running(call)]
        naming_us = [call for call in calls if "safeshell" in call["command"] and " undo" in call["command"]]
        if not naming_us and any(name in os.environ for name in AGENT_VARIABLES):  # It may be in a script.
            naming_us = [call for call in calls if not call["only"]]
        return bool(naming_us) and not naming_us[-1]["was_asked"]

    def note_history(self, root: str) -> None:
        """After an undo has changed refs or the index. Else the next look would blame some call for that."""
        if not self._config.undo or not os.path.exists(self._store.checkpoint_path(root)):
            return
        with suppress(OSError, LimitError, UnanswerableError), self._writer() as writer:
            look = Checkpointer(Host(), self._config, writer, root)
            look.take()
            look.earlier.histories = look.now.histories
            writer.commit_checkpoint(look.earlier)

    def _writer(self) -> Writer:
        return Writer(self._store, self._config, time.monotonic() + SECONDS)

    def _catch_up(self, roots: list[str], everywhere: bool) -> None:
        """Nothing may have looked at the project since the last call. Entering the store also expires what is old."""
        if not os.path.isdir(os.path.dirname(self._store.folder)):
            return
        here = self.host.real(self.host.cwd)
        for call in pending.every(self.host):
            if everywhere or f"{here}/".startswith(call["root"] + "/"):
                roots.append(call["root"])
        watched = [root for root in dict.fromkeys(roots) if os.path.exists(self._store.checkpoint_path(root))]
        for root in watched if self._config.undo else []:
            try:
                with Watch(self.host, self._config, "") as watch:
                    watch.look_at(root)
            except (OSError, LimitError, UnanswerableError) as error:
                warn([f"Can't see what has changed in {root} since the last call: {cause_of(error)}."])
        with suppress(OSError, LimitError), self._writer():
            pass
