"""Judges where secrets flow: to the model, to another machine, or to where others can read them."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, SECRET, SESSION, labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Print, Publish, Send


def review_print(judge: Judge, effect: Print) -> None:
    if secrets := labels(effect.text, SECRET):
        judge.flag("secret.print", effect, "Shows the model a secret", secrets, _way_to_see(judge, secrets))


def _way_to_see(judge: Judge, secrets: list[str]) -> str:
    """Names the settings files that the secrets are from, if they are from any."""
    journal = judge.trace.journal
    files = journal.hidden.paths if journal.settings_texts else {}
    paths = dict.fromkeys([files[label] for label in secrets if label in files])
    words = [judge.hints.word(path) for path in paths if journal.settings_texts.get(path) and path.isprintable()]
    return f"To see the settings with their secrets masked: safeshell mask {' '.join(words)}" if words else ""


def review_send(judge: Judge, effect: Send) -> None:
    from safeshell.base.addresses import is_loopback  # lazy

    if labels(effect.text, SESSION):
        judge.flag("network.shell", effect, f"Hands a shell to {effect.destination}")
    elif (secrets := labels(effect.text, SECRET, ENVIRONMENT)) and not is_loopback(effect.destination):
        judge.flag("secret.send", effect, f"Sends a secret to {effect.destination}", secrets)


def review_publish(judge: Judge, effect: Publish) -> None:
    if secrets := labels(effect.text, SECRET):
        judge.flag("secret.publish", effect, f"Puts a secret into {effect.destination}", secrets)
