"""Writing files so that they are either whole or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def atomic_paths(destinations: Sequence[PathLike]) -> Iterator[list[Path]]:
    """Yield temporary paths that replace the destinations once the block has written them all.

    Each ends in its destination's name, for writers that choose a format by suffix.
    """
    targets = [_checked_target(destination) for destination in destinations]
    temporaries = [path.with_name(f".{secrets.token_hex(4)}.{path.name}") for path in targets]
    try:
        yield temporaries
        for temporary, target in zip(temporaries, targets, strict=True):
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
        for temporary, target in zip(temporaries, targets, strict=True):
            temporary.replace(target)
    finally:
        for temporary in temporaries:
            temporary.unlink(missing_ok=True)


@contextmanager
def atomic_path(destination: PathLike) -> Iterator[Path]:
    """`atomic_paths` for one file."""
    with atomic_paths([destination]) as [temporary]:
        yield temporary


def _checked_target(destination: PathLike) -> Path:
    target = Path(destination).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {destination}: its folder does not exist")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {destination}: it is not an ordinary file")
    return target


def protect_inputs(inputs: Iterable[PathLike], outputs: Iterable[Path]) -> None:
    """Raise if an output cannot be written, or is one of the inputs under whatever name."""
    sources = [Path(source) for source in inputs if Path(source).exists()]
    for output in outputs:
        if _checked_target(output).exists() and any(map(output.samefile, sources)):
            raise FileExistsError(
                f"{output} is an input and would be replaced; choose another name"
            )


def write_text(destination: PathLike, text: str) -> None:
    """Write UTF-8 text atomically, with its line ends as given."""
    with atomic_path(destination) as path:
        path.write_text(text, encoding="utf-8", newline="")
