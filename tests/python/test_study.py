"""The Baso Xake study, in miniature."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import baso_study
import pytest
from oihan import baso
from study import candidates, estimates, games, stages
from study.journal import Journal


def test_there_are_forty_different_variants_and_the_usual_game():
    variants = {each.variant for each in candidates.candidates()}
    assert len(variants) > 40
    assert baso.Variant() in variants


def test_a_thinned_set_up_keeps_its_variants_army():
    variant = candidates.Candidate("1RWBBWR1/PPPPPPPP", 10, "").variant
    board = games.thinned(variant, random.Random(1))
    whole = baso.Board(variant=variant).pieces

    assert board.variant == variant
    assert board.pieces.items() < whole.items()


def test_the_lead_changes_only_when_it_is_clear():
    assert games.lead_changes([0.5, 0.6, 0.48, 0.7, 0.3, 0.52, 0.2, 0.9]) == 2


def test_the_fit_finds_the_values_that_decided_the_games():
    rng = random.Random(1)
    played = []
    for _ in range(2000):
        pieces = "".join(rng.choices("PpWw", k=8))
        elo = sum({"P": 50, "p": -50, "W": 150, "w": -150}[each] for each in pieces)
        played.append((pieces, float(rng.random() < 1 / (1 + 10 ** (-elo / 400)))))

    values = estimates.piece_values(played, "PW")
    assert values["P"].value == pytest.approx(50, abs=values["P"].margin)
    assert values["W"].value == pytest.approx(150, abs=values["W"].margin)
    assert values["W"].margin < 20


def test_the_journal_keeps_what_was_done_before_a_failure(tmp_path):
    def fail():
        raise OSError

    with ThreadPoolExecutor(1) as executor:
        first = Journal(tmp_path / "journal", executor)
        with pytest.raises(OSError):
            first.run("jobs", {"a": lambda: 1, "b": fail})
        first.close()

        second = Journal(tmp_path / "journal", executor)
        assert second.run("jobs", {"a": fail, "b": lambda: 2}) == {"a": 1, "b": 2}
        second.close()


def test_the_study_runs_on_processes_and_is_not_run_twice(
    tmp_path, monkeypatch, capsys
):
    few = [candidates.USUAL, candidates.Candidate("RWBWR/PPPPP", 6, "B=2")]
    monkeypatch.setattr(stages, "candidates", lambda: few)
    monkeypatch.setattr(stages, "LEVEL_NODES", 100)
    monkeypatch.setattr(stages, "FINAL_RUNGS", {100: 2})
    monkeypatch.setattr(stages, "CONFIRMING_RUNGS", {200: 2})
    options = {
        "--scale": "0.002",
        "--executor": "concurrent.futures:ProcessPoolExecutor",
        "--journal": tmp_path / "journal",
        "--docs": tmp_path,
    }
    arguments = [f"{name}={value}" for name, value in options.items()]
    monkeypatch.setattr(sys, "argv", ["baso_study.py", *arguments])

    baso_study.main()
    page = (tmp_path / "baso-study.md").read_text("utf-8")
    assert "rwbwr/ppppp/5/5/PPPPP/RWBWR w 0 1 B=2" in page
    assert "5×6 RWBWR/PPPPP B=2," in (tmp_path / "baso-screening.csv").read_text(
        "utf-8"
    )
    capsys.readouterr()

    baso_study.main()
    assert all(": 0 of " in line for line in capsys.readouterr().err.splitlines())
    assert (tmp_path / "baso-study.md").read_text("utf-8") == page
