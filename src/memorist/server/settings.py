"""The server's settings. The reference's Settings page is generated from this file."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from memorist.engine import Engine, Options
from memorist.models.errors import SetupError
from memorist.providers.clock import system_clock
from memorist.providers.embedder import Embedder
from memorist.providers.minilm import load_minilm


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MEMORIST_", env_ignore_empty=True, use_attribute_docstrings=True)

    db: str | None = None
    """The SQLite database: a path, `sqlite:///PATH`, or `:memory:`. When unset, `memorist.db` in your user
    data folder."""
    admin_key: SecretStr | None = None
    """The key that callers must send. When unset, the server takes any caller on this machine, and no other."""
    embedder: str = "minilm"
    """`minilm`; `none` for keywords only; or the path of a folder with MiniLM's `model_quantized.onnx` and
    `tokenizer.json`."""
    fold_user_ids: bool | None = None
    """`true` makes user ids that differ only in case one user, as in Engram. It is recorded when a database
    is created (as `false` when unset), and cannot change afterwards."""
    cache_mb: int = Field(default=256, ge=0)
    """Megabytes for search indexes. The least recently searched give way, and are read again when needed."""
    compact_on_erase: bool = True
    """Whether an erasure rewrites the database's file. With `false` it is faster, but pieces of erased text
    can stay in the file's unused space."""

    @field_validator("admin_key")
    @classmethod
    def _fits_in_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not all("!" <= character <= "~" for character in key.get_secret_value()):
            raise ValueError("use printable ASCII without spaces")
        return key

    @classmethod
    def read(cls, **given: Any) -> "Settings":
        """Read the environment. What is given here, and is not None, comes first."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            faults = (f"MEMORIST_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
            raise SetupError("\n".join(faults)) from None

    @property
    def location(self) -> str:
        return str(user_data_path("memorist") / "memorist.db") if self.db is None else self.db

    def open_engine(self) -> Engine:
        options = Options(self.fold_user_ids, self.cache_mb * 1024 * 1024, self.compact_on_erase)
        return Engine(self.location, self.load_embedder(), system_clock, options)

    def load_embedder(self) -> Embedder | None:
        if self.embedder.lower() == "none":
            return None
        if self.embedder.lower() == "minilm":
            return load_minilm()
        if not (folder := Path(self.embedder).expanduser()).is_dir():
            raise SetupError(f"MEMORIST_EMBEDDER is {self.embedder!r}. Use minilm, none, or the path of a folder.")
        return load_minilm(folder)
