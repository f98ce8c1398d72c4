"""The board, used in a real browser."""

import json

import pytest
from oihan import backgammon as bg
from oihan import baso

START = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{}:0:0:0:0:10"
# The player on roll bears off next turn, whatever the dice.
SURE_WIN = "XGID=-A-----------------bbbbb--:0:0:1:00:0:0:0:0:10"
SMALL = "rwbwr/ppppp/5/5/PPPPP/RWBWR w 0 1 B=2"

both_widths = pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])


def play_from(board, position, **options):
    page = board(position, **options)
    page.press("Play from here")
    return page


@both_widths
def test_a_roll_is_played_by_clicks_and_survives_a_reload(board, phone, tmp_path):
    page = play_from(board, START.format(31), phone=phone)

    page.click("8")
    assert page.marked("move") == {"5", "7", "4"}
    page.click("5")
    assert "to play 1." in page.text("actions")

    half_played = page.position
    page.page.reload()
    page.wait_for("to play 1.")
    assert page.position == half_played

    page.click("6", "5")
    page.wait_for("oihan", "results")
    [saved] = tmp_path.glob("*.sgf")
    assert str(bg.read_match(saved).games[0].turns[0].play) == "8/5 6/5"
    assert page.fits


def test_a_checker_is_dragged_by_both_dice_and_taken_back(board):
    page = play_from(board, START.format(65))
    before = page.position

    page.drag("24", "13")
    page.wait_for("Player 65: 24/13", "results")
    page.press("Undo")
    assert page.position == before


def test_a_second_click_plays_the_higher_die_and_a_blunder_holds_the_game(board):
    page = play_from(board, START.format(31))

    page.click("6", "6", "3", "2")
    assert "blunder" in page.text("actions")
    assert "Better was 8/5 6/5" in page.text("results")


def test_a_hint_draws_the_play_that_is_pointed_at_and_makes_it(board):
    page = play_from(board, START.format(42))
    page.page.keyboard.press("h")

    best = page.page.locator("[data-choice]").first
    best.hover()
    assert page.page.locator("#picture .arrow").count() == 2
    page.touch(best)
    assert "42: 8/4 6/4" in page.text("results")


def test_the_keyboard_alone_makes_a_move(board):
    page = board("baso")
    page.spot("a2").focus()

    for key in ["ArrowRight", "Enter", "ArrowUp", "Enter"]:
        page.page.keyboard.press(key)
    page.wait_for("1. White b2b3", "results")
    page.wait_for("1. Black", "results")
    assert page.page.evaluate("document.activeElement.dataset.spot") == "b3"


def test_a_double_is_passed_and_the_game_is_saved(board):
    page = play_from(board, SURE_WIN)

    page.press("Double")
    page.wait_for("Player wins")
    with page.page.expect_download() as download:
        page.page.get_by_text("Save", exact=True).click()
    assert bg.read_match(download.value.path()).score == (0, 1)


def test_a_match_starts_at_the_level_and_length_that_are_chosen(board):
    page = board()
    page.choose("Against", "oihan level 5")
    page.choose("For", "A match to 7")
    page.press("Start")

    page.wait_for("Opening roll", "results")
    assert bg.Position(page.position).match_length == 7
    with page.page.expect_download() as download:
        page.page.get_by_text("Save", exact=True).click()
    assert "oihan level 5" in bg.read_match(download.value.path()).players


@both_widths
def test_a_position_is_set_up_and_analysed(board, phone):
    page = board("opening", phone=phone)
    assert "No double, take" in page.text("results")

    page.click("24", "18")
    page.press("Remove")
    page.click("12")
    page.choose("For", "A match to 5")
    page.choose("Dark has", "2 (3 away)")
    page.choose("Cube", "2, Light")
    page.choose("Dice", "63")

    expected = "XGID=-b----E-C---dE---cAe----A-:1:-1:1:63:2:0:0:5:10"
    assert page.position == expected
    best = bg.Engine().analyse(bg.Position(page.position))[0].play
    assert page.page.locator("[data-choice]").first.get_attribute("data-choice") == str(
        best
    )
    assert "score 2 of 5" in page.page.locator("#picture").text_content()
    assert page.fits


def test_a_refused_change_says_why_and_changes_nothing(board, tmp_path):
    (tmp_path / "secret.txt").write_text(START.format(66))
    page = board("opening")
    before = page.position

    page.click("24", "19")
    assert "both players" in page.text("notice")
    page.enter("Paste a position", str(tmp_path / "secret.txt"))
    assert page.text("notice") and page.position == before

    page.enter("Paste a position", f"What about {START.format(52)} here?")
    assert bg.Position(page.position).dice == (5, 2)


def test_a_search_goes_deeper_and_a_rollout_is_stopped(board):
    page = board(START.format(21))

    page.press("3-ply")
    page.wait_for("3-ply", "results")
    page.press("Roll out")
    page.wait_for("trials", "results")
    if page.page.get_by_role("button", name="Stop").count():
        page.page.get_by_role("button", name="Stop").dispatch_event("click")
    page.page.wait_for_selector("#job:empty", state="attached")
    assert "±" in page.text("results")


def test_a_turn_of_a_review_goes_to_analysis_and_to_play(board, club, tmp_path):
    file = tmp_path / "match.mat"
    file.write_text(club.read_text("utf-8").replace("Ann", "<i>"), "utf-8")
    page = board()
    page.tab("Review")
    page.page.locator("input[type=file]").set_input_files(file)

    page.page.wait_for_selector("#viewer")
    assert page.page.locator("#report i").count() == 0
    assert "<i>" in page.text("report")
    page.page.keyboard.press("ArrowRight")
    position = page.page.locator(".step.current").get_attribute("data-position")

    page.press("Analyse", "#report")
    assert page.position == position
    page.tab("Review")
    page.press("Play on", "#report")
    assert page.position == position


@both_widths
def test_a_piece_shows_its_moves_and_captures_and_a_pawn_may_promote(board, phone):
    page = play_from(board, "7p/8/8/8/1p2P3/8/8/1S5p w", phone=phone)
    assert "The bear (B) takes 1 step, and captures everything." in page.text("forms")

    page.click("b1")
    assert page.marked("capture") == {"b4"}
    assert {"a1", "f1", "c4"} <= page.marked("move")

    page.click("e4", "e5")
    assert "Stay a pawn" in page.text("chooser")
    page.press("Become a wolf")
    assert "e4e5w" in page.text("results")
    assert page.fits


@pytest.mark.parametrize(
    ("game", "clicks", "move"),
    [
        ("connect-four", ["d6"], "1. X 4"),
        ("othello", ["d3"], "1. Black d3"),
        ("breakthrough", ["a2", "b3"], "1. White a2b3"),
    ],
)
def test_the_classics_are_played_on_the_same_board(board, game, clicks, move):
    page = board(game)
    page.click(*clicks)
    assert move in page.text("results")

    page.wait_for("to move")
    page.press("Hint")
    assert page.page.locator("[data-choice] template").count() >= 3


def test_a_game_without_squares_has_buttons(board):
    page = board("kalah")
    page.press("3", "#actions")
    assert "1. South 3" in page.text("results")


def test_a_variant_is_laid_out_taught_and_played(board, tmp_path):
    page = board("baso")
    page.tab("Variants")
    page.enter("A variant's text", "rwbwr/ppppp/5/5/PPPPP/RWBWR w")
    page.press("squirrel")
    page.click("a1")
    page.choose("The bear's steps", "2")

    text = page.page.get_by_label("A variant's text").input_value()
    assert text == "swbwr/ppppp/5/5/PPPPP/SWBWR w 0 1 B=2"

    page.press("Teach it")
    page.press("Stop")
    page.wait_for("It has been taught", "results")
    assert baso.Weights(tmp_path / "oihan-variant-1.bin").variant == baso.Variant(text)

    page.press("Play it")
    assert page.position == baso.Variant(text).fen
    assert "The bear (B) takes up to 2 steps" in page.text("forms")


def test_weights_alone_select_their_variant(board, oihan, tmp_path):
    baso.Weights.untrained(SMALL).save(tmp_path / "small.bin")

    assert board(weights=tmp_path / "small.bin").position == baso.Variant(SMALL).fen
    assert "up to 2 steps, and captures everything" in oihan(
        "rules", "--weights", "small.bin"
    )

    analysis = oihan("analyse", "--weights", "small.bin", "--depth", 2, "--json")
    assert json.loads(analysis)["variant"] == SMALL
    played = oihan("play", "baso", "--weights", "small.bin", stdin="rules\nid\n")
    assert SMALL in played and "The wolf (W) takes up to 2 steps" in played
