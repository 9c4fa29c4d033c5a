"""Each target of the fuzzer reaches its reader, and notices when that fails."""

import pytest

from tests.oracle.fuzz import Trial
from tests.oracle.fuzz_targets import TARGETS, Target

# For each target: a text, and a function deep in the reader that it leads to.
REACHED = {
    "powershell": ("Remove-Item notes", "safeshell.evaluate.powershell.cmdlets.files._removed"),
    "cmd": ("rd /s /q notes", "safeshell.evaluate.cmd.commands._file_words"),
    "patches": ("*** Update File: files/a.txt\n@@\n-one\n", "safeshell.languages.patch.hunks._place"),
    "settings": ("API_KEY=Zq8Secret4f9Kd2Lm", "safeshell.world.hidden.replaced"),
    "snapshots": ("alias -- x='ls'\n", "safeshell.evaluate.user_definitions._word_of"),
}


@pytest.mark.long
@pytest.mark.parametrize("name", REACHED)
def test_a_crash_that_the_product_catches_is_a_fault(name, tmp_path, monkeypatch):
    text, function = REACHED[name]
    target = TARGETS[name]()
    target.prepare(tmp_path)
    trial = Trial(target)
    trial.attempt(text)
    assert trial.faults == {}
    monkeypatch.setattr(function, None)
    trial.attempt(text)
    [(kind, texts)] = trial.faults.items()
    assert kind.startswith("FaultError: safeshell failed: TypeError")
    assert texts == [text]


def test_a_hang_is_a_fault_and_the_run_goes_on():
    class Endless(Target):
        def check(self, text):
            while text:
                pass

    trial = Trial(Endless(), seconds=0.01)
    trial.attempt("a")
    trial.attempt("")
    assert (trial.count, trial.faults) == (2, {"Slow: ": ["a"]})
