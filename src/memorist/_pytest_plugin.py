"""The pytest fixture. pytest loads this wherever Memorist is installed, so it imports the server late."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from memorist.testing import MockServer


@pytest.fixture
def memorist_server() -> Iterator["MockServer"]:
    """An empty mocked Memorist server, which every client in this test talks to."""
    from memorist.testing import MockServer

    with MockServer() as server:
        yield server
