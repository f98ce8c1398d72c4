"""Sharing a long call out as tasks, on any `concurrent.futures.Executor`."""

from oihan._executors.caller import run_tasks
from oihan._executors.task import Cached

__all__ = ["Cached", "run_tasks"]
