import os
import platform
import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, threading
from memorist.server.allocator import tune

tune()
together = threading.Barrier(7)
for _ in range(6):
    threading.Thread(target=lambda: (bytes(10_000), together.wait())).start()
together.wait()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Arenas are glibc's")
@pytest.mark.parametrize(("env", "arenas"), [({}, 2), ({"MALLOC_ARENA_MAX": "4"}, 4)])
def test_threads_share_two_arenas_unless_the_operator_says_otherwise(env, arenas):
    inherited = {name: value for name, value in os.environ.items() if name != "MALLOC_ARENA_MAX"}
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=inherited | env, capture_output=True, text=True)
    assert done.stderr.count("Arena ") == arenas, done.stderr
