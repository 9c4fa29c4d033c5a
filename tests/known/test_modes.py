"""Modes as chmod reads them."""

import pytest

from safeshell.known.modes import granted


@pytest.mark.parametrize(
    ("mode", "on", "off"), [("644", "or", "-ux"), ("u+x-r", "ux", "-ur"), ("u=w", "uw", "-ur"), ("4750", "us", "-or")]
)
def test_modes(mode, on, off):
    assert {on, off} <= granted(mode)
    assert off[1:] not in granted(mode)
