"""A turn is the time since the user last spoke. What the agent makes in it is its own."""

from __future__ import annotations

from safeshell.host import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.host.sessions import Session
    from safeshell.net.look import Look
    from safeshell.net.pending import Pending
    from safeshell.undo.checkpoints import Checkpoint


def begin(session: Session, prompt: str) -> None:
    """The user has spoken, so all that the agent has made is theirs, and no refusal holds."""
    session.update(sessions.new_turn(prompt, session["has_later_events"]))


def credit(host: Host, session: Session, call: Pending, look: Look) -> None:
    """Notes what a call that ran has made."""
    if look.changes or call["creates"] or look.has_new_history or _heads(look.earlier) != _heads(look.now):
        from safeshell.net.credit import Credit  # lazy

        Credit(host, session, call, look).note_all()


def _heads(checkpoint: Checkpoint) -> dict[str, str]:
    return {root: status["head"] for root, status in checkpoint.statuses.items()}
