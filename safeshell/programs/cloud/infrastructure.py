"""Tools that build and tear down infrastructure from its description."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, prints_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DESTRUCTIONS = """
    terraform|tofu|terragrunt destroy
    terraform|tofu|terragrunt run* destroy
    terraform|tofu|terragrunt ... apply -destroy|--destroy
    terraform|tofu|terragrunt ... apply -auto-approve|--auto-approve unless -refresh-only|--refresh-only
    # A saved plan is applied without a question.
    terraform|tofu|terragrunt apply * unless --terragrunt-*
    terraform|tofu|terragrunt state rm|push
    terraform|tofu|terragrunt workspace delete
    terraform|tofu|terragrunt force-unlock

    pulumi destroy|down|dn
    pulumi up|update -y|--yes|-f|--skip-preview
    pulumi stack|env rm
    pulumi state delete

    cdk|cdktf destroy
    cdk|cdktf deploy --require-approval|--auto-approve

    serverless|sls|sst|sam|amplify|copilot|eb remove|delete|destroy|terminate
    serverless|sls|sst|sam|amplify|copilot|eb app|env|svc delete|remove
"""
destroys("cloud.destroy", DESTRUCTIONS)
prints_secret("pulumi --show-secrets")

TERRAFORM = "-var|-var-file|-target|-replace|-exclude|-state|-parallelism|-lock-timeout|--working-dir="


@program("terraform tofu terragrunt", TERRAFORM, "words")
def terraform(call: Call) -> Effects:
    subcommands = call.operands[:3]  # at most `run-all state rm`
    call.take_options_from("TF_CLI_ARGS", *[f"TF_CLI_ARGS_{word}" for word in subcommands])
    if call.stdin:  # As in `yes | terraform apply`, the input answers its question.
        call.given.append(("-auto-approve", ""))
    yield from by_table(call)


@program("pulumi")
def pulumi(call: Call) -> Effects:
    environment = call.environment()
    if any(environment.get(name) in ("1", "true") for name in ("PULUMI_SKIP_CONFIRMATIONS", "PULUMI_OPTION_YES")):
        call.args.insert(0, "--yes")
    yield from by_table(call)
