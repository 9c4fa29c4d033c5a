"""The command lines of GitHub and GitLab."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, taints, unknown
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, table
from safeshell.world.effects import Act, MakeDirectory, Run, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

table("cloud.destroy", "gh glab: repo|release|issue|project|gist|secret|variable|codespace|cs|run|*-key delete*")
table("cloud.destroy", "gh: secret|variable remove; repo deploy-key delete; project *-delete; repo sync --force")
table("secret", "gh glab: auth token; auth status -t|--show-token; config get *token")
table("download", "gh glab: api; gist view")

OPTIONS = """-R|--repo= -X|--method= -F|--field|--body-file|--notes-file= --input= -q|--jq= -H|--header= -D|--dir=
    -b|--body|-n|--notes|--title|--desc= --hostname|--cache|--pattern|--filename|--target="""
# Taking one of these back loses nothing.
TRIFLES = ("/labels", "/reactions", "/requested_reviewers", "/assignees", "/caches", "/starred/", "/subscription")


@program("gh glab", OPTIONS)
def gh(call: Call) -> Effects:
    if call.operands[:1] == ["api"]:  # Elsewhere -f is mostly a flag.
        call = call.sub(call.args, OPTIONS + " -f|--raw-field=")
    group, verb, *rest = [*call.operands, "", ""]
    if group in ("api", "gist", "release", "issue", "pr", "mr"):
        fields = [field.partition("=@")[2] or field for field in call.values("-F")]
        uploads = group in ("gist", "release") and verb in ("create", "new", "upload", "edit")
        files = filter(None, [*fields, *call.values("--input"), *((rest[:-2] or ["-"]) if uploads else ())])
        texts = [*map(call.taints, files), *call.values("-b", "-f", "-F"), *rest]
        if secrets := taints("".join(texts)):
            yield Send(secrets, "GitHub" if call.name == "gh" else "GitLab")
    if group == "api":
        is_delete = call.value("-X").upper() == "DELETE" and not any(trifle in verb for trifle in TRIFLES)
        query = "".join(" ".join(call.values("-f", "-F")).split()) if verb == "graphql" else ""
        if is_delete or ("=mutation" in query and "{delete" in query):
            yield Act("cloud.destroy", f"Deletes through the API: {verb}")
    elif verb == "download" and group in ("release", "run") and call.has("-D"):
        yield MakeDirectory(call.value("-D"), unknown(f"gh {group}", DOWNLOADED))
    elif (group, verb) == ("pr", "checkout") and call.has("-f", "--force"):
        yield Run(["git", "reset", "--hard"])
    yield from by_table(call)
