"""From the bytes of a user's file to text."""


def decode(data: bytes, encoding: str | None = None) -> str:
    import chardet

    return data.decode(encoding or chardet.detect(data)["encoding"] or "utf-8", "replace")
