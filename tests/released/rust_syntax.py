"""Writes the types, bounds and generics of rustdoc's JSON as Rust source."""

from dataclasses import dataclass
from typing import Any

Json = Any


@dataclass(frozen=True)
class Syntax:
    """Writes Rust for the items of one crate, as another crate would have to."""

    paths: dict[int, str]
    """The public path of each item, by its ID."""
    self_type: str = "Self"
    """What to write for `Self`."""
    elided: str = "'_"
    """What to write for a lifetime that the source leaves out."""

    def type(self, node: Json) -> str:
        [(kind, body)] = node.items()
        match kind:
            case "primitive":
                return "!" if body == "never" else body
            case "generic":
                return self.self_type if body == "Self" else body
            case "resolved_path":
                return self.path(body)
            case "tuple":
                comma = "," if len(body) == 1 else ""
                return f"({self.types(body)}{comma})"
            case "slice":
                return f"[{self.type(body)}]"
            case "array":
                return f"[{self.type(body['type'])}; {body['len']}]"
            case "borrowed_ref":
                return self.reference(body)
            case "impl_trait":
                return f"impl {self.bounds(body)}"
            case "dyn_trait":
                parts = [self.path(bound["trait"]) for bound in body["traits"]]
                if body["lifetime"]:
                    parts.append(self.lifetime(body["lifetime"]))
                return f"dyn {' + '.join(parts)}"
            case "function_pointer":
                inputs = [type for _, type in body["sig"]["inputs"]]
                return f"fn({self.types(inputs)}){self.output(body['sig']['output'])}"
            case "qualified_path":
                return self.associated_type(body)
        raise NotImplementedError(f"a type of the kind {kind}")

    def types(self, nodes: list[Json]) -> str:
        return ", ".join(map(self.type, nodes))

    def associated_type(self, body: Json) -> str:
        owner = self.type(body["self_type"])
        # For a shorthand such as `M::Value`, rustdoc omits the trait's arguments.
        if owner.isidentifier() and not body["trait"]["args"]:
            return f"{owner}::{body['name']}"
        return f"<{owner} as {self.path(body['trait'])}>::{body['name']}"

    def lifetime(self, name: str | None) -> str:
        return self.elided if name in (None, "'_") else name

    def reference(self, body: Json) -> str:
        lifetime = self.lifetime(body["lifetime"])
        lifetime = "" if lifetime == "'_" else f"{lifetime} "
        mutable = "mut " if body["is_mutable"] else ""

        target = self.type(body["type"])
        if "dyn_trait" in body["type"] or "impl_trait" in body["type"]:
            target = f"({target})"
        return f"&{lifetime}{mutable}{target}"

    def path(self, node: Json, extra: tuple[str, ...] = ()) -> str:
        """A type or trait with its arguments, and then the `extra` ones."""
        name = self.paths[node["id"]]
        arguments = node["args"] or {}

        if call := arguments.get("parenthesized"):
            return f"{name}({self.types(call['inputs'])}){self.output(call['output'])}"

        listed = arguments.get("angle_bracketed", {"args": [], "constraints": []})
        parts = [*map(self.argument, listed["args"])]
        parts += [*map(self.constraint, listed["constraints"]), *extra]
        return name + angled(parts)

    def argument(self, node: Json) -> str:
        if "lifetime" in node:
            return self.lifetime(node["lifetime"])
        return node["const"]["expr"] if "const" in node else self.type(node["type"])

    def constraint(self, node: Json) -> str:
        binding = node["binding"]
        if "equality" in binding:
            return f"{node['name']} = {self.type(binding['equality']['type'])}"
        return f"{node['name']}: {self.bounds(binding['constraint'])}"

    def output(self, node: Json) -> str:
        return f" -> {self.type(node)}" if node else ""

    def bounds(self, nodes: list[Json]) -> str:
        return " + ".join(map(self.bound, nodes))

    def bound(self, node: Json) -> str:
        if "outlives" in node:
            return self.lifetime(node["outlives"])
        if "use" in node:
            captured = [name for entry in node["use"] for name in entry.values()]
            return f"use<{', '.join(map(self.lifetime, captured))}>"
        maybe = "?" if node["trait_bound"]["modifier"] == "maybe" else ""
        return maybe + self.path(node["trait_bound"]["trait"])

    def parameters(self, generics: Json) -> list[str]:
        """Generic parameters with their bounds, except those of `impl Trait`."""
        written = []
        for parameter in generics["params"]:
            name = parameter["name"]
            [(kind, body)] = parameter["kind"].items()
            if kind == "const":
                written.append(f"const {name}: {self.type(body['type'])}")
            elif kind == "lifetime" or not (body["bounds"] or body["is_synthetic"]):
                written.append(name)
            elif not body["is_synthetic"]:
                written.append(f"{name}: {self.bounds(body['bounds'])}")
        return written

    def where(self, *generics: Json) -> str:
        clauses = []
        for predicate in (each for one in generics for each in one["where_predicates"]):
            body = predicate["bound_predicate"]
            clauses.append(f"{self.type(body['type'])}: {self.bounds(body['bounds'])}")
        return f" where {', '.join(clauses)}" if clauses else ""


def angled(parts: list[str]) -> str:
    """Generic parameters or arguments in brackets, with lifetimes first."""
    ordered = sorted(parts, key=lambda part: not part.startswith("'"))
    return f"<{', '.join(ordered)}>" if parts else ""


def parameter_names(generics: Json) -> list[str]:
    return [parameter["name"] for parameter in generics["params"]]
