"""Freezes the Rust API as a program: `python freeze_rust.py RUSTDOC_FOLDER > api.rs`.

The program uses every public item as fully as another crate could, so it stops
compiling when one is removed or changed. It is written from the JSON that rustdoc 1.95
gives for the release, and then needs nothing but the compiler.

cargo-semver-checks would not do: it does not compare the types in a signature.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rust_syntax import Json, Syntax, angled, parameter_names

# These crates make no promise of a stable interface.
UNSTABLE = {"oihan_cpu", "oihan_files", "oihan_nn", "oihan_text"}

# Traits that a program cannot name, or gains nothing by naming.
UNNAMEABLE_TRAITS = {"StructuralPartialEq", "TrivialClone", "Drop"}

# Stands for the path of an item that is sealed or unstable. No check may name one.
UNPROMISED = "<unpromised>"

NO_GENERICS: Json = {"params": [], "where_predicates": []}


class Crate:
    """One crate's JSON."""

    def __init__(self, path: Path) -> None:
        document = json.loads(path.read_text())
        self.items = {int(id): item for id, item in document["index"].items()}
        self.homes = {int(id): home["path"] for id, home in document["paths"].items()}
        self.file = path
        self.name = path.stem
        self.exports = dict(self._exports(document["root"], self.name))

    def _exports(self, module: int, prefix: str) -> Iterator[tuple[str, int]]:
        """Every public path under a module, with the ID of its item."""
        if module not in self.items:
            yield from ((prefix + path, module) for path in self._foreign_paths(module))
            return

        for id in self.items[module]["inner"]["module"]["items"]:
            name = self.items[id]["name"]
            if use := self.items[id]["inner"].get("use"):
                if use["is_glob"]:
                    yield from self._exports(use["id"], prefix)
                    continue
                name = use["name"]
                id = use["id"]

            yield f"{prefix}::{name}", id
            if id in self.items and "module" in self.items[id]["inner"]:
                yield from self._exports(id, f"{prefix}::{name}")

    def _foreign_paths(self, module: int) -> list[str]:
        """The public paths under a module of another crate, without its own path."""
        home = self.homes[module]
        prefix = "::".join(home)
        other = Crate(self.file.with_stem(home[0]))
        inside = (path for path in other.exports if path.startswith(f"{prefix}::"))
        return [path.removeprefix(prefix) for path in inside]

    def own_paths(self) -> dict[int, str]:
        """A public path for each item that this crate defines."""
        return {id: path for path, id in self.exports.items() if id in self.items}


def foreign_path(home: list[str]) -> str:
    """Other crates define items in private modules, and export them further up."""
    crate, *inner = home
    if crate.startswith("oihan"):
        return UNPROMISED
    if inner and crate in ("core", "alloc", "std"):
        return f"std::{inner[0]}::{inner[-1]}"
    if inner and crate == "serde_core":
        return f"serde::{inner[0]}::{inner[-1]}"
    return f"{crate}::{home[-1]}"


def field_ids(kind: Json) -> list[int | None]:
    """The fields of a struct or variant. `None` stands for private ones."""
    if isinstance(kind, str):
        return []

    [(shape, body)] = kind.items()
    if shape == "tuple":
        return body
    return [*body["fields"], None] if body["has_stripped_fields"] else body["fields"]


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


@dataclass(frozen=True)
class Pattern:
    """A pattern for a struct or variant, with statements that check what it binds."""

    text: str
    checks: str


class Checks:
    """Writes the uses of one crate's items. Each is a complete item of Rust."""

    def __init__(self, crate: Crate, public: dict[tuple[str, ...], str]) -> None:
        self.items = crate.items
        paths = {
            id: public.get(tuple(home)) or foreign_path(home)
            for id, home in crate.homes.items()
        }
        self.syntax = Syntax(paths)

    def of(self, id: int, path: str) -> Iterator[str]:
        item = self.items[id]
        [(kind, body)] = item["inner"].items()
        match kind:
            case "function":
                yield self.call(path, body, NO_GENERICS, self.syntax)
            case "constant":
                yield f"const VALUE: {self.syntax.type(body['type'])} = {path};"
            case "type_alias":
                yield from self.alias(path, body)
            case "struct":
                yield from self.struct(path, item)
                yield from self.implementations(body["impls"])
            case "enum":
                yield from self.enum(path, item)
                yield from self.implementations(body["impls"])
            case "trait":
                yield from self.trait(path, body)
            case "module":
                pass
            case _:
                raise NotImplementedError(f"{path} is a {kind}")

    def taking(self, path: str, generics: Json, output: str, body: str) -> str:
        """A function of one `value` of a type."""
        parameters = angled(self.syntax.parameters(generics))
        value = path + angled(parameter_names(generics))
        where = self.syntax.where(generics)
        return f"fn check{parameters}(value: {value}){output}{where} {{ {body} }}"

    def alias(self, path: str, body: Json) -> Iterator[str]:
        # An alias does not state the bounds that its parameters need.
        if not body["generics"]["params"]:
            target = self.syntax.type(body["type"])
            yield self.taking(path, body["generics"], f" -> {target}", "value")

    def call(self, path: str, function: Json, outer: Json, syntax: Syntax) -> str:
        """A function with the same signature, which calls this one."""
        generics = function["generics"]
        parameters = syntax.parameters(outer) + syntax.parameters(generics)
        inputs = function["sig"]["inputs"]
        types = [syntax.type(type) for _, type in inputs]
        output = syntax.output(function["sig"]["output"])

        # A method's result borrows from `self`, which a free function must spell out.
        receiver = dict(inputs).get("self", {})
        if "borrowed_ref" in receiver:
            borrowing = replace(syntax, elided="'this")
            parameters.append("'this")
            types[0] = borrowing.type(receiver)
            output = borrowing.output(function["sig"]["output"])

        names = [f"a{index}" for index in range(len(types))]
        arguments = ", ".join(map("{}: {}".format, names, types))
        keyword = "const fn" if function["header"]["is_const"] else "fn"
        return (
            f"{keyword} check{angled(parameters)}({arguments}){output}"
            f"{syntax.where(outer, generics)} {{ {path}({', '.join(names)}) }}"
        )

    def pattern(self, path: str, item: Json) -> Pattern:
        [body] = item["inner"].values()
        ids = field_ids(body["kind"])
        fields = [self.items[id] for id in ids if id is not None]
        types = {
            field["name"]: self.syntax.type(field["inner"]["struct_field"])
            for field in fields
        }

        # Without `..`, the pattern fails when a field is added, as a literal would.
        bindings = [f"{name}: ref f_{name}" for name in types]
        if None in ids or not is_exhaustive(item):
            bindings.append("..")
        checks = [f"let _: &{type} = f_{name};" for name, type in types.items()]
        return Pattern(f"{path} {{ {', '.join(bindings)} }}", " ".join(checks))

    def struct(self, path: str, item: Json) -> Iterator[str]:
        pattern = self.pattern(path, item)
        body = f"let {pattern.text} = value; {pattern.checks}"
        generics = item["inner"]["struct"]["generics"]
        yield self.taking(path, generics, "", body)

    def enum(self, path: str, item: Json) -> Iterator[str]:
        body = item["inner"]["enum"]
        arms = []
        for variant in (self.items[id] for id in body["variants"]):
            pattern = self.pattern(f"{path}::{variant['name']}", variant)
            arms.append(f"{pattern.text} => {{ {pattern.checks} }}")

        if body["has_stripped_variants"] or not is_exhaustive(item):
            arms.append("_ => {}")
        matching = f"match value {{ {' '.join(arms)} }}"
        yield self.taking(path, body["generics"], "", matching)

    def implementations(self, ids: list[int]) -> Iterator[str]:
        for block in (self.items[id]["inner"]["impl"] for id in ids):
            if block["trait"] is None:
                yield from self.inherent_items(block)
            elif self.is_promised(block):
                yield self.implements(block)

    def inherent_items(self, block: Json) -> Iterator[str]:
        owner = self.syntax.type(block["for"])
        syntax = replace(self.syntax, self_type=owner)
        for member in (self.items[id] for id in block["items"]):
            path = f"<{owner}>::{member['name']}"
            if function := member["inner"].get("function"):
                yield self.call(path, function, block["generics"], syntax)
            else:
                lasting = replace(syntax, elided="'static")
                type = lasting.type(member["inner"]["assoc_const"]["type"])
                parameters = angled(syntax.parameters(block["generics"]))
                where = syntax.where(block["generics"])
                yield f"const fn check{parameters}() -> {type}{where} {{ {path} }}"

    def is_promised(self, block: Json) -> bool:
        path = self.syntax.paths[block["trait"]["id"]]
        name = path.split("::")[-1]
        if block["blanket_impl"] or block["is_negative"]:
            return False
        if block["is_synthetic"]:
            return name in ("Send", "Sync") and not block["generics"]["params"]
        return name not in UNNAMEABLE_TRAITS

    def implements(self, block: Json) -> str:
        owner = self.syntax.type(block["for"])
        syntax = replace(self.syntax, self_type=owner)
        members = [self.items[id] for id in block["items"]]
        associated = tuple(
            f"{member['name']} = {syntax.type(member['inner']['assoc_type']['type'])}"
            for member in members
            if "assoc_type" in member["inner"]
        )

        parameters = angled(syntax.parameters(block["generics"]))
        trait = syntax.path(block["trait"], associated)
        where = syntax.where(block["generics"])
        return (
            f"fn check{parameters}(value: {owner}) -> impl {trait}{where} {{ value }}"
        )

    def trait(self, path: str, body: Json) -> Iterator[str]:
        """Implements a trait with only what it requires, and then with everything."""
        blocks = (self.items[id]["inner"]["impl"] for id in body["implementations"])
        is_blanket = any("generic" in block["for"] for block in blocks)
        if is_blanket and not body["items"]:
            return

        members = [self.items[id] for id in body["items"]]
        required = [member for member in members if not has_default(member)]
        trait = path + angled(parameter_names(body["generics"]))
        parameters = angled([*self.syntax.parameters(body["generics"]), f"X: {trait}"])

        # The associated types are borrowed from any other implementer, `X`. The bounds
        # on `Self` are assumed, so they must be all that the trait asks.
        bounds = self.syntax.bounds(body["bounds"])
        for chosen in (required, members):
            written = " ".join(self.member(member, trait) for member in chosen)
            yield (
                f"struct Own<X>(*const X); impl{parameters} {trait} for Own<X> "
                f"where Self: {bounds} {{ {written} }}"
            )

        has_types = any("assoc_type" in member["inner"] for member in members)
        may_inherit_types = "oihan" in bounds
        if body["is_dyn_compatible"] and not has_types and not may_inherit_types:
            generics = angled(self.syntax.parameters(body["generics"]))
            yield f"fn check{generics}(_: &dyn {trait}) {{}}"

    def member(self, member: Json, trait: str) -> str:
        name = member["name"]
        [(kind, body)] = member["inner"].items()
        if kind == "assoc_type":
            return f"type {name} = <X as {trait}>::{name};"
        if kind == "assoc_const":
            type = self.syntax.type(body["type"])
            return f"const {name}: {type} = <X as {trait}>::{name};"

        inputs = [
            f"{'self' if argument == 'self' else '_'}: {self.syntax.type(type)}"
            for argument, type in body["sig"]["inputs"]
        ]
        parameters = angled(self.syntax.parameters(body["generics"]))
        output = self.syntax.output(body["sig"]["output"])
        where = self.syntax.where(body["generics"])
        return (
            f"fn {name}{parameters}({', '.join(inputs)}){output}{where} {{ todo!() }}"
        )


def has_default(member: Json) -> bool:
    [(kind, body)] = member["inner"].items()
    default = {"function": "has_body", "assoc_const": "value", "assoc_type": "type"}
    return bool(body[default[kind]])


def main() -> None:
    files = sorted(Path(sys.argv[1]).glob("oihan*.json"))
    crates = [Crate(path) for path in files if path.stem not in UNSTABLE]
    public = {
        tuple(crate.homes[id]): path
        for crate in crates
        for id, path in crate.own_paths().items()
    }

    print("// Written by freeze_rust.py from the release. Never edit it.")
    for crate in crates:
        print(f"\n// {crate.name}")
        for path in crate.exports:
            print(f"use {path} as _;")

        # An unnamed constant gives each check a scope of its own.
        checks = Checks(crate, public)
        for id, path in crate.own_paths().items():
            for check in checks.of(id, path):
                if UNPROMISED not in check:
                    print(f"const _: () = {{ {check} }};")


if __name__ == "__main__":
    main()
