"""Describes the Python API and the command's arguments, as plain JSON.

`python interfaces.py FOLDER` freezes both with a release's own package, and the tests
describe today's in the same way. The package is inspected as it runs, so that native
classes, inherited members and the methods that dataclasses generate all count.
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, is_typeddict

import oihan

# Underscored methods that users rely on, through operators or notebooks.
SPECIAL_METHODS = (
    "__eq__",
    "__hash__",
    "__lt__",
    "__le__",
    "__gt__",
    "__ge__",
    "__str__",
    "_repr_html_",
    "_repr_svg_",
)

# Subcommands that `--help` does not list.
HIDDEN_ALIASES = ("analyze",)

OPTION_IN_HELP = re.compile(
    r"""
    ^[ ]+ (?: (?P<short>-\w) ,[ ] )? (?P<long>--[\w-]+) (?P<value>[ ]<)? .*
    (?: \n [ ]{10,} [^ -] .* )*  # The description may go on below.
    """,
    re.MULTILINE | re.VERBOSE,
)


def parameters(function: Any) -> list[dict[str, str]]:
    described = []
    for parameter in inspect.signature(function).parameters.values():
        entry = {"name": parameter.name, "kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            entry["default"] = repr(parameter.default)
        described.append(entry)
    return described


def describe_value(value: Any) -> dict[str, Any]:
    return {"parameters": parameters(value)} if callable(value) else {}


def supports(kind: type, special_method: str) -> bool:
    """Whether a class has the method, other than as `object` has it."""
    method = getattr(kind, special_method, None)
    return method is not None and method is not vars(object).get(special_method)


def describe_class(name: str, kind: type) -> dict[str, Any]:
    """The class, and then each of its members."""
    if is_typeddict(kind):
        return {f"{name}[{key!r}]": {} for key in kind.__annotations__}

    bases = [base.__name__ for base in kind.__mro__[1:]]
    described: dict[str, Any] = {name: {"bases": bases}}

    # These inherit their constructors and members, which vary with Python's version.
    if issubclass(kind, Exception):
        return described
    if issubclass(kind, str):
        return described | {f"{name}.{member}": {} for member in kind.__members__}

    described[name]["parameters"] = parameters(kind)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    for field in fields:
        if not field.name.startswith("_"):
            described[f"{name}.{field.name}"] = {}

    for member, value in inspect.getmembers(kind):
        if not member.startswith("_"):
            described[f"{name}.{member}"] = describe_value(value)
        elif member in SPECIAL_METHODS and supports(kind, member):
            described[f"{name}.{member}"] = {}
    return described


def public_modules() -> Iterator[ModuleType]:
    yield oihan
    for module in pkgutil.iter_modules(oihan.__path__):
        if not module.name.startswith("_"):
            yield importlib.import_module(f"oihan.{module.name}")


def drop_private_parts(described: dict[str, Any]) -> None:
    """Leaves out private bases, and constructors that only the package can call."""
    public_bases = {name.split(".")[-1] for name in described}
    public_bases |= {"ValueError", "str"}

    for entry in described.values():
        if "bases" in entry:
            entry["bases"] = [base for base in entry["bases"] if base in public_bases]
        if any(each["name"].startswith("_") for each in entry.get("parameters", ())):
            del entry["parameters"]


def python_api() -> dict[str, Any]:
    """Every public name, with the parameters of those that can be called."""
    described: dict[str, Any] = {}
    for module in public_modules():
        unprefixed = [name for name in vars(module) if not name.startswith("_")]
        for short_name in getattr(module, "__all__", unprefixed):
            name = f"{module.__name__}.{short_name}"
            value = getattr(module, short_name)
            if isinstance(value, type):
                described |= describe_class(name, value)
            else:
                described[name] = describe_value(value)

    drop_private_parts(described)
    return described


def listed_in_help(label: str, text: str) -> list[str]:
    """The items of every list such as `[label: one, two]`."""
    lists = re.findall(rf"\[{label}: (.*?)\]", text)
    return [item for items in lists for item in items.split(", ")]


def describe_help(text: str) -> dict[str, Any]:
    """The flags, choices and number of required arguments in clap's short help."""
    flags = {}
    for option in OPTION_IN_HELP.finditer(text):
        aliases = listed_in_help("alias(?:es)?", option.group())
        for name in filter(None, [option["short"], option["long"], *aliases]):
            flags[name] = "value" if option["value"] else "switch"

    [usage] = re.findall(r"^Usage: .*", text, re.MULTILINE)
    return {
        "flags": flags,
        "required": usage.count(" <"),
        "repeats": "..." in usage,
        "choices": listed_in_help("possible values", text),
    }


def help_of(command: str) -> str:
    arguments = [sys.executable, "-m", *command.split(), "-h"]
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def commands(command: str) -> dict[str, Any]:
    """A command and all its subcommands."""
    text = help_of(command)
    described = {command: describe_help(text)}

    _, _, rest = text.partition("Commands:\n")
    listing, _, _ = rest.partition("\n\n")
    for name in re.findall(r"^  (\S+)", listing, re.MULTILINE):
        if name != "help":
            described |= commands(f"{command} {name}")
    return described


def freeze(described: dict[str, Any], path: Path) -> None:
    # One entry to a line keeps the file short and easy to search.
    lines = [f"{json.dumps(key)}: {json.dumps(described[key])}" for key in described]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    folder = Path(sys.argv[1])
    freeze(python_api(), folder / "python.json")

    command_line = commands("oihan")
    for alias in HIDDEN_ALIASES:
        command_line |= commands(f"oihan {alias}")
    freeze(command_line, folder / "command.json")


if __name__ == "__main__":
    main()
