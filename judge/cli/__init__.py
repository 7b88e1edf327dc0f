"""The `judge` command: one file per subcommand, each of which parses, calls and prints."""

import gc
import os


def main() -> None:
    # The judge does no linear algebra, and starting OpenBLAS's threads slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and trees make many objects and almost no cycles.
    gc.set_threshold(300_000)
    # Once glibc has freed a block this large, it reuses numpy's memory instead of unmapping it.
    bytes(31 << 20)
    from judge.cli.group import run

    try:
        run()
    finally:
        gc.freeze()  # Spares the interpreter a last search for garbage.
