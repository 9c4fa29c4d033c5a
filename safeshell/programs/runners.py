"""Task runners, and tools that run a command in an environment of their making."""

from __future__ import annotations

from safeshell.base.holes import SECRET, quote, unknown
from safeshell.base.paths import lineage
from safeshell.programs import program
from safeshell.world.effects import Act, Code, Delete, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

UV = """-m|--module --directory= --project= -w|--with= --with-requirements= --with-editable= -p|--python= --extra=
    --group= --package= --only-group= --no-group= --env-file= --from|--spec= --index= --index-url= --cache-dir=
    --config-file= --color= --allow-insecure-host= --no-extra= --python-platform= --default-index= -i=
    --extra-index-url= -f|--find-links= --index-strategy= --keyring-provider= -P|--upgrade-package= --resolution=
    --prerelease= --fork-strategy= --exclude-newer= --reinstall-package= --refresh-package= --link-mode=
    -C|--config-setting= --no-binary-package= --no-build-package= --no-build-isolation-package= -c|--constraints=
    -b|--build-constraints= --overrides= --torch-backend="""
# Each with the subcommands that run a command, and its options that take a value.
LAUNCHERS = {
    "uv pipx": ("run", UV),
    "uvx": ("", UV),
    "poetry pdm pipenv hatch rye pixi devbox": ("run", "--directory|-C= -P|-p|--project= -e|--environment|--env="),
    "conda mamba micromamba": ("run", "-n|--name= -p|--prefix= --directory|--cwd="),
    "bundle bundler asdf rbenv pyenv nodenv fnm composer direnv": ("exec", "--gemfile= --using="),
    "volta dotenvx": ("run", "--node= --npm= -f|--env-file= -e|--env="),
    "dotenv env-cmd": ("", "-e|-f|--file= -v= -c="),
    "cross-env shx corepack spring": ("", ""),
    "pip pip3 gem cargo": ("-", "--python= --log= -r="),
}
RTK_READERS = {"read": "cat", "smart": "cat", "json": "jq"}
TASK_FILES = ("mise.toml", ".mise.toml", ".config/mise.toml", "mise/config.toml", ".mise/config.toml")


def launch(call: Call) -> Effects:
    subcommand, spec = next(entry for names, entry in LAUNCHERS.items() if call.name in names.split())
    words, directory = call.operands, call.value("--directory")
    words = words[1:] if words[:1] in (["tool"], ["pip"]) and call.name == "uv" else words
    if words[:1] == [subcommand] or (words[:1] == ["run"] and call.name == "dotenv"):
        call = call.sub(words[1:], spec, "ordered")
        words = call.operands[1:] if call.name == "direnv" else call.operands  # It takes a directory first.
    elif subcommand:
        yield from _manage(call, words)
        return
    words = words[1:] if words[:1] == ["--"] else words
    yield Run(_command(call, words) if words else [], cwd=call.value("--directory", directory) or None).as_last()


def _command(call: Call, words: list[str]) -> list[str]:
    """The first word may be an assignment, a module, a script, or a package with its version."""
    first, *args = words
    if call.name == "cross-env" or "=" in first.replace("==", ""):
        return ["env", *words]
    name = first.partition("@")[0].partition("==")[0]
    if call.has("-m"):
        return ["python", "-m", name, *args]
    is_script = first.endswith(".py") or first == "-" or "://" in first or call.has("--script")
    return ["python", name, *args] if is_script else [name, *args]


for _names, (_, _spec) in LAUNCHERS.items():
    program(_names, _spec, "ordered")(launch)


def _manage(call: Call, words: list[str]) -> Effects:
    """A package manager's own subcommands."""
    verb, packages = "".join(words[:1]), {word.lower().replace("_", "-") for word in words[1:]}
    if "--dry-run" in words or "--help" in words or "--undo" in words:
        return
    if verb in ("uninstall", "remove") and not packages.isdisjoint(("safeshell", "safeshell-guard")):
        yield Act("guard.off", "Uninstalls safeshell")
    elif verb == "uninstall-all" or (call.operands[:2] == ["tool", "uninstall"] and "--all" in words):
        yield Act("guard.change", "Uninstalls every tool, which may include safeshell")
    elif verb == "which":
        yield Run(words)
    elif verb == "yank":
        yield Act("cloud.destroy", "Takes a published package back")
    elif words[:2] == ["auth", "token"]:
        yield Print(unknown("the registry's token", SECRET))
    elif verb == "venv" and (venv := call.sub(words[1:], UV + " -c|--clear --prompt=")).has("-c"):
        yield from (Delete(path, recursive=True) for path in venv.operands[:1])


@program("rtk", style="ordered")
def rtk(call: Call) -> Effects:
    verb, *rest = call.operands or [""]
    if verb in ("test", "err", "summary", "run"):
        yield Code().of("shell", " ".join(rest[1:] if rest[:1] == ["-c"] else rest)).as_last()
    elif verb:
        yield Run(rest if verb == "proxy" else [RTK_READERS.get(verb, verb), *rest]).as_last()


@program("concurrently cross-env-shell", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m=")
def concurrently(call: Call) -> Effects:
    for command in call.operands if call.name == "concurrently" else [" ".join(call.args)]:
        tool, _, script = command.partition(":")
        yield Run(["run-s", script]) if tool in ("npm", "pnpm", "yarn", "bun") else Code().of("shell", command)


@program("mise rtx nix nix-shell aws-vault", "-C|--cd= -c|--command|--run= -j|--jobs= -E|--env=")
def mise(call: Call) -> Effects:
    verb, *rest = call.operands or [""]
    cwd = call.value("-C") or None
    if call.has("-c") and call.name == "nix":
        yield Run(call.args[call.args.index(call.value("-c")) :] if call.value("-c") in call.args else [])
    elif call.has("-c"):
        yield Code(cwd=cwd).of("shell", call.value("-c")).as_last()
    elif verb in ("exec", "x"):
        yield Run(call.operands[call.dashes :] if call.dashes else rest[1:], cwd=cwd).as_last()
    elif verb == "which":
        yield Run(call.operands)
    elif verb in ("run", "r") and rest and not call.has("-n", "--dry-run"):
        yield from _mise_task(call, _nearest(call, cwd or ".", TASK_FILES), rest[0], rest[1:])


def _mise_task(call: Call, path: str, name: str, args: list[str]) -> Effects:
    import tomllib  # lazy

    try:
        task = tomllib.loads((path and call.text(path)) or "")["tasks"][name]
        task = task if isinstance(task, dict) else {"run": task}
        needs, lines = ([value] if isinstance(value := task.get(key, []), str) else value for key in ("depends", "run"))
        text = "\n".join([*[f"mise run {need}" for need in needs], *lines]).rstrip()
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    root = path.removesuffix(max(filter(path.endswith, TASK_FILES), key=len))
    yield Code(cwd=root).of("shell", " ".join([text, *map(quote, args)]), path=path, label=f"mise run {name}")


def _nearest(call: Call, start: str, files: tuple[str, ...]) -> str:
    paths = (f"{above}/{file}" for above in lineage(call.path(start)) for file in files)
    return next(filter(call.kind, paths), "")


MAKE = """-C|--directory= -f|--file|--makefile= -n|--just-print|--dry-run|--recon|-q|--question|-t|--touch
    -B|--always-make -j|--jobs|-l|-O=? -v|--version|-h -I|--include-dir|-E|--eval=
    -o|--old-file|--assume-old|-W|--what-if|--new-file|--assume-new="""
JUST = """-f|--justfile= -d|--working-directory= --set== -c|--command --shell|--shell-arg|--color|--tempdir=
    -E|--dotenv-path|--dotenv-filename|--command-color|--timestamp-format|--ceiling= -n|--dry-run|-l|--list|-s|--show
    --summary|--dump|--json|--evaluate|--fmt|--variables|--groups|--usage|--init|--man|-e|--edit|-V|--version|-h"""


@program("make gmake", MAKE, "prefixes")
def make(call: Call) -> Effects:
    for directory in call.values("-C"):
        call.cwd = call.path(directory)
    goals = [word for word in call.operands if not word.isdecimal()]  # as in `-j 4`
    args = [option for option in ("-n", "-B") if call.has(option)] + goals
    files = call.values("-f") or list(filter(call.kind, ("GNUmakefile", "makefile", "Makefile")))[:1]
    for path in [] if call.has("-v") else files:
        yield Code(args).of("make", path=path, label=" ".join(["make", *goals[:3]]))


@program("just", JUST, "ordered")
def just(call: Call) -> Effects:
    path = call.path(call.value("-f")) if call.has("-f") else _nearest(call, ".", ("justfile", "Justfile", ".justfile"))
    pairs = call.values("--set")
    args = [f"{name}={value}" for name, value in zip(pairs[::2], pairs[1::2], strict=True)] + call.operands
    if call.has("-c"):
        yield Run(call.operands)
    elif path and not call.has("-n", "--summary"):
        code = Code(args, cwd=call.value("-d") or path.rpartition("/")[0])
        yield code.of("just", path=path, label=" ".join(["just", *call.operands[:1]]))
