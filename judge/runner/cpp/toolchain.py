"""The compiler, and a cache of what is the same for every submission."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from judge.support.errors import JudgeError

PRELUDE = Path(__file__).with_name("prelude.h")
DRIVER = Path(__file__).with_name("driver.cpp")

# The first three are the original's. A global named `size`, for one, needs C++14.
FLAGS = ("-std=c++14", "-O2", "-w", "-fPIC", "-fvisibility=hidden", "-pthread", "-pipe")

_building = threading.Lock()


@dataclass(frozen=True)
class Toolchain:
    compiler: Path
    cache: Path
    """Holds the precompiled prelude and driver. Only the judge's own sources are compiled there."""

    @property
    def prefix(self) -> Path:
        return self.compiler.resolve().parent.parent


def find_toolchain(scratch: Path) -> Toolchain:
    """Builds the cache on first use; in `scratch`, if the user has nowhere to keep one."""
    found = shutil.which("g++")
    if not found or sys.platform == "win32":
        raise JudgeError(
            "judging C++ needs g++ on Linux or macOS, and this machine has none on its PATH. "
            "This is not the submission's fault; on Debian or Ubuntu, run: sudo apt install g++"
        )
    compiler = Path(found).absolute()
    identity = compiler.resolve(), compiler.stat().st_mtime_ns, FLAGS
    key = hashlib.sha256(ascii(identity).encode() + PRELUDE.read_bytes() + DRIVER.read_bytes())
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    with _building:
        try:
            return _built(
                Toolchain(compiler, home.absolute() / "split-judge" / key.hexdigest()[:16])
            )
        except OSError:
            return _built(Toolchain(compiler, scratch / "cache"))


def _built(toolchain: Toolchain) -> Toolchain:
    cache = toolchain.cache
    if (cache / "driver.o").exists() and (cache / "prelude.h.gch").exists():
        return toolchain
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.parent) as folder:
        header = ["-x", "c++-header", str(PRELUDE), "-o", "prelude.h.gch"]
        for arguments in (header, ["-O3", "-c", str(DRIVER), "-o", "driver.o"]):
            command = [str(toolchain.compiler), *FLAGS, *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
            if done.returncode:
                raise JudgeError(
                    f"{toolchain.compiler} cannot compile the judge's own code; C++ submissions "
                    f"need GCC, for <bits/stdc++.h>:\n{done.stderr[:1000]}"
                )
        for built in Path(folder).iterdir():
            built.replace(cache / built.name)  # Whole, even if another judge is doing the same.
    return toolchain
