"""Programs that keep, make, encrypt and show secrets."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, derived, taints, unknown
from safeshell.programs import program
from safeshell.programs.tables import Table
from safeshell.world.effects import Act, Print, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DELETING_ROWS = """
    security ... delete-*
    secret-tool|keyring ... clear|del
    pass|gopass ... rm|remove|delete
    pass|gopass insert|generate -f|--force
    op|bw|lpass|rbw ... delete|rm
    vault|bao ... delete|destroy
    vault|bao ... secrets ... disable
    docker-credential-osxkeychain|docker-credential-desktop|docker-credential-pass ... erase
"""
SHOWING_ROWS = """
    security ... find-generic-password|find-internet-password -w
    security ... dump-keychain -d
    security ... export
    security * -g
    secret-tool|keyring ... lookup|search|get
    kwallet-query * -r|--read-password
    # Any other first word is the name of an entry.
    pass|gopass * unless init|ls|list|find|search|insert|edit|mv|cp|git|help|version unless -c|--clip
    op ... read|inject
    op ... document ... get
    op ... item ... get --reveal|--fields|--format unless --fields=username|--fields=label=username
    op * --otp
    bw|lpass|rbw ... get|show|export|unlock unless ... template unless --clip
    bw ... list ... items
    vault|bao ... read unless ... metadata|sys/*
    vault|bao ... kv ... get unless ... metadata|sys/*
    vault|bao ... print ... token
    vault|bao ... token ... create
    docker-credential-osxkeychain|docker-credential-desktop|docker-credential-pass ... get
"""
DELETES = Table(DELETING_ROWS, lenient=True)
SHOWS = Table(SHOWING_ROWS, lenient=True)
QUOTED_WORDS = 3

KEY_COMMANDS = ("rsa", "dsa", "ec", "pkey", "pkcs8", "pkcs12")
# With one of these, such a command shows no private key.
KEYLESS_OPTIONS = frozenset(("-pubout", "-pubin", "-nokeys", "-export", "-help"))
GPG = """-d|--decrypt -e|--encrypt|-c|--symmetric --enarmor|--dearmor -a|--armor
    -o|--output= -r|--recipient|-R|-i|--identity|-u=
    --passphrase|--passphrase-file|--passphrase-fd|--homedir|--keyring|--pinentry-mode|--cipher-algo="""


def _output(path: str, text: str) -> Print | Write:
    return Print(text) if path in ("", "-", "/dev/stdout") else Write(path, text)


@program(f"{DELETES.programs} {SHOWS.programs}", "-o|--out-file= --format= --fields= -h")
def store(call: Call) -> Effects:
    if call.name == "op" and call.operand(0) == "run":
        yield Run(call.operands[1:]).as_last()
    elif call.has("-h"):
        return
    elif DELETES.matches(call):
        yield Act("cloud.destroy" if call.name in ("vault", "bao") else "files.precious", "Deletes stored secrets")
    elif SHOWS.matches(call):
        # Labelled like a variable, since it is one value and not a file.
        label = f"${call.name} {' '.join(call.operands[:QUOTED_WORDS])}"
        yield _output(call.value("--out-file"), unknown(label, SECRET) + "\n")


@program("gpg gpg2 age rage", GPG)
def encrypt(call: Call) -> Effects:
    output = call.value("--output")
    file = _last_operand(call)
    if any(word.startswith("--delete-secret-") for word in call.args):
        yield Act("files.precious", "Deletes a private key")
    elif any(word.startswith("--export-secret-") for word in call.args):
        yield _output(output, unknown("a private key", SECRET))
    elif call.has("--decrypt"):
        yield _output(output, unknown(f"decrypted {file or 'text'}", SECRET) + taints(call.input(call.operands)))
    elif call.has("--encrypt", "--enarmor") or call.name in ("age", "rage"):
        if file and not output and call.name.startswith("gpg"):  # gpg writes beside the file.
            output = file + (".asc" if call.has("--armor") else ".gpg")
        yield _output(output, derived(call.name, call.input(call.operands)))


@program("sops", "-d|--decrypt -i|--in-place --output= --extract|--input-type|--output-type|--config|--age|--kms=")
def sops(call: Call) -> Effects:
    decrypts = call.has("--decrypt") or "decrypt" in call.operands
    is_in_place = call.has("--in-place") and call.value("--in-place") != "false"
    if decrypts and not is_in_place:
        yield _output(call.value("--output"), unknown(f"decrypted {_last_operand(call)}", SECRET))


def _last_operand(call: Call) -> str:
    return call.operands[-1] if call.operands else ""


@program("openssl", "-in= -out= -keyout= -connect= -d -text -noout", "words")
def openssl(call: Call) -> Effects:
    verb = call.args[0] if call.args else ""
    output = call.value("-out")
    if verb in ("s_client", "s_server"):
        from safeshell.programs.connections import ANYONE, connect  # lazy

        yield from connect(call.value("-connect", ANYONE if verb == "s_server" else call.args[-1]), call.stdin)
    elif verb == "base64" or (verb == "enc" and set(call.unlisted) <= {"-base64", "-a", "-A"}):  # with no cipher
        options = ["-d"] if call.has("-d") else []
        if output:
            options += ["-o", output]
        yield Run(["base64", *options, "--", *call.values("-in")])
    elif verb in ("enc", "zlib") or verb.startswith(("aes", "des", "chacha")):
        yield _output(output, derived("openssl", call.input(call.values("-in"))))
    elif verb in KEY_COMMANDS and KEYLESS_OPTIONS.isdisjoint(call.args):
        if call.has("-text") or not call.has("-noout"):
            yield _output(output, unknown(call.value("-in", "a private key"), SECRET))
    else:  # Digests, certificates and new random values show no secret that the user has.
        yield _output(output, unknown("openssl", NAME) + "\n")
        for path in call.values("-keyout"):
            yield Write(path, unknown(path, SECRET))


@program("ssh-keygen", "-f= -t= -N|-C|-b|-P|-m|-E|-a|-O|-I|-n|-V|-z= -l|-y|-e|-i|-B|-L|-Q|-H|-A|-c -F|-R|-Y|-s|-r=")
def ssh_keygen(call: Call) -> Effects:
    has_other_job = call.has("-l", "-F")  # Each stands for several options with which no key is made.
    if not has_other_job:
        path = call.value("-f") or f"{call.environment().get('HOME')}/.ssh/id_{call.value('-t', 'ed25519')}"
        yield Write(path, unknown(path.rpartition("/")[2], SECRET))


@program("uudecode b64encode b64decode base58 basez qrencode rot13 colrm pygmentize highlight glow", "-l|-t|-f|-O=")
def encode(call: Call) -> Effects:
    """These show their input in another form, so a secret stays one."""
    yield Print(derived(call.name, call.input(call.operands)))
