"""The use cases. The engine is synchronous and starts no thread."""

from memorist.engine.engine import Engine
from memorist.engine.services import Caller, Options

__all__ = ["Caller", "Engine", "Options"]
