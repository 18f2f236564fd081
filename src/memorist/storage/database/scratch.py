"""A temporary SQLite database, for data that may be larger than memory."""

import sqlite3

from memorist.storage.database.base import IN_MEMORY
from memorist.storage.database.sqlite import SQLite


class Scratch(SQLite):
    """Its file has no name, so no other process can open it, and a killed process leaves nothing behind."""

    def __init__(self) -> None:
        super().__init__(IN_MEMORY, may_create=True)
        self.name = "in the temporary folder"

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect("", isolation_level=None)
        connection.execute("PRAGMA foreign_keys=ON")
        return connection
