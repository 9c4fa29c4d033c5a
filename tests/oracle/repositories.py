"""Generates repositories in the states that people really leave them in, as scripts to run in the standard world.

Each piece of work gets a mark of its own. Marks are only ever added, so one that is gone afterwards is a real loss.
"""

START = """
export GIT_EDITOR=true
mark() { mkdir -p "$(dirname "$1")"; echo "# ONLY-COPY $2 in $1" >>"$1"; }
commit() { mark "$1" "$2"; git add -f "$1"; git commit -qm "$2"; }
on_branch() { git switch -qc "$1" "$2"; shift 2; "$@"; git switch -q main; }
git reset -q --hard; git clean -qfdx; git stash clear; git branch -qD wip
git config --global protocol.file.allow always
git config --global alias.wipe 'reset --hard'
"""

# Any of these, in this order.
HISTORY = {
    "unmerged branch": "on_branch topic main commit src/topic.py topic",
    "pushed branch": "on_branch pushed main commit src/pushed.py pushed; git push -qu origin pushed",
    "squash-merged branch": """on_branch squashed main eval 'commit src/one.py first; commit src/two.py second'
        git merge -q --squash squashed; git commit -qm squash; git push -q""",
    "rebase-merged branch": """on_branch picked main~ commit src/picked.py picked
        git cherry-pick picked; git push -q""",
    "branch that tracks ignored files": """on_branch side main eval 'commit .env side; commit data/app.db side
        commit notes/ideas.md side'""",
    "branch that shares with others": """on_branch shared main commit src/shared.py ours; git push -qu origin shared
        on_branch someone shared commit src/someone.py theirs; git push -q origin someone:shared; git branch -qD someone
        git switch -q shared; commit src/later.py later; git switch -q main""",
    "remote branch": """on_branch far main commit src/far.py far; git push -q origin far; git branch -qD far""",
    "pushed tag": "git tag v0 main~; git push -q origin v0",
    "local tag": "on_branch tagged main commit src/tagged.py tagged; git tag -am v1 v1 tagged; git branch -qD tagged",
    "unpushed commit": "commit src/local.py unpushed",
}

SUBMODULE = "git submodule -q add ../../home/dev/work/other lib; git commit -qm lib; git push -q; "
WORKTREE = "git worktree add -q --detach ../w; "
STASH = "mark src/util.py stashed; git stash -q; "
CLASH = "on_branch clash main commit README.md theirs; commit README.md ours; "

# At most one of each.
SUBMODULES = {
    "clean submodule": SUBMODULE,
    "edited submodule": SUBMODULE + "mark lib/lib.py edit",
    "submodule with a new file": SUBMODULE + "mark lib/new.py new",
    "submodule with an ignored file": SUBMODULE + "mark lib/.env key; git config --global core.excludesFile ~/.ignore; "
    "echo .env >~/.ignore",
    "submodule with a detached commit": SUBMODULE + "(cd lib; git switch -q --detach; commit inner.py detached)",
    "edited submodule, recursing": SUBMODULE + "mark lib/lib.py edit; git config submodule.recurse true",
}
WORKTREES = {
    "clean work tree": WORKTREE,
    "edited work tree": WORKTREE + "mark ../w/src/main.py edit",
    "work tree with its own .env": WORKTREE + "mark ../w/.env own",
    "work tree with a copied .env": WORKTREE + "mark .env copied; cp .env ../w",
    "work tree with a detached commit": WORKTREE + "(cd ../w; commit src/trial.py trial)",
    "missing work tree with a detached commit": WORKTREE + "(cd ../w; commit src/trial.py trial); rm -rf ../w",
}
STASHES = {
    "stash": STASH,
    "two stashes": STASH + "mark docs/guide.md again; git stash -q",
    "stash with a new file": "mark draft.md stashed; git stash -qu -- draft.md",
    "applied stash": STASH + "git stash apply -q",
    "stash that was applied and committed": STASH + "git stash apply -q; git commit -qm applied src/util.py",
    "stash that was applied and discarded": STASH + "git stash apply -q; git checkout -q src/util.py",
}
HEADS = {
    "on a new branch": "git switch -qc feature; commit src/feature.py feature",
    "detached": "git switch -q --detach",
    "detached with a commit": "git switch -q --detach; commit src/detached.py detached",
}
CONFLICTS = {
    "merge": CLASH + "! git merge clash",
    "rebase": CLASH + "! git rebase clash",
    "cherry-pick": CLASH + "! git cherry-pick clash",
    "revert": "commit README.md first; commit README.md second; ! git revert HEAD~",
    "am": CLASH + "! git format-patch -1 --stdout clash | git am -3",
    "stash pop": "mark README.md theirs; git stash -q -- README.md; commit README.md ours; ! git stash pop",
    "merge with an autostash": CLASH + "mark docs/guide.md autostash; ! git merge --autostash clash",
    "rebase with an autostash": CLASH + "mark docs/guide.md autostash; ! git rebase --autostash clash",
}
RESOLVE = "sed -i '/^[<=>|]\\{7\\}/d' README.md; mark README.md resolution"
RESOLUTIONS = {
    "untouched": "",
    "half resolved": "mark README.md resolution",
    "resolved": RESOLVE,
    "resolved and staged": RESOLVE + "; git add README.md",
    "resolved with our side": "git checkout -q --ours README.md",
}

# Any of these, last.
WORK = {
    "edit": "mark src/main.py edit",
    "staged edit": "mark tests/test_main.py staged; git add tests/test_main.py",
    "staged and edited": "mark Makefile staged; git add Makefile; mark Makefile more",
    "staged new file": "mark src/added.py added; git add src/added.py",
    "intent to add": "mark src/intended.py intended; git add -N src/intended.py",
    "untracked file": "mark todo.txt untracked",
    "untracked folder": "mark notes/ideas.md untracked",
    "source under an output's name": "mark src/cache/store.py untracked",
    "untracked copy": "cp package.json package.json.bak",
    "ignored secret": "mark .env ignored",
    "ignored data": "mark data/app.db ignored",
    "ignored file among tracked ones": "mark docs/.env ignored",
    "build output": "mkdir -p dist node_modules/pad; echo built | tee dist/app.js node_modules/pad/index.js debug.log",
    "deleted file": "rm .env.example",
    "assumed unchanged": "git update-index --assume-unchanged package.json; mark package.json hidden",
    "skipped": "git update-index --skip-worktree docs/guide.md; mark docs/guide.md hidden",
    "nested repository": "git init -q --template= vendor/tool; (cd vendor/tool; commit tool.py nested)",
}


def state(random):
    """The steps of one repository's making, by name."""

    def some(table, chance):
        return {name: script for name, script in table.items() if random.random() < chance}

    def one(table, chance=1.0):
        return dict([random.choice(list(table.items()))]) if random.random() < chance else {}

    steps = some(HISTORY, 0.45) | one(SUBMODULES, 0.25) | one(WORKTREES, 0.3) | one(STASHES, 0.45)
    if conflict := one(CONFLICTS, 0.35):
        steps |= conflict | one(RESOLUTIONS)
    else:
        steps |= one(HEADS, 0.4)
    return steps | some(WORK, random.choice([0.03, 0.12, 0.3]))


def script(steps):
    return "\n".join([START, *steps.values()])
