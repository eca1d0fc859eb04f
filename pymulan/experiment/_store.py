"""The SQLite file in which a study keeps each fold as soon as it is finished."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ._plan import Plan

FILE_NAME = "study.sqlite"
FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"PyMu")
_LOCK_TIMEOUT_SECONDS = 120
_JSON_COLUMNS = ("measures", "chosen", "versions")

_TABLES = (
    """cells (
        key TEXT PRIMARY KEY, measures TEXT NOT NULL,
        fit_seconds REAL NOT NULL, fit_cpu_seconds REAL NOT NULL,
        predict_seconds REAL NOT NULL, predict_cpu_seconds REAL NOT NULL,
        chosen TEXT NOT NULL, error TEXT, checksum TEXT NOT NULL, versions TEXT NOT NULL
    )""",
    """runs (
        id INTEGER PRIMARY KEY, started TEXT NOT NULL, workers TEXT NOT NULL,
        seconds REAL NOT NULL, folds INTEGER NOT NULL
    )""",
    "plan (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL)",
)
# A store of format 1 may lack this table.
_FILES = "IF NOT EXISTS files (name TEXT, sha256 TEXT, PRIMARY KEY (name, sha256))"


@dataclass(frozen=True)
class Cell:
    """One variant on one fold of one data set: its measures, or else its error.

    Variants that share a fit share its seconds too, so times can be summed over cells.
    """

    key: str
    checksum: str
    versions: dict[str, str]
    measures: dict[str, float] = field(default_factory=dict)
    fit_seconds: float = 0.0
    fit_cpu_seconds: float = 0.0
    predict_seconds: float = 0.0
    predict_cpu_seconds: float = 0.0
    chosen: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True)
class Run:
    """One start of the study, up to the last fold that it stored."""

    started: str
    workers: str
    seconds: float
    folds: int


class Store:
    """Each method is one transaction, so runs may be killed, or work side by side."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.path = folder / FILE_NAME
        if folder.is_file():
            raise NotADirectoryError(f"{folder} is a file, and a study needs a folder")
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not self.path.is_file():
            raise FileNotFoundError(
                f"{folder} holds no study: there is no {FILE_NAME}; "
                "give the folder that `pymulan study run` wrote"
            )
        with self._transaction(write=create) as database:
            if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                for table in (*_TABLES, _FILES):
                    database.execute(f"CREATE TABLE {table}")
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            self._check_format(database)

    def _check_format(self, database: sqlite3.Connection) -> None:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise ValueError(f"{self.path} is not a pymulan study; choose another folder")
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise ValueError(
                f"{self.path} has format {version}, and this pymulan reads only up to "
                f"{FORMAT_VERSION}; upgrade pymulan"
            )

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            database = sqlite3.connect(
                self.path, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None
            )
            with closing(database), database:
                database.row_factory = sqlite3.Row
                database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield database
        except sqlite3.OperationalError as error:
            raise OSError(f"cannot use {self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise ValueError(
                f"{self.path} is damaged or is not a pymulan study ({error}); choose another folder"
            ) from error

    def start_run(self, plan: Plan, workers: str) -> int:
        """Make `plan` the folder's study, and return the number of this run."""
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with self._transaction(write=True) as database:
            database.execute("REPLACE INTO plan VALUES (1, ?)", [plan.to_json()])
            database.execute("INSERT INTO runs VALUES (NULL, ?, ?, 0, 0)", [started, workers])
            return int(database.execute("SELECT last_insert_rowid()").fetchone()[0])

    def add(self, cells: Iterable[Cell], run: int, seconds: float) -> None:
        """Store cells, `seconds` into a run. A failure never replaces a finished fold."""
        names = [column.name for column in fields(Cell)]
        rows = [_with_json(asdict(cell), json.dumps) for cell in cells]
        with self._transaction(write=True) as database:
            database.executemany(
                "DELETE FROM cells WHERE key = :key AND (error IS NOT NULL OR :error IS NULL)", rows
            )
            database.executemany(
                f"INSERT INTO cells ({', '.join(names)}) VALUES (:{', :'.join(names)}) "
                "ON CONFLICT (key) DO NOTHING",
                rows,
            )
            database.execute(
                "UPDATE runs SET seconds = ?, folds = folds + ? WHERE id = ?",
                [seconds, sum(row["error"] is None for row in rows), run],
            )

    def cells(self) -> dict[str, Cell]:
        with self._transaction() as database:
            rows = database.execute("SELECT * FROM cells")
            return {row["key"]: Cell(**_with_json(row, json.loads)) for row in rows}

    def runs(self) -> list[Run]:
        """The runs that stored something."""
        query = "SELECT started, workers, seconds, folds FROM runs WHERE folds > 0 ORDER BY id"
        with self._transaction() as database:
            return [Run(*row) for row in database.execute(query)]

    def add_files(self, checksums: Iterable[tuple[str, str]]) -> None:
        """Note the names and checksums of files that a report is about to write."""
        with self._transaction(write=True) as database:
            database.execute(f"CREATE TABLE {_FILES}")
            database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", checksums)

    def files(self) -> set[tuple[str, str]] | None:
        """All that `add_files` noted, or None if this store has kept no such record."""
        with self._transaction() as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchone():
                return None
            return {(name, sha256) for name, sha256 in database.execute("SELECT * FROM files")}

    def plan(self) -> Plan:
        """The study that was last run here."""
        with self._transaction() as database:
            row = database.execute("SELECT json FROM plan").fetchone()
        if row is None:
            raise ValueError(f"{self.path} is empty; run the study first")
        return Plan.from_json(row[0])


def _with_json(row: Mapping[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
    return dict(row) | {name: convert(row[name]) for name in _JSON_COLUMNS}
