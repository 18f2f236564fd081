"""Keeps glibc's allocator from holding on to memory that the server has freed."""

import ctypes
import os
import platform

# By the variable with which an operator can overrule each: its number in malloc.h, and our value.
_OPTIONS = {
    # Threads would get up to eight heaps for each core, and what is freed in one is of no use to the others.
    "MALLOC_ARENA_MAX": (-8, 2),
    # An index's vectors get pages of their own, which go back to the system when it leaves the cache.
    "MALLOC_MMAP_THRESHOLD_": (-3, 1024 * 1024),
    # With that fixed, glibc would otherwise shrink the heap, and grow it again, on every search.
    "MALLOC_TRIM_THRESHOLD_": (-1, 16 * 1024 * 1024),
}


def tune() -> None:
    """Call it before threads start. It affects the whole process, so the embedded mode leaves it to its host."""
    if platform.libc_ver()[0] == "glibc":
        for variable, (option, value) in _OPTIONS.items():
            if variable not in os.environ:
                ctypes.CDLL(None).mallopt(option, value)
