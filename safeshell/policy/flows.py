"""Judges code that can't be read and the acts that need no facts, and hands on the flows of text."""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, SOCKET, labels
from safeshell.policy import UnjudgedError, secrets
from safeshell.world.effects import Act, Print, Publish, Send, Unread
from safeshell.world.process_effects import OnProcesses
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Effect

THIS_MACHINE = ("system.", "guard.")  # the families of rules that are about the user's own machine


def review(judge: Judge, effect: Effect) -> None:
    match effect:
        case Print():
            secrets.review_print(judge, effect)
        case Send():
            secrets.review_send(judge, effect)
        case Publish():
            secrets.review_publish(judge, effect)
        case Act():
            _act(judge, effect)
        case Unread():
            _unread(judge, effect)
        case Overrun():
            _overrun(judge, effect)
        case OnProcesses():
            from safeshell.policy import processes  # lazy

            processes.review(judge, effect)
        case _:
            raise UnjudgedError(effect)


def _act(judge: Judge, effect: Act) -> None:
    place = effect.at.frame.place
    if not place or not effect.rule.startswith(THIS_MACHINE):
        judge.flag(effect.rule, effect, effect.what, hint=effect.hint)
    elif not place.throwaway:
        judge.flag("remote.destroy", effect, f"{effect.what}, in {place.name}")


def _unread(judge: Judge, effect: Unread) -> None:
    place = effect.at.frame.place
    if peers := labels(effect.text, SOCKET):
        judge.flag("network.shell", effect, f"Runs commands sent by {peers[0]}")
    elif place and place.throwaway and not place.mounts:
        return  # Whatever it does, it can reach nothing that lasts.
    elif sources := labels(effect.text, DOWNLOADED):
        judge.flag("network.code", effect, f"Runs code downloaded from {sources[0]}")
    elif judge.is_vouched_for(effect.at, effect.text):
        return
    elif effect.what == "syntax":
        judge.flag("shell.unread", effect, f"Can't read the command: {effect.text}", hint="Fix the syntax.")
    else:
        sources = labels(effect.text, DECODED) or labels(effect.text) or ["its text"]
        what = "a command" if effect.what == "command" else effect.what
        judge.flag("shell.unread", effect, f"Runs {what} that can't be worked out: it rests on {sources[0]}")


def _overrun(judge: Judge, effect: Overrun) -> None:
    if not judge.is_vouched_for(effect.at):
        judge.flag("shell.limit", effect, f"Too much to check: {effect.limit}")
