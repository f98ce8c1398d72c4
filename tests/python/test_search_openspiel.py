"""Our values for OpenSpiel's games are those of its own searches."""

import random
import zlib

import pytest
from oihan import errors, search
from oihan.search._openspiel import _TOLD_BY_TEXT

pyspiel = pytest.importorskip("pyspiel")
minimax = pytest.importorskip("open_spiel.python.algorithms.minimax")

ADAPTER = search.OpenSpiel()

# Each with the plies of random play after which OpenSpiel can solve it quickly.
SMALL_GAMES = {
    "tic_tac_toe": 2,
    "nim(pile_sizes=2;3;3)": 0,
    "connect_four(rows=4,columns=4)": 7,
    "breakthrough(rows=4,columns=3)": 4,
    "clobber(rows=3,columns=4)": 2,
    "dots_and_boxes": 5,
    "dots_and_boxes(utility_margin=true)": 5,
    "hex(board_size=3)": 2,
    "othello": 55,
}


def after_random_play(name, plies, seed):
    """A state with a player to move, as near to that many plies as the game lasts."""
    lots = random.Random(seed)
    state = pyspiel.load_game(name).new_initial_state()
    decision = None

    while not state.is_terminal() and (plies >= 0 or decision is None):
        if not state.is_chance_node():
            decision = state
            plies -= 1
        state = state.child(lots.choice(state.legal_actions()))
    return decision


def arbitrary_value(state):
    return zlib.crc32(str(state).encode()) % 1000 / 1000 - 0.5


def their_value(state, player, depth, value_function=None):
    def for_player(leaf):
        return value_function(leaf) * (1 if player == 0 else -1)

    if state.get_game().get_type().chance_mode.name == "DETERMINISTIC":
        value, _ = minimax.alpha_beta_search(
            state.get_game(), state, for_player, depth, player
        )
    else:
        value, _ = minimax.expectiminimax(state, depth, for_player, player)
    return value


@pytest.mark.parametrize("name", SMALL_GAMES)
@pytest.mark.parametrize("seed", range(2))
def test_solved_values_and_moves_agree(name, seed):
    state = after_random_play(name, SMALL_GAMES[name], seed)
    player = state.current_player()
    value = their_value(state, player, 100)

    for driver in (search.solve, search.alphabeta):
        report = driver(ADAPTER, state)
        assert (report.value, report.proved) == (value, True)
        assert their_value(state.child(report.move), player, 100) == value


@pytest.mark.parametrize("name", ["chess", "checkers", "mancala", "oware", "othello"])
def test_estimates_agree(name):
    state = after_random_play(name, 9, seed=1)
    report = search.alphabeta(search.OpenSpiel(arbitrary_value), state, depth=3)
    assert report.value == their_value(
        state, state.current_player(), 3, arbitrary_value
    )


@pytest.mark.parametrize(
    ("name", "seed"),
    [("backgammon", 0), ("einstein_wurfelt_nicht", 0), ("einstein_wurfelt_nicht", 1)],
)
def test_estimates_with_dice_agree(name, seed):
    state = after_random_play(name, 7 + seed, seed)
    adapter = search.OpenSpiel(arbitrary_value)
    before_roll = state.child(state.legal_actions()[0])

    for start, depth in [(state, 2), (before_roll, 1)]:
        expected = their_value(start, adapter.player(start), depth, arbitrary_value)
        report = search.expectiminimax(adapter, start, depth=depth)
        assert report.value == pytest.approx(expected)


@pytest.mark.parametrize("plies", range(3))
def test_pig_is_solved_alike(plies):
    state = after_random_play("pig(winscore=4,diceoutcomes=3,horizon=7)", plies, seed=1)
    report = search.expectiminimax(ADAPTER, state)

    assert report.proved
    assert report.value == pytest.approx(
        their_value(state, state.current_player(), 100)
    )
    assert search.mcts(ADAPTER, state, 200).move in state.legal_actions()


@pytest.mark.parametrize("name", [*sorted(_TOLD_BY_TEXT), "pig(horizon=12)"])
def test_states_with_one_key_have_one_future(name):
    """Random games meet near their ends, and neighbours of the last state do too."""
    late = after_random_play(name, 1000, seed=3)
    state = late.get_game().new_initial_state()
    for action in late.history()[:-3]:
        state.apply_action(action)

    key = ADAPTER._game_of(state).key
    futures = {}
    level = [state]
    for _ in range(5):
        playing = [each for each in level if not each.is_terminal()]
        level = [each.child(a) for each in playing for a in each.legal_actions()[:4]]
        for each in level:
            future = (each.returns(), each.legal_actions())
            assert futures.setdefault(key(each), future) == future


def test_the_start_of_chess960_is_nobodys_choice():
    state = pyspiel.load_game("chess(chess960=true)").new_initial_state()
    with pytest.raises(errors.InvalidGameError, match="has rolls"):
        search.alphabeta(ADAPTER, state, depth=1)

    state.apply_action(100)
    assert search.alphabeta(ADAPTER, state, depth=1).move in state.legal_actions()


def test_the_callers_state_may_be_played_on():
    state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    memory = search.Memory()
    while not state.is_terminal():
        state.apply_action(search.solve(ADAPTER, state, memory=memory).move)
    assert state.returns() == [0, 0]

    other = pyspiel.load_game("nim(pile_sizes=1;2)").new_initial_state()
    assert search.solve(ADAPTER, other, memory=memory).value == 1


@pytest.mark.parametrize(
    ("name", "need"),
    [
        ("kuhn_poker", "perfect information"),
        ("goofspiel", "moves in turn"),
        ("pig(players=3)", "two players"),
    ],
)
def test_another_kind_of_game_is_refused(name, need):
    with pytest.raises(errors.InvalidGameError, match=need):
        search.mcts(ADAPTER, pyspiel.load_game(name).new_initial_state())


def test_a_game_in_place_of_its_state_is_refused():
    with pytest.raises(TypeError, match="state"):
        search.solve(ADAPTER, pyspiel.load_game("tic_tac_toe"))
