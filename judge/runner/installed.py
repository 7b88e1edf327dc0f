"""Where the installed packages are, and which of them an allowed package cannot do without."""

import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from judge.support.bundled import DATASETS, PACKAGE, SUBMISSIONS


def package_folders() -> list[str]:
    """The rest of `sys.path` may hold anything."""
    folders = (Path(entry) for entry in sys.path)
    return [str(f.resolve()) for f in folders if f.name in ("site-packages", "dist-packages")]


def file_view(imports: tuple[str, ...] | None = None) -> dict[str, Any]:
    """The part of a job that settles which files a worker can read."""
    folders = tuple(folder for folder in package_folders() if Path(folder).is_dir())
    changed = tuple(Path(folder).stat().st_mtime_ns for folder in folders)
    return {
        "packages": folders,
        "changed": changed,  # So that whatever is cached by view follows a `pip install`.
        "readable": None if imports is None else _with_requirements(imports, folders, changed),
        "hidden": tuple(str(path) for path in (PACKAGE, DATASETS, SUBMISSIONS)),
    }


@cache
def _with_requirements(
    packages: tuple[str, ...], folders: tuple[str, ...], changed: object
) -> frozenset[str]:
    """Names of entries in the folders, up to the first dot: `numpy` covers `numpy.libs`."""
    from importlib.metadata import Distribution, distributions

    def names_in(distribution: Distribution) -> set[str]:
        files = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or ""
        return set(re.findall(r"^[^/.,\n]+", files, re.MULTILINE)) - {"__pycache__"}

    names, required = set(packages), set()
    pending = [d for d in distributions(path=list(folders)) if names_in(d).intersection(packages)]
    while pending:
        distribution = pending.pop()
        names |= names_in(distribution)
        for requirement in distribution.requires or ():
            name = re.split(r"[^\w.-]", requirement)[0]
            if name not in required and not re.search(r"\bextra\s*==", requirement):
                required.add(name)
                pending += distributions(name=name, path=list(folders))
    return frozenset(names)
