"""Model files: a zip archive of a JSON manifest and the model as skops saves it."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass
from importlib import import_module
from typing import Any

import sklearn
import skops.io
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from . import __version__
from ._expressions import expression_of
from ._files import PathLike, atomic_path
from ._typing import Estimator
from .catalogue._history import add_missing_parameters
from .data._features import Features

FORMAT = "pymulan-model"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 8 << 30

_MANIFEST = "manifest.json"
_MODEL = "model.skops"
_MAX_MANIFEST_BYTES = 256 << 20

_CONTAINERS = {
    "numpy.dtype",
    *(f"scipy.sparse._{by}.{by}_{kind}" for by in ("csr", "csc") for kind in ("array", "matrix")),
}

# Java's deserialisation can run code, as pickle can.
_UNSAFE = "pymulan_interop._java_model.JavaModel"


class ModelFileError(ValueError):
    """A file that cannot be loaded as a model: damaged, foreign, newer or untrusted."""


def save(model: Estimator, path: PathLike) -> None:
    """Write a fitted learner, base learner or pipeline to a file, atomically.

    >>> import pathlib, tempfile, pymulan as pm
    >>> path = pathlib.Path(tempfile.mkdtemp(), "outings.model")
    >>> save(pm.BinaryRelevance(pm.NaiveBayes()).build(pm.load("outings")), path)
    >>> load_model(path)
    BinaryRelevance(estimator=NaiveBayes())
    """
    check_is_fitted(model)
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "written_by": {"pymulan": __version__, "scikit-learn": sklearn.__version__},
        "learner": expression_of(model),
        "features": [asdict(attribute) for attribute in getattr(model, "attributes_", ())],
        "labels": list(getattr(model, "label_names_", ())),
    }
    content = skops.io.dumps(model)
    with (
        atomic_path(path) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        archive.writestr(_MODEL, content)


def load_model(path: PathLike, trusted: Iterable[str] = ()) -> Estimator:
    """Read a model that `save` wrote, without running any code from the file.

    Only pymulan's and scikit-learn's own types are accepted. If the file holds others, such as a
    Java model or a class of yours, the error names them; list those you trust in `trusted`.
    """
    content = _read_archive(path)
    allowed = {trusted} if isinstance(trusted, str) else set(trusted)
    try:
        types = skops.io.get_untrusted_types(data=content)
        refused = [name for name in types if name not in allowed and not _is_trusted(name)]
        model = None if refused else skops.io.loads(content, trusted=types)
    except Exception as error:  # skops raises whatever a malformed description leads to
        raise ModelFileError(
            f"{path}: the model in this file cannot be rebuilt: {error}. If it holds "
            "scikit-learn's estimators, use the version of it that manifest.json in the file names"
        ) from error
    if refused:
        raise ModelFileError(
            f"{path} holds types that could run code: {', '.join(refused)}. If you trust the "
            "file, name each in load_model(trusted=[...]), or with --trust"
        )
    if not hasattr(model, "get_params"):
        raise ModelFileError(f"{path} holds a {type(model).__name__}, not a model")
    add_missing_parameters(model)
    return model


def _read_archive(path: PathLike) -> bytes:
    with open(path, "rb") as file:
        is_zip = file.read(2) == b"PK"
        try:
            with zipfile.ZipFile(file) as archive:
                _check_manifest(path, json.loads(_unpack(archive, _MANIFEST, _MAX_MANIFEST_BYTES)))
                content = _unpack(archive, _MODEL, MAX_UNPACKED_BYTES)
            with zipfile.ZipFile(io.BytesIO(content)) as inner:
                _check_size(
                    path, sum(item.file_size for item in inner.infolist()), MAX_UNPACKED_BYTES
                )
        except ModelFileError:
            raise
        except KeyError:
            raise _foreign(path) from None
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            ValueError,
        ) as error:
            if not is_zip:
                raise _foreign(path) from None
            raise ModelFileError(f"{path} is truncated or damaged ({error})") from error
    return content


def _unpack(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    _check_size(str(archive.filename), archive.getinfo(name).file_size, limit)
    return archive.read(name)


def _check_size(path: PathLike, size: int, limit: int) -> None:
    if size > limit:
        raise ModelFileError(f"{path} unpacks to {size:,} bytes; the limit is {limit:,}")


def _check_manifest(path: PathLike, manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _foreign(path)
    version = manifest.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise ModelFileError(f"{path} is damaged: its format version is {version!r}")
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{path} has model format {version}, newer than the {FORMAT_VERSION} that pymulan "
            f"{__version__} reads; upgrade pymulan"
        )


def _foreign(path: PathLike) -> ModelFileError:
    return ModelFileError(
        f"{path} is not a pymulan model file; make one with `pymulan train` or pymulan.save"
    )


def _is_trusted(name: str) -> bool:
    """Whether a name is a class, never a function, that pymulan or scikit-learn defines."""
    if name in _CONTAINERS:
        return True
    module, _, attribute = name.rpartition(".")
    package = module.partition(".")[0]
    if package not in ("pymulan", "pymulan_interop", "sklearn") or name == _UNSAFE:
        return False
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError):
        return False
    if not isinstance(found, type) or found.__module__ != module:
        return False
    holds_state = is_dataclass(found) or issubclass(found, BaseEstimator | Features | tuple)
    return holds_state or package == "sklearn"
