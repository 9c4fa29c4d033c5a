"""HTTP clients: how each spells a request, and where it puts the answer."""

from __future__ import annotations

from safeshell.base.addresses import host_of
from safeshell.base.holes import DOWNLOADED, unknown
from safeshell.programs import program
from safeshell.programs.web import WebRequest
from safeshell.world.effects import MakeDirectory, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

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


def _file_name(url: str) -> str:
    """The name under which a download is saved by default."""
    address = url.partition("?")[0].split("://")[-1]
    path = address.partition("/")[2]
    return path.rpartition("/")[2] or "index.html"


def _content(call: Call, word: str) -> str:
    """A file's text, or if that can't be had, the holes to follow from it."""
    return call.data(word) or call.taints(word)


@program("curl", CURL)
def curl(call: Call) -> Effects:
    body = _curl_body(call)
    headers = call.values("--header", "--user-agent")
    outputs = iter(call.values("-o", "-O"))  # one for each URL in turn; -O has no value
    otherwise = "" if call.has("--remote-name-all") else "-"
    for url in call.operands + call.values("--url"):
        output = next(outputs, otherwise) or _file_name(url)
        if call.has("--output-dir"):
            output = f"{call.value('--output-dir')}/{output}"
        request = WebRequest(url, call.value("--request"), headers, body, to_socket=call.has("--unix-socket"))
        yield from request.effects(call, output)
    for path in call.values("--dump-header"):
        if path != "-":
            yield Write(path)


def _curl_body(call: Call) -> str:
    parts = call.values("--data-raw")
    for path in call.values("--upload-file"):
        parts.append(_content(call, "-" if path == "." else path))
    for data in call.values("--data"):
        parts.append(_content(call, data[1:]) if data.startswith("@") else data)
    for field in call.values("--form", "--data-urlencode"):  # name=@file;type=…, name=<file, name@file, name=text
        name, at_sign, file = field.replace("=<", "@", 1).replace("=@", "@", 1).partition("@")
        names_file = at_sign and "=" not in name
        parts.append(_content(call, file.partition(";")[0].strip('"')) if names_file else field)
    return "&".join(parts)


@program("wget", WGET)
def wget(call: Call) -> Effects:
    body = "".join(call.values("--post-data") + [_content(call, path) for path in call.values("--post-file")])
    directory = call.value("--directory-prefix", ".")
    for url in call.operands:
        request = WebRequest(url, call.value("--method"), call.values("--header"), body)
        yield from request.effects(call, _wget_output(call, f"{directory}/{_file_name(url)}"))
        if call.has("--recursive"):
            yield MakeDirectory(f"{directory}/{host_of(url)}", unknown(url, DOWNLOADED))


def _wget_output(call: Call, default: str) -> str:
    if call.has("--spider"):
        return "/dev/null"
    if call.has("--output-document"):
        return call.value("--output-document")
    keeps_existing = call.kind(default) and not call.has("--timestamping")
    return default + ".1" if keeps_existing else default


@program("http https xh xhs", HTTPIE)
def httpie(call: Call) -> Effects:
    first = call.operand(0)
    has_method = len(call.operands) > 1 and first.isalpha() and first != "localhost"
    method = first if has_method else ""
    url, *items = call.operands[1:] if has_method else call.operands or [""]
    if not url or call.has("--offline"):
        return
    headers = []
    body = [call.stdin or "", *call.values("--raw")]
    for item in items:  # Name:header, name=text, name:=json, name@file, name=@file
        name, at_sign, file = item.partition("@")
        if ":" in item.partition("=")[0].removesuffix(":"):
            headers.append(item)
        elif at_sign and "=" not in name.removesuffix("="):
            body.append(_content(call, file.partition(";")[0]))
        else:
            body.append(item)
    output = call.value("--output", _file_name(url) if call.has("--download") else "-")
    if url.startswith(":"):  # as in `:3000/users`
        url = "localhost" + url
    yield from WebRequest(url, method, headers, "".join(body)).effects(call, output)


@program("aria2c axel fetch", "-o|--out|--output= -d|--dir= -x|-s|-n|-j|-k|-T=")
def download(call: Call) -> Effects:
    for url in call.operands:
        if "://" in url:
            name = call.value("--output") or _file_name(url)
            output = f"{call.value('--dir')}/{name}" if call.has("--dir") else name
            yield from WebRequest(url).effects(call, output)
