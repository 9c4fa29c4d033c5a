"""Keeps secrets out of findings, which quote the command and the scripts that it runs."""

from __future__ import annotations

from safeshell.base.holes import show
from safeshell.base.verdict import printable
from safeshell.host.known_values import known_to
from safeshell.known.redact import redact
from safeshell.policy import STEP
from safeshell.policy.notes import NAME_LENGTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.verdict import Finding
    from safeshell.host import Host


def remove_secrets(finding: Finding, host: Host) -> None:
    """Each part goes by itself, or the name after our own "a secret:" would pass for a value."""
    known = known_to(host)
    start = ": " + printable(show(finding.items[0][:NAME_LENGTH])) if finding.items else ""
    sentence, found, rest = finding.reason.partition(start) if start else (finding.reason, "", "")
    reason = STEP.join(map(redact, sentence.split(STEP)))
    if found:
        items = found.removeprefix(": ") + rest
        reason += ": " + (items if finding.rule.startswith("secret.") else redact(items))  # Those are only names.
    finding.reason = known.removed_from(reason)
    finding.hint = known.removed_from("".join(map(redact, finding.hint.partition(": "))))
