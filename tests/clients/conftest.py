"""Starts each client once, for all the tests that are chosen."""

import os

import pytest

from tests.clients.drivers import CLIENTS, DRIVERS
from tests.clients.session import Session


def pytest_addoption(parser):
    parser.addoption("--unguarded", action="store_true", help="leave safeshell out, to see what each story would lose")


@pytest.fixture(scope="session", params=DRIVERS)
def agent(request):
    if not os.path.isdir(CLIENTS):
        pytest.skip("the real clients run only in the sandbox: use `make clients`")
    session = Session(DRIVERS[request.param])
    if not request.config.getoption("--unguarded"):
        session.install()
    session.start()
    yield session
    session.stop()
