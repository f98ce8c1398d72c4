"""Learning a game from its own play, and searching with the model."""

import pickle
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from textwrap import dedent
from xml.etree import ElementTree

import oihan
import pytest
from oihan import arena, errors, games, search
from small_games import DiceNim, Nim, altered

LINES = [
    *((first, first + 1, first + 2) for first in (0, 3, 6)),
    *((first, first + 3, first + 6) for first in (0, 1, 2)),
    (0, 4, 8),
    (2, 4, 6),
]
TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)


class Noughts:
    """A cell is 1 for the player to move, and -1 for the other."""

    start = (0,) * 9

    def moves(self, cells):
        return [cell for cell in range(9) if not cells[cell]]

    def play(self, cells, move):
        return tuple(-1 if cell == move else -cells[cell] for cell in range(9))

    def outcome(self, cells):
        if any(cells[a] + cells[b] + cells[c] == -3 for a, b, c in LINES):
            return -1
        return None if 0 in cells else 0

    def features(self, cells):
        return [cell + 9 * (cells[cell] < 0) for cell in range(9) if cells[cell]]

    def symmetries(self, cells):
        for _ in range(3):
            cells = tuple(cells[cell] for cell in TURN)
            yield cells


class Heap(Nim):
    def features(self, stones):
        return [stones]


class DiceHeap(DiceNim):
    def features(self, stones):
        return [stones]


def noughts(**methods):
    return altered(Noughts(), **methods)


def from_one_side(cells):
    sign = -1 if cells.count(0) % 2 == 0 else 1
    return Noughts().features(tuple(sign * cell for cell in cells))


@pytest.fixture(scope="module")
def model():
    return search.learn(Noughts(), games=2500, threads=1)


def mistakes(game, choose):
    """The share of all positions in which the move lowers the result."""
    table = search.retrograde(game, game.start)
    states, wrong, count = {game.start}, 0, 0
    while states:
        for state in states:
            wrong += -table[game.play(state, choose(state))].value < table[state].value
        count += len(states)
        states = {game.play(it, move) for it in states for move in game.moves(it)}
        states = {state for state in states if game.outcome(state) is None}
    return wrong / count


def greedy(game, model):
    def choose(state):
        return min(
            game.moves(state), key=lambda it: model.value(game, game.play(state, it))
        )

    return choose


def test_a_model_plays_well_with_no_search(model):
    game = Noughts()
    assert mistakes(game, greedy(game, model)) < 0.05
    assert mistakes(game, lambda state: game.moves(state)[0]) > 0.3


def test_features_from_one_side_are_learnt_if_one_says_whose_turn_it_is():
    game = noughts(features=lambda it: from_one_side(it) + [18] * (it.count(0) % 2))
    model = search.learn(game, games=4000, threads=1)
    assert mistakes(game, greedy(game, model)) < 0.05


def test_every_search_takes_a_model(model):
    game = Noughts()
    # Only a fork wins, and no ending is within two plies.
    state = (1, -1, 0, 0, 0, 0, 0, 0, 0)
    winning = {3, 4, 6}

    assert search.alphabeta(game, state, 1, evaluator=model).move in winning
    assert search.mcts(game, state, 3, evaluator=model).move in winning
    assert search.expectiminimax(game, state, depth=1, evaluator=model).value > 0.5
    assert search.choose(game, state, level=9, evaluator=model) in winning

    plain = search.solve(game, game.start)
    ordered = search.solve(game, game.start, evaluator=model)
    assert (ordered.value, plain.value) == (0, 0)
    assert ordered.nodes < plain.nodes


def test_the_arena_gives_each_player_its_own_model(model, tmp_path):
    model.save(tmp_path / "good")
    search.learn(Noughts(), games=1).save(tmp_path / "poor")
    players = [f"alphabeta:model={tmp_path / name}" for name in ("good", "poor")]

    results = arena.run(arena.Referee(Noughts(), depth=1), players, games=60)
    assert results.matchups[0].score.mean > 0.6


def test_values_with_dice_are_the_expected_outcomes():
    game = DiceHeap()
    model = search.learn(game, 12, games=1500, threads=1)
    for stones in range(1, 13):
        exact = search.expectiminimax(game, stones).value
        assert model.value(game, stones) == pytest.approx(exact, abs=0.06)


def test_margins_keep_their_units_and_extra_turns_their_side():
    game = games.Kalah(seeds=2)
    model = search.learn(game, games=20_000)
    assert model.value(game, game.start) == pytest.approx(6, abs=3)

    quarters = altered(Heap(), outcome=lambda left: None if left else -0.25)
    assert -0.25 <= search.learn(quarters, 9, games=500).value(quarters, 8) < -0.15


def test_a_game_that_can_go_round_for_ever_is_learnt():
    class Waiting(Heap):
        def moves(self, stones):
            return [*super().moves(stones), *([0] if stones == 12 else [])]

    game = Waiting()
    model = search.learn(game, 15, games=1500, threads=1)
    assert model.value(game, 8) < -0.6
    assert abs(model.value(game, 12)) < 0.3


def test_a_compiled_game_is_searched_with_its_model_outside_python():
    game = games.Othello()
    model = game.model

    def calls_of(depth):
        calls = []
        sys.setprofile(lambda *event: calls.append(event))
        try:
            search.alphabeta(game, game.start, depth, evaluator=model, threads=2)
        finally:
            sys.setprofile(None)
        return len(calls)

    assert calls_of(8) < calls_of(1) + 50


def test_the_built_in_model_beats_the_hand_made_evaluation():
    game = games.Othello(hints=False)

    def player(evaluator):
        return lambda state: search.alphabeta(game, state, 1, evaluator=evaluator).move

    players = [arena.Player("model", player(game.model)), "alphabeta:depth=3,hash=1"]
    results = arena.run(arena.Referee(game), players, games=20)
    assert results.matchups[0].score.mean > 0.7


@pytest.mark.parametrize("game", [Noughts(), games.Ur(pieces=2)])
def test_a_seed_gives_one_model_wherever_the_games_are_played(game):
    def learn(seed=5, **options):
        return search.learn(game, games=40, seed=seed, **options).to_bytes()

    expected = learn(threads=1)
    assert learn(threads=3) == expected
    assert learn(seed=6) != expected
    with ThreadPoolExecutor(2) as pool:
        assert learn(executor=pool, tasks=3) == expected


def test_self_play_runs_in_other_processes_and_on_dask():
    distributed = pytest.importorskip("distributed")
    game = games.ConnectFour()
    expected = search.learn(game, games=24)

    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        assert search.learn(game, games=24, executor=pool) == expected
    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(**cluster) as client:
        assert search.learn(game, games=24, executor=client.get_executor()) == expected


def test_a_model_is_stored_whole(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = search.Model.load(tmp_path / "model")
    assert loaded == model == pickle.loads(pickle.dumps(model))
    assert (loaded.game, loaded.curve) == ("Noughts", model.curve)

    with pytest.raises(errors.InvalidFileError, match="damaged or cut short"):
        search.Model(model.to_bytes()[:-9])


def test_a_model_refuses_another_game(model):
    class Boxes(Heap):
        def __init__(self, size):
            self.size = size

    renumbered = noughts(
        features=lambda it: [17 - n for n in Noughts().features(it)][1:]
    )
    for game, state, why in [
        (games.ConnectFour(), games.ConnectFour().start, "for Noughts, not Connect"),
        (Heap(), 9, "for Noughts, not Heap"),
        (renumbered, Noughts.start, "other features"),
    ]:
        for driver in (search.alphabeta, search.mcts, search.solve):
            with pytest.raises(errors.InvalidOptionError, match=why):
                driver(game, state, nodes=9, evaluator=model)
        with pytest.raises(errors.InvalidOptionError, match=why):
            search.learn(game, state, games=1, model=model)

    small = search.learn(Boxes(3), 9, games=2)
    with pytest.raises(errors.InvalidOptionError, match=r"size=3\), not Boxes\(size=4"):
        small.value(Boxes(4), 9)


@pytest.mark.parametrize(
    ("methods", "error", "why"),
    [
        ({"features": None}, errors.InvalidGameError, r"needs the method features"),
        ({"features": lambda _: None}, TypeError, "features must return a list"),
        (
            {"features": lambda _: [-1]},
            errors.InvalidGameError,
            r"59999, but gave \[-1",
        ),
        ({"features": lambda _: [60_000]}, errors.InvalidGameError, "0 to 59999"),
        ({"features": lambda _: [0.5]}, TypeError, "whole numbers"),
        ({"features": lambda it: [n > 0 for n in it]}, TypeError, "whole numbers"),
        ({"features": lambda it: [n + 1 for n in it]}, ValueError, "for each cell"),
        ({"features": lambda _: []}, errors.InvalidGameError, "nothing for every"),
        ({"features": lambda _: [7]}, errors.InvalidGameError, "the same for every"),
        ({"features": from_one_side}, errors.InvalidGameError, "the side to move"),
        ({"features": lambda _: 1 / 0}, ZeroDivisionError, None),
        (
            {"symmetries": lambda it: [it[1:] + it[:1]]},
            ValueError,
            "not worth the same",
        ),
        ({"symmetries": lambda it: [tuple(-n for n in it)]}, ValueError, "not worth"),
    ],
)
def test_a_mistake_in_the_features_is_named(methods, error, why, tmp_path):
    with pytest.raises(error, match=why):
        search.learn(noughts(**methods), games=9, file=tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_progress_has_the_rating_and_the_curve_is_drawn():
    reports = []
    model = search.learn(games.ConnectFour(), games=20_000, progress=reports.append)

    assert (reports[-1].share, reports[-1].games) == (1, 20_000)
    assert reports[-1].model == model
    assert "Elo" in str(reports[-1])
    assert model.curve[-1].rating > model.curve[-1].margin > 0
    assert ElementTree.fromstring(model.svg()).find("{*}polyline") is not None


def test_a_stopped_run_is_finished_by_the_same_call_and_then_extended(tmp_path):
    game, stop, reports = games.ConnectFour(), oihan.Stop(), []

    def learn(**options):
        return search.learn(game, games=4000, file=tmp_path / "model", **options)

    stopped = learn(stop=stop, progress=lambda it: it.share > 0.4 and stop.stop())
    assert 0 < stopped.games < 4000
    assert search.Model.load(tmp_path / "model") == stopped

    finished = learn(progress=reports.append)
    assert reports[0].share > 0.4
    assert finished.curve[-1].games == 4000
    assert learn().curve[-1].games == 8000


def test_a_killed_run_goes_on(tmp_path):
    path = tmp_path / "model"
    script = f"""
        from oihan import games, search
        search.learn(games.ConnectFour(), games=30_000, file={str(path)!r})
    """
    with subprocess.Popen([sys.executable, "-c", dedent(script)]) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size):
            time.sleep(0.01)
        process.kill()

    left = search.Model.load(path)
    model = search.learn(games.ConnectFour(), games=30_000, file=path)
    assert model.curve[0] == left.curve[0]
    assert left.games < model.curve[-1].games == 30_000


def test_a_short_run_does_not_replace_a_strong_model():
    game = games.Othello()
    state = game.parse_position("f5d6c3")
    more = search.learn(game, games=60, model=game.model)

    assert more.curve[-1].games > more.games == game.model.games
    assert more.value(game, state) == game.model.value(game, state)


def test_a_file_of_something_else_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("mine")
    with pytest.raises(errors.InvalidFileError, match=r"notes\.txt"):
        search.learn(Noughts(), games=1, file=path)
    assert path.read_text() == "mine"


def test_an_openspiel_game_is_learnt_from_its_tensor():
    pyspiel = pytest.importorskip("pyspiel")
    game, start = (
        search.OpenSpiel(),
        pyspiel.load_game("tic_tac_toe").new_initial_state(),
    )
    model = search.learn(game, start, games=2500)

    assert model.value(game, start.child(0).child(1)) > 0.5
    assert model.value(game, start.child(0).child(1).child(4)) < -0.5
    other = pyspiel.load_game("connect_four").new_initial_state()
    with pytest.raises(errors.InvalidOptionError, match="tic_tac_toe"):
        search.mcts(game, other, evaluator=model)

    for name in ("mancala", "oware", "pig(winscore=10)"):
        start = pyspiel.load_game(name).new_initial_state()
        assert search.learn(game, start, games=2).game == str(start.get_game())


def test_self_play_gives_arrays_that_agree_with_its_games():
    game = Noughts()
    samples = search.self_play(game, games=6, simulations=50, moves=range(9), width=18)

    assert samples.positions.shape == (len(samples), 18)
    assert (samples.visits[~samples.legal] == 0).all()
    assert (samples.visits.sum(axis=1) > 0).all()
    for index, state in enumerate(samples.states):
        assert list(samples.legal[index].nonzero()[0]) == game.moves(state)
        assert set(samples.positions[index].nonzero()[0]) == set(game.features(state))

    for number in range(6):
        values = samples.values[samples.games == number]
        assert (values[1:] == -values[:-1]).all()
        assert values[-1] >= 0


def test_noise_and_temperature_are_what_vary_self_play():
    def network(leaves):
        return [(0, [100 ** -int(move) for move in leaf.moves]) for leaf in leaves]

    def different_games(**options):
        options = {"noise": 0, "temperature": 0, "max_plies": 4, **options}
        game = games.ConnectFour()
        samples = search.self_play(game, games=8, evaluator=network, **options)
        return len(set(samples.states[3::4]))

    assert different_games(simulations=20) == 1
    assert different_games(simulations=20, noise=1) > 4
    assert different_games(simulations=20, noise=0.5, temperature=9) > 4


def test_self_play_takes_dice_a_model_and_an_executor():
    game = games.Ur(pieces=1)
    options = {"games": 3, "simulations": 9, "evaluator": search.learn(game, games=9)}
    samples = search.self_play(game, **options)
    with ThreadPoolExecutor(2) as pool:
        assert search.self_play(game, executor=pool, **options).states == samples.states

    for state, roll, legal in zip(
        samples.states, samples.rolls, samples.legal, strict=True
    ):
        assert legal.sum() == len(game.moves(state, roll))
