"""Running jobs on an executor, and keeping their results so that none is run twice."""

import pickle
import sqlite3
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class Journal:
    def __init__(self, path: Path, executor: Executor) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._executor = executor
        self._database = sqlite3.connect(path, isolation_level=None)
        self._database.execute(
            "create table if not exists results (name text primary key, result blob)"
        )

    def run(self, title: str, jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
        """Each job's result. A job's name must hold all that its result depends on."""
        missing = [name for name in jobs if not self._has(name)]
        print(f"{title}: {len(missing)} of {len(jobs)} jobs to do", file=sys.stderr)

        futures = {name: self._executor.submit(jobs[name]) for name in missing}
        try:
            for name, future in futures.items():
                row = (name, pickle.dumps(future.result()))
                self._database.execute("insert into results values (?, ?)", row)
        finally:
            for future in futures.values():
                future.cancel()

        return {name: self._result(name) for name in jobs}

    def close(self) -> None:
        self._database.close()

    def _has(self, name: str) -> bool:
        query = "select 1 from results where name = ?"
        return self._database.execute(query, (name,)).fetchone() is not None

    def _result(self, name: str) -> Any:
        query = "select result from results where name = ?"
        [pickled] = self._database.execute(query, (name,)).fetchone()
        return pickle.loads(pickled)
