"""The command lines of GitHub and GitLab."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, taints, unknown
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys, prints_download, prints_secret
from safeshell.world.effects import Act, MakeDirectory, Run, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DESTRUCTIONS = """
    gh|glab repo|release|issue|project|gist|codespace|cs|run delete*
    gh|glab secret|variable|*-key delete*
    gh secret|variable remove
    gh repo deploy-key delete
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
"""
destroys("cloud.destroy", DESTRUCTIONS)
prints_secret(SECRETS)
prints_download(DOWNLOADS)

COMMON = """-R|--repo= -X|--method= -F|--field|--body-file|--notes-file= --input= -q|--jq= -H|--header= -D|--dir=
    -b|--body|-n|--notes|--title|--desc= --hostname|--cache|--pattern|--filename|--target= --force"""
API = COMMON + " -f|--raw-field="  # Elsewhere -f is mostly a flag.
# Taking one of these back loses nothing.
TRIFLES = ("/labels", "/reactions", "/requested_reviewers", "/assignees", "/caches", "/starred/", "/subscription")


@program("gh glab", COMMON + " -f")
def gh(call: Call) -> Effects:
    if call.operand(0) == "api":
        call = call.sub(call.args, API)
    group = call.operand(0)
    verb = call.operand(1)
    if group in ("api", "gist", "release", "issue", "pr", "mr") and (sent := _sent_taints(call)):
        yield Send(sent, "GitHub" if call.name == "gh" else "GitLab")
    if group == "api" and _api_deletes(call):
        yield Act("cloud.destroy", f"Deletes through the API: {call.operand(1)}")
    elif group in ("release", "run") and verb == "download" and call.has("--dir"):
        yield MakeDirectory(call.value("--dir"), unknown(f"gh {group}", DOWNLOADED))
    elif group == "pr" and verb == "checkout" and call.has("-f", "--force"):
        yield Run(["git", "reset", "--hard"])
    yield from by_table(call)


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
