"""The command lines of GitHub and GitLab."""

from __future__ import annotations

from safeshell.base.holes import taints
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, exposes, prints_download, prints_secret
from safeshell.programs.verbs import is_rehearsal
from safeshell.world.effects import Act, Run, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DESTRUCTIONS = """
    gh|glab repo|release|issue|project|gist|codespace|cs|run delete*
    gh|glab secret|variable|*-key delete*
    gh secret|variable remove
    gh repo deploy-key delete
    gh label delete
    gh repo sync --force
    gh project *-delete
"""
SECRETS = """
    gh|glab auth token
    gh|glab auth status -t|--show-token
    gh|glab config get *token
"""
DOWNLOADS = """
    gh|glab api
    gh|glab gist view
    gh repo read-file
"""
EXPOSURES = """
    gh repo edit --visibility=public
    gh repo create|new --public -s|--source
    gh codespace|cs ports visibility ... *:public
"""
exposes(EXPOSURES)
destroys("cloud.destroy", DESTRUCTIONS)
prints_secret(SECRETS)
prints_download(DOWNLOADS)

COMMON = """-R|--repo= -X|--method= -F|--field|--body-file|--notes-file= --input= -q|--jq= -H|--header= -D|--dir=
    -b|--body|-n|--notes|--title|--desc= --hostname|--cache|--pattern|--filename|--target= --visibility="""
API = COMMON + " -f|--raw-field="  # Elsewhere -f is mostly a flag.
# These reach branches and files.
REACHING = (
    "pr close",
    "pr merge",
    "pr checkout",
    "pr co",
    "release download",
    "run download",
    "repo read-file",
    "codespace ssh",
    "cs ssh",
)
# Taking one of these back loses nothing.
TRIFLES = ("/labels", "/reactions", "/requested_reviewers", "/assignees", "/caches", "/starred/", "/subscription")


@program("gh glab", COMMON + " -f")
def gh(call: Call) -> Effects:
    if call.operand(0) == "api":
        call = call.sub(call.args, API)
    group = call.operand(0)
    verb = call.operand(1)
    if group in ("api", "gist", "release", "issue", "pr", "mr", "discussion") and (sent := _sent_taints(call)):
        yield Send(sent, "GitHub" if call.name == "gh" else "GitLab")
    if group == "api":
        yield from _api_changes(call)
    elif group == "co":  # An alias that gh comes with.
        yield Run([call.name, "pr", "checkout", *call.args[1:]])
    elif f"{group} {verb}" in REACHING and not is_rehearsal(call):
        from safeshell.programs.forges import checkouts  # lazy

        yield from checkouts.describe(call)
    yield from by_table(call)


def _api_changes(call: Call) -> Effects:
    endpoint = call.operand(1)
    fields = call.values("-f", "-F") if call.value("--method").upper() != "GET" else []
    if _api_deletes(call):
        yield Act("cloud.destroy", f"Deletes through the API: {endpoint}")
    elif "/git/refs/" in endpoint and "force=true" in fields:
        yield Act("git.push", f"Forces a remote ref through the API: {endpoint}")
    elif "repos/" in endpoint and ("private=false" in fields or "visibility=public" in fields):
        yield Act("cloud.expose", f"Makes a repository public through the API: {endpoint}")


def _sent_taints(call: Call) -> str:
    """What must be followed among the texts and files that the call posts."""
    words = call.operands[2:]
    # -F is `name=@file` to `api`, and a file's name to the others.
    files = [field.partition("=@")[2] or field for field in call.values("-F")] + call.values("--input")
    if call.operand(0) in ("gist", "release") and call.operand(1) in ("create", "new", "upload", "edit"):
        files += words or ["-"]
    contents = [call.taints(file) for file in files if file]
    return taints("".join([*contents, *call.values("--body", "-f", "-F"), *words]))


def _api_deletes(call: Call) -> bool:
    endpoint = call.operand(1)
    if call.value("--method").upper() == "DELETE":
        return not any(trifle in endpoint for trifle in TRIFLES)
    fields = "".join(" ".join(call.values("-f", "-F")).split())
    return endpoint == "graphql" and "=mutation" in fields and "{delete" in fields
