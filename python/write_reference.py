"""Writes docs/python-reference.md from the package's docstrings and annotations.

Run it after changing either. A test checks that the page is current.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

import oihan

SOURCE = Path(__file__).parent / "oihan"
PAGE = Path(__file__).parents[1] / "docs/python-reference.md"

INTRODUCTION = """\
# Python reference

`python python/write_reference.py` writes this page from the docstrings. To get started,
read the [tutorial](python.md). The examples suppose these imports:

```python
import oihan
from oihan import {modules}
from oihan import backgammon as bg
```

In the signatures, `Path` is a file's name, as text or as a `pathlib.Path`. `Dice` is
two numbers, or text such as `"31"`. `Progress` is a function that takes the number done
and the total."""

LINE_WIDTH = 88


def modules() -> list[ModuleType]:
    members = [getattr(oihan, name) for name in oihan.__all__]
    return [oihan, *filter(inspect.ismodule, members)]


def public_names(module: ModuleType) -> list[str]:
    listed = getattr(module, "__all__", vars(module))
    names = [name for name in listed if not name.startswith("_")]
    return [name for name in names if not inspect.ismodule(getattr(module, name))]


@cache
def bodies(module: ModuleType) -> list[list[ast.stmt]]:
    """The statements of each file that may define the module's names.

    The source is read because attributes have no docstrings at run time, and because
    annotations print differently in each version of Python.
    """
    path = Path(inspect.getfile(module))
    own = sorted(path.parent.glob("*.py")) if path.stem == "__init__" else [path]
    shared = sorted(SOURCE.glob("*.py*"))
    return [ast.parse(file.read_text("utf-8")).body for file in own + shared]


def definition(module: ModuleType, name: str) -> ast.ClassDef | ast.FunctionDef:
    for body in bodies(module):
        for node in body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name:
                return node
    raise LookupError(f"{module.__name__}.{name} has no definition")


def attribute_docs(body: list[ast.stmt]) -> dict[str, str]:
    """The strings that follow assignments, by the name assigned."""
    docs = {}
    for node, following in zip(body, body[1:], strict=False):
        match node, following:
            case (
                ast.AnnAssign(target=ast.Name(name))
                | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                docs[name] = inspect.cleandoc(text)
    return docs


def annotation(node: ast.expr) -> str:
    """A type as users write it, without quotes or private modules."""
    text = str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)
    return re.sub(r"\b_(native\.)?", "", text)


def parameter(argument: ast.arg, default: ast.expr | None = None) -> str:
    text = argument.arg
    if argument.annotation is not None:
        text += f": {annotation(argument.annotation)}"
    if default is not None:
        text += f" = {ast.unparse(default)}"
    return text


def parameters(arguments: ast.arguments) -> Iterator[str]:
    positional = arguments.posonlyargs + arguments.args
    required = [None] * (len(positional) - len(arguments.defaults))
    defaults = [*required, *arguments.defaults]
    for argument, default in zip(positional, defaults, strict=True):
        if argument.arg not in ("self", "cls"):
            yield parameter(argument, default)

    if arguments.vararg is not None:
        yield f"*{parameter(arguments.vararg)}"
    elif arguments.kwonlyargs:
        yield "*"
    yield from map(parameter, arguments.kwonlyargs, arguments.kw_defaults)

    if arguments.kwarg is not None:
        yield f"**{parameter(arguments.kwarg)}"


def signature(name: str, function: ast.FunctionDef) -> str:
    listed = list(parameters(function.args))
    result = ""
    if function.returns is not None and not function.name.startswith("__"):
        result = f" -> {annotation(function.returns)}"

    text = f"{name}({', '.join(listed)}){result}"
    if len(text) > LINE_WIDTH:
        lines = "".join(f"    {each},\n" for each in listed)
        text = f"{name}(\n{lines}){result}"
    return f"```python\n{text}\n```"


def prose(docstring: str | None) -> Iterator[str]:
    """The paragraphs, with examples set as code."""
    for paragraph in filter(None, (docstring or "").split("\n\n")):
        is_example = paragraph.startswith(">>>")
        yield f"```python\n{paragraph}\n```" if is_example else paragraph


def is_property(function: ast.FunctionDef) -> bool:
    return any("property" in ast.unparse(each) for each in function.decorator_list)


def attribute_row(name: str, kind: str, docstring: str | None) -> str:
    cells = [f"`{name}`", f"`{kind}`", " ".join((docstring or "").split())]
    escaped = [cell.replace("|", "\\|") for cell in cells]
    return f"| {' | '.join(escaped)} |"


def attribute_rows(node: ast.ClassDef, kind: type) -> Iterator[str]:
    docs = attribute_docs(node.body)
    for member in node.body:
        match member:
            case ast.AnnAssign(target=ast.Name(name)) if not name.startswith("_"):
                described = annotation(member.annotation)
                if member.value is not None and not isinstance(member.value, ast.Call):
                    described += f" = {ast.unparse(member.value)}"
                yield attribute_row(name, described, docs.get(name))

            case ast.FunctionDef(name=name, returns=ast.expr() as returns):
                if is_property(member) and not name.startswith("_"):
                    docstring = inspect.getdoc(getattr(kind, name))
                    yield attribute_row(name, annotation(returns), docstring)


def class_section(module: ModuleType, node: ast.ClassDef, kind: type) -> Iterator[str]:
    body = list(node.body)
    public_bases = []
    for base in kind.__bases__:
        if base.__module__.startswith("oihan._"):
            # Users cannot look a private base up, so its members are listed here.
            body += definition(module, base.__name__).body
        elif base.__module__.startswith("oihan"):
            public_bases.append(base.__name__)

    # Of several overloads, the last is the whole function.
    functions = {each.name: each for each in body if isinstance(each, ast.FunctionDef)}
    if constructor := functions.get("__init__") or functions.get("__new__"):
        is_for_users = not any(
            each.arg.startswith("_") for each in constructor.args.args
        )
        if is_for_users:
            yield signature(node.name, constructor)
    yield from prose(inspect.getdoc(kind))
    for name in public_bases:
        yield f"It extends `{name}`."

    if rows := list(attribute_rows(node, kind)):
        yield "\n".join(["| Attribute | Type | Meaning |", "|---|---|---|", *rows])

    for name, function in functions.items():
        if not name.startswith("_") and not is_property(function):
            yield f"#### `{node.name}.{name}`"
            yield signature(name, function)
            yield from prose(inspect.getdoc(getattr(kind, name)))


def module_section(module: ModuleType) -> Iterator[str]:
    yield f"## `{module.__name__}`"
    yield from prose(inspect.getdoc(module))

    for name in public_names(module):
        yield f"### `{name}`"
        value = getattr(module, name)
        if not callable(value):
            for body in bodies(module):
                yield from prose(attribute_docs(body).get(name))
        elif isinstance(node := definition(module, name), ast.ClassDef):
            yield from class_section(module, node, value)
        else:
            yield signature(name, node)
            yield from prose(inspect.getdoc(value))


def page() -> str:
    names = [module.__name__.removeprefix("oihan.") for module in modules()[1:]]
    names.remove("backgammon")

    paragraphs = [INTRODUCTION.format(modules=", ".join(names))]
    for module in modules():
        paragraphs.extend(module_section(module))
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
