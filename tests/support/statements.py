"""Lets the engines of one test process share their compiled SQL, as the requests of one server do."""

from functools import partial

import sqlalchemy


class _CacheByKindOfDatabase(dict):
    """SQLAlchemy starts each key with the engine's own dialect object. This goes by the dialect's class."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, statement):
        super().__setitem__((type(key[0]), *key[1:]), statement)


def share_compiled_statements():
    """Or each of thousands of short-lived engines would compile the same statements again."""
    options = {"compiled_cache": _CacheByKindOfDatabase()}
    sqlalchemy.create_engine = partial(sqlalchemy.create_engine, execution_options=options)
