"""Data sets that load by name: the bundled samples, and public sets fetched on first use."""

import logging
import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..data import DataError

if TYPE_CHECKING:
    import pandas as pd

_logger = logging.getLogger("pymulan")

_HERE = Path(__file__).parent
_TIMEOUT_SECONDS = 30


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
        if home and (path := Path(home).expanduser() / self.folder / file_name).is_file():
            return path
        return None

    def _cache_folder(self) -> Path:
        import pooch

        home = os.environ.get("PYMULAN_CACHE") or pooch.os_cache("pymulan")
        return Path(home).expanduser() / self.folder

    def _from_cache(self, file_name: str) -> Path:
        import pooch

        folder = self._cache_folder()
        path, url, checksum = folder / file_name, f"{self.url}/{file_name}", self.sha256[file_name]
        if path.is_file() and pooch.file_hash(path) == checksum:
            return path
        notice = "downloading %s into %s. Credit: %s. %s"
        _logger.warning(notice, self.name, folder, self.credit, self.terms)
        remedy = f"put a copy in $PYMULAN_DATA/{self.folder}/"
        try:
            downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            pooch.retrieve(url, f"sha256:{checksum}", file_name, folder, downloader=downloader)
        except OSError as error:
            raise OSError(
                f"cannot download {self.name} from {url} ({_reason(error)}); "
                f"try again with a network, or {remedy}"
            ) from error
        except ValueError as error:
            cause = f"the download from {url} fails its SHA-256 check; try again, or {remedy}"
            raise DataError(cause) from error
        return path


def _reason(error: OSError) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"the server answered {response.status_code}"
    return f"{error.strerror}: {error.filename}" if error.filename else "no connection"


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
