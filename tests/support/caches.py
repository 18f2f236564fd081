"""Lets the engines of one test process share work that each would otherwise repeat."""

from functools import lru_cache, partial

import sqlalchemy

from memorist.providers.minilm import MiniLM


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


def share_embeddings():
    """Tests embed the same texts for each database, each case and each form of a snippet."""
    embed_window = MiniLM._embed_window
    vector_of = lru_cache(20_000)(lambda model, tokens: embed_window(model, list(tokens)))
    MiniLM._embed_window = lambda model, tokens: vector_of(model, tuple(tokens))
