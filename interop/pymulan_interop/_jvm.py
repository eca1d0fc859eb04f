"""The one Java virtual machine of a process: started on first use, and never stopped."""

import atexit
import logging
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from pymulan._util import PathLike

_HEAP = "PYMULAN_JAVA_HEAP"
_CLASS_PATH = "PYMULAN_JAVA_CLASSPATH"
_PACKAGES = "PYMULAN_WEKA_PACKAGES"
_SMALLEST_HEAP = 16 << 20
_OPTIONS = (
    "-Xrs",  # Ctrl-C stays Python's, so that it does not end a notebook's kernel.
    # Java fences the main thread's stack at this size, and OpenBLAS's solvers overrun the default.
    "-Xss16m",
    "-Djava.awt.headless=true",
    "-Dweka.packageManager.offline=true",
    # Weka's matrix library would warn that it found no native code.
    *(
        f"-Dcom.github.fommil.netlib.{library}=com.github.fommil.netlib.F2j{library}"
        for library in ("BLAS", "LAPACK", "ARPACK")
    ),
    # Weka's class loader needs the first and JPype the second; older runtimes know neither.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
)


@dataclass(frozen=True)
class _Settings:
    heap: str
    class_path: tuple[str, ...]
    packages: bool

    def check(self) -> None:
        # A heap that Java dislikes ends the whole process, so it must not get that far.
        size = re.fullmatch(r"([0-9]{1,6})([mg])", self.heap.lower())
        n_bytes = int(size[1]) << {"m": 20, "g": 30}[size[2]] if size else 0
        if self.heap and not _SMALLEST_HEAP <= n_bytes <= 1 << 43:
            raise ValueError(
                f"Java's heap (max_heap or ${_HEAP}) must be a size from 16m to 8192g, "
                f"such as 512m or 4g, not {self.heap!r}"
            )
        for entry in self.class_path:
            if not Path(entry.removesuffix("*")).exists():
                raise FileNotFoundError(f"{entry} is on Java's class path but does not exist")


@dataclass
class _Process:
    """What is known of this process's machine. Without `settings`, the user started it."""

    lock = threading.Lock()
    owner: int | None = None
    settings: _Settings | None = None


_process = _Process()


def start_jvm(
    max_heap: str | None = None,
    class_path: Sequence[PathLike] | PathLike | None = None,
    packages: bool | None = None,
) -> None:
    """Start Java with these settings. Without this call, it starts when first needed.

    An argument left out is read from its environment variable. The settings are written back to
    those variables, so that worker processes inherit them. A process has one JVM for life:
    asking a running one for other settings is an error.

    Parameters
    ----------
    max_heap : str or None, default=None
        The most memory that Java may take, such as `"4g"`; `$PYMULAN_JAVA_HEAP`.
    class_path : str, path, list of these or None, default=None
        Jars and folders to search before Weka's own; `$PYMULAN_JAVA_CLASSPATH`.
    packages : bool or None, default=None
        Whether to load the Weka packages that are already installed under `$WEKA_HOME`;
        `$PYMULAN_WEKA_PACKAGES=1`. Nothing is ever downloaded.
    """
    asked = _settings(max_heap, class_path, packages)
    _ensure_started(asked)
    if max_heap is None and class_path is None and packages is None:
        return
    if asked != _process.settings:
        raise ValueError(
            "Java is already running with other settings, which cannot change; "
            "call start_jvm before anything else uses Java"
        )
    os.environ[_HEAP] = asked.heap
    os.environ[_CLASS_PATH] = os.pathsep.join(asked.class_path)
    os.environ[_PACKAGES] = str(int(asked.packages))


def start_with(jars: Sequence[Path]) -> None:
    """Start Java with these jars ahead of all others. A Java that runs already stays as it is."""
    settings = _settings()
    first = map(os.path.abspath, jars)
    _ensure_started(replace(settings, class_path=(*first, *settings.class_path)))


def java_class(name: str) -> Any:
    """A Java class by its full name, once the JVM runs."""
    if _process.owner != os.getpid():
        _ensure_started(_settings())
    return _loaded_class(name)


@cache
def _loaded_class(name: str) -> Any:
    import jpype

    return jpype.JClass(name)


def _settings(
    heap: str | None = None,
    class_path: Sequence[PathLike] | PathLike | None = None,
    packages: bool | None = None,
) -> _Settings:
    if class_path is None:
        class_path = os.environ.get(_CLASS_PATH, "")
    if isinstance(class_path, str | os.PathLike):
        class_path = [entry for entry in os.fspath(class_path).split(os.pathsep) if entry]
    if packages is None:
        packages = os.environ.get(_PACKAGES, "").lower() in ("1", "true", "yes")
    return _Settings(
        os.environ.get(_HEAP, "") if heap is None else str(heap),
        tuple(map(os.path.abspath, class_path)),
        bool(packages),
    )


def _ensure_started(settings: _Settings) -> None:
    if _process.owner not in (None, os.getpid()):
        raise OSError(
            "this process was forked from one that runs Java, and a JVM does not survive that; "
            "use threads, joblib's loky backend or multiprocessing's 'spawn' method"
        )
    with _process.lock:
        if _process.owner is not None:
            return
        jpype, wrapper = _import_extra()
        if not jpype.isJVMStarted():
            settings.check()
            _launch(jpype, wrapper, settings)
            _process.settings = settings
        try:
            jpype.JClass("weka.core.Instances")
        except TypeError:
            raise OSError("Java was started without Weka on its class path") from None
        except jpype.JException as thrown:
            raise OSError(f"Java cannot load the Weka on its class path: {thrown}") from None
        _process.owner = os.getpid()


def _import_extra() -> tuple[Any, Any]:
    handlers = list(logging.root.handlers)
    try:
        import jpype.config
        from weka.core import jvm as wrapper
    except ImportError as error:
        raise ImportError(
            f"Weka's learners need the java extra: pip install 'pymulan[java]' ({error})"
        ) from None
    finally:
        # Importing the wrapper configures logging, which is the application's business.
        logging.root.handlers[:] = handlers
    return jpype, wrapper


def _launch(jpype: Any, wrapper: Any, settings: _Settings) -> None:
    class_path = list(settings.class_path)
    wrapper.add_bundled_jars(class_path)
    options = [*_OPTIONS, f"-Dweka.packageManager.loadPackages={str(settings.packages).lower()}"]
    if settings.heap:
        options.append(f"-Xmx{settings.heap}")
    try:
        # python-weka-wrapper3 relies on converted strings, and may share this machine.
        jpype.startJVM(*options, classpath=class_path, convertStrings=True, interrupt=True)
    except (OSError, RuntimeError, ValueError) as error:
        raise OSError(
            "Weka's learners need a Java runtime, version 11 or later: install one, or set "
            f"$JAVA_HOME to its folder ({' '.join(str(error).split())})"
        ) from None
    # Otherwise Python's exit waits for every Java thread, such as those of Weka's thread pools.
    jpype.config.destroy_jvm = False
    queue = jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance()
    atexit.register(_stop_callbacks, jpype, queue, os.getpid())
    if threading.current_thread() is not threading.main_thread():
        jpype.JClass("java.lang.Thread").detach()
    wrapper.started = True
    if settings.packages:
        wrapper.with_package_support = True
        jpype.JClass("weka.core.WekaPackageManager").loadPackages(False, False, False)


def _stop_callbacks(jpype: Any, queue: Any, owner: int) -> None:
    """Stop the thread of JPype's that calls into Python after each of Java's garbage collections.

    Such a call aborts an interpreter that is shutting down, and JPype stops the thread only if it
    destroys the JVM.
    """
    if os.getpid() == owner and jpype.isJVMStarted():
        queue.stop()
