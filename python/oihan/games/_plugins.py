"""Games that are compiled into other modules, with the crate `oihan-plugin`."""

from collections.abc import Callable
from functools import partial, update_wrapper
from importlib import import_module
from typing import Any

from oihan import _native
from oihan.search._compiled import Compiled, CompiledWithDice


class Maker:
    """What a plugin's module has for its function. Plugins know this name."""

    def __init__(self, module: str, function: Callable[..., object]) -> None:
        update_wrapper(self, function)
        self._module = module
        self._function = function

    def __call__(self, *arguments: Any, **options: Any) -> Compiled:
        name = self._function.__name__
        compiled = _native.CompiledGame(
            partial(_make, self._module, name, arguments, options)
        )
        return (PluginWithDice if compiled.has_dice() else Plugin)(compiled)


class Plugin(Compiled):
    """A plugin's game."""

    def __repr__(self) -> str:
        return f"<game {self.name}>"


class PluginWithDice(Plugin, CompiledWithDice):
    """The same with `rolls`."""


def _make(
    module: str, name: str, arguments: tuple[Any, ...], options: dict[str, Any]
) -> object:
    """Pickles name this, so that another process can make the game."""
    maker: Maker = getattr(import_module(module), name)
    return maker._function(*arguments, **options)
