"""Reading, building, changing and drawing backgammon positions."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from oihan import backgammon as bg
from oihan import errors

START = bg.Position()
IN_A_MATCH = bg.Position("XGID=-aBa--D-CB--cB---d-cB-ba--:1:1:-1:52:2:4:0:7:10")


def test_the_start():
    assert bg.Position("4HPwATDgc/ABMA") == START
    assert START.pips == (167, 167)
    assert len(START.legal_plays((1, 3))) == 16


def test_a_play_can_be_given_as_text():
    after = START.after("8/5 6/5")

    assert after == START.after(bg.Play(START, "6/5 8/5"))
    assert after.pips == (167, 163)


@pytest.mark.parametrize(("play", "arrows"), [(None, 0), ("8/5 6/5", 2)])
def test_the_picture_has_an_arrow_for_each_step(play, arrows):
    picture = ElementTree.fromstring(START.svg(play))
    assert len(picture.findall(".//*[@class='arrow']")) == arrows


def test_printing_draws_the_board():
    drawing = str(START)

    assert "13-14-15-16-17-18" in drawing
    assert drawing.count("167 pips") == 2


def test_a_position_is_found_in_pasted_text():
    chatter = "What would you play here? " * 100
    assert bg.Position(f"{chatter}\r\n{IN_A_MATCH.xgid}\r\n{chatter}") == IN_A_MATCH


def test_several_positions_are_not_taken_for_one():
    post = f"First {IN_A_MATCH.xgid} and then {START.xgid}"

    assert bg.Position.find_all(post) == [IN_A_MATCH, START]
    with pytest.raises(errors.InvalidPositionError, match="2"):
        bg.Position(post)


def test_a_position_is_built_from_its_stacks():
    side = {24: 2, 13: 5, 8: 3, 6: 5}
    assert bg.Position.from_checkers(side, side) == START


def test_a_position_is_rebuilt_from_its_attributes():
    built = bg.Position.from_checkers(*np.array(IN_A_MATCH.checkers))
    names = ["checkers", "turn", "dice", "match_length", "score"]
    names += ["cube_value", "cube_owner"]
    attributes = {name: getattr(IN_A_MATCH, name) for name in names}

    assert built.checkers == IN_A_MATCH.checkers
    assert START.replace(**attributes) == IN_A_MATCH


@pytest.mark.parametrize(
    "changes",
    [
        {"dice": None},
        {"dice": None, "turn": 1, "is_doubled": True},
        {"score": (6, 2), "is_crawford": True, "cube_value": 1, "cube_owner": None},
        {"match_length": 0, "jacoby": True, "beavers": True},
    ],
)
def test_replace_changes_only_what_it_is_given(changes):
    changed = IN_A_MATCH.replace(**changes)

    for name in ["dice", "turn", "is_doubled", "is_crawford", "cube_owner", *changes]:
        assert getattr(changed, name) == changes.get(name, getattr(IN_A_MATCH, name))
    assert pickle.loads(pickle.dumps(changed)) == changed
