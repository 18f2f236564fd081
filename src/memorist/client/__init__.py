"""The clients. Each operation is written once, as a `Call`; a session carries it out, blocking or not."""
