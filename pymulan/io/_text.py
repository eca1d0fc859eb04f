"""A file's text, whatever its compression and encoding."""

import gzip
import io
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TextIO

from .._util import atomic_paths
from ..data import DataError
from . import _limits

_GZIP_MARK = b"\x1f\x8b"
_BYTE_ORDERS = ("", "-le", "-be")
_UNICODE = ("utf-8", "utf-8-sig", *(f"utf-{n}{order}" for n in (16, 32) for order in _BYTE_ORDERS))
_WESTERN = "cp1252"
_ALPHABETIC = (_WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257")
_EAST_ASIAN = ("gb18030", "cp932", "cp949", "big5")
_LEAST_CONFIDENCE = 0.05
# The Latin code pages share most letters, so on Western text another often leads by a little.
_PRIORS: dict[str | None, float] = {_WESTERN: 1.5}
_PIECE = 1 << 20


@dataclass(frozen=True)
class Text:
    """A file's text, and the encoding in which it is read. Plain ASCII is not held, but reread."""

    path: Path
    encoding: str
    decoded: str | None = None

    @property
    def content(self) -> str:
        """All of it, with its line ends as they are."""
        return self.decoded or self.path.read_bytes().decode()

    @cached_property
    def start(self) -> str:
        """Enough of it to tell its format."""
        if self.decoded:
            return self.decoded[:_PIECE]
        with self.path.open("rb") as file:
            return file.read(_PIECE).decode()

    def open(self) -> TextIO:
        """A stream whose lines end in LF."""
        if self.decoded:
            return io.TextIOWrapper(io.BytesIO(self.decoded.encode()), "utf-8")
        return self.path.open(encoding="utf-8")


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


def read_text(path: Path, encoding: str | None = None, declared: str | None = None) -> Text:
    """Any text file, in the encoding given or else in the one that chardet finds.

    An encoding that was only `declared` is the one candidate beside Unicode, since editors change
    a file's encoding but not its declaration.
    """
    if encoding in (None, "utf-8") and _is_plain_ascii(path):
        return Text(path, "utf-8")
    content = read_bytes(path)
    encoding = encoding or _detected(content, path, declared)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DataError(f"the text is not {encoding}; name it with encoding=", path, line) from None

    # Old DOS tools end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if not text or text.isspace():
        raise DataError("the file is empty", path)
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise DataError("there is a zero byte: the file is damaged, or is not text", path, line)
    return Text(path, encoding, text)


def _is_plain_ascii(path: Path) -> bool:
    """Whether `read_text` would have nothing to decode, remove or refuse. A pipe is read once."""
    if not path.is_file():
        return False
    has_words = False
    with path.open("rb") as file:
        while piece := file.read(_PIECE):
            if not piece.isascii() or b"\0" in piece or b"\x1a" in piece:
                return False
            has_words = has_words or not piece.decode().isspace()
    return has_words


def _detected(content: bytes, path: Path, declared: str | None) -> str:
    import chardet

    # Rows of digits would drown the few words of a table.
    lines = content.splitlines(keepends=True)
    telling = b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    try:
        guesses = chardet.detect_all(
            telling,
            ignore_threshold=True,
            max_bytes=len(telling) + 1,
            include_encodings=_UNICODE + ((declared,) if declared else _ALPHABETIC + _EAST_ASIAN),
            no_match_encoding=None,
            compat_names=False,
        )
    except ValueError:
        raise DataError(f"the XML declares the unknown encoding {declared!r}", path) from None
    found = max(guesses, key=lambda guess: guess["confidence"] * _PRIORS.get(guess["encoding"], 1))
    encoding = found["encoding"]
    if encoding is None:
        raise DataError(
            f"this file is damaged, or is not text ({found['mime_type']}); unpack an archive, "
            "save a workbook as .xlsx or CSV, or name the file's format= or the text's encoding=",
            path,
        )
    if declared or encoding in _UNICODE or found["confidence"] >= _LEAST_CONFIDENCE:
        return encoding
    if telling.decode(encoding, "replace") != telling.decode(_WESTERN, "replace"):
        raise DataError(
            f"its encoding is in doubt; save it as UTF-8, or pass encoding={encoding} if that "
            f"guess is right, or encoding={_WESTERN} for Western European text",
            path,
        )
    return encoding


def split_lines(text: str) -> list[str]:
    """Lines ended by LF, CRLF or CR. `str.splitlines` would also split at characters of names."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def write_texts(files: Mapping[Path, Iterable[str]]) -> None:
    """Write each file's pieces as UTF-8, gzipped after .gz. All are replaced, or none."""
    with atomic_paths(list(files)) as temporaries:
        for temporary, (path, pieces) in zip(temporaries, files.items(), strict=True):
            encoded = (piece.encode() for piece in pieces)
            with temporary.open("wb") as file:
                if path.suffix.lower() == ".gz":
                    # With no name and no time in the header, the same data gives the same bytes.
                    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                        packed.writelines(encoded)
                else:
                    file.writelines(encoded)
