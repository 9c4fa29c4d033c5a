"""Hands each effect to the rules for its kind, and collects what they find."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, UNSET, labels
from safeshell.base.limits import UnanswerableError
from safeshell.host import ForbiddenError, TooLargeError
from safeshell.policy import STEP
from safeshell.world.database_effects import ChangeData
from safeshell.world.effects import Delete, OnPath, OnRepository, Permit
from safeshell.world.requests import ShellCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.base.verdict import Finding
    from safeshell.known.rules import RuleId
    from safeshell.losses.zones import Zones
    from safeshell.policy.hints import Hints
    from safeshell.policy.notes import Notes
    from safeshell.policy.tamper.files import Belongings
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Context, Span, Trace

SHELL_SIGNS = ";&|\n`$<>"  # With none of these, a command runs only its first word.
# How much of a call inside a script a reason shows.
SHOWN_WORDS = 8
SHOWN_CHARACTERS = 80
PROBED = (Delete, Permit, ChangeData)  # the effects whose targets a probe looks at


class Judge:
    """Reviews one trace. The rules get their facts through it, and `flag` what they object to."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.host = trace.host
        self.config = trace.config
        self._custom: list[Finding] = []
        # Most calls need none of these, so each is made when first used.
        self._notes: Notes | None = None
        self._zones: Zones | None = None
        self._hints: Hints | None = None
        self.belongings: Belongings | None = None  # by `tamper`

    @property
    def zones(self) -> Zones:
        if self._zones is None:
            from safeshell.losses.zones import Zones  # lazy

            self._zones = Zones(self.host, self.config, self.trace.effects)
        return self._zones

    @property
    def hints(self) -> Hints:
        if self._hints is None:
            from safeshell.policy.hints import Hints  # lazy

            self._hints = Hints(self.host, self.trace.request)
        return self._hints

    def review(self) -> None:
        if isinstance(self.trace.request, ShellCommand):
            self._review_command(self.trace.request)
        for effect in self.trace.effects:
            # A probe only looks for targets that rest on an unset variable.
            if not effect.is_judged or (effect.at.frame.probe and not isinstance(effect, PROBED)):
                continue
            try:
                self._review_effect(effect)
            except UnanswerableError as error:
                reason = f"Can't tell what would be lost: {error}"
                self.flag("files.unknown", effect, reason, hint="Ask the user whether anything there should be kept.")
        self._review_unread_settings()
        if self.config.custom:
            from safeshell.policy.custom import matches  # lazy

            self._custom = list(matches(self.trace))

    def _review_unread_settings(self) -> None:
        """Without a settings file's names, a variable that holds one of its secrets would pass for unset."""
        for path in [path for path, text in self.trace.journal.settings_texts.items() if text is None]:
            try:
                self.host.read(path, 1)
            except ForbiddenError:
                continue  # It is closed to the command too.
            except UnanswerableError as error:
                self.report("files.unknown", f"Can't tell which secrets it loads: {error}", hint="Try again.")

    def _review_command(self, command: ShellCommand) -> None:
        """Judges what is wrong with a command whatever its effects."""
        if command.takes_keys:
            from safeshell.policy import prompts  # lazy

            prompts.review(self)
        # With its directory gone, a client runs the command somewhere else. Only the way out passes.
        is_way_out = command.text.startswith("cd /") and set(command.text).isdisjoint(SHELL_SIGNS)
        if command.is_live and not is_way_out and self.host.kind(self.host.real(self.host.cwd)) != "dir":
            reason = f"The working directory {self.host.cwd} is gone, so there is no telling where this would run"
            self.report("files.unknown", reason, hint="First run cd alone, with an absolute path.")

    def _review_effect(self, effect: Effect) -> None:
        """Each family raises UnjudgedError for a kind that it doesn't know, so that none passes by being new."""
        if isinstance(effect, OnPath):
            from safeshell.policy import files  # lazy

            files.review(self, effect)
        elif isinstance(effect, OnRepository):
            from safeshell.policy import git  # lazy

            git.review(self, effect)
        elif isinstance(effect, ChangeData):
            from safeshell.policy import databases  # lazy

            databases.review(self, effect)
        else:
            from safeshell.policy import flows  # lazy

            flows.review(self, effect)

    def flag(self, rule: RuleId, effect: Effect, reason: str, items: Sequence[str] = (), hint: str = "") -> None:
        """Notes a finding. In `reason`, "{file}" becomes a count of the items, such as "2 files". Names follow."""
        steps = list(effect.at.frame.chain)
        words = effect.at.words
        if steps and words:  # Inside a script, the span can't show which call is meant.
            call = " ".join(words[:SHOWN_WORDS])[:SHOWN_CHARACTERS]
            steps.append(call + " …" if len(words) > SHOWN_WORDS else call)
        self.report(rule, STEP.join([*steps, reason]), effect.at.span, items, hint)

    def report(
        self, rule: RuleId, reason: str, span: Span | None = None, items: Sequence[str] = (), hint: str = ""
    ) -> None:
        """As `flag`, for a part of the request, or with no `span` for all of it."""
        if self._notes is None:
            from safeshell.policy.notes import Notes  # lazy

            self._notes = Notes()
        self._notes.add(rule, span or (0, len(self.trace.request.text)), reason, items, hint)

    def is_vouched_for(self, at: Context, value: str = "") -> bool:
        """Whether an unknown arises within a script that is committed and unchanged, or installed."""
        script = at.frame.origin
        was_given_to_it = not set(labels(value)).isdisjoint(labels(at.frame.given))
        may_be_a_setting = self.trace.loads_settings and bool(labels(value, UNSET, ABSENT))
        has_failed = any(not isinstance(error, TooLargeError) for error in at.disk.unread_in(value))
        if not script or was_given_to_it or may_be_a_setting or has_failed:
            return False
        from safeshell.host.settled import is_settled  # lazy

        return self.zones.is_installed(script) or is_settled(self.host, script)

    @property
    def findings(self) -> list[Finding]:
        built_in = self._notes.findings(self.config) if self._notes else []
        return built_in + self._custom
