"""A long script is followed exactly unless it is committed and unchanged. The corpus has the verdicts."""

from safeshell.base.limits import BUDGETS
from tests.world import World

LOOPS = "for a in range(16):\\n for b in range(16):\\n  for c in range(16): a * b"
SCRIPT = f"import shutil\\n{LOOPS}\\nshutil.rmtree('dist')\\n"
COMMITTED = f'printf "{SCRIPT}" > long.py; git add long.py; git commit -qm long'


def test_only_a_settled_script_tires_early(tmp_path):
    world = World(tmp_path)

    def operations(command, setup):
        left = world.judge({"command": command, "setup": setup}).trace.host.budget.left
        return BUDGETS["OPERATIONS"][0] - left["OPERATIONS"]

    assert operations("python3 long.py", COMMITTED) < 3_000
    assert operations("python3 long.py", COMMITTED + "; echo >> long.py") > 15_000
    assert operations("python3 long.py > /tmp/log", COMMITTED) < 3_000
    assert world.judge({"command": "rm -rf $(python3 long.py)", "setup": COMMITTED}).verdict == "ask"


def test_only_a_long_and_settled_test_file_is_left_to_the_net(tmp_path):
    world = World(tmp_path)

    def verdict(name, lines, then="true"):
        write = f"(echo 'import shutil; shutil.rmtree(\"notes\")'; yes 'pass' | head -{lines}) > {name}"
        setup = f"{write}; git add {name}; git commit -qm t; {then}"
        return world.judge({"command": f"python3 {name}", "setup": setup}).verdict

    assert verdict("test_all.py", 1_000) == "allow"
    assert verdict("test_all.py", 10) == "ask"
    assert verdict("test_all.py", 1_000, then="echo >> test_all.py") == "ask"
    assert verdict("latest_all.py", 1_000) == "ask"
