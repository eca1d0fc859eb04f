"""A file's text, whatever its compression and encoding."""

import codecs
import gzip
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from .._util import atomic_paths
from ..data import DataError
from . import _limits

_GZIP_MARK = b"\x1f\x8b"
# The UTF-32 marks come first, because one of them begins with a UTF-16 mark.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_KINDS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet workbook; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet workbook; save it as CSV",
    b"Rar!\x1a": "a RAR archive; unpack it",
    b"7z\xbc\xaf": "a 7z archive; unpack it",
    b"\xfd7zXZ": "compressed with xz; unpack it, or use gzip",
    b"BZh91AY": "compressed with bzip2; unpack it, or use gzip",
    b"{\\rtf": "rich text; save it as plain text",
    b"version https://git-lfs": "a Git LFS pointer; fetch the file that it stands for",
}


def read_bytes(path: Path) -> bytes:
    """A file's content, decompressed if it is gzip, whatever its name."""
    content = path.read_bytes()
    if not content.startswith(_GZIP_MARK):
        return content
    try:
        with gzip.open(path) as stream:
            # Seeking discards what it inflates, so a file that is too large costs no memory.
            stream.seek(_limits.MAX_DECOMPRESSED_BYTES)
            if stream.read(1):
                raise DataError(
                    f"it decompresses to more than {_limits.MAX_DECOMPRESSED_BYTES:,} bytes, "
                    "the limit for gzip; if that is meant, decompress it first",
                    path,
                )
        return gzip.decompress(content)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the gzip data is cut short or damaged ({error})", path) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """A data file's text, with its line ends as they are."""
    return decode(read_bytes(path), path, encoding)


def decode(content: bytes, path: Path, encoding: str | None = None) -> str:
    """Text in the encoding given, else by its byte-order mark, else UTF-8, else Windows-1252."""
    for mark, kind in _OTHER_KINDS.items():
        if content.startswith(mark):
            raise DataError(f"this file is {kind}", path)
    encoding = encoding or _evident_encoding(content)
    try:
        text = content.decode(encoding) if encoding else _decode_unmarked(content)
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        cause = f"the text is not {encoding or 'UTF-8 or Windows-1252'}; name it with encoding="
        raise DataError(cause, path, line) from None
    # Old DOS tools end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if not text or text.isspace():
        raise DataError("the file is empty", path)
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise DataError("there is a zero byte: the file is damaged, or is not text", path, line)
    return text


def _evident_encoding(content: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    zeros = [byte == 0 for byte in content[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else None


def _decode_unmarked(content: bytes) -> str:
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252")


def split_lines(text: str) -> list[str]:
    """Lines ended by LF, CRLF or CR. `str.splitlines` would also split at characters of names."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def write_texts(files: Mapping[Path, Iterable[str]]) -> None:
    """Write each file's pieces as UTF-8, gzipped after .gz. All are replaced, or none."""
    with atomic_paths(list(files)) as temporaries:
        for temporary, (path, pieces) in zip(temporaries, files.items(), strict=True):
            with temporary.open("wb") as file:
                _write_pieces(file, pieces, is_packed=path.suffix.lower() == ".gz")


def _write_pieces(file: BinaryIO, pieces: Iterable[str], is_packed: bool) -> None:
    encoded = (piece.encode() for piece in pieces)
    if not is_packed:
        file.writelines(encoded)
        return
    # With no name and no time in the header, the same data gives the same bytes.
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
        packed.writelines(encoded)
