"""Writing a file whole."""

import os
import shutil
from pathlib import Path

from judge.messages import Message
from judge.support.errors import InputError


def write_atomically(path: Path, data: bytes | str) -> None:
    """Leave either the old file or the whole new one, even after `kill -9`. Text is UTF-8.

    Missing folders are made. Raises InputError if the file cannot be written.
    """
    if isinstance(data, str):
        data = data.encode(errors="backslashreplace")
    unfinished = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, unfinished)
                file.write(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        failed = Message("support.cannot_write", path=path, reason=error.strerror)
        hint = Message("support.open_elsewhere") if os.name == "nt" else None
        raise InputError(Message.joined(failed, hint)) from None


def files_in(folder: Path, prefix: str = "") -> dict[str, Path]:
    """By their paths from the folder. Hidden files, and links that lead out, are left out."""
    found, real = {}, folder.resolve()
    for path in folder.rglob("*"):
        inner = path.relative_to(folder)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in inner.parts)
        if path.is_file() and not is_hidden and path.resolve().is_relative_to(real):
            found[prefix + inner.as_posix()] = path
    return found
