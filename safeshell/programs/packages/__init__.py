"""JavaScript's package managers: the scripts in package.json, and the programs that they fetch and run.

Here are the options and the verbs that they all have.
"""

OPTIONS = """--prefix|-C|--dir|--cwd= --filter|-F|--filter-prod|--workspace= -r|--recursive|--workspaces|--ws|-ws
    --package= --loglevel= --registry= --cache= --userconfig= --tag= --otp= --env-file= --reporter= --preload=
    -g|--global --omit|--include|--before|--access|--location|--script-shell|--store-dir|--workspace-concurrency=
    --include-workspace-root|-iwr --workspace-root --ignore-workspace --workspace-packages= --parallel --sequential
    --dry-run --resume-from|--test-pattern|--changed-files-ignore-pattern|--state-dir|--elide-lines=
    --ignore-scripts|--if-present|-s|--silent|--stream|--no-bail|--bun|-y|--yes|--watch|--hot|--offline"""
CHOOSING = ("--filter", "--recursive", "--workspace-root")
INSTALL_VERBS = "install i ci clean-install ic install-test it install-ci-test cit rebuild rb".split()
# The scripts that a package manager's own subcommands run.
LIFECYCLES = {
    **dict.fromkeys(INSTALL_VERBS, "preinstall install postinstall prepare"),
    "pack": "prepack prepare postpack",
    "publish": "prepublishOnly prepack prepare postpack publish postpublish",
    "version": "preversion version postversion",
}
RUN_VERBS = ("run", "run-script", "rum", "urn")
EXEC_VERBS = ("exec", "x", "dlx")
# The scripts that even npm runs without `run`.
SHORTCUTS = {"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop", "restart": "restart"}
