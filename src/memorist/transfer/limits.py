"""Bounds on a file to import. The reference's Limits page states them."""

ITEM_CHARACTERS = 64 * 1024 * 1024
"""Size of one conversation of a chat export, or of one of mem0's memories, as JSON."""

NESTING = 1000
"""Levels of nested objects and arrays."""

UNPACKED_BYTES = 256 * 1024 * 1024
"""What is read from a ZIP file may always unpack to this size."""

UNPACKED_RATIO = 100
"""A larger ZIP file may unpack to this many times its own size. Real exports are far below it."""

ZIP_DEPTH = 3
"""ZIP files inside each other."""
