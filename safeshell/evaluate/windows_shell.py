"""What PowerShell and cmd have in common: the environment that they start with, and its names in any letter case."""

from __future__ import annotations

from safeshell.evaluate.process import Process
from safeshell.evaluate.state import CWD, ELSEWHERE, EXPORTED, VARIABLE


class WindowsShell(Process):
    _spellings: dict[str, str] | None = None  # of the variables that it started with, by their names in upper case

    def start_from(self, parent: Process) -> None:
        """Takes over from the process that starts this one, with only what that has exported."""
        self.take_over(parent)
        passed_on = parent.state.saved([*[VARIABLE[name] for name in parent.exported()], CWD, ELSEWHERE])
        self.state = self.state.with_names(self.state.names.only(EXPORTED).updated(passed_on))

    def variable_names(self) -> list[str]:
        return list(dict.fromkeys([*self.state.names_in(VARIABLE), *self.host.environ]))

    def spelling_of(self, name: str) -> str:
        """The name that Windows means by one in any letter case. A new one is kept in upper case."""
        upper = name.upper()
        if VARIABLE[upper] in self.state.names:
            return upper
        if self._spellings is None:
            self._spellings = {spelling.upper(): spelling for spelling in reversed(self.variable_names())}
        return self._spellings.get(upper, upper)
