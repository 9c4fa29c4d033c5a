"""The subcommands that have no description: rarer harmless ones, aliases, extensions, and those newer than we are."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote
from safeshell.programs.git import HARMLESS
from safeshell.world.effects import Act, Code, Run, Write
from safeshell.world.git_effects import Fetch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

ALSO_HARMLESS = frozenset(
    """annotate archimport backfill bugreport check-mailmap check-ref-format citool column commit-graph commit-tree
    credential-cache credential-store cvsexportcommit cvsimport cvsserver daemon diagnose diff-files diff-index
    diff-pairs fast-export fetch-pack fmt-merge-msg format-rev fsck-objects get-tar-commit-id gui hook http-backend
    http-fetch imap-send index-pack init-db instaweb interpret-trailers last-modified mailinfo mailsplit mergetool mktag
    mktree multi-pack-index p4 pack-objects pack-redundant pack-refs patch-id pickaxe prune-packed quiltimport repo
    replace request-pull rerere send-email show-branch show-index stripspace subtree svn unpack-file unpack-objects
    update-server-info upload-archive upload-pack url-parse verify-commit verify-pack verify-tag write-tree""".split()
)
# Programs of other makers that keep all work, or that refuse to lose any.
EXTENSIONS = frozenset("lfs flow absorb crypt secret secrets cliff sizer town machete revise delta review".split())


def describe(call: Call, git: Invocation, name: str, args: list[str]) -> Effects:
    if not is_known(name):
        yield Act("shell.unread", "Can't tell which git command this is")
    elif name == "remote" and "update" in args:
        yield Fetch(git.root, "", [], prunes="--prune" in args or "-p" in args)
    elif name in HARMLESS or name in ALSO_HARMLESS:
        for path in call.sub(args, "--output=").values("--output"):
            yield Write(path)
    elif (alias := git.setting(f"alias.{name}") or git.setting(f"alias.{name}.command")) is not None:
        yield from _expand_alias(git, name, alias, args)
    elif name == "lfs" and args[:1] == ["migrate"] and args[1:2] != ["info"] and "--no-rewrite" not in args:
        yield Act("git.history", "Rewrites the repository's history")
    elif name == "obliterate":
        yield Act("git.history", "Rewrites the repository's whole history")
    elif name == "annex" and args[:1] in (["drop"], ["dropunused"]) and "--force" in args:
        yield Act("git.history", "Drops annexed content, even if no other copy exists")
    elif name == "town" and args[:1] in (["delete"], ["kill"]) and args[1:]:
        yield Run(["git", "branch", "-D", *[word for word in args[1:] if not word.startswith("-")]])
    elif name not in EXTENSIONS and call.disk.place is None:
        yield from _unlisted(call, git, name, args)


def _expand_alias(git: Invocation, name: str, alias: str, args: list[str]) -> Effects:
    if alias.startswith("!"):
        code = alias.removeprefix("!") + (' "$@"' if args else "")
        yield Code(args, cwd=git.root).of("shell", code, label=f"git {name}")
    elif alias.strip() and alias.split()[0] != name:
        yield Code().of("shell", " ".join(["git", alias, *map(quote, args)]), label=f"git {name}").as_last()


def _unlisted(call: Call, git: Invocation, name: str, args: list[str]) -> Effects:
    """A script is followed. A name that git has no program for does nothing, unless git is told to guess."""
    if args[:1] in (["--help"], ["-h"]):
        return
    folders = [call.value("--exec-path"), *call.environment().get("PATH", "").split(":")]
    programs = [f"{folder}/git-{name}" for folder in folders if folder and call.kind(f"{folder}/git-{name}")]
    if programs and (call.text(programs[0]) or "").startswith("#!"):
        yield Run([programs[0], *args]).as_last()
    elif programs or name in (git.real.ask("--list-cmds=main") or "").split() or _guesses(git):
        yield git.unknown(name)


def _guesses(git: Invocation) -> bool:
    return git.setting("help.autocorrect") not in (None, "0", "false", "off", "no", "show", "never", "prompt")
