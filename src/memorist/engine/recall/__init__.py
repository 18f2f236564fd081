"""Builds the text for a prompt. A recall selects, ranks, loads, filters, packs and renders."""
