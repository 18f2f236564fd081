"""The requests and replies of Dakera's agent-memory API."""
