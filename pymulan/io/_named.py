"""Data sets that load by name: the bundled samples, and public sets fetched on first use."""

import hashlib
import logging
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._util import atomic_path, user_path
from ..data import DataError

if TYPE_CHECKING:
    import pandas as pd

_logger = logging.getLogger("pymulan")

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class NamedSet:
    """A data set's files by their role: "whole", "train", "test" or "xml".

    A public set's files stand at `url`, and in `folder` of $PYMULAN_DATA or of the cache.
    """

    name: str
    folder: str
    files: dict[str, str]
    about: str
    credit: str
    terms: str
    url: str | None = None
    sha256: dict[str, str] = field(default_factory=dict)
    trailing_targets: int | None = None

    def data_paths(self, split: str | None) -> list[Path]:
        """The file of one part, or those that together hold all rows."""
        if split is None:
            roles = ["whole"] if "whole" in self.files else ["train", "test"]
            return [self.path(role) for role in roles]
        if split not in self.files:
            raise DataError(f"{self.name} has no given split; use cross-validation or a holdout")
        return [self.path(split)]

    def local_paths(self) -> list[Path]:
        """Where the files are, or would be put."""
        return [self._own_copy(name) or self._cache_folder() / name for name in self.files.values()]

    def path(self, role: str) -> Path:
        """Where one of the files is, after downloading it if need be."""
        return self._own_copy(self.files[role]) or self._from_cache(self.files[role])

    def _own_copy(self, file_name: str) -> Path | None:
        home = _HERE / "samples" if self.url is None else os.environ.get("PYMULAN_DATA")
        if home and (path := user_path(home) / self.folder / file_name).is_file():
            return path
        return None

    def _cache_folder(self) -> Path:
        from platformdirs import user_cache_dir

        home = os.environ.get("PYMULAN_CACHE") or user_cache_dir("pymulan")
        return user_path(home) / self.folder

    def _from_cache(self, file_name: str) -> Path:
        folder = self._cache_folder()
        path = folder / file_name
        with _advice_on_cache():
            if path.is_file() and _checksum(path) == self.sha256[file_name]:
                return path
            folder.mkdir(parents=True, exist_ok=True)
        notice = "downloading %s into %s. Credit: %s. %s"
        _logger.warning(notice, self.name, folder, self.credit, self.terms)
        content = self._download(file_name)
        with _advice_on_cache(), atomic_path(path) as temporary:
            temporary.write_bytes(content)
        return path

    def _download(self, file_name: str) -> bytes:
        from ._download import download

        url = f"{self.url}/{file_name}"
        try:
            return download(url, self.sha256[file_name])
        except (OSError, DataError) as error:
            kind = DataError if isinstance(error, DataError) else OSError
            raise kind(
                f"cannot download {self.name} from {url} ({error}); "
                f"try again, or put a copy in $PYMULAN_DATA/{self.folder}/"
            ) from error


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@contextmanager
def _advice_on_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"cannot use the cache of data sets ({error}); set PYMULAN_CACHE to another folder"
        ) from error


@cache
def named_sets() -> dict[str, NamedSet]:
    """Every set that loads by name, the samples first."""
    catalogue = tomllib.loads((_HERE / "named_sets.toml").read_text(encoding="utf-8"))
    folders = sorted(path.parent for path in _HERE.glob("samples/*/*.xml"))
    samples = {folder.name: _sample(folder, catalogue["samples"]) for folder in folders}
    public = catalogue["public"].items()
    return samples | {name: _public(name, entry, catalogue["sources"]) for name, entry in public}


def _sample(folder: Path, descriptions: dict[str, str]) -> NamedSet:
    name = folder.name
    endings = {"whole": ".arff", "train": "-train.arff", "test": "-test.arff", "xml": ".xml"}
    files = {role: name + end for role, end in endings.items() if (folder / (name + end)).is_file()}
    about = descriptions.get(name, "")
    return NamedSet(name, name, files, about, "synthetic, part of pymulan", "GPL-3.0-or-later")


def _public(name: str, entry: dict[str, Any], sources: dict[str, Any]) -> NamedSet:
    source = sources[entry["source"]]
    files = {role: entry[role] for role in ("whole", "train", "test", "xml") if role in entry}
    return NamedSet(
        name,
        folder=entry.get("folder", name),
        files={role: file_name for role, (file_name, _) in files.items()},
        about=entry["about"],
        credit=entry["credit"],
        terms=source["terms"],
        url="/".join(filter(None, [source["url"], entry.get("path")])),
        sha256=dict(files.values()),
        trailing_targets=entry.get("trailing_targets"),
    )


def list_datasets() -> "pd.DataFrame":
    """The data sets that `load` knows by name, one a row. Nothing is downloaded.

    Returns
    -------
    pandas.DataFrame
        The columns are `name`, `about`, `bundled` (it comes with pymulan), `given_split` (it
        has its own training and test parts), `credit` and `terms`.

    Examples
    --------
    >>> list_datasets().query("bundled")["name"].sort_values().tolist()
    ['instruments', 'landscapes', 'outings', 'topics']
    """
    import pandas as pd

    return pd.DataFrame(
        {
            "name": named.name,
            "about": named.about,
            "bundled": named.url is None,
            "given_split": "train" in named.files,
            "credit": named.credit,
            "terms": named.terms,
        }
        for named in named_sets().values()
    )
