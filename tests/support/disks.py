"""A small file system of a test's own, which it can fill."""

import errno
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", folder], capture_output=True).returncode:
            pytest.skip("It needs the right to mount a tmpfs, as root has on Linux")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    with (filler := disk / "filler").open("wb", buffering=0) as file, pytest.raises(OSError) as full:
        while True:
            file.write(bytes(2**20))
    assert full.value.errno == errno.ENOSPC
    try:
        yield
    finally:
        filler.unlink()
