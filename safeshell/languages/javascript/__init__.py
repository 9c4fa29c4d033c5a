"""JavaScript and TypeScript, read by tree-sitter, which is loaded only if the code's words could mean an effect."""

from __future__ import annotations

from safeshell.base.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Whatever has an effect comes from one of these modules or globals, or is one of these methods.
SIGNS = """fs' fs" fs` fs/ fs. fs-extra child_process .env eval Function( fetch http axios got net' net" Deno Bun bun zx
    execa rimraf shelljs del' del" vm' vm" query exec Raw prepare .run( deleteMany drop flush './ "./ ../ require(
    import( process[ process.kill
    dotenv aws-sdk @google-cloud @azure @kubernetes firebase-admin"""
SHORT = 400  # characters of code that may well be there to print a command


def effects(code: str, call: Call) -> Effects:
    if any(sign in code for sign in SIGNS.split()) or not is_known(code) or (call.wanted and len(code) < SHORT):
        from safeshell.languages.interpreter import interpret  # lazy
        from safeshell.languages.javascript.converter import parse  # lazy

        yield from interpret("javascript", parse, code, call)
