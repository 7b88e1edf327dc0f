"""The original C++ harness, built around scorers.cpp."""

import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support import SHARED

AVAILABLE = SHARED.is_dir() and shutil.which("g++")
NEEDS = "the original harness needs ../shared and g++"


class Outcome(NamedTuple):
    score: str
    calls: int
    digest: int


class Original:
    def __init__(self, folder):
        self.program = folder / "original"
        scorers = Path(__file__).with_name("scorers.cpp")
        subprocess.run(["bash", SHARED / "reference/build", scorers, self.program], check=True)

    def run(self, scorer, text, seed=19260817, folds=10, max_calls=10**6):
        """None where the original has no defined result."""
        settings = {"SCORER": scorer, "SEED": seed, "FOLDS": folds, "MAX_CALLS": max_calls}
        environment = {name: str(value) for name, value in settings.items()}
        done = subprocess.run(
            self.program, input=text, env=environment, capture_output=True, text=True, timeout=60
        )
        if done.returncode:
            return None
        return Outcome(done.stdout.strip(), *map(int, done.stderr.split()))
