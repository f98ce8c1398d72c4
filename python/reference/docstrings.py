"""What mkdocstrings does not find by itself: native docstrings, and bare examples."""

import pkgutil
import re
from typing import Any

import griffe

EXAMPLE = re.compile(r"^>>> .*(\n.+)*", re.MULTILINE)


def set_docstring(item: griffe.Object, text: str) -> None:
    fenced = EXAMPLE.sub(r"```pycon\n\g<0>\n```", text)
    item.docstring = griffe.Docstring(fenced, parent=item)


class Docstrings(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            set_docstring(obj, obj.docstring.value)

    def on_class(self, *, cls: griffe.Class, **_: Any) -> None:
        """A native class has its types in the stub, and its docstrings in Rust."""
        if cls.module.path != "oihan._native":
            return

        for stub in [cls, *cls.functions.values(), *cls.attributes.values()]:
            if text := pkgutil.resolve_name(stub.path).__doc__:
                set_docstring(stub, text)

        # A class's arguments are taken from `__init__`, which these do not have.
        if new := cls.functions.get("__new__"):
            constructor = griffe.Function("__init__", parameters=new.parameters)
            cls.set_member("__init__", constructor)
