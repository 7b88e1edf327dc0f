"""Which files a confined process may use: libraries, and never the judge's own package."""

from __future__ import annotations

import os
import sys
from itertools import chain

from judge.runner.confinement.landlock import EXECUTE, LIST, READ, READ_FILE, WRITE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Rules = Iterator[tuple[str, int]]

_SYSTEM_FILES = (
    "/dev/null",
    "/dev/random",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/usr/share/zoneinfo",
    "/usr/share/locale",
)


def for_python(job: dict[str, Any]) -> Rules:
    """Call it while `sys.path` holds only the standard library."""
    folders = [*sys.path, *job["packages"]]
    # A folder of packages may lie inside the standard library, and hold another copy of the judge.
    hidden = [f"{folder}/{name}" for folder in folders for name in ("site-packages", "judge")]
    return chain(
        _libraries(job, [sys.base_prefix], READ), _all_but(folders, hidden + job["hidden"], READ)
    )


def for_native(job: dict[str, Any]) -> Rules:
    yield job["library"], READ_FILE
    yield from _libraries(job, [sys.base_prefix, job["toolchain"]], READ)


def for_compiler(job: dict[str, Any]) -> Rules:
    yield job["scratch"], WRITE
    yield job["cache"], READ
    prefixes = {"/usr", job["toolchain"]}
    yield from _libraries(job, prefixes, READ | EXECUTE)
    for prefix in prefixes:
        # Cross and conda toolchains keep their headers in a folder named for the target.
        targets = [name for name in os.listdir(prefix) if "-linux-" in name]
        for name in ("bin", "include", "libexec", *targets):
            yield f"{prefix}/{name}", READ | EXECUTE


def _libraries(job: dict[str, Any], prefixes: Iterable[str], rights: int) -> Rules:
    """Shared libraries, but none of the Python installations that lie among them."""
    for path in _SYSTEM_FILES:
        yield path, READ
    prefixes = ("", "/usr", "/usr/local", *prefixes)
    folders = {os.path.realpath(f"{top}/{lib}") for top in prefixes for lib in ("lib", "lib64")}
    pythons = [f"{f}/{name}" for f in folders for name in _names(f) if name.startswith("python")]
    yield from _all_but(folders, pythons + job["hidden"], rights)
    for folder in filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":")):
        yield from ((f"{folder}/{name}", rights) for name in _names(folder) if ".so" in name)


def _all_but(paths: Iterable[str], hidden: Iterable[str], rights: int) -> Rules:
    """Landlock cannot deny, so a folder that holds something hidden is allowed entry by entry."""
    secrets = {os.path.realpath(path) for path in hidden if os.path.exists(path)}
    holders = {secret[:end] for secret in secrets for end, c in enumerate(secret) if c == "/"}
    pending = [os.path.realpath(path) for path in paths]
    while pending:
        path = pending.pop()
        if path in holders:
            yield path, LIST
            for entry in os.scandir(path):
                target = os.path.realpath(entry) if entry.is_symlink() else entry.path
                # A link to a folder further up would open everything around it.
                if target == entry.path or target.rstrip("/") not in holders:
                    pending.append(target)
        elif path not in secrets:
            yield path, rights


def _names(folder: str) -> list[str]:
    return os.listdir(folder) if os.access(folder, os.R_OK) and os.path.isdir(folder) else []
