"""Programs and scripts written for a release still work. See tests/released."""

import json

import interfaces
import pytest
from runs import RELEASES

COMMANDS = [
    pytest.param(command, released, id=f"{release.name}/{command}")
    for release in RELEASES
    for command, released in json.loads((release / "command.json").read_text()).items()
]

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
NAMED = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")


def signature_breaks(released, current):
    """The ways in which a call that suited the released parameters could now fail."""
    by_name = {parameter["name"]: parameter for parameter in current}
    positional = [each for each in current if each["kind"] in POSITIONAL]
    supplied = set()

    for index, old in enumerate(released):
        name = old["name"]
        if old["kind"] in POSITIONAL:
            new = positional[index] if index < len(positional) else None
        elif old["kind"] in NAMED:
            new = by_name.get(name)
        else:
            new = next((each for each in current if each["kind"] == old["kind"]), None)

        if new is None:
            yield f"{name} can no longer be passed as it was"
            continue
        supplied.add(new["name"])

        if old["kind"] in NAMED and (new["name"] != name or new["kind"] not in NAMED):
            yield f"{name} has moved, or lost its name"
        # `None` stands for a default that depends on the other arguments.
        if "default" in old and new.get("default") not in (old["default"], "None"):
            yield f"{name} no longer defaults to {old['default']}"

    for new in current:
        required = "default" not in new and not new["kind"].startswith("VAR_")
        if required and new["name"] not in supplied:
            yield f"{new['name']} is new and has no default"


def python_breaks(released, current):
    for name, old in released.items():
        new = current.get(name)
        if new is None:
            yield f"{name} is gone"
            continue

        for base in set(old.get("bases", ())) - set(new.get("bases", ())):
            yield f"{name} is no longer a {base}"
        if ("parameters" in old) != ("parameters" in new) and "bases" not in old:
            yield f"{name} has changed between a method and an attribute"
        elif "parameters" in old:
            for why in signature_breaks(old["parameters"], new.get("parameters", [])):
                yield f"{name}: {why}"


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_python_api_has_only_grown(release):
    released = json.loads((release / "python.json").read_text())
    assert list(python_breaks(released, interfaces.python_api())) == []


def released_function(board, depth=2, *, stop=None, **options): ...


@pytest.mark.parametrize(
    ("changed", "compatible"),
    [
        (lambda board, depth=2, nodes=9, stop=None, *, time=1, **more: 0, True),
        (lambda board, depth=None, *, stop=None, **options: 0, True),
        (lambda position, depth=2, *, stop=None, **options: 0, False),
        (lambda board, /, depth=2, *, stop=None, **options: 0, False),
        (lambda board, *, depth=2, stop=None, **options: 0, False),
        (lambda board, nodes=9, depth=2, *, stop=None, **options: 0, False),
        (lambda board, depth=3, *, stop=None, **options: 0, False),
        (lambda board, depth, *, stop=None, **options: 0, False),
        (lambda board, depth=2, *, time, stop=None, **options: 0, False),
        (lambda board, depth=2, **options: 0, False),
        (lambda board, depth=2, *, stop=None: 0, False),
    ],
)
def test_the_comparison_tells_additions_from_breaks(changed, compatible):
    released = interfaces.parameters(released_function)
    breaks = list(signature_breaks(released, interfaces.parameters(changed)))
    assert (breaks == []) == compatible


@pytest.mark.parametrize(("command", "released"), COMMANDS)
def test_a_command_takes_all_that_it_took(command, released):
    current = interfaces.describe_help(interfaces.help_of(command))

    assert released["flags"].items() <= current["flags"].items()
    assert set(released["choices"]) <= set(current["choices"])
    assert current["required"] <= released["required"]
    assert current["repeats"] or not released["repeats"]
