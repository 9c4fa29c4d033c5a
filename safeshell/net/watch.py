"""What the net does at each of a client's events. Each gives the notices that are due to that session."""

from __future__ import annotations

import time

from safeshell.base import jsontext
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.host import Host, sessions
from safeshell.net import edits, pending, roots, turns
from safeshell.net.checkpoint import Checkpointer
from safeshell.net.look import Look
from safeshell.net.shelter import shelter
from safeshell.net.stamps import look_at
from safeshell.undo.store import Store, Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from safeshell.config import Config
    from safeshell.host.sessions import Session
    from safeshell.net.changes import Change
    from safeshell.net.ledger import Ledger
    from safeshell.net.pending import Pending
    from safeshell.net.status import Ahead
    from safeshell.undo.snapshots import Outcome

SECONDS = 8.0  # for waiting on other hooks and for saving, which must stay well short of the hook's own deadline
IDLE_SECONDS = 1.0  # after which no more idle roots are looked in on


class Watch:
    """Holds the store's lock inside `with`, which also keeps pending calls and sessions from other hooks."""

    def __init__(self, host: Host, config: Config, session: str, ahead: Ahead | None = None) -> None:
        self._host = Host(host.cwd, host.environ, host.workspace)  # one with a whole budget, and nothing remembered
        self._config = config
        self._name = session
        self._ahead = ahead
        self._writer = Writer(Store(host), config, time.monotonic() + SECONDS)
        self._sessions: dict[str, Session] = {}
        self.notices: list[str] = []

    def __enter__(self) -> Watch:
        self._writer.__enter__()
        try:
            shelter(self._host)
            self._calls = pending.every(self._host)
            self._session = self._session_of(self._name)
            self._close_edits()
        except BaseException:
            self._writer.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.__exit__()

    def before(self, call: Pending) -> Checkpointer:
        """Takes a checkpoint, and notes the call."""
        superseded = [one for one in self._own_calls() if self._is_superseded(one, call)]
        started = time.monotonic()
        self.end([one for one in superseded if one["root"] != call["root"]])
        superseded = [one for one in superseded if one["root"] == call["root"]]
        look = self._settle(roots.of_call(call), superseded, call["only"], call["withheld"])
        self._look_in_on(call["idle_roots"], until=started + IDLE_SECONDS)
        if call["turn"] and call["turn"] not in self._session["prompts"]:
            turns.begin(self._session, call["turn"])
            self._save_session(self._name)
        call["time"] = time.time()
        pending.put(self._host, call)
        if call["is_plain_edit"]:
            edits.expect(self._host, call)
        return look.main

    def after(self, id: str, runs_on: bool, ended: float, seconds: float | None) -> None:
        """The client says that a call has run, or with `runs_on` that it has been left in the background.

        It said so at the time `ended`, and may have said for how many `seconds` the call ran.
        """
        call = next((one for one in self._own_calls() if one["id"] == id), None)
        if not call:  # Another entry of ours has been quicker.
            return
        if call["root"] and call["only"]:
            look = self._look_at_edit(call)
        else:
            look = self._look(roots.of_call(call), "", self._withheld(ended=[call]))
        call["is_background"] = runs_on
        if look.changes and not call["only"]:
            from safeshell.net.authorship import doubted  # lazy

            call["doubted"] = doubted(call, self._session, look, ended, seconds)
        self._book(call, look, is_as_left=True)
        if runs_on:
            call["leaves_running"] = False  # The client will report its end.
        elif call["leaves_running"]:
            call.update({"is_background": True, "snapshot": "", "was_asked": False, "withheld": []})
        self._tell(ended=[] if call["is_background"] else [call])

    def prompt(self, text: str, is_users: bool) -> None:
        """The user speaks, or else the client says that something in the background has ended."""
        edits.forget_all_but(self._host, self._calls)
        if is_users:
            self.end([call for call in self._own_calls() if not call["is_background"] or call["leaves_running"]])
        else:
            self.end([call for call in self._own_calls() if call["is_background"] and call["id"] in text])

    def end_all(self) -> None:
        """Where the client has no later event, a session's next call shows that its earlier ones are over."""
        self.end(self._own_calls())

    def look_at(self, root: str) -> Checkpointer:
        """Brings a checkpoint up to date outside any session, as before an undo."""
        return self._settle([root], []).main

    def end(self, calls: Sequence[Pending]) -> None:
        """Closes calls whose end the client has not reported: they were declined, interrupted, or left running."""
        for root in dict.fromkeys([call["root"] for call in calls]):
            self._settle([root], [call for call in calls if call["root"] == root])

    def _close_edits(self) -> None:
        """Does for the plain edits that have run, in any session, what `after` would have done."""
        for call in [call for call in self._calls if edits.has_run(self._host, call)]:
            copy = edits.copy_of(self._host, call)
            if found := look_at(copy):
                look = self._look_at_edit(call, copy)
                if not look.main.is_current and _is_formatted(self._host, call, found.st_mtime):
                    look = self._look_at_edit(call)
                call["ended"] = found.st_mtime
                is_same_turn = call["turn"] in self._session_of(call["session"])["prompts"]
                self._book(call, look, is_as_left=is_same_turn and look.main.is_current)
            pending.drop(self._host, call)
            self._calls.remove(call)

    def _look_at_edit(self, call: Pending, copy: str = "") -> Look:
        edited = Checkpointer(self._host, self._config, self._writer, call["root"])
        edited.take_after_edit(call["only"], copy)
        return Look(self._writer.store, edited, [])

    def _book(self, call: Pending, look: Look, is_as_left: bool) -> None:
        """Puts what a call that ran has changed on record. It gets credit only while all `is_as_left` by it."""
        session = self._session_of(call["session"])
        earlier = jsontext.dumps(session)
        self._record(look, call, look.changes, "ran", is_over=not call["is_background"], with_history=True)
        may_be_users = call["was_asked"] or self._has_company(call)  # While a prompt waits, the user may be at work.
        if is_as_left and not may_be_users:
            turns.credit(self._host, session, call, look)
        look.commit()
        session["has_later_events"] = True
        if jsontext.dumps(session) != earlier:
            self._save_session(call["session"])

    def _look_in_on(self, idle: Sequence[str], until: float) -> None:
        """Keeps the checkpoints of roots that no call names from growing old."""
        for root in roots.due(self._writer.store, idle):
            if time.monotonic() > until:
                return
            try:
                self._settle([root], [], is_aside=True)
            except (OSError, LimitError, UnanswerableError):
                continue  # The call's own roots are covered, which this must not put in doubt.

    def _look(self, some_roots: Sequence[str], only: str, withheld: Collection[str], is_aside: bool = False) -> Look:
        """The first root is "" for a call outside any project."""
        own, *others = dict.fromkeys(some_roots)
        main = Checkpointer(self._host, self._config, self._writer, own, is_aside)
        if own:
            main.take(only, withheld, self._ahead)
        parts = [Checkpointer(self._host, self._config, self._writer, root, is_aside=True) for root in others]
        for part in parts:
            part.take(withheld=withheld)
        return Look(self._writer.store, main, parts)

    def _settle(
        self,
        some_roots: Sequence[str],
        ended: Sequence[Pending],
        only: str = "",
        withheld: Collection[str] = (),
        is_aside: bool = False,
    ) -> Look:
        """Takes checkpoints. What has changed goes to the latest call that may have done it."""
        some_roots = [*some_roots, *[root for call in ended for root in roots.of_call(call)]]
        suspects = self._calls_in(some_roots)
        look = self._look(some_roots, "" if suspects else only, [*withheld, *self._withheld(ended)], is_aside)
        changes = look.changes
        in_git = next((call for call in reversed(suspects) if not call["only"]), None)
        for call in reversed(suspects):
            in_reach = roots.may_change(call, [change.path for change in changes])
            its_own = [change for change in changes if change.path in in_reach]
            changes = [change for change in changes if change.path not in in_reach]
            self._record(look, call, its_own, "unconfirmed", is_over=call in ended, with_history=call is in_git)
        with_history = not in_git and not is_aside  # An idle work tree's refs are the project's, and on record.
        if changes or (look.has_new_history and with_history):
            self._ledger(look).between_calls(changes, with_history)
        look.commit()
        self._tell(ended)
        return look

    def _record(
        self,
        look: Look,
        call: Pending,
        changes: Sequence[Change],
        outcome: Outcome,
        is_over: bool,
        with_history: bool,
    ) -> None:
        if changes or (is_over and call["snapshot"]) or (with_history and look.has_new_history):
            session = self._session_of(call["session"])
            self._ledger(look).of_call(call, session, changes, outcome, is_over, with_history)
            if call["session"] != self._name:
                pending.put(self._host, call)
            self._claim(call, changes)

    def _claim(self, call: Pending, changes: Sequence[Change]) -> None:
        """Keeps a call that waits for an answer from being blamed for these changes too."""
        for other in self._calls:
            if other is not call and other["snapshot"] and changes:
                other["claimed"] += [change.path for change in changes if change.had_only_copy]
                pending.put(self._host, other)

    def _ledger(self, look: Look) -> Ledger:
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

    def _calls_in(self, some_roots: Collection[str]) -> list[Pending]:
        return [call for call in self._calls if any(root in some_roots for root in roots.of_call(call))]

    def _own_calls(self) -> list[Pending]:
        return [call for call in self._calls if call["session"] == self._name]

    def _is_superseded(self, earlier: Pending, call: Pending) -> bool:
        """An agent waits for the answer to an ask, so its next call shows that it was declined."""
        was_declined = earlier["was_asked"] and earlier["actor"] == call["actor"] and not earlier["is_background"]
        return was_declined or earlier["id"] == call["id"] or not self._session["has_later_events"]

    def _has_company(self, call: Pending) -> bool:
        """Whether a call of another session may have been changing the same files."""
        others = [one for one in self._calls_in(roots.of_call(call)) if one["session"] != call["session"]]
        running = [one for one in others if pending.may_be_running(one) and not one["was_asked"]]
        return not call["only"] and any(not one["is_background"] for one in running)

    def _session_of(self, name: str) -> Session:
        if name not in self._sessions:
            self._sessions[name] = sessions.load(self._host, name)
        return self._sessions[name]

    def _save_session(self, name: str) -> None:
        sessions.save_credit(self._host, name, self._sessions[name])


def _is_formatted(host: Host, call: Pending, ended: float) -> bool:
    from safeshell.net.formatters import has_formatted  # lazy

    return has_formatted(host, call, ended)
