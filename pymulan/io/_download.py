"""Fetching a file whose checksum is known."""

import hashlib
import logging
import time

import requests

from ..data import DataError

_logger = logging.getLogger("pymulan")

_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = (1, 3)
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class _PassingError(OSError):
    """A fault that another try may not meet."""


def download(url: str, sha256: str) -> bytes:
    """A file's content. An OSError, or a DataError if it is another file, says what went wrong."""
    for pause in _PAUSE_SECONDS:
        try:
            return _fetch(url, sha256)
        except (_PassingError, DataError) as error:
            _logger.warning("%s: %s; trying again", url, error)
            time.sleep(pause)
    return _fetch(url, sha256)


def _fetch(url: str, sha256: str) -> bytes:
    with _response(url) as response:
        if not response.ok:
            kind = _PassingError if response.status_code in _PASSING_STATUSES else OSError
            raise kind(f"the server answered {response.status_code}")
        try:
            content = response.content
        except requests.RequestException as error:
            raise _PassingError("the transfer was cut short") from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise DataError("what arrived fails its SHA-256 check")
    return content


def _response(url: str) -> requests.Response:
    try:
        return requests.get(url, timeout=_TIMEOUT_SECONDS, stream=True)
    except requests.exceptions.SSLError as error:
        raise OSError(
            "TLS failed; behind a proxy that opens TLS, set REQUESTS_CA_BUNDLE to its certificate"
        ) from error
    except requests.exceptions.ProxyError as error:
        raise _PassingError("no connection through the proxy; check HTTPS_PROXY") from error
    except requests.Timeout as error:
        raise _PassingError(f"no answer in {_TIMEOUT_SECONDS} seconds") from error
    except requests.ConnectionError as error:
        raise _PassingError("no connection") from error
