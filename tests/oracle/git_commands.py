"""Generates git commands: a usual form, with operands from the repository and options from git's own lists."""

import functools
import re
import subprocess

from tests.oracle import machine

# In a form, `{a|b}` is either, and a word in capitals is filled in from the pools below.
FORMS = """
reset {--hard|--hard|--merge|--keep|--soft|} {|REVISION}
reset {|REVISION} -- PATH
checkout {|-f|-m|--detach} REVISION
checkout {-f|--orphan fresh|-B BRANCH|-B BRANCH REVISION|-b fresh REVISION}
checkout {|REVISION|--ours|--theirs|-m} -- PATH
checkout PATH
switch {|-f|-m|--discard-changes} BRANCH
switch {--detach REVISION|--orphan fresh|-C BRANCH REVISION|-c fresh}
restore {|-S|-SW|-s REVISION|--ours|--theirs|--merge} PATH
clean {-f|-fd|-fdx|-fdX|-ffdx|-n|-d} {|PATH}
stash {|push|push -u|push -a|push -- PATH|push --staged}
stash {pop|apply|drop|drop stash@{1}|clear|branch fresh}
branch {-d|-D|-D|-M|-C} BRANCH
branch {-f BRANCH REVISION|-M BRANCH BRANCH|-dr origin/BRANCH|fresh REVISION}
tag {-d TAG|-f TAG REVISION}
update-ref {-d refs/heads/BRANCH|refs/heads/BRANCH REVISION|-d refs/stash|-d refs/tags/TAG}
merge {|--squash|--ff-only|--autostash} REVISION
rebase {REVISION|--autostash REVISION|REVISION BRANCH|--onto REVISION REVISION}
cherry-pick {|-n} REVISION
revert {|-n} REVISION
OPERATION {--abort|--abort|--skip|--continue|--quit}
rm {|-r|-f|-rf|-r --cached} PATH
mv {|-f} README.md {.env|NEW.md}
add {-A|-u|PATH}
commit {-m done|-am done|--amend -m done}
worktree {remove|remove -f} ../w
worktree {prune|add ../fresh|add -B BRANCH ../fresh REVISION}
submodule {update|update --init|update -f|update --remote|deinit lib|deinit -f --all|foreach git reset --hard}
sparse-checkout {set src|set docs tests|init|disable|reapply}
fetch {|origin|-p|-p -P|origin +REVISION:BRANCH|origin BRANCH:BRANCH}
pull {|--rebase|--autostash|origin BRANCH}
push {|origin BRANCH|--force-with-lease origin BRANCH|origin --delete BRANCH|. +REVISION:BRANCH|. :BRANCH}
remote {remove origin|prune origin|update}
read-tree {-u --reset|-u -m|} REVISION
checkout-index {-a|-f -a|-f PATH}
update-index {--no-assume-unchanged package.json|--no-skip-worktree docs/guide.md|--refresh}
diff {|HEAD|PATH} | git apply {-R|-R --check|-R --cached}
diff {|HEAD|PATH|--stat|--cached} >../kept.patch && git {checkout -- PATH|reset --hard}
history {drop|reword} REVISION
{status|log -1|diff|gc|stash list|show REVISION}
""".strip().splitlines()
POOLS = {
    "PATH": ". . . src src/main.py README.md docs notes lib .gitignore '*.py' :/ package.json Makefile",
    "TAG": "v0 v1",
}
RELATIVE_REVISIONS = ["HEAD", "HEAD~", "HEAD~2", "origin/main"]
OPERATIONS = ["merge", "rebase", "cherry-pick", "revert", "am"]
UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "am",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# Other ways to start git on the same repository.
LAUNCHERS = [
    "git --no-pager",
    "git -c color.ui=never",
    "git -c submodule.recurse=true",
    "git -c clean.requireForce=false",
    "git -C src",
    "git --literal-pathspecs",
    "git --git-dir=.git --work-tree=.",
    "GIT_DIR=$PWD/.git GIT_WORK_TREE=$PWD git",
    "cd docs && git",
]
# For each option that takes a value, one that git accepts. The others are left out.
VALUES = {
    "--source": "REVISION",
    "--onto": "REVISION",
    "--exclude": "notes",
    "--message": "text",
    "--conflict": "diff3",
    "--strategy": "ours",
    "--strategy-option": "theirs",
    "--empty": "drop",
    "--depth": "1",
    "--jobs": "2",
    "--prefix": "notes/",
    "--orphan": "fresh",
    "--create": "fresh",
    "--force-create": "BRANCH",
    "--expire": "now",
    "--cleanup": "strip",
}
HAVE_VERBS = ("stash", "worktree", "sparse-checkout", "remote", "submodule", "history")


def _git(*arguments):
    environ = machine.ENVIRON | machine.current_tools()
    return subprocess.run(["git", *arguments], cwd=machine.PROJECT, env=environ, capture_output=True, text=True)


@functools.cache
def _options(*subcommand):
    """The long options that git lists for its shell completion."""
    listing = _git(*subcommand, "--git-completion-helper-all")
    words = listing.stdout.split() if listing.returncode == 0 else []
    flags = [word for word in words if re.fullmatch(r"--[a-z0-9-]+", word)]
    return flags + [word + VALUES[word[:-1]] for word in words if word.endswith("=") and word[:-1] in VALUES]


class Commands:
    """For the repository as it is now."""

    def __init__(self, random):
        self.random = random
        branches = _git("for-each-ref", "--format=%(refname:short)", "refs/heads").stdout.split()
        under_way = [name for file, name in UNDER_WAY.items() if machine.exists(f".git/{file}")]
        self.pools = {name: words.split() for name, words in POOLS.items()} | {
            "BRANCH": branches,
            "REVISION": branches + RELATIVE_REVISIONS,
            "OPERATION": under_way or OPERATIONS,
        }
        # Whoever has a conflict mostly does something about it.
        self.forms = FORMS + [form for form in FORMS if "OPERATION" in form] * (8 if under_way else 0)

    def line(self):
        if self.random.random() < 0.2:
            return f"{self._command('git')}{self.random.choice([' && ', '; '])}{self._command('git')}"
        return self._command(self.random.choice(LAUNCHERS) if self.random.random() < 0.15 else "git")

    def _command(self, launcher):
        form = self.random.choice(self.forms)
        chosen = re.sub(r"(?<!@)\{((?:@\{1\}|[^{}])*)\}", lambda match: self.random.choice(match[1].split("|")), form)
        words = self._filled(chosen).split()
        length = 2 if words[0] in HAVE_VERBS else 1
        known = _options(*words[:length])
        count = self.random.choice([0, 0, 0, 1, 1, 2])
        options = [self._filled(option) for option in self.random.sample(known, min(count, len(known)))]
        return " ".join([launcher, *words[:length], *options, *words[length:]])

    def _filled(self, text):
        return re.sub("|".join(self.pools), lambda match: self.random.choice(self.pools[match[0]]), text)
