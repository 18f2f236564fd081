"""Adapters for agent frameworks. Each needs its extra, and talks to Memorist through the client alone."""
