"""What an undo starts from: the snapshots, brought up to date, and whether an agent is the one who runs it."""

import sys
import time
from contextlib import suppress

from safeshell import config as configuration
from safeshell.base.limits import LimitError, UnanswerableError, cause_of
from safeshell.cli.output import warn
from safeshell.cli.progress import progress
from safeshell.host import Host
from safeshell.host.agent_signs import is_run_by_agent
from safeshell.net import pending, undone
from safeshell.net.watch import SECONDS, Watch
from safeshell.system import os
from safeshell.undo.items import InGit
from safeshell.undo.plans import Plan
from safeshell.undo.restore import restore
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer
from safeshell.undo.story import OpenCall, Story, belonging_here, roots_here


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
        self.story = Story(self.host, self._store, snapshots, calls)

    def is_unapproved(self) -> bool:
        """Whether this runs in an agent's call that passed unasked, on the ground that it would replace nothing."""
        if (sys.stdin and sys.stdin.isatty()) or self._config.rules.get("guard.change") == "allow":
            return False
        calls = [call for call in pending.every(self.host) if pending.may_be_running(call)]
        naming_us = [call for call in calls if "safeshell" in call["command"] and " undo" in call["command"]]
        if not naming_us and is_run_by_agent(self.host):  # It may be in a script.
            naming_us = [call for call in calls if not call["only"]]
        return bool(naming_us) and not naming_us[-1]["was_asked"]

    def restore(self, plan: Plan) -> Snapshot:
        """Gives the record of what it replaced. Once the work is back, a fault in the bookkeeping is passed over."""
        with Writer(self._store) as writer:
            restored = restore(self.host, writer, plan, progress)
            with suppress(OSError):
                undone.note_files(self.host, writer, plan, restored, progress)
        if any(isinstance(item, InGit) for item in plan.items):
            with suppress(OSError, LimitError, UnanswerableError):
                undone.note_history(self._store, self._config, plan.source.project)
        return restored.record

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
        with suppress(OSError, LimitError), Writer(self._store, self._config, time.monotonic() + SECONDS):
            pass
