"""What tells one callable from another when a file is resumed."""

from dataclasses import dataclass
from operator import methodcaller

import numpy as np
import pytest
from oihan import baso
from oihan._fingerprint import fingerprint


@dataclass(frozen=True)
class Style:
    depth: int


def capturing(value):
    return lambda board: value


def defined_in(source):
    names = {}
    exec(source, names)
    return names["play"]


@pytest.mark.parametrize(
    "make",
    [
        lambda number: capturing(np.int64(number)),
        lambda number: capturing(Style(number)),
        lambda number: capturing({"depth": number}),
        lambda number: capturing([0.5, number]),
        lambda number: capturing(np.full(3, number)),
        lambda number: capturing(baso.Move(f"a{number}b{number}")),
        lambda number: methodcaller(f"method{number}"),
        lambda number: defined_in(f"K = {number}; play = lambda b: (K for _ in b)"),
        lambda number: defined_in(f"help = lambda: {number}; play = lambda b: help()"),
    ],
)
def test_a_fingerprint_follows_the_settings(make):
    assert fingerprint(make(1)) == fingerprint(make(1))
    assert fingerprint(make(1)) != fingerprint(make(2))


@pytest.mark.parametrize(
    "source",
    [
        "log = []\ndef play(b): log.append(b)",
        "cache = {}\ndef play(b): cache[b] = 1",
        "log = []\ndef note(b): log.append(b)\ndef play(b): note(b)",
        "calls = 0\ndef play(b):\n global calls\n calls += 1",
        "def play(b): return b and play(b - 1)",
    ],
)
def test_playing_does_not_change_a_fingerprint(source):
    play = defined_in(source)
    before = fingerprint(play)
    play(1)

    assert fingerprint(play) == before
