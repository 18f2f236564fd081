"""Keeps the C allocator from growing under many threads."""

import ctypes
import os
import platform

_M_ARENA_MAX = -8  # From malloc.h.
_ARENAS = 2


def limit_arenas() -> None:
    """glibc gives threads up to eight heaps for each core, and what is freed in one is of no use to the others.

    Call it before threads start. It affects the whole process, so the embedded mode leaves it to its host.
    """
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, _ARENAS)
