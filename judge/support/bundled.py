"""Where the datasets and submissions that ship with the judge are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = PACKAGE if (PACKAGE / "datasets").is_dir() else PACKAGE.parent
DATASETS = _ROOT / "datasets"
SUBMISSIONS = _ROOT / "submissions"
