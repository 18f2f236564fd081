"""The proofs behind docs/reference/guarantees.md. `make proofs` runs them at their full size."""

import pytest

from tests.support.postgres import Postgres
from tests.support.processes import IS_FULL


@pytest.fixture
def size():
    return lambda short, full: full if IS_FULL else short


@pytest.fixture(scope="package")
def postgres():
    """Of their own, since they stop it."""
    with Postgres(is_durable=True) as server:
        yield server
