"""Gets the third-party files that `pins/` names, and checks their hashes. Run it to write those hashes anew."""

import base64
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cache import cached
from mkdocs.exceptions import PluginError

NPM_PINS = Path(__file__).parent / "pins" / "npm.json"
WHEEL_PINS = Path(__file__).parent / "pins" / "wheels.txt"

# The Python and the platform of the pinned Pyodide.
_PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32", "--only-binary", ":all:"]


class Unavailable(Exception):
    """A tool is missing, or cannot reach its registry."""


class NpmFile(NamedTuple):
    package: str
    path: str
    sha384: str

    def fetch(self) -> Path:
        def checked() -> bytes:
            if _sha384(content := _from_npm(self)) != self.sha384:
                raise PluginError(f"{self.path} of {self.package} does not have the hash that is pinned for it")
            return content

        return cached(Path(self.path).name, [self.sha384], checked)

    def on_cdn(self) -> dict[str, str]:
        return {"src": f"https://cdn.jsdelivr.net/npm/{self.package}/{self.path}", "integrity": f"sha384-{self.sha384}"}


def npm_files(purpose: str) -> dict[str, NpmFile]:
    return {name: NpmFile(**pin) for name, pin in json.loads(NPM_PINS.read_text())[purpose].items()}


def wheels(requirements: Path = WHEEL_PINS) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--retries", "1", *_PLATFORM]
        done = subprocess.run([*command, "-r", requirements, "-d", folder], capture_output=True, text=True)
        if "DO NOT MATCH THE HASHES" in done.stderr:
            raise PluginError(done.stderr)
        if done.returncode:
            raise Unavailable(f"pip could not download the wheels that {requirements.name} names")
        return {path.name: path.read_bytes() for path in sorted(Path(folder).glob("*.whl"))}


def _from_npm(file: NpmFile) -> bytes:
    if (tarball := _tarball(file.package)) is None:
        raise Unavailable(f"npm is missing, or could not get {file.package}")
    with tarfile.open(fileobj=io.BytesIO(tarball)) as archive:
        member = archive.extractfile(f"package/{file.path}")
        assert member is not None
        return member.read()


@cache
def _tarball(package: str) -> bytes | None:
    if (npm := shutil.which("npm")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", package, "--ignore-scripts", "--fetch-retries=0"]
        if subprocess.run(command, cwd=folder, capture_output=True).returncode:
            return None
        return next(Path(folder).glob("*.tgz")).read_bytes()


def _sha384(content: bytes) -> str:
    return base64.b64encode(hashlib.sha384(content).digest()).decode()


def _pin_again() -> None:
    pins = json.loads(NPM_PINS.read_text())
    for pin in (pin for of_purpose in pins.values() for pin in of_purpose.values()):
        pin["sha384"] = _sha384(_from_npm(NpmFile(**pin)))
    NPM_PINS.write_text(json.dumps(pins, indent=2) + "\n")

    unhashed = re.sub(r" --hash=\S+", "", WHEEL_PINS.read_text())
    with tempfile.TemporaryDirectory() as folder:
        (requirements := Path(folder) / WHEEL_PINS.name).write_text(unhashed)
        by_name = {name.split("-")[0].replace("_", "-"): wheel for name, wheel in wheels(requirements).items()}

    def hashed(line: re.Match[str]) -> str:
        return f"{line[0]} --hash=sha256:{hashlib.sha256(by_name[line[1]]).hexdigest()}"

    WHEEL_PINS.write_text(re.sub(r"(?m)^([\w-]+)==.*", hashed, unhashed))


if __name__ == "__main__":
    _pin_again()
