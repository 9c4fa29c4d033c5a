"""Judges changes to databases, by what they would do and by which database they would reach."""

from __future__ import annotations

from safeshell.world.database_effects import RunTests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.database_effects import ChangeData

# Programs that take a command to a deployment, or give it one's variables, with the options that say which.
GATEWAYS = {
    "heroku": "-a --app -r --remote",
    "fly": "-a --app -c --config",
    "flyctl": "-a --app -c --config",
    "railway": "-e --environment",
    "doppler": "-c --config",
    "infisical": "-e --env",
    "kubectl": "--context --cluster -n --namespace --kubeconfig",
    "oc": "--context --cluster -n --namespace --kubeconfig",
    "docker": "-H --host --context -f --file --project-name --env-file",
    "docker-compose": "-H --host --context -f --file --project-name --env-file",
    "dotenv": "-e -f --file -c",
    "dotenvx": "-f --env-file",
    "env-cmd": "-e --environments -f --file",
    "uv": "--env-file",
    "vercel": "-e --environment",
    "vc": "-e --environment",
    "aws": "--profile --resource-arn --cluster-identifier --workgroup-name --database --secret-id --name",
}


def review(judge: Judge, effect: ChangeData) -> None:
    is_plain_test_run = isinstance(effect, RunTests) and not effect.has_lead and not effect.at.frame.place
    if is_plain_test_run and not any(call.name in GATEWAYS for call, _ in judge.trace.calls):
        return
    from safeshell.policy.production import insist_on_settings, is_for_tests, sign_of_production  # circular

    if sign := sign_of_production(judge.trace, effect):
        reason = f"{effect.what}, in production: {sign}"
        destroys = effect.destroys and not effect.at.frame.probe
        if destroys:
            judge.flag("database.destroy", effect, reason)
        # One finding is enough, unless the user has set the two rules apart.
        if not destroys or not judge.config.rules.keys().isdisjoint(("database.destroy", "database.production")):
            judge.flag("database.production", effect, reason)
    elif effect.destroys and not effect.at.frame.probe and not is_for_tests(effect):
        path = "" if effect.at.frame.place else effect.database.path
        if not (path and judge.zones.own.has_database(path, judge.trace.effects)):
            judge.flag("database.destroy", effect, effect.what)
    elif not effect.database.path:
        insist_on_settings(judge.trace)
