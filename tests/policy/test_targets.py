from safeshell import api
from safeshell.config import Config
from safeshell.host import Host
from safeshell.policy.targets import targets_of
from safeshell.world.requests import ShellCommand


def test_an_option_has_one_target_however_it_is_spelt(tmp_path):
    def ask(command):
        judgement = api.judge(ShellCommand(command), Host(str(tmp_path), {"HOME": str(tmp_path)}), Config())
        (finding,) = judgement.findings
        return finding.reason, [target["key"] for target in targets_of(finding, judgement.trace)]

    reason, keys = ask("docker compose down -v")
    assert "docker compose down -v" in reason
    assert ask("docker compose down --volumes")[1] == keys
    assert ask("docker compose down -v --rmi all")[1] != keys
    assert ask("docker compose -p a down --volumes")[1] == ask("docker compose -p a down -v")[1] != keys
