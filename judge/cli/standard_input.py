"""Whether standard input holds a command's dataset."""

import os
import stat

from judge.data.catalog import DEFAULT_DATASET


def default_dataset() -> str:
    """A pipe does not count as a file redirected in: an idle one would hang the judge."""
    try:
        status = os.fstat(0)
    except OSError:
        return DEFAULT_DATASET
    return "-" if stat.S_ISREG(status.st_mode) else DEFAULT_DATASET
