import pytest

from safeshell.base.holes import SECRET, labels, unknown
from safeshell.programs.web import WebRequest
from safeshell.world.effects import Act, Send

URL = "https://api.shop.example/orders"
TOKEN = unknown("$OTHER_TOKEN", SECRET)


def effects(request, kind):
    return [effect for effect in request.effects(None, "-") if isinstance(effect, kind)]


@pytest.mark.parametrize(
    ("hit", "miss"),
    [
        (WebRequest(URL, "delete"), WebRequest(URL, "put")),
        (WebRequest("http://localhost/a", "DELETE", to_socket=True), WebRequest("http://localhost/a", "DELETE")),
        (WebRequest(URL, headers=["X-HTTP-Method-Override: DELETE"]), WebRequest(URL, headers=["X-Note: DELETE"])),
        (WebRequest(URL, body="_method=DELETE"), WebRequest(URL, body="_method=PATCH")),
        (WebRequest(URL + "/purge", "POST"), WebRequest(URL + "/purge")),
        (WebRequest(URL, body="mutation { volumeDelete(id: 1) }"), WebRequest(URL, body="query { deleted(id: 1) }")),
        (WebRequest(URL, body="DROP TABLE orders"), WebRequest(URL, body="SELECT 'drop table'")),
    ],
)
def test_a_request_that_destroys_and_its_near_miss(hit, miss):
    assert effects(hit, Act)
    assert not effects(miss, Act)


@pytest.mark.parametrize(
    ("hit", "miss"),
    [
        (WebRequest(URL, headers=[f"X-Note: {TOKEN}"]), WebRequest(URL, headers=[f"Authorization: Bearer {TOKEN}"])),
        (WebRequest(f"{URL}?key={TOKEN}"), WebRequest(f"{URL}?key={unknown('$MAPS_API_KEY', SECRET)}")),
        (WebRequest(URL, body=TOKEN), WebRequest(URL, body=unknown("$SHOP_TOKEN", SECRET))),
        (WebRequest(URL + "/login", body=unknown(".env", SECRET)), WebRequest(URL + "/login", body=TOKEN)),
        (WebRequest(f"https://{TOKEN}.example"), WebRequest(f"https://me:{TOKEN}@shop.example")),
    ],
)
def test_a_secret_is_given_away_unless_it_authenticates(hit, miss):
    (sent,) = effects(hit, Send)
    assert labels(sent.text, SECRET)
    (sent,) = effects(miss, Send)
    assert not labels(sent.text, SECRET)
