"""The user's own rules, matched against every call that the command makes, however it is wrapped or spelt."""

from __future__ import annotations

from safeshell.base.options import Grammar, Options
from safeshell.base.verdict import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.config import CustomRule
    from safeshell.world.call import Call
    from safeshell.world.trace import Trace


def matches(trace: Trace) -> Iterator[Finding]:
    for rule in trace.config.custom:
        verdict = trace.config.rules.get(rule.id, rule.verdict)
        places = {at.span: at for call, at in trace.calls if call.name == rule.program and _fits(rule, call)}
        for span, at in places.items() if verdict != "allow" else ():
            yield Finding(rule.id, verdict, " → ".join([*at.frame.chain, rule.message]), "", span)


def _fits(rule: CustomRule, call: Call) -> bool:
    readings = [Options()]
    readings[0].read(Grammar(), call.args)
    inner: Call | None = call
    while inner:
        readings.append(inner)
        inner = inner.inner
    # For a program that we don't know, an option's value looks like an operand, so it may stand before the subcommand.
    words, wanted = readings[0].operands, list(rule.subcommand)
    values = [word for before, word in zip(call.args, call.args[1:], strict=False) if before.startswith("-")]
    first_plain = next((index for index, word in enumerate(words) if word not in values), len(words))
    named = not wanted or any(words[start : start + len(wanted)] == wanted for start in range(first_plain + 1))
    return named and all(flag in call.args or any(options.has(flag) for options in readings) for flag in rule.flags)
