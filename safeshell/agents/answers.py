"""Decides what comes of a call that is about to run: judges it, spreads the net, and keeps the records."""

from __future__ import annotations

from safeshell import api
from safeshell.agents import audit
from safeshell.agents.exposure import expect_output
from safeshell.agents.protocols import DOCTOR, ToolCall
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.verdict import Result
from safeshell.net import awaiting
from safeshell.net.reading import only_reads
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.agents.masked_reads import MaskedRead
    from safeshell.base.verdict import Finding
    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.known.client_record import Protocol
    from safeshell.world.trace import Trace


class Answer:
    """What came of a call that is about to run."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.statement = ""  # whether it can be undone
        self.waived: Sequence[Finding] = ()  # what passes since it has been saved
        self.losses: list[str] = []  # notices of earlier calls, which the model must hear too
        self.is_allowable = False  # whether it is an ask that `safeshell allow` would let through
        self.masked: MaskedRead | None = None  # what it reads instead, so that it need not ask


def answer_to(call: ToolCall, host: Host, config: Config, protocol: Protocol) -> Answer:
    """Judges a tool call, saves what it may lose, and logs it."""
    request = call.request()
    if request is None:
        return Answer(Result([]))
    if call.session == DOCTOR:  # Its probes are nobody's calls: nothing is let through, saved or remembered.
        return Answer(api.judge(request, host, config, lambda ask: ask))
    judgement = api.judge(request, host, config, lambda ask: _excused(call, _with_latest_credit(call, ask)))
    masked = None
    if judgement.verdict == "ask" and protocol.rewrite and call.tool in ("Read", "Grep"):
        from safeshell.agents.masked_reads import masked_read  # lazy

        if masked := masked_read(call, judgement):
            judgement = Judgement([], judgement.trace)
    answer = _saved(call, judgement, protocol.asks) if config.undo else Answer(judgement)
    answer.masked = masked
    will_run = answer.result.verdict == "allow" or (answer.result.verdict == "ask" and protocol.asks)
    if will_run and protocol.replaces_output:
        expect_output(call, judgement)
    _remember(call, judgement.trace, answer)
    if not call.is_other or call.tool.startswith(audit.MCP_PREFIX) or judgement.findings or judgement.allowed:
        audit.record(host, config, call.session, call.tool, call.subject or "", answer.result, answer.waived)
    return answer


def _with_latest_credit(call: ToolCall, ask: Judgement) -> Judgement:
    """What the agent has just written is not known to be its own until the books of those edits are done."""
    trace = ask.trace
    if not awaiting.names(trace.host, "edit", call.session):
        return ask
    from safeshell.net.watch import Watch  # lazy

    try:
        with Watch(trace.host, trace.config, call.session):
            pass
    except (OSError, LimitError, UnanswerableError):
        return ask
    return api.judge(trace.request, call.host(), trace.config, lambda ask: ask)


def _excused(call: ToolCall, ask: Judgement) -> Judgement:
    if ask.verdict != "ask":
        return ask
    from safeshell.agents.consent import excuse  # lazy

    return excuse(call, ask)


def _saved(call: ToolCall, judgement: Judgement, can_ask: bool) -> Answer:
    """The answer once the net is spread."""
    trace = judgement.trace
    if judgement.verdict == "deny" or only_reads(trace):
        answer = Answer(judgement)
        if awaiting.names(trace.host, "call", call.session):
            answer.losses = _losses_of_earlier_calls(call, trace.host, trace.config)
        return answer
    if judgement.allowed:
        from safeshell.agents.consent import save_allowed  # lazy

        protection, losses = save_allowed(call, judgement, can_ask)
    else:
        from safeshell.agents.saving import save_for  # lazy

        protection, losses = save_for(call, judgement, can_ask)
        if protection.result.findings and not judgement.findings:  # It asks since a copy could not be made.
            excused = _excused(call, Judgement(protection.result.findings, trace))
            if not excused.findings:
                answer = _saved(call, excused, can_ask)
                answer.losses += losses
                return answer
    answer = Answer(protection.result)
    answer.statement = protection.statement
    answer.waived = protection.waived
    answer.losses = losses
    return answer


def _remember(call: ToolCall, trace: Trace, answer: Answer) -> None:
    """Keeps the session's refusals and the project's last ask up to date."""
    result = answer.result
    if not result.findings and not result.allowed:
        return
    from safeshell.agents import consent, refusals  # lazy

    if not result.findings:
        consent.lift_refusals(call, trace, result.allowed)
        return
    refusals.note(call.id, trace, result.findings)
    if result.verdict == "ask":
        answer.is_allowable = consent.remember_ask(call, trace, result.findings)


def _losses_of_earlier_calls(call: ToolCall, host: Host, config: Config) -> list[str]:
    from safeshell.host import sessions  # lazy

    if sessions.load(host, call.session)["has_later_events"]:
        return []
    from safeshell.net.watch import Watch  # lazy

    try:
        with Watch(host, config, call.session) as watch:
            watch.end_all()
    except Exception:  # The calls stay pending, and the next one that changes files will report the fault.
        return []
    return watch.notices
