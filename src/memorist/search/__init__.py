"""Tokenising, the index and ranking."""
