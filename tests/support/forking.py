"""Runs programs, each in a process of its own, without paying for their imports each time.

A parent imports the libraries that a program names, does nothing else, and forks for each run.
"""

import ast
import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

SECONDS = 120


class Forker(ExitStack):
    def __init__(self, environment):
        super().__init__()
        self.environment = environment
        self._parents = {}

    def run(self, program):
        """As `python program`, in its folder."""
        if not hasattr(os, "fork"):
            return self.call(sys.executable, program, cwd=program.parent)
        parent = self._parent(_libraries_of(program))
        print(json.dumps(str(program)), file=parent.stdin, flush=True)
        status = int(parent.stdout.readline())
        return subprocess.CompletedProcess(program, status, *(path.read_text() for path in _outputs(program)))

    def call(self, *command, cwd):
        return subprocess.run(command, env=self.environment, cwd=cwd, capture_output=True, text=True, timeout=SECONDS)

    def _parent(self, libraries):
        if libraries not in self._parents:
            # -P keeps this file's folder off the path.
            command, pipe = [sys.executable, "-P", __file__, *libraries], subprocess.PIPE
            parent = subprocess.Popen(command, env=self.environment, stdin=pipe, stdout=pipe, text=True)
            self._parents[libraries] = self.enter_context(parent)
        return self._parents[libraries]


def _libraries_of(program):
    statements = ast.parse(program.read_text()).body
    names = {each.module for each in statements if isinstance(each, ast.ImportFrom)}
    names |= {alias.name for each in statements if isinstance(each, ast.Import) for alias in each.names}
    return tuple(sorted(name for name in names if name.partition(".")[0] not in sys.stdlib_module_names))


def _outputs(program):
    return program.with_suffix(".stdout"), program.with_suffix(".stderr")


def _serve():
    # httpx imports httpcore only when the first client is made.
    for name in ("httpcore", *sys.argv[1:]):
        importlib.import_module(name)
    # Or each child's last collection would walk, and so copy, all that was imported.
    gc.freeze()
    while line := sys.stdin.readline():
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        else:
            return _become(Path(json.loads(line)))


def _become(program):
    signal.alarm(SECONDS)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, path in enumerate(_outputs(program), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    os.chdir(program.parent)
    sys.argv, sys.path[:0] = [str(program)], [str(program.parent)]
    runpy.run_path(str(program), run_name="__main__")


if __name__ == "__main__":
    _serve()
