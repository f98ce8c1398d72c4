"""The reports and a season's index, in a real browser."""

import itertools

import pytest
from oihan import backgammon as bg
from oihan import baso

PLAYERS = [f"Player {letter}" for letter in "ABCDEFGHIJKL"]

MATCH = """; [EventDate "2026.{month}.1"]

 5 point match

 Game 1
 {one} : 0                        {other} : 0
  1) {opening}                    61: 13/7 8/7
  2) 21: 13/11 24/23              42: 8/4 6/4
  3) Doubles => 2                 Drops
      Wins 1 point
"""
OPENINGS = ["31: 6/2", "31: 8/5 6/5", "42: 8/4 6/4", "53: 8/3 6/3"]


@pytest.fixture
def season(tmp_path):
    """Twelve players, with four matches each."""
    matches = tmp_path / "matches"
    matches.mkdir()
    for seat, gap in itertools.product(range(12), (1, 2)):
        text = MATCH.format(
            month=1 + seat,
            one=PLAYERS[seat],
            other=PLAYERS[(seat + gap) % 12],
            opening=OPENINGS[(seat + gap) % 4],
        )
        (matches / f"{seat}-{gap}.mat").write_text(text)

    bg.Engine().review_season(matches, tmp_path / "reports", plies=1)
    return tmp_path / "reports"


def shown_step(page):
    [step] = page.locator(".step:visible").all()
    return step.get_attribute("id")


def test_the_index_has_every_player_sorted_and_linked_both_ways(season, new_page):
    page = new_page((season / "index.html").as_uri())

    def column(number):
        return page.locator(f"#totals td:nth-child({number})").all_inner_texts()

    assert sorted(column(1)) == PLAYERS
    assert set(column(2)) == {"4"}
    page.get_by_role("button", name="PR", exact=True).click()
    ratings = list(map(float, column(4)))
    assert ratings == sorted(ratings) and ratings[0] < ratings[-1]

    page.locator("#totals").get_by_text("Player L").click()
    section = page.locator("details:target[open]")
    assert "one match" in section.locator(".legend").inner_text()

    section.get_by_role("link").first.click()
    assert page.locator(".step.current.mistake").is_visible()
    page.get_by_text("All matches").click()
    assert page.url.endswith("index.html")


def test_the_address_follows_the_step(season, new_page):
    page = new_page((season / "0-1.html").as_uri() + "#game-1-turn-2")
    assert shown_step(page) == "game-1-turn-2"

    page.keyboard.press("ArrowLeft")
    page.reload()
    assert shown_step(page) == "game-1-turn-1"

    page.locator("#moves a").last.click()
    assert shown_step(page) == "game-1-end"
    assert "score 1 of 5" in page.locator(".step.current").text_content()
    page.go_back()
    page.wait_for_selector("#game-1-turn-1:visible")


def test_on_a_phone_a_button_brings_the_board_and_the_verdict_into_view(
    season, new_page
):
    page = new_page((season / "0-1.html").as_uri(), phone=True)
    page.locator("#next-mistake").tap()

    verdict = page.locator(".step.current p", has_text="Better is").bounding_box()
    assert page.locator(".step.current > svg").bounding_box()["y"] > 0
    assert verdict["y"] + verdict["height"] < 740

    better = page.locator(".words th", has_text="Better").bounding_box()
    assert better["x"] + better["width"] <= 360


def test_a_report_of_baso_xake_says_who_is_white(new_page, tmp_path):
    (tmp_path / "game.pgn").write_text(
        '[White "Ann"]\n[Black "Bob"]\n[FEN "7p/8/8/7S/8/8/8/P6s w"]\n\n1. h5h4 h1h4'
    )
    [record] = baso.read_games(tmp_path / "game.pgn")
    baso.Engine().review(record, nodes=2000).save_html(tmp_path / "game.html")

    page = new_page((tmp_path / "game.html").as_uri())
    step = page.locator(".step.current").inner_text()
    assert "Ann (White)" in step
    assert "Played h5h4: blunder, losing" in step and "Better is h5h8." in step
    assert "a blunder" in page.locator(".legend").inner_text()
