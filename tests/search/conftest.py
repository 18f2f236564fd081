import pytest


@pytest.fixture(autouse=True)
def _on_each_database(either_database):
    """Every test here runs on SQLite and on PostgreSQL."""
