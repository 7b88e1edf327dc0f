"""File names as their owners typed them, whichever system stored them."""

import os
import struct
import unicodedata
import zipfile
from collections.abc import Sequence

_KEEP = "backslashreplace"  # Names that differ must go on differing, even if we guess wrong.
_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
# What Windows' own zip tool writes names in, by the language of the system.
_CODE_PAGES = (
    *("cp850", "cp852", "cp857", "cp866", "cp737", "cp862", "cp874", "cp1258"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)


def member_names(infos: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Give a zip's names. Without the UTF-8 flag, zipfile takes every one for code page 437."""
    return _decode([_stored_name(info) for info in infos])


def folder_names(names: Sequence[str]) -> list[str]:
    """Give a folder's names, which an unpacking tool may have left in the zip's code page."""
    return _decode([os.fsencode(name) for name in names])


def _stored_name(info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _UTF8_FLAG:
        return info.filename.encode()
    extra = info.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        if field == _UNICODE_PATH_FIELD and size > 5:
            return extra[9 : 4 + size]  # After the field's version and checksum.
        extra = extra[4 + size :]
    return info.orig_filename.encode("cp437")


def _decode(names: Sequence[bytes]) -> list[str]:
    legacy = {name for name in names if not _is_utf8(name)}
    page = _code_page(sorted(legacy)) if legacy else "utf-8"
    return [
        unicodedata.normalize("NFC", name.decode(page if name in legacy else "utf-8", _KEEP))
        for name in names
    ]


def _is_utf8(name: bytes) -> bool:
    return name.decode(errors="ignore").encode() == name


def _code_page(names: Sequence[bytes]) -> str:
    import chardet

    guess = chardet.detect(
        b"\n".join(names), include_encodings=_CODE_PAGES, no_match_encoding="cp850"
    )
    return guess["encoding"] or "cp850"
