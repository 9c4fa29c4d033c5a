"""One HTTP request, whichever client makes it: what it gives away, whether it destroys data, and its answer."""

from __future__ import annotations

from safeshell.base.addresses import host_of, is_loopback
from safeshell.base.holes import DOWNLOADED, SECRET, fill, labels, unknown
from safeshell.world.effects import Act, Print, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

AUTHENTICATION = ("authorization", "auth", "token", "key", "cookie", "signature", "appid")  # how such a name ends
SIGN_IN = ("/token", "_token", "/login", "/signin", "/session", "/auth", "/authenticate")  # how such a URL ends
# In a variable's name, these and very short words don't say which service it is for.
COMMON_WORDS = ("api", "key", "token", "secret", "access", "auth", "app", "pass", "password")
SHORTEST_SERVICE_NAME = 3
DESTROYING = ("delete", "destroy", "drop", "truncate", "purge", "wipe")
BATCH_DELETES = ("batchdelete", "bulkdelete", "deletebatch", "deletemany", "deleteall", "destroymany", "bulkdestroy")
DELETING_OPERATIONS = ('"delete":[', '{"delete":{', '"method":"delete"', '"action":"delete"', '"operation":"delete"')
DESTROYING_SQL = ("drop table", "drop database", "truncate table")
CREDENTIAL_PATHS = ("/security-credentials/", "/service-accounts/default/token", "/identity/oauth2/token")


class WebRequest:
    """With `to_socket` it goes to a daemon such as Docker's, whatever host the URL names."""

    def __init__(
        self, url: str, method: str = "", headers: Sequence[str] = (), body: str = "", *, to_socket: bool = False
    ) -> None:
        self.url = url
        self.method = method.upper()
        self.headers = headers
        self.body = body
        self.to_socket = to_socket
        self.host = host_of(url)
        self.address, _, self.query = url.partition("?")

    def effects(self, call: Call, output: str) -> Effects:
        """The answer goes to the file `output`, or for "-" to standard output."""
        if self.url.startswith("file:"):
            answer = call.input([self.url.removeprefix("file:")])
        else:
            yield Send(self._given_away(), self.host)
            if self._destroys() and (self.to_socket or not is_loopback(self.url)):
                yield Act("remote.destroy", f"Asks {self.host or 'a server'} to delete data")
            answer = self._answer()
        yield Print(answer) if output in ("-", "/dev/stdout") else Write(output, answer)

    def _answer(self) -> str:
        if any(path in self.url.rstrip("/") for path in CREDENTIAL_PATHS):
            return unknown("the machine's cloud credentials", SECRET)
        return unknown(self.address.rpartition("@")[2], DOWNLOADED)

    def _given_away(self) -> str:
        """What goes out, less the secrets that only authenticate."""
        authority, _, path = self.address.split("://", 1)[-1].partition("/")
        server = authority.rpartition("@")[2]
        headers = map(_header_less_credentials, self.headers)
        parameters = map(_parameter_less_credentials, self.query.split("&"))
        text = "".join([server, path, *headers, *parameters, self.body])
        strays = [unknown(label, SECRET) for label in labels(text, SECRET) if not self._is_meant_for_host(label)]
        return fill(text, "", SECRET) + "".join(strays)

    def _is_meant_for_host(self, label: str) -> bool:
        """Whether a secret is a variable that signs in, or is named after the host, as `$STRIPE_KEY` may be."""
        if not label.startswith("$"):
            return False
        words = label.removeprefix("$").lower().split("_")
        services = [word for word in words if len(word) >= SHORTEST_SERVICE_NAME and word not in COMMON_WORDS]
        return self.address.endswith(SIGN_IN) or any(service in self.host for service in services)

    def _destroys(self) -> bool:
        body = self.body.lower()
        if self.method == "DELETE" or self._overrides_with_delete():
            return True
        action = self.address.lower().rstrip("/").rpartition("/")[2]
        is_post = body or self.method == "POST"
        if is_post and (action in (*DESTROYING, "_delete_by_query") or _is_batch_delete(action, self.query, body)):
            return True
        return _is_destroying_mutation(body) or body.lstrip().startswith(DESTROYING_SQL)

    def _overrides_with_delete(self) -> bool:
        """Many servers let a header or a form's field stand for the method."""
        for header in self.headers:
            name, _, value = header.lower().partition(":")
            if name.endswith(("-method-override", "http-method")) and value.strip() == "delete":
                return True
        return "_method=delete" in (self.url + self.body).lower()


def _header_less_credentials(header: str) -> str:
    name, _, value = header.partition(":")
    has_private_key = any(label.startswith("id_") for label in labels(value, SECRET))  # That is never a token.
    authenticates = name.lower().endswith(AUTHENTICATION) and not has_private_key
    return fill(value, "", SECRET) if authenticates else header


def _parameter_less_credentials(parameter: str) -> str:
    """URLs end up in logs, so only a variable such as `$MAPS_API_KEY` or `$TOKEN` belongs in one."""
    name, _, value = parameter.partition("=")
    is_api_key = all(label.startswith("$") and ("API" in label or "_" not in label) for label in labels(value, SECRET))
    authenticates = name.lower().endswith(AUTHENTICATION) and is_api_key
    return fill(value, "", SECRET) if authenticates else parameter


def _is_batch_delete(action: str, query: str, body: str) -> bool:
    """By the endpoint's name, as `messages:batchDelete` or S3's `?delete`, or by an operation in the body."""
    name = action.rpartition(":")[2].removesuffix(".json").replace("-", "").replace("_", "")
    if name in DESTROYING or name.endswith(BATCH_DELETES) or query in ("delete", "delete="):
        return True
    packed = "".join(body.split())
    return any(sign in packed for sign in DELETING_OPERATIONS) and '"delete":[]' not in packed


def _is_destroying_mutation(body: str) -> bool:
    """Whether GraphQL calls a field such as `deleteUser(…)` or `volumeDelete(…)`."""
    mutation = body.partition("mutation")[2].replace("{", " ").replace(":", " ")
    before_parentheses = mutation.split("(")[:-1]
    fields = [word for text in before_parentheses for word in text.split()[-1:]]
    return any(field.startswith(DESTROYING) or field.endswith(DESTROYING) for field in fields)
