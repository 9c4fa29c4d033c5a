"""Calls that publish a package, deploy to production or skip git's hooks.

These rules are off by default, so this is loaded only where one is on. It then looks at every call, after the
program's own description has read the options.
"""

from __future__ import annotations

from safeshell.base.addresses import is_loopback
from safeshell.known.stages import PRODUCTION, words_in
from safeshell.programs.git.hooks import skipped_hooks
from safeshell.programs.index import module_of
from safeshell.programs.tables import CommandLine, Table
from safeshell.programs.verbs import HARMLESS, QUOTED_LENGTH, is_rehearsal
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

PUBLISHING_ROWS = """
    npm|pnpm|yarn|bun|lerna|changeset|changesets|jsr|deno|vsce|ovsx publish
    npm dist-tag add
    yarn npm publish
    yarn workspace|workspaces ... publish
    pnpm recursive publish
    semantic-release unless -d|--noop|--print unless version|changelog|generate-config
    release-it|np unless -d|--preview|--no-publish|--no-npm|--version|--release-version|--changelog
    nx release unless -d|--skip-publish unless release version|changelog|plan*
    uv|poetry|pdm|hatch|rye|flit|maturin publish
    twine|maturin|anaconda upload
    setup.py ... upload
    cargo publish unless -n
    cargo release -x|--execute
    gem|nuget|choco|helm|oras|buf push
    dotnet nuget push
    pod trunk push
    rake release
    mix hex.publish
    dart|flutter pub publish unless -n
    mvn|mvnw ... deploy|deploy:*|release:perform
    gradle|gradlew|sbt ... publish*|*:publish unless ... *MavenLocal|publishLocal|publishM2
    goreleaser release unless --snapshot|--skip=publish|--skip-publish
    docker|podman|nerdctl|finch|buildah|docker-compose push
    docker|podman|nerdctl|finch image|manifest|compose push
    docker ... build|bake --push
    gh|glab release create|new|upload unless -d|--draft
    gh release edit --draft=false
    eas submit
"""
# These reach production unless they are given another environment.
LIVE_ROWS = """
    fly|flyctl|convex|eb|dokku|kamal deploy
    kamal redeploy|setup|rollback
    firebase deploy|hosting:clone
    wrangler deploy|publish|rollback
    wrangler pages|versions deploy
    vercel|vc promote|rollback unless * status
    railway up|redeploy
    heroku container:release|pipelines:promote|rollback|releases:rollback
    git push heroku*|dokku*
    gcloud ... app|run|functions deploy unless --no-promote|--no-traffic
    supabase functions deploy
    supabase db push unless --local
    az webapp|functionapp|containerapp up|deploy
    azd up|deploy
    amplify publish
    gh-pages unless --no-push|-n
    mkdocs gh-deploy
"""
# These reach it only if they name it.
DEPLOYING_ROWS = """
    vercel|vc --prod|--production|--target* unless build|ls|list|pull|env|logs|inspect|routes
    netlify|ntl deploy
    serverless|sls|sst|sam|cdk|cdktf|copilot|skaffold|aws|gcloud ... deploy
    terraform|tofu|terragrunt ... apply
    pulumi up|update
    kubectl|oc|k apply|replace|patch|scale|set
    kubectl|oc|k rollout restart|undo
    helm|helmfile install|upgrade|rollback|apply|sync
    argocd app sync|rollback
    docker stack deploy
    aws ecs|lambda update-service|update-function-code
    ansible-playbook unless -C|--check|--syntax-check|--list-*
    gh workflow run
    git push prod|production
    eas update
"""
PUBLISHES = Table(PUBLISHING_ROWS)
GOES_LIVE = Table(LIVE_ROWS)
DEPLOYS = Table(DEPLOYING_ROWS)

ELSEWHERE = frozenset("staging stage stg dev development preview test testing qa uat sandbox local nonprod".split())
RUNNERS = ("runners.recipes", "runners.task", "runners.mise", "packages.managers")  # A task's name says what it does.
EARLY_WORDS = 2  # among which a task is named, as in `npm run deploy` or `cap production deploy`


def describe(call: Call) -> Effects:
    if is_rehearsal(call):
        return
    command = " ".join([call.name, *call.args])[:QUOTED_LENGTH]
    if _publishes(call):
        yield Act("release.publish", f"Publishes a package: {command}")
    elif _deploys_to_production(call):
        yield Act("release.deploy", f"Deploys to production: {command}")
    if how := skipped_hooks(call):
        yield Act("release.skip-hooks", f"Skips git's hooks: {how}")


def _publishes(call: Call) -> bool:
    """A registry on this machine is for trying a release out."""
    if not PUBLISHES.matches(call):
        return False
    values = [word.rpartition("=")[2] for word in call.args]
    return not any(":" in value and is_loopback(value) for value in values)


def _deploys_to_production(call: Call) -> bool:
    goes_live = GOES_LIVE.matches(call)
    if not goes_live and not DEPLOYS.matches(call) and not _is_named_deploy(call):
        return False
    # NODE_ENV says how to build, and not where the result goes.
    settings = [value for name, value in call.assigned().items() if name not in ("NODE_ENV", "PATH")]
    names = _names_in([call.name, *call.args, *settings])
    return not PRODUCTION.isdisjoint(names) or (goes_live and ELSEWHERE.isdisjoint(names))


def _is_named_deploy(call: Call) -> bool:
    """Whether a script, a task or a program that we don't know is called so, as in `./deploy.sh production`."""
    _, module = module_of(call.name)
    words = [word.text for word in CommandLine(call).words[:EARLY_WORDS]]
    if module == "shells":
        words = [] if call.has("-c") else words[:1]
    elif (module and module not in RUNNERS) or (call.name == "pnpm" and words[:1] == ["deploy"]):
        return False
    names = _names_in([call.name, *words])
    return "deploy" in names and HARMLESS.isdisjoint(names)


def _names_in(words: list[str]) -> set[str]:
    return set(words_in(" ".join(words)))
