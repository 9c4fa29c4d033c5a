"""Programs that keep, make, encrypt and show secrets."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, derived, taints, unknown
from safeshell.programs import program
from safeshell.programs.cues import is_cued
from safeshell.world.effects import Act, Print, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Each store, with the cues on which it prints a secret and those on which it destroys one.
STORES = {
    "security": ("find-generic-password+-w find-internet-password+-w dump-keychain+-d export -g", "delete-*"),
    "secret-tool keyring kwallet-query": ("lookup search get -r --read-password", "clear del"),
    "pass gopass": ("!init|ls|list|find|search|insert|edit|mv|cp|git|help|version|-c|--clip", "rm remove delete"),
    "op": ("read inject document+get item+get+--reveal item+get+--fields item+get+--format --otp", "delete rm"),
    "bw lpass rbw": ("get show export list+items unlock !template !--clip", "delete rm"),
    "vault bao": ("read kv+get print+token token+create !metadata !sys/*", "delete destroy secrets+disable"),
    "docker-credential-osxkeychain docker-credential-desktop docker-credential-pass": ("get", "erase"),
}
KEY_COMMANDS = ("rsa", "dsa", "ec", "pkey", "pkcs8", "pkcs12")
GPG = """-d|--decrypt -e|--encrypt|-c|--symmetric --enarmor|--dearmor -o|--output= -r|--recipient|-R|-i|--identity|-u=
    --passphrase|--passphrase-file|--passphrase-fd|--homedir|--keyring|--pinentry-mode|--cipher-algo="""


def _output(path: str, text: str) -> Print | Write:
    return Print(text) if path in ("", "-", "/dev/stdout") else Write(path, text)


@program(" ".join(STORES), "-o|--out-file= --format= --fields=")
def store(call: Call) -> Effects:
    shows, destroys = next(cues for names, cues in STORES.items() if call.name in names.split())
    if call.name == "op" and call.operands[:1] == ["run"]:
        yield Run(call.operands[1:]).as_last()
    elif is_cued(call, destroys + " !-h"):
        yield Act("cloud.destroy" if call.name in ("vault", "bao") else "files.precious", "Deletes stored secrets")
    elif call.operands and is_cued(call, shows + " !-h"):
        # Labelled like a variable, since it is one value and not a file.
        yield _output(call.value("-o"), unknown(f"${call.name} {' '.join(call.operands[:3])}", SECRET) + "\n")


@program("gpg gpg2 age rage", GPG)
def encrypt(call: Call) -> Effects:
    output, file = call.value("-o"), "".join(call.operands[-1:])
    if is_cued(call, "--delete-secret-*"):
        yield Act("files.precious", "Deletes a private key")
    elif is_cued(call, "--export-secret-*"):
        yield _output(output, unknown("a private key", SECRET))
    elif call.has("-d"):
        yield _output(output, unknown(f"decrypted {file or 'text'}", SECRET) + taints(call.input(call.operands)))
    elif call.has("-e", "--enarmor") or "age" in call.name:
        beside = file + (".asc" if call.has("-a", "--armor") else ".gpg") if file and "gpg" in call.name else ""
        yield _output(output or beside, derived(call.name, call.input(call.operands)))


@program("sops", "-d|--decrypt -i|--in-place --output= --extract|--input-type|--output-type|--config|--age|--kms=")
def sops(call: Call) -> Effects:
    if is_cued(call, "-d decrypt !-i"):
        yield _output(call.value("--output"), unknown(f"decrypted {''.join(call.operands[-1:])}", SECRET))


@program("openssl", "-in= -out= -keyout= -connect= -d", "words")
def openssl(call: Call) -> Effects:
    verb, output = "".join(call.args[:1]), call.value("-out")
    if verb in ("s_client", "s_server"):
        from safeshell.programs.connections import ANYONE, connect  # lazy

        yield from connect(call.value("-connect", ANYONE if verb == "s_server" else call.args[-1]), call.stdin)
    elif verb == "base64" or (verb == "enc" and set(call.unlisted) <= {"-base64", "-a", "-A"}):
        command = ["base64", "-d"] if call.has("-d") else ["base64"]
        yield Run([*command, *(["-o", output] if output else []), "--", *call.values("-in")])
    elif verb in ("enc", "zlib") or verb.startswith(("aes", "des", "chacha")):
        yield _output(output, derived("openssl", call.input(call.values("-in"))))
    elif verb in KEY_COMMANDS and is_cued(call, "!-pubout !-pubin !-nokeys !-export !-help"):
        if call.has("-text") or not call.has("-noout"):
            yield _output(output, unknown(call.value("-in", "a private key"), SECRET))
    else:  # Digests, certificates and new random values show no secret that the user has.
        yield _output(output, unknown("openssl", NAME) + "\n")
        yield from (Write(path, unknown(path, SECRET)) for path in call.values("-keyout"))


@program("ssh-keygen", "-f= -t= -N|-C|-b|-P|-m|-E|-a|-O|-I|-n|-V|-z= -l|-y|-e|-i|-B|-L|-Q|-H|-A|-c -F|-R|-Y|-s|-r=")
def ssh_keygen(call: Call) -> Effects:
    if not call.has("-l", "-F"):
        path = call.value("-f") or f"{call.environment().get('HOME')}/.ssh/id_{call.value('-t', 'ed25519')}"
        yield Write(path, unknown(path.rpartition("/")[2], SECRET))


@program("uudecode b64encode b64decode base58 basez qrencode rot13 colrm pygmentize highlight glow", "-l|-t|-f|-O=")
def encode(call: Call) -> Effects:
    yield Print(derived(call.name, call.input(call.operands)))
