"""Describes the Python API and the command's arguments, as plain JSON.

`python interfaces.py FOLDER` freezes both with a release's own package, and the tests
describe today's in the same way.
"""

import dataclasses
import importlib
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, is_typeddict

MODULES = ("oihan", "oihan.arena", "oihan.backgammon", "oihan.baso", "oihan.errors")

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


def parameters(function: Any) -> list[dict[str, str]]:
    described = []
    for parameter in inspect.signature(function).parameters.values():
        entry = {"name": parameter.name, "kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            entry["default"] = repr(parameter.default)
        described.append(entry)
    return described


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
            entry = {"parameters": parameters(value)} if callable(value) else {}
            described[f"{name}.{member}"] = entry
        elif member in SPECIAL_METHODS and value not in (
            None,
            vars(object).get(member),
        ):
            described[f"{name}.{member}"] = {}
    return described


def python_api() -> dict[str, Any]:
    """Every public name, with the parameters of those that can be called."""
    described: dict[str, Any] = {}
    for module in map(importlib.import_module, MODULES):
        unprefixed = [name for name in vars(module) if not name.startswith("_")]
        for short_name in getattr(module, "__all__", unprefixed):
            name = f"{module.__name__}.{short_name}"
            value = getattr(module, short_name)
            if isinstance(value, type):
                described |= describe_class(name, value)
            elif callable(value):
                described[name] = {"parameters": parameters(value)}
            else:
                described[name] = {}

    # Leave out what only the package itself can supply, such as private bases.
    public = {name.rpartition(".")[2] for name in described} | {"ValueError", "str"}
    for entry in described.values():
        if "bases" in entry:
            entry["bases"] = [base for base in entry["bases"] if base in public]
        if any(each["name"].startswith("_") for each in entry.get("parameters", ())):
            del entry["parameters"]
    return described


def describe_help(text: str) -> dict[str, Any]:
    """The flags, choices and number of required arguments in clap's short help."""
    flags = {}
    option = r"^ +(?:(-\w), )?(--[\w-]+)( <)?.*(?:\n {10,}[^ -].*)*"
    for entry in re.finditer(option, text, re.MULTILINE):
        aliases = re.findall(r"\[alias(?:es)?: (.*?)\]", entry[0])
        names = [entry[1], entry[2], *", ".join(aliases).split(", ")]
        for name in filter(None, names):
            flags[name] = "value" if entry[3] else "switch"

    [usage] = re.findall(r"^Usage: .*", text, re.MULTILINE)
    choices = re.findall(r"\[possible values: (.*?)\]", text)
    return {
        "flags": flags,
        "required": usage.count(" <"),
        "repeats": "..." in usage,
        "choices": [choice for listed in choices for choice in listed.split(", ")],
    }


def help_of(command: str) -> str:
    arguments = [sys.executable, "-m", *command.split(), "-h"]
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def commands(command: str) -> dict[str, Any]:
    """A command and all its subcommands."""
    text = help_of(command)
    described = {command: describe_help(text)}

    listing = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\S+)", listing, re.MULTILINE):
        if name != "help":
            described |= commands(f"{command} {name}")
    return described


def main() -> None:
    command_line = commands("oihan")
    for alias in HIDDEN_ALIASES:
        command_line |= commands(f"oihan {alias}")

    for name, described in (("python", python_api()), ("command", command_line)):
        # One entry to a line keeps the file short and easy to search.
        lines = [
            f"{json.dumps(key)}: {json.dumps(described[key])}" for key in described
        ]
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        Path(sys.argv[1], f"{name}.json").write_text(text)


if __name__ == "__main__":
    main()
