"""The user's jars of Mulan and Weka: telling them from other files, and running Java on them."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pymulan._util import PathLike, user_path

from ._jvm import java_class, start_with

# Each library's oldest version that can be run, and a class that came with that version.
_OLDEST = {"Weka": "3.7", "Mulan": "1.5"}
_TELLTALES = {
    "Weka": "weka/core/DenseInstance.class",
    "Mulan": "mulan/evaluation/GroundTruth.class",
}


def start_mulan(mulan: PathLike, weka: PathLike | None = None) -> str:
    """Have Java run on these jars, and say in words which versions run."""
    given = {"Weka": weka, "Mulan": mulan}
    jars = {name: _checked(path, name) for name, path in given.items() if path is not None}
    start_with(list(jars.values()))
    for name, jar in jars.items():
        running = _jar_of(_TELLTALES[name])
        if running is None or not running.samefile(jar):
            has = f"without {name}" if running is None else f"with {name} from {running}"
            raise OSError(
                f"Java is already running {has}, and cannot change to {jar}; use a new process, "
                "in which parity or start_jvm(class_path=[...]) is the first to use Java"
            )
    return f"{jars['Mulan'].name} on Weka {java_class('weka.core.Version').VERSION}"


def _checked(path: PathLike, library: str) -> Path:
    jar, telltale = user_path(path), _TELLTALES[library]
    try:
        with ZipFile(jar) as archive:
            if telltale in archive.namelist():
                return jar
        cause = f"it lacks {telltale}, which {library} has had since version {_OLDEST[library]}"
    except (BadZipFile, IsADirectoryError):
        cause = "it is not a jar at all, or is cut short"
    raise ValueError(f"{jar} is not {library}'s jar: {cause}")


def _jar_of(class_file: str) -> Path | None:
    """The file from which the running Java takes a class, if it has the class."""
    loader = java_class("java.lang.ClassLoader").getSystemClassLoader()
    address = loader.getResource(class_file)
    if address is None:
        return None
    if address.getProtocol() == "jar":
        address = address.openConnection().getJarFileURL()
    return Path(str(java_class("java.io.File")(address.toURI())))
