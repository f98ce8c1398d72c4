"""The Baso Xake study, in miniature."""

import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

import baso_study
import pytest
from oihan import baso
from oihan.baso import study
from study import candidates, stages
from study.journal import Journal


def test_there_are_forty_different_variants_and_the_usual_game():
    variants = {each.variant for each in candidates.candidates()}
    assert len(variants) > 40
    assert baso.Variant() in variants


def test_the_library_plays_the_same_game_for_a_seed_and_estimates_from_it():
    weights = baso.Weights.untrained("rwbwr/ppppp/5/5/PPPPP/RWBWR w")
    games = [study.play_thinned(weights, 200, seed) for seed in range(30)]

    assert study.play_thinned(weights, 200, 7).plies == games[7].plies
    assert len({game.surplus for game in games}) > 10
    assert study.piece_values(games)["P"].value > 0

    character = study.Character.of(games)
    assert character.plies.value == pytest.approx(mean(game.plies for game in games))
    assert "long" not in character.faults(character)
    with pytest.raises(ValueError, match="two games"):
        study.Character.of([])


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
