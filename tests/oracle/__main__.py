"""Write pinned.csv anew, from the C++ harness."""

import sys
import tempfile
from pathlib import Path

from tests.oracle.cases import PINNED, ask, write_pinned
from tests.oracle.original import AVAILABLE, NEEDS, Original

if not AVAILABLE:
    sys.exit(NEEDS)
with tempfile.TemporaryDirectory() as folder:
    write_pinned(ask(Original(Path(folder))))
print(f"Wrote {PINNED}")
