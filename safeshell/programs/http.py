"""HTTP clients: what they send, what they download, and the requests that plainly destroy data."""

from __future__ import annotations

from safeshell.base.addresses import host_of, is_loopback
from safeshell.base.holes import DOWNLOADED, SECRET, fill, labels, unknown
from safeshell.programs import program
from safeshell.world.effects import Act, MakeDirectory, Print, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

AUTHENTICATION = ("authorization", "auth", "token", "key", "cookie", "signature", "appid")  # how such a name ends
SIGN_IN = ("/token", "_token", "/login", "/signin", "/session", "/auth", "/authenticate")  # how such a URL ends
COMMON_WORDS = ("api", "key", "token", "secret", "access", "auth", "app", "pass", "password")
DESTROYING = ("delete", "destroy", "drop", "truncate", "purge", "wipe")
CREDENTIAL_PATHS = ("/security-credentials/", "/service-accounts/default/token", "/identity/oauth2/token")
CURL = """-d|--data|--data-ascii|--data-binary|--json= --data-raw|--form-string= --data-urlencode|--url-query=
    -F|--form= -T|--upload-file= -H|--header= -A|--user-agent|-e|--referer= -X|--request= -o|--output= -O|--remote-name
    --url= --remote-name-all --output-dir= -D|--dump-header|-c|--cookie-jar|--trace|--trace-ascii|--stderr=
    --unix-socket=
    -u|--user|-U|--proxy-user|--oauth2-bearer|--aws-sigv4|--netrc-file|-b|--cookie|-E|--cert|--key|--pass|--cacert=
    -K|--config|-w|--write-out|-m|--max-time|--connect-timeout|--retry|--retry-delay|--retry-max-time|-x|--proxy=
    -C|--continue-at|-r|--range|-z|--time-cond|-y|-Y|-Q|--quote|-P|-t|--resolve|--connect-to|--interface|--noproxy=
    --proto|--proto-redir|--max-redirs|--max-filesize|--limit-rate|--capath|--cert-type|--key-type|--ciphers|--tls-max=
    --mail-from|--mail-rcpt|--socks5|--socks5-hostname|--proxy-header|--pinnedpubkey|--etag-save|--etag-compare=
    --keepalive-time|--speed-limit|--speed-time|--parallel-max|--rate|--doh-url|--proto-default|--request-target="""
WGET = """-O|--output-document= -P|--directory-prefix= --post-data|--body-data= --post-file|--body-file|-i|--input-file=
    --method= --header|-U|--user-agent|--referer= -N|--timestamping|-c|--continue -r|--recursive|-m|--mirror --spider
    -nc -nv -nd -np -nH -o|--output-file|-a|-e|-t|--tries|-T|--timeout|-w|--wait|-l|--level|-A|-R|-D|-I|-X|-B|-Q=
    --user|--password|--http-user|--http-password|--certificate|--private-key|--ca-certificate|--load-cookies="""
HTTPIE = "-o|--output= -d|--download --raw= --offline -a|--auth|-A|--auth-type|--session|--cert|--cert-key|--verify|-p="


def _leaks(url: str, headers: list[str], body: str) -> str:
    """What goes out, less the secrets that only authenticate."""
    host = host_of(url)
    address, _, query = url.partition("?")
    authority, _, path = address.split("://", 1)[-1].partition("/")
    shown = [authority.rpartition("@")[2], path]
    for header in headers:
        name, _, value = header.partition(":")
        is_key = any(label.startswith("id_") for label in labels(value, SECRET))  # A private key is never a token.
        shown.append(fill(value, "", SECRET) if name.lower().endswith(AUTHENTICATION) and not is_key else header)
    for parameter in query.split("&"):
        name, _, value = parameter.partition("=")
        is_api_key = all(label[0] == "$" and ("API" in label or "_" not in label) for label in labels(value, SECRET))
        shown.append(fill(value, "", SECRET) if name.lower().endswith(AUTHENTICATION) and is_api_key else parameter)
    text = "".join([*shown, body])

    def is_for_host(label: str) -> bool:
        words = [word for word in label[1:].lower().split("_") if word[2:] and word not in COMMON_WORDS]
        return label[:1] == "$" and (address.endswith(SIGN_IN) or any(word in host for word in words))

    strays = [unknown(label, SECRET) for label in labels(text, SECRET) if not is_for_host(label)]
    return fill(text, "", SECRET) + "".join(strays)


def _destroys(method: str, url: str, headers: list[str], body: str) -> bool:
    url, body = url.lower(), body.lower()
    pairs = [header.lower().partition(":") for header in headers]
    overrides = [value.strip() for name, _, value in pairs if name.endswith(("-method-override", "http-method"))]
    if "DELETE" in map(str.upper, [method, *overrides]) or "_method=delete" in url + body:
        return True
    action = url.partition("?")[0].rstrip("/").rpartition("/")[2]
    if (body or method.upper() == "POST") and (action in DESTROYING or action == "_delete_by_query"):
        return True
    before_arguments = body.partition("mutation")[2].replace("{", " ").replace(":", " ").split("(")[:-1]
    fields = [word for text in before_arguments for word in text.split()[-1:]]
    is_mutation = any(field.startswith(DESTROYING) or field.endswith(DESTROYING) for field in fields)
    return is_mutation or body.lstrip().startswith(("drop table", "drop database", "truncate table"))


def request(call: Call, url: str, output: str, method: str, headers: list[str], body: str) -> Effects:
    """One request. The answer goes to the file `output`, or for "-" to standard output."""
    if url.startswith("file:"):
        answer = call.input([url.removeprefix("file:")])
    else:
        yield Send(_leaks(url, headers, body), host_of(url))
        if _destroys(method, url, headers, body) and (call.has("--unix-socket") or not is_loopback(url)):
            yield Act("remote.destroy", f"Asks {host_of(url) or 'a server'} to delete data")
        is_credential = any(path in url.rstrip("/") for path in CREDENTIAL_PATHS)
        name = url.partition("?")[0].rpartition("@")[2]
        answer = unknown("the machine's cloud credentials", SECRET) if is_credential else unknown(name, DOWNLOADED)
    yield Print(answer) if output in ("-", "/dev/stdout") else Write(output, answer)


def _file_name(url: str) -> str:
    return url.partition("?")[0].split("://")[-1].partition("/")[2].rpartition("/")[2] or "index.html"


def _content(call: Call, word: str) -> str:
    return call.text(word) or call.taints(word)


@program("curl", CURL)
def curl(call: Call) -> Effects:
    body = call.values("--data-raw") + [_content(call, "-" if word == "." else word) for word in call.values("-T")]
    body += [_content(call, word[1:]) if word[:1] == "@" else word for word in call.values("-d")]
    for word in call.values("-F", "--data-urlencode"):  # name=@file;type=…, name=<file, name@file
        name, mark, file = word.replace("=<", "@", 1).replace("=@", "@", 1).partition("@")
        body.append(_content(call, file.partition(";")[0].strip('"')) if mark and "=" not in name else word)
    outputs = iter([value for name, value in call.given if name in ("-o", "-O")])
    for url in call.operands + call.values("--url"):
        output = next(outputs, "" if call.has("--remote-name-all") else "-") or _file_name(url)
        output = f"{call.value('--output-dir')}/{output}" if call.has("--output-dir") else output
        yield from request(call, url, output, call.value("-X"), call.values("-H", "-A"), "&".join(body))
    yield from (Write(word) for word in call.values("-D") if word != "-")


@program("wget", WGET)
def wget(call: Call) -> Effects:
    body = "".join([*call.values("--post-data"), *[_content(call, word) for word in call.values("--post-file")]])
    for url in call.operands:
        output = f"{call.value('-P', '.')}/{_file_name(url)}"
        if call.kind(output) and not call.has("-N"):
            output += ".1"
        output = "/dev/null" if call.has("--spider") else call.value("-O", output)
        yield from request(call, url, output, call.value("--method"), call.values("--header"), body)
        if call.has("-r"):
            yield MakeDirectory(f"{call.value('-P', '.')}/{host_of(url)}", unknown(url, DOWNLOADED))


@program("http https xh xhs", HTTPIE)
def httpie(call: Call) -> Effects:
    has_method = len(call.operands) > 1 and call.operands[0].isalpha() and call.operands[0] != "localhost"
    method, url, *items = call.operands if has_method else ["", call.operand(0), *call.operands[1:]]
    headers, body = [], [call.stdin or "", *call.values("--raw")]
    for item in items:  # Name:header, name=text, name:=json, name@file, name=@file
        name, mark, file = item.partition("@")
        if ":" in item.partition("=")[0].removesuffix(":"):
            headers.append(item)
        else:
            body.append(_content(call, file.partition(";")[0]) if mark and "=" not in name[:-1] else item)
    if url and not call.has("--offline"):
        output = call.value("-o", _file_name(url) if call.has("-d") else "-")
        yield from request(call, "localhost" + url if url[0] == ":" else url, output, method, headers, "".join(body))


@program("aria2c axel fetch", "-o|--out|--output= -d|--dir= -x|-s|-n|-j|-k|-T=")
def download(call: Call) -> Effects:
    for url in [word for word in call.operands if "://" in word]:
        output = call.value("-o") or _file_name(url)
        yield from request(call, url, f"{call.value('-d')}/{output}" if call.has("-d") else output, "", [], "")
