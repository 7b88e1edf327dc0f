"""What a file holds, whatever its name: its packing, and its text."""

import io
import re

from judge.messages import Message
from judge.sheets.size_limits import MAX_FILE_BYTES, check_bytes
from judge.support.encoding import encoding_of
from judge.support.errors import InputError
from judge.support.spelling import option

GZIP_SIGNATURE = b"\x1f\x8b"
WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls


def gunzip(name: str, data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        # Seeking measures the content without keeping it.
        size = gzip.GzipFile(fileobj=io.BytesIO(data)).seek(MAX_FILE_BYTES + 1)
        check_bytes(name, size)
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise InputError(Message("sheets.damaged_gzip", source=name)) from None


def file_text(name: str, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with `\\n` for every line end, and its encoding if that was only a guess."""
    found = encoding or encoding_of(data)
    guess = "" if encoding or found.startswith(("ascii", "utf")) else found
    try:
        text = data.decode(found, "strict" if encoding else "backslashreplace")
    except (LookupError, UnicodeError):
        raise InputError(
            Message("sheets.wrong_encoding", source=name, option=option("encoding", encoding))
        ) from None
    if len(re.findall("[\x01-\x08\x0e-\x19]", text[:500])) > 3:
        raise InputError(Message("sheets.not_text", source=name))
    if "\r" in text:  # Much quicker than a search for two characters.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", ""), guess
