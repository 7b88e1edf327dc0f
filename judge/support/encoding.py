"""From the bytes of a user's file to text."""

from collections.abc import Collection

# What Windows saves in, by the language of the system. Left to choose among all encodings, the
# detector misreads more short texts.
_EVERYWHERE = ("ascii", "utf-8", "cp874", "cp932", "cp949", "gb18030", "big5hkscs", "cp1258")
FILE_ENCODINGS = (
    *_EVERYWHERE,
    *("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{page}" for page in range(1250, 1258)),
)
ZIP_NAME_ENCODINGS = (*_EVERYWHERE, "cp737", "cp850", "cp852", "cp857", "cp862", "cp866")


def decode(data: bytes, among: Collection[str] = FILE_ENCODINGS) -> str:
    """Bytes that do not fit the encoding are spelt out, so that texts which differ still differ."""
    return data.decode(encoding_of(data, among), "backslashreplace")


def encoding_of(data: bytes, among: Collection[str] = FILE_ENCODINGS) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=among,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"
