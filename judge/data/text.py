"""From bytes to text."""

from judge.support.errors import InputError

# Left to choose among all encodings, a detector misreads a third of short tables.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]
_NAMES = {"gb18030": "GBK", "cp1252": "Windows-1252"}
_CONTROLS = frozenset(map(chr, [*range(1, 9), *range(14, 26)]))


def decode(source: str, data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, with `\\n` for every line end, and a note if its encoding is a guess."""
    notes = []
    if encoding is None:
        encoding = "utf_8" if _is_utf8(data) else _detect(data)
        if encoding in _NAMES:
            notes = [f"Read {source} as {_NAMES[encoding]}. If names look wrong, pass --encoding."]
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"--encoding: there is no text encoding named {encoding!r}.") from None
    except UnicodeError:
        raise _not_text(source) from None
    if sum(character in _CONTROLS for character in text[:500]) > 3:
        raise _not_text(source)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", ""), notes


def _is_utf8(data: bytes) -> bool:
    """Spares the usual file the detector's import."""
    try:
        return "\0" not in data.decode()[:4]
    except UnicodeError:
        return False


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return best.encoding if best else "utf_8"


def _not_text(source: str) -> InputError:
    return InputError(
        f"{source} is neither an xlsx workbook nor text that can be decoded. "
        "Save it as CSV or xlsx or, if it is text, name its encoding with --encoding."
    )
