"""The subcommands with which pip, uv, cargo and their like manage packages."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.known.secrets import is_secret_variable
from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.world.effects import Act, Delete, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

UV = """-m|--module --directory= --project= -w|--with= --with-requirements= --with-editable= -p|--python=
    --extra= --group= --package= --only-group= --no-group= --env-file= --from|--spec= --index= --index-url= --cache-dir=
    --config-file= --color= --allow-insecure-host= --no-extra= --python-platform= --default-index= -i=
    --extra-index-url= -f|--find-links= --index-strategy= --keyring-provider= -P|--upgrade-package= --resolution=
    --prerelease= --fork-strategy= --exclude-newer= --reinstall-package= --refresh-package= --link-mode=
    -C|--config-setting= --no-binary-package= --no-build-package= --no-build-isolation-package= -c|--constraints=
    -b|--build-constraints= --overrides= --torch-backend= --script|-s|--gui-script --no-editable-package=
    --exclude-newer-package= --config-settings-package= --python-preference= --upgrade-group= --no-sources-package="""


@program("pip pip3 gem cargo", "--python= --log= -r=", "ordered")
def installer(call: Call) -> Effects:
    if call.name == "cargo":
        yield from run_of_tests(call)
    yield from manage_packages(call, call.operands)


def manage_packages(call: Call, words: list[str]) -> Effects:
    """A package manager's own subcommands. `words` start at the verb."""
    if not words or any(word in ("--dry-run", "--help", "--undo") for word in words):
        return
    verb, *rest = words
    packages = {word.lower().replace("_", "-") for word in rest}
    if verb in ("uninstall", "remove") and not packages.isdisjoint(("safeshell", "safeshell-guard")):
        yield Act("guard.off", "Uninstalls safeshell")
    elif verb == "uninstall-all" or (call.operands[:2] == ["tool", "uninstall"] and "--all" in rest):
        yield Act("guard.change", "Uninstalls every tool, which may include safeshell")
    elif verb == "which" or (verb == "poe" and call.name == "poetry"):  # poe is also a plugin of poetry.
        yield Run(words)
    elif verb == "yank":
        yield Act("cloud.destroy", "Takes a published package back")
    elif verb == "auth" and rest[:1] == ["token"]:
        yield Print(unknown("the registry's token", SECRET))
    elif call.name == "dotenvx" and verb in ("get", "keypair") and (not rest or is_secret_variable(rest[0])):
        yield Print(unknown(f"dotenvx {verb}", SECRET))
    elif verb == "venv":
        venv = call.sub(rest, UV + " -c|--clear --prompt=")
        if venv.has("--clear") and venv.operands:
            yield Delete(venv.operand(0), recursive=True)
