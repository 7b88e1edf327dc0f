"""What happens when a submission imports: helpers, the allowed list, and seeded randomness."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence
    from types import FrameType, ModuleType
    from typing import Any

SEED = 0
"""Not the run's seed, which may be a hidden test's secret."""
_ALL_FILES = "handed_in"
"""A package that holds all the student's files, so that they can import each other with a dot."""


def package_of(file: str) -> str:
    return ".".join([_ALL_FILES, *file.split("/")[:-1]])


class Importer:
    """The first finder on `sys.meta_path`, and the loader of the student's own files."""

    def __init__(
        self,
        files: Collection[str],
        entry: str,
        allowed: Collection[str] | None,
        execute: Callable[[str, ModuleType], None],
        show_life: Callable[[], None],
    ) -> None:
        self._files, self._allowed = files, allowed
        self._execute, self._show_life = execute, show_life
        folders = [entry[: end + 1] for end, character in enumerate(entry) if character == "/"]
        self._folders = [*reversed(folders), ""]
        """Where a helper is looked for: beside the entry, and then in each folder above."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        self._show_life()  # Importing pandas can take longer than one call may.
        if name in ("random", "numpy.random"):
            return _seeded(PathFinder.find_spec(name, path))
        package = name.partition(".")[0]
        if package in sys.stdlib_module_names or package.startswith("_sysconfigdata"):
            return None
        if helper := self._helper(name):
            return helper
        if self._allowed is not None and package not in self._allowed and self._student_asks():
            allowed = ", ".join(["the standard library", *self._allowed])
            raise NotAllowed(f"importing {package} is not allowed here; you may use {allowed}")
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__spec__ and module.__spec__.origin:
            self._execute(module.__spec__.origin, module)

    def _helper(self, name: str) -> ModuleSpec | None:
        loader: Any = self
        path = name.replace(".", "/")
        if name.partition(".")[0] == _ALL_FILES:
            stems = [path.partition("/")[2]]
        else:
            stems = [folder + path for folder in self._folders]
        for stem in stems:
            for file in (f"{stem}.py", f"{stem}.ipynb"):
                if file in self._files and len(self._files) > 1:
                    return ModuleSpec(name, loader, origin=file)
            if not stem or any(file.startswith(f"{stem}/") for file in self._files):
                origin = f"{stem}/__init__.py" if f"{stem}/__init__.py" in self._files else None
                return ModuleSpec(name, loader, origin=origin, is_package=True)
        return None

    def _student_asks(self) -> bool:
        """Directly or through the standard library. An allowed package may import what it needs.

        This only words the refusal. What enforces it is that the package's files cannot be read.
        """
        frame = sys._getframe(2)
        while frame.f_back and _is_standard(frame):
            frame = frame.f_back
        return frame.f_code.co_filename in self._files or frame.f_code.co_filename == "<string>"


def _is_standard(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in sys.stdlib_module_names


class NotAllowed(ImportError):
    """An ImportError, so that `try: import scipy` falls back as it would without scipy."""


def _seeded(spec: ModuleSpec | None) -> ModuleSpec | None:
    """Seed a generator as soon as it is imported. Importing it up front would cost every run."""
    if spec is None:
        return None
    loader: Any = spec.loader
    execute = loader.exec_module

    def execute_and_seed(module: Any) -> None:
        execute(module)
        module.seed(SEED)
        if module.__name__ == "numpy.random":
            import random

            # Where `default_rng()` gets a seed when it is given none.
            module.bit_generator.randbits = random.Random(SEED).getrandbits

    loader.exec_module = execute_and_seed
    return spec
