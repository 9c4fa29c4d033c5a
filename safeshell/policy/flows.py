"""Judges where text flows, code that can't be read, and the acts that need no facts."""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, ENVIRONMENT, SECRET, SESSION, SOCKET, labels
from safeshell.policy.judge import UnjudgedError
from safeshell.world.effects import Act, Print, Publish, Send, Unread
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Effect


def review(judge: Judge, effect: Effect) -> None:
    match effect:
        case Print():
            shown(judge, effect)
        case Send():
            send(judge, effect)
        case Publish():
            publish(judge, effect)
        case Act():
            act(judge, effect)
        case Unread():
            unread(judge, effect)
        case Overrun():
            overrun(judge, effect)
        case _:
            raise UnjudgedError(effect)


def shown(judge: Judge, effect: Print) -> None:
    if secrets := labels(effect.text, SECRET):
        judge.flag("secret.print", effect, "Shows the model a secret", secrets)


def send(judge: Judge, effect: Send) -> None:
    from safeshell.base.addresses import is_loopback  # lazy

    if labels(effect.text, SESSION):
        judge.flag("network.shell", effect, f"Hands a shell to {effect.destination}")
    elif (secrets := labels(effect.text, SECRET, ENVIRONMENT)) and not is_loopback(effect.destination):
        judge.flag("secret.send", effect, f"Sends a secret to {effect.destination}", secrets)


def publish(judge: Judge, effect: Publish) -> None:
    if secrets := labels(effect.text, SECRET):
        judge.flag("secret.publish", effect, f"Puts a secret into {effect.destination}", secrets)


def act(judge: Judge, effect: Act) -> None:
    place = effect.at.frame.place
    if place and effect.rule.startswith(("system.", "guard.")):  # It is that place's machine, not the user's.
        if not place.throwaway:
            judge.flag("remote.destroy", effect, f"{effect.what}, in {place.name}")
    else:
        judge.flag(effect.rule, effect, effect.what)


def unread(judge: Judge, effect: Unread) -> None:
    place = effect.at.frame.place
    if peers := labels(effect.text, SOCKET):
        judge.flag("network.shell", effect, f"Runs commands sent by {peers[0]}")
    elif place and place.throwaway and not place.mounts:
        return
    elif sources := labels(effect.text, DOWNLOADED):
        judge.flag("network.code", effect, f"Runs code downloaded from {sources[0]}")
    elif not judge.is_vouched_for(effect.at, effect.text):
        if effect.what == "syntax":
            judge.flag("shell.unread", effect, f"Can't read the command: {effect.text}", hint="Fix the syntax.")
        else:
            source = (labels(effect.text, DECODED) or labels(effect.text) or ["its text"])[0]
            what = "a command" if effect.what == "command" else effect.what
            judge.flag("shell.unread", effect, f"Runs {what} that can't be worked out: it rests on {source}")


def overrun(judge: Judge, effect: Overrun) -> None:
    if not judge.is_vouched_for(effect.at):
        judge.flag("shell.limit", effect, f"Too much to check: {effect.limit}")
