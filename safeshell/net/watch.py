"""What the net does at each of a client's events. Each gives the notices that are due to that session."""

from __future__ import annotations

import time

from safeshell.host import Host, sessions
from safeshell.net import pending, turns
from safeshell.net.changes import changes_between
from safeshell.net.checkpoint import Checkpointer
from safeshell.net.shelter import shelter
from safeshell.undo.store import Store, Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from safeshell.config import Config
    from safeshell.net.changes import Change
    from safeshell.net.ledger import Ledger
    from safeshell.net.pending import Pending
    from safeshell.net.status import Ahead
    from safeshell.undo.snapshots import Outcome

SECONDS = 8.0  # for waiting on other hooks and for saving, which must stay well short of the hook's own deadline


class Watch:
    """Holds the store's lock inside `with`, which also keeps pending calls and sessions from other hooks."""

    def __init__(self, host: Host, config: Config, session: str, ahead: Ahead | None = None) -> None:
        self._host = Host(host.cwd, host.environ, host.workspace)  # one with a whole budget, and nothing remembered
        self._config = config
        self._name = session
        self._ahead = ahead
        self._writer = Writer(Store(host), config, time.monotonic() + SECONDS)
        self.notices: list[str] = []

    def __enter__(self) -> Watch:
        self._writer.__enter__()
        shelter(self._host)
        self._calls = pending.every(self._host)
        self._session = sessions.load(self._host, self._name)
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.__exit__()

    def before(self, call: Pending) -> Checkpointer:
        """Takes a checkpoint, and notes the call."""
        superseded = [one for one in self._own_calls() if self._is_superseded(one, call)]
        look = self._settle(call["root"], superseded, call["only"], call["withheld"])
        if call["turn"] and call["turn"] not in self._session["prompts"]:
            turns.begin(self._session, call["turn"])
            self._save_session()
        call["time"] = time.time()
        pending.put(self._host, call)
        return look

    def after(self, id: str, runs_on: bool) -> None:
        """The client says that a call has run, or with `runs_on` that it has been left in the background."""
        call = next((one for one in self._own_calls() if one["id"] == id), None)
        if not call:  # Another entry of ours has been quicker.
            return
        look = Checkpointer(self._host, self._config, self._writer, call["root"])
        if call["root"] and call["only"]:
            look.take_after_edit(call["only"])
        elif call["root"]:
            look.take(withheld=self._withheld(ended=[call]), ahead=self._ahead)
        changes = changes_between(look.earlier, look.now)
        call["is_background"] = runs_on
        self._record(look, call, changes, "ran", is_over=not runs_on, with_history=True)
        if not call["was_asked"] and not self._has_company(call):  # While a prompt waits, the user may be at work.
            turns.credit(self._host, self._session, call, changes, look)
        look.commit()
        self._session["has_later_events"] = True
        self._save_session()
        self._tell(ended=[] if runs_on else [call])

    def prompt(self, id: str, text: str, is_users: bool) -> None:
        """The user speaks, or else the client says that something in the background has ended."""
        if is_users:
            self.end([call for call in self._own_calls() if not call["is_background"]])
            turns.begin(self._session, id)
        else:
            self.end([call for call in self._own_calls() if call["is_background"] and call["id"] in text])
            self._session["prompts"].append(id)
        self._session["has_later_events"] = True
        self._save_session()

    def end_all(self) -> None:
        """Where the client has no later event, a session's next call shows that its earlier ones are over."""
        self.end(self._own_calls())

    def look_at(self, root: str) -> Checkpointer:
        """Brings a checkpoint up to date outside any session, as before an undo."""
        return self._settle(root, [])

    def end(self, calls: Sequence[Pending]) -> None:
        """Closes calls whose end the client has not reported: they were declined, interrupted, or left running."""
        for root in dict.fromkeys([call["root"] for call in calls]):
            self._settle(root, [call for call in calls if call["root"] == root])

    def _settle(
        self, root: str, ended: Sequence[Pending], only: str = "", withheld: Collection[str] = ()
    ) -> Checkpointer:
        """Takes a checkpoint. What has changed goes to the latest call that may have done it."""
        self.end([call for call in ended if call["root"] != root])
        ended = [call for call in ended if call["root"] == root]
        suspects = [call for call in self._calls if call["root"] == root]
        look = Checkpointer(self._host, self._config, self._writer, root)
        if root:
            look.take("" if suspects else only, [*withheld, *self._withheld(ended)], self._ahead)
        changes = changes_between(look.earlier, look.now)
        in_git = next((call for call in reversed(suspects) if not call["only"]), None)
        for call in reversed(suspects):
            its_own = [change for change in changes if call["only"] in ("", change.path)]
            changes = [change for change in changes if call["only"] not in ("", change.path)]
            self._record(look, call, its_own, "unconfirmed", is_over=call in ended, with_history=call is in_git)
        if changes or (look.has_new_history and not in_git):
            self._ledger(look).between_calls(changes, with_history=not in_git)
        look.commit()
        self._tell(ended)
        return look

    def _record(
        self,
        look: Checkpointer,
        call: Pending,
        changes: Sequence[Change],
        outcome: Outcome,
        is_over: bool,
        with_history: bool,
    ) -> None:
        if changes or (is_over and call["snapshot"]) or (with_history and look.has_new_history):
            is_ours = call["session"] == self._name
            session = self._session if is_ours else sessions.load(self._host, call["session"])
            self._ledger(look).of_call(call, session, changes, outcome, is_over, with_history)
            if not is_ours:
                pending.put(self._host, call)
            self._claim(call, changes)

    def _claim(self, call: Pending, changes: Sequence[Change]) -> None:
        """Keeps a call that waits for an answer from being blamed for these changes too."""
        for other in self._calls:
            if other is not call and other["snapshot"] and changes:
                other["claimed"] += [change.path for change in changes if change.had_only_copy]
                pending.put(self._host, other)

    def _ledger(self, look: Checkpointer) -> Ledger:
        from safeshell.net.ledger import Ledger  # lazy

        return Ledger(self._host, self._config, self._writer, look)

    def _tell(self, ended: Sequence[Pending]) -> None:
        """Takes the notices that wait for this session, and forgets the calls that have ended."""
        for call in self._own_calls():
            self.notices += call["untold"]
            has_news = bool(call["untold"])
            call["untold"] = []
            if call in ended:
                pending.drop(self._host, call)
                self._calls.remove(call)
            elif has_news or call["is_background"]:
                pending.put(self._host, call)

    def _withheld(self, ended: Sequence[Pending]) -> list[str]:
        """What the calls that are still under way are to shred."""
        return [path for call in self._calls if call not in ended for path in call["withheld"]]

    def _own_calls(self) -> list[Pending]:
        return [call for call in self._calls if call["session"] == self._name]

    def _is_superseded(self, earlier: Pending, call: Pending) -> bool:
        """An agent waits for the answer to an ask, so its next call shows that it was declined."""
        was_declined = earlier["was_asked"] and earlier["actor"] == call["actor"] and not earlier["is_background"]
        return was_declined or earlier["id"] == call["id"] or not self._session["has_later_events"]

    def _has_company(self, call: Pending) -> bool:
        """Whether a call of another session may have been changing the same files."""
        others = [one for one in self._calls if one["root"] == call["root"] and one["session"] != self._name]
        return not call["only"] and any(not one["was_asked"] and not one["is_background"] for one in others)

    def _save_session(self) -> None:
        sessions.save(self._host, self._name, self._session)
