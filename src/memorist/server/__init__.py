"""The HTTP API, and the ways to run it. It holds no rules of its own: those are the engine's."""
