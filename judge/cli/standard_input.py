"""Whether standard input holds a command's dataset, told without reading from it.

It may as well hold a loop's list or the rest of a script, which must stay for its own reader.
"""

import os
import re
import stat
import sys
from contextlib import suppress

from judge.data.catalog import DEFAULT_DATASET
from judge.support.errors import InputError

_PEEK_BYTES = 1 << 16
_PIPELINE_SECONDS = 3.0
_LINES_OF_A_TABLE = 4
_NAMES_A_FILE = r"(?i)\.(py|ipynb|cpp|cc|zip|csv|arff|xlsx)\b"


def default_dataset() -> str:
    """A file that is redirected in, or else the default. Raises InputError for a piped table."""
    try:
        mode = os.fstat(0).st_mode
        if stat.S_ISREG(mode):  # With an offset, somebody else has begun to read it.
            return DEFAULT_DATASET if os.lseek(0, 0, os.SEEK_CUR) else "-"
        waiting = _peek(mode) if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) else b""
    except OSError:
        return DEFAULT_DATASET
    if waiting is None or (waiting and _is_table(waiting)):
        raise InputError(
            f"{'Something' if waiting is None else 'A table'} is piped in. To use it as the "
            f"dataset, pass --dataset -. To leave it unread, pass --dataset {DEFAULT_DATASET}."
        )
    return DEFAULT_DATASET


def _peek(mode: int) -> bytes | None:
    """What is waiting in a pipe. None if something is, but the system cannot show it."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        return bytes(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(0), _PEEK_BYTES)[0])
    import select

    if not select.select([0], [], [], _PIPELINE_SECONDS if _ends_a_pipeline() else 0)[0]:
        return b""
    if stat.S_ISSOCK(mode):
        import socket

        with socket.socket(fileno=os.dup(0)) as connection:
            return connection.recv(_PEEK_BYTES, socket.MSG_PEEK)
    if sys.platform != "linux":
        return None if os.fstat(0).st_size else b""
    import ctypes

    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as copy:
        ctypes.CDLL(None).tee(0, writing, ctypes.c_size_t(_PEEK_BYTES), os.SPLICE_F_NONBLOCK)
        os.close(writing)
        return copy.read()


def _ends_a_pipeline() -> bool:
    """Whether the pipe was made for this command, as in `curl ... | judge`, and is worth a wait.

    The parent holds a pipe that we merely inherited, or that it may never write to.
    """
    folder, parents = f"/proc/{os.getppid()}/fd", []
    with suppress(OSError):
        for entry in os.scandir(folder):
            with suppress(OSError):
                parents.append(entry.stat())
    return bool(parents) and not any(os.path.samestat(os.fstat(0), each) for each in parents)


def _is_table(opening: bytes) -> bool:
    """Whether most lines are rows of one length, which name no file and no command."""
    from shutil import which

    from judge.data.formats.content import GZIP_SIGNATURE, WORKBOOK_SIGNATURES, is_arff, is_libsvm
    from judge.data.formats.delimited import separator_of
    from judge.data.table import usual
    from judge.support.encoding import decode

    text = decode(opening)
    if (
        opening.startswith((GZIP_SIGNATURE, *WORKBOOK_SIGNATURES))
        or is_arff(text)
        or is_libsvm(text)
    ):
        return True
    lines = [line for line in text.splitlines() if line.strip()][:50]
    if len(lines) < _LINES_OF_A_TABLE:
        return False
    separator = separator_of("\n".join(lines)).strip(" ") or None
    rows = [re.sub('"[^"]*"', "x", line).split(separator) for line in lines]
    width = usual([len(row) for row in rows])
    even = [line for line, row in zip(lines, rows, strict=True) if len(row) == width > 1]
    data = [line for line in even if not (re.search(_NAMES_A_FILE, line) or which(line.split()[0]))]
    return 2 * len(data) > len(lines)
