"""The user's own rules, matched against every call that the command makes, however it is wrapped or spelt."""

from __future__ import annotations

from safeshell.base.options import Grammar, Options
from safeshell.base.verdict import Finding
from safeshell.policy import STEP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.config import CustomRule
    from safeshell.world.call import Call
    from safeshell.world.trace import Trace


def matches(trace: Trace) -> Iterator[Finding]:
    for rule in trace.config.custom:
        verdict = trace.config.rules.get(rule.id, rule.verdict)
        if verdict == "allow":
            continue
        # A loop may make many calls from one part of the command, which gets one finding.
        by_span = {at.span: at for call, at in trace.calls if _fits(rule, call)}
        for span, at in by_span.items():
            yield Finding(rule.id, verdict, STEP.join([*at.frame.chain, rule.message]), "", span)


def _fits(rule: CustomRule, call: Call) -> bool:
    if call.name != rule.program:
        return False
    plain = Options()
    plain.read(Grammar(), call.args)
    has_flags = all(_has_flag(call, plain, flag) for flag in rule.flags)
    return has_flags and _has_subcommand(call, plain.operands, list(rule.subcommand))


def _has_flag(call: Call, plain: Options, flag: str) -> bool:
    """As it is written, in a bundle, or by another spelling that the program's or a subcommand's grammar knows."""
    if flag in call.args or plain.has(flag):
        return True
    reading: Call | None = call
    while reading and not reading.has(flag):
        reading = reading.inner
    return reading is not None


def _has_subcommand(call: Call, operands: list[str], wanted: list[str]) -> bool:
    """With no grammar, an option's value looks like an operand, so such words may stand before the subcommand."""
    after_options = [word for before, word in zip(call.args, call.args[1:], strict=False) if before.startswith("-")]
    for start, word in enumerate(operands):
        if operands[start : start + len(wanted)] == wanted:
            return True
        if word not in after_options:
            break
    return not wanted
