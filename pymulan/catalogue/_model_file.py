"""Model files: a zip archive of a JSON manifest and the model as skops saves it."""

import io
import json
import logging
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import sklearn
import skops.io
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .. import __version__
from .._util import Estimator, PathLike, atomic_path, is_estimator, user_path, visible
from ..data import DataError
from ..io import read_bytes
from . import _mulan_models
from ._contents import misread_part, objects_in, with_plain_columns
from ._expressions import expression_of
from ._format_1 import upgrade
from ._history import add_missing_parameters
from ._imports import current_imports
from ._stored_types import is_trusted, present_module, stable_module, stable_name, with_modules

FORMAT = "pymulan-model"
FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 8 << 30

_MANIFEST = "manifest.json"
_MODEL = "model.skops"
_MAX_MANIFEST_BYTES = 256 << 20
_SMALL_MODEL_BYTES = 4 << 20
_JAVA_MARK = b"\xac\xed"
_GZIP_MARK = b"\x1f\x8b"

_UNSAVED = "the model cannot be saved"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class ModelFileError(ValueError):
    """A model that cannot be saved, or a file that is damaged, foreign, newer or untrusted."""

    def __str__(self) -> str:
        # It quotes names from a file that anyone may have written.
        return visible(super().__str__())


def save(model: Estimator, path: PathLike) -> None:
    """Write a fitted learner, base learner or pipeline to a file, atomically.

    Parameters
    ----------
    model : estimator
        The fitted model.
    path : str or path
        The file to write. One that exists is replaced.

    Raises
    ------
    ModelFileError
        `load_model` could not open the file: the model is too large, or holds something that
        cannot be stored, such as a lambda. Nothing is written.

    Examples
    --------
    >>> import pathlib, tempfile, pymulan as pm
    >>> path = pathlib.Path(tempfile.mkdtemp(), "outings.model")
    >>> save(pm.BinaryRelevance(pm.NaiveBayes()).build(pm.load("outings")), path)
    >>> load_model(path)
    BinaryRelevance(estimator=NaiveBayes())
    """
    check_is_fitted(model)
    content, types = _loadable_content(model)
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "written_by": {"pymulan": __version__, "scikit-learn": sklearn.__version__},
        "learner": expression_of(model),
        "features": [asdict(attribute) for attribute in getattr(model, "attributes_", ())],
        "labels": list(getattr(model, "label_names_", ())),
    }
    described = json.dumps(manifest, indent=1)
    _check_size("the list of the model's columns", len(described), _MAX_MANIFEST_BYTES)
    with (
        atomic_path(path) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        archive.writestr(_MANIFEST, described)
        archive.writestr(_MODEL, content, compresslevel=_compression_level(content))
    _say_what_loading_needs([name for name in types if not is_trusted(name)])


def _say_what_loading_needs(untrusted: list[str]) -> None:
    say, imported = logging.getLogger("pymulan.models").info, current_imports().types()
    if set(untrusted) & set(imported):
        say("note: to use this model, give `predict` the same --import")
    if others := [name for name in untrusted if name not in imported]:
        say("note: to load this model, trust %s", ", ".join(others))


def _compression_level(content: bytes) -> int:
    """Deflating a large model well would take most of the time, and weights hardly shrink."""
    if len(content) <= _SMALL_MODEL_BYTES:
        return zlib.Z_DEFAULT_COMPRESSION
    starts = range(0, len(content), len(content) // 64)
    sample = b"".join(content[start : start + 4096] for start in starts)
    shrinks = 2 * len(zlib.compress(sample)) < len(sample)
    return zlib.Z_BEST_SPEED if shrinks else zlib.Z_NO_COMPRESSION


def _loadable_content(model: Estimator) -> tuple[bytes, list[str]]:
    """The model as skops saves it, and its types, once it has been loaded from that on trial."""
    if not is_estimator(model):
        raise ModelFileError(f"{_UNSAVED}: a {type(model).__name__} has no get_params")
    try:
        model = with_plain_columns(model)
        if part := misread_part(model):
            raise ModelFileError(f"{_UNSAVED}: it holds {part}")
        return _dumped_and_tried(model)
    except (ModelFileError, MemoryError):
        raise
    except Exception as error:  # skops raises whatever an object that it does not know leads to
        part = _failing_part(model) or "it"
        raise ModelFileError(f"{_UNSAVED}: {part} could not be loaded again: {error}") from error


def _dumped_and_tried(value: Any) -> tuple[bytes, list[str]]:
    content = with_modules(skops.io.dumps(value), stable_module)
    _check_size(f"{_UNSAVED}: it", len(content), MAX_UNPACKED_BYTES)
    present, types = _in_present_names(content)
    _rebuilt(present, types, FORMAT_VERSION)
    return content, types


def _failing_part(model: Estimator) -> str | None:
    """The innermost attribute of an estimator that fails the trial by itself."""
    for estimator in filter(is_estimator, reversed(objects_in(model))):
        for name, value in vars(estimator).items():
            try:
                _dumped_and_tried(value)
            except Exception:
                return f"{type(estimator).__name__}.{name} (of type {type(value).__name__})"
    return None


def load_model(path: PathLike, trusted: Iterable[str] = ()) -> Estimator:
    """Read a model that `save` or Java Mulan wrote, without running any code from the file.

    Only pymulan's and scikit-learn's own types are accepted. If the file holds others, such as a
    `WekaClassifier` or a class of yours, the error names them; list those you trust in `trusted`.

    A file of Mulan's needs no Java, and may be gzipped. It can hold `BinaryRelevance`,
    `LabelPowerset`, `ClassifierChain` or `RAkEL` over `J48`, `NaiveBayes` or `SMO`, or `MLkNN`.
    The learner has the saved one's parameters, with `corrected=False`, and predicts as it did.

    Parameters
    ----------
    path : str or path
        The model file.
    trusted : str or list of str, default=()
        Further types to accept, by their full names. They may run code.

    Returns
    -------
    estimator
        The fitted model.

    Raises
    ------
    ModelFileError
        The file is damaged, is no model file, has a newer format, or holds untrusted types or a
        part of Mulan that cannot be read.
    """
    if stream := _java_stream(path):
        return _from_mulan(path, stream)
    allowed = {trusted} if isinstance(trusted, str) else set(trusted)
    allowed |= {*map(stable_name, allowed), *current_imports().types()}
    with _opened(path) as (version, content, types):
        refused = [name for name in types if name not in allowed and not is_trusted(name)]
        model = None if refused else _rebuilt(content, types, version)
    if refused:
        raise ModelFileError(
            f"{path} holds types that could run code: {', '.join(refused)}. If you trust the "
            "file, name each in load_model(trusted=[...]), or with --trust; or give --import the "
            "file that defines them"
        )
    if not hasattr(model, "get_params"):
        raise ModelFileError(f"{path} holds a {type(model).__name__}, not a model")
    return model


def _java_stream(path: PathLike) -> bytes | None:
    with open(user_path(path), "rb") as file:
        if file.read(2) not in (_JAVA_MARK, _GZIP_MARK):
            return None
    try:
        content = read_bytes(user_path(path))
    except DataError as error:
        raise ModelFileError(str(error)) from None
    return content if content.startswith(_JAVA_MARK) else None


def _from_mulan(path: PathLike, stream: bytes) -> Estimator:
    try:
        return _checked(_mulan_models.read_learner(stream))
    except _mulan_models.Unsupported as error:
        raise ModelFileError(
            f"{path} is a Java model that pymulan cannot read: it holds {error}. "
            "Train the learner again in pymulan"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # javaobj raises whatever a malformed stream leads to
        raise ModelFileError(f"{path} is a truncated or damaged Java model: {error}") from error


def untrusted_types(path: PathLike) -> list[str]:
    with _opened(path) as (_, _, types):
        return [name for name in types if not is_trusted(name)]


@contextmanager
def _opened(path: PathLike) -> Iterator[tuple[int, bytes, list[str]]]:
    """A file's format version, its model under today's names, and the types that it holds."""
    version, content = _read_archive(path)
    try:
        content, types = _in_present_names(content)
        yield version, content, types
    except Exception as error:  # skops raises whatever a malformed description leads to
        raise ModelFileError(
            f"{path}: the model in this file cannot be rebuilt: {error}. If it holds "
            "scikit-learn's estimators, use the version of it that manifest.json in the file names"
        ) from error


def _in_present_names(content: bytes) -> tuple[bytes, list[str]]:
    content = with_modules(content, present_module)
    return content, skops.io.get_untrusted_types(data=content)


def _rebuilt(content: bytes, types: list[str], version: int) -> Any:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".npz"):
                matrix = sparse.load_npz(io.BytesIO(archive.read(name)))
                if matrix.format in ("csr", "csc", "bsr"):
                    matrix.check_format()
    model = skops.io.loads(content, trusted=types)
    if version == 1:
        upgrade(objects_in(model))
    return _checked(model)


def _checked(model: Any) -> Any:
    """The model, brought up to date, with all the arrays checked that compiled code will follow."""
    for item in objects_in(model):
        has_state = hasattr(type(item), "_check_state")
        add_missing_parameters(item)
        if isinstance(item, BaseEstimator):
            # An estimator that is only another's parameter has none.
            has_state = has_state and "attributes_" in vars(item)
        if has_state:
            item._check_state()
    return model


def _read_archive(path: PathLike) -> tuple[int, bytes]:
    """The format version, and the model as skops saved it."""
    with open(user_path(path), "rb") as file:
        is_zip = file.read(2) == b"PK"
        try:
            with zipfile.ZipFile(file) as archive:
                manifest = json.loads(_unpack(archive, _MANIFEST, _MAX_MANIFEST_BYTES))
                version = _version(path, manifest)
                content = _unpack(archive, _MODEL, MAX_UNPACKED_BYTES)
            with zipfile.ZipFile(io.BytesIO(content)) as inner:
                size = sum(item.file_size for item in inner.infolist())
                _check_size(path, size, MAX_UNPACKED_BYTES)
        except ModelFileError:
            raise
        except KeyError:
            raise _foreign(path) from None
        except _DAMAGE as error:
            if not is_zip:
                raise _foreign(path) from None
            raise ModelFileError(f"{path} is truncated or damaged ({error})") from error
    return version, content


def _unpack(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    _check_size(str(archive.filename), archive.getinfo(name).file_size, limit)
    return archive.read(name)


def _check_size(what: PathLike, size: int, limit: int) -> None:
    if size > limit:
        raise ModelFileError(f"{what} unpacks to {size:,} bytes; the limit is {limit:,}")


def _version(path: PathLike, manifest: Any) -> int:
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
    return version


def _foreign(path: PathLike) -> ModelFileError:
    return ModelFileError(
        f"{path} is not a pymulan model file, nor one that Java Mulan saved; "
        "make one with `pymulan train` or pymulan.save"
    )
