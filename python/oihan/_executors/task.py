"""A task, as a worker sees it."""

import os
import threading
import uuid
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from oihan._executors.cancel import watching

T = TypeVar("T")

# With the process's number, this tells processes apart, on one machine or several.
_INTERPRETER = uuid.uuid4().hex


class Cached(Generic[T]):
    """A large value that tasks share. It is sent to each worker once, and kept."""

    # The values that this process has: its own, and those that it was sent.
    _known: weakref.WeakValueDictionary[str, "Cached[Any]"]
    _known = weakref.WeakValueDictionary()
    _received: deque["Cached[Any]"] = deque(maxlen=4)

    def __init__(self, value: T, key: str) -> None:
        """The same key must always stand for the same value."""
        self.value = value
        self.key = key
        self._known[self.key] = self

    @classmethod
    def find(cls, key: str) -> "Cached[Any] | None":
        return cls._known.get(key)

    def keep(self) -> None:
        if self.key not in self._known:
            self._known[self.key] = self
            self._received.append(self)


@dataclass(frozen=True)
class Missing:
    """A worker's answer when it has not been sent a `Cached` value yet."""

    process: str


@dataclass(frozen=True)
class Done:
    """A worker's answer when it has done the task."""

    thread: str
    result: object


@dataclass(frozen=True)
class CacheKey:
    """Stands for a `Cached` value that the worker probably has."""

    key: str


@dataclass(frozen=True)
class Task:
    """One call of `work(shared, item, stop=stop)`."""

    work: Callable[..., Any]
    shared: object
    item: object
    signal_path: str
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __dask_tokenize__(self) -> str:
        # Dask would take equal tasks for one, even for one that has been cancelled.
        return self.name


def perform(task: Task) -> Done | Missing:
    process = f"{_INTERPRETER}-{os.getpid()}"

    shared = task.shared
    if isinstance(shared, CacheKey):
        shared = Cached.find(shared.key)
        if shared is None:
            return Missing(process)

    if isinstance(shared, Cached):
        shared.keep()
        shared = shared.value

    with watching(task.signal_path) as stop:
        result = task.work(shared, task.item, stop=stop)
    return Done(thread=f"{process}-{threading.get_ident()}", result=result)
