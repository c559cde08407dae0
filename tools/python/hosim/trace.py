"""Traces as pandas frames."""

import pathlib
import sqlite3
import tempfile
import weakref
from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

from hosim.program import HosimError, Path, Plugins, Value, command, run_arguments, run_number

APPLICATION_ID = 0x486F5369  # as in traces/store/trace.h


class Trace:
    """A trace, opened for reading. With `run`, its tables show only that run."""

    def __init__(self, path: Path, run: int | None = None) -> None:
        self.run = run
        try:
            uri = f"{pathlib.Path(path).resolve().as_uri()}?mode=ro"
            self._use(sqlite3.connect(uri, uri=True, check_same_thread=False))
            (application,) = self._db.execute("PRAGMA application_id").fetchone()
        except sqlite3.Error as error:
            raise HosimError(f"{path}: {error}") from None
        if application != APPLICATION_ID:
            raise HosimError(f"{path} is not a hosim trace")
        if run is not None and self["runs"].empty:
            raise HosimError(f"{path} has no run {run}")

    def _use(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._close = weakref.finalize(self, db.close)

    def _move_to_memory(self) -> None:
        memory = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.backup(memory)
        self.close()
        self._use(memory)

    @property
    def tables(self) -> list[str]:
        """The names of its tables and views."""
        names = self._db.execute(
            "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
            " AND name NOT GLOB 'sqlite_*' ORDER BY name"
        )
        return [name for (name,) in names]

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in self.tables:
            raise KeyError(f"no table {table!r}; there are {', '.join(self.tables)}")
        quoted = table.replace('"', '""')
        where = "" if self.run is None else "WHERE run = :run"
        return self.query(f'SELECT * FROM "{quoted}" {where}')

    def query(self, sql: str, **values: Any) -> pd.DataFrame:
        """The SQL can name each of `values` as `:name`, and this trace's run as `:run`."""
        return pd.read_sql_query(sql, self._db, params={"run": self.run, **values})

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def run(
    scenario: Path,
    overrides: Mapping[str, Value] | None = None,
    *,
    policy: str | None = None,
    plugins: Plugins = (),
    seed: int | None = None,
    trace: Path | None = None,
    level: str = "events",
    **params: Value,
) -> Trace:
    """Runs a scenario. The run is added to the file `trace`, or else is kept only in memory.

    `overrides` and `params` are both NAME=VALUE of the command line.
    """
    with tempfile.TemporaryDirectory(prefix="hosim-") as folder:
        path = trace or pathlib.Path(folder, "trace.db")
        settings = {**(overrides or {}), **params}
        options = {"policy": policy, "seed": seed, "trace": level, "output": path}
        printed = command(*run_arguments(scenario, settings, plugins, **options))
        result = Trace(path, run_number(printed))
        if not trace:
            result._move_to_memory()
        return result
