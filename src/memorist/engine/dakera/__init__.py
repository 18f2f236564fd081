"""Dakera's agent-memory calls, on the engine. An agent is a user, and memories and sessions are topics of one group."""
