"""Giving classes and functions their public module."""

import inspect
import sys
from typing import Any


def publish(package: str) -> None:
    """Makes a package the `__module__` of everything in its `__all__`.

    Pickles and reprs then name the package, so its private modules are free to change.
    """
    module = sys.modules[package]
    for name in module.__all__:
        _move(getattr(module, name), package)


def _move(value: Any, package: str) -> None:
    if not callable(value) or not str(value.__module__).startswith(f"{package}._"):
        return
    value.__module__ = package

    # doctest finds a method's examples only if it has the same module as its class.
    if isinstance(value, type):
        for member in vars(value).values():
            if isinstance(member, staticmethod | classmethod):
                member = member.__func__
            if inspect.isfunction(member):
                _move(member, package)
